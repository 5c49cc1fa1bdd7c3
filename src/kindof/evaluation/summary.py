"""From rankers' scores to the figures that are reported."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from kindof.evaluation.analyses import paper_analyses
from kindof.evaluation.ceiling import human_ceiling
from kindof.evaluation.inference import bootstrap, compare
from kindof.evaluation.metrics import Judge
from kindof.evaluation.scores import Scores
from kindof.evaluation.signature import signature
from kindof.gold.votes import Gold
from kindof.lexicon.taxonomy import Taxonomy

SHARES = ("ra", "em", "bare_em")
MISSES = 5


def summarise(
    name: str,
    gold: Gold,
    scores: Scores,
    taxonomy: Taxonomy,
    resamples: int = 1000,
    seed: int = 0,
) -> dict[str, Any]:
    judge = Judge(gold)
    bare = {ranker: scores.bare[ranker].to_numpy() for ranker in scores.bare.columns}
    per_noun = {ranker: judge(scores.table[ranker].to_numpy(), bare.get(ranker)) for ranker in scores.table.columns}
    figures = totals({**per_noun, "random": judge.random()}, resamples, seed)
    arrays = taxonomy.arrays
    supersense = arrays.supersense_names[arrays.member_synset[gold.nouns["member"]]]
    votes = gold.votes[gold.chosen]
    return {
        "gold": name,
        "nouns": len(gold.nouns),
        "votes": _number(votes["votes"].sum()),
        "wordnet": taxonomy.edition,
        "signature": signature(name, gold, scores.notes, taxonomy, resamples, seed),
        "rankers": {ranker: figures[ranker] for ranker in per_noun},
        "random": figures["random"],
        **scores.notes,
        "ceiling": human_ceiling(gold, resamples, seed),
        "comparisons": [row for metric in ("ra", "em") for row in compare(per_noun, metric, resamples, seed)],
        "by_supersense": by_group(per_noun, pd.Series(supersense, gold.nouns.index)),
        "analyses": paper_analyses(judge, scores.table, per_noun),
        "misses": {ranker: _misses(gold, scores.table[ranker], per_noun[ranker]) for ranker in per_noun},
        "skipped": _skipped(gold),
    }


def totals(per_noun: Mapping[str, pd.DataFrame], resamples: int = 1000, seed: int = 0) -> dict[str, dict[str, Any]]:
    table = pd.concat({name: figures[list(SHARES)] for name, figures in per_noun.items()}, axis=1)
    bounds = dict(zip(table.columns, bootstrap(table.to_numpy(), resamples, seed).round(2).tolist(), strict=True))
    return {
        name: {
            "nouns": len(figures),
            "rank_loss": _number(figures["rank_loss"].sum()),
            "ranking_error": round(1 - float(figures["ra"].mean()) / 100, 4) + 0.0,
            **{metric: round(float(figures[metric].mean()), 2) + 0.0 for metric in SHARES},
            **{f"{metric}_interval": bounds[name, metric] for metric in SHARES},  # type: ignore[index]
        }
        for name, figures in per_noun.items()
    }


def by_group(per_noun: Mapping[str, pd.DataFrame], group: pd.Series) -> dict[str, Any]:
    sizes = group.groupby(group).size()
    found: dict[str, Any] = {str(key): {"nouns": int(size), "rankers": {}} for key, size in sizes.items()}
    for name, figures in per_noun.items():
        for key, means in figures[["ra", "em"]].groupby(group).mean().round(2).iterrows():
            found[str(key)]["rankers"][name] = (means + 0.0).to_dict()
    return found


def _number(value: float) -> float:
    return int(value) if value == int(value) else round(float(value), 6)


def _misses(gold: Gold, scores: pd.Series, per_noun: pd.DataFrame) -> list[dict[str, Any]]:
    misses = []
    worst = per_noun.loc[per_noun["em"] < 100, "ra"].round(2).nsmallest(MISSES)
    for item, ra in zip(worst.index, worst.tolist(), strict=True):
        rows = gold.chosen & (gold.votes["item"] == item).to_numpy()
        labels = gold.pairs["label"][rows]
        picked, wanted = labels[scores[rows] == scores[rows].max()], labels[gold.winners[rows]]
        misses.append(
            {"word": gold.nouns["word"][item], "picked": picked.tolist(), "wanted": wanted.tolist(), "ra": ra + 0.0}
        )
    return misses


def _skipped(gold: Gold) -> dict[str, Any]:
    skipped = gold.skipped
    return {
        "nouns": int(skipped["word"][~skipped["line"].isin(gold.ballots["line"])].nunique()),
        "votes": _number(skipped["votes"].sum()),
        "reasons": {str(reason): int(size) for reason, size in skipped.groupby("reason").size().items()},
        "answers": skipped.assign(votes=skipped["votes"].map(_number)).to_dict("records"),
    }
