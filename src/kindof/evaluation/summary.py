"""From rankers' scores to the figures of the ancestor protocol."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from kindof.evaluation.analyses import paper_analyses
from kindof.evaluation.ceiling import human_ceiling
from kindof.evaluation.inference import best_of, compare, means, plain_number
from kindof.evaluation.metrics import Judge
from kindof.evaluation.scores import Scores
from kindof.gold.tallies import answer_keys
from kindof.gold.votes import Gold
from kindof.lexicon.taxonomy import Taxonomy

SHARES = ("ra", "em", "bare_em")
MISSES = 5


def summarise(gold: Gold, scores: Scores, taxonomy: Taxonomy, resamples: int = 1000, seed: int = 0) -> dict[str, Any]:
    """Every key is there, though empty, even if the gold has no noun that this protocol can score."""
    found: dict[str, Any] = {
        "nouns": len(gold.nouns),
        "votes": plain_number(gold.votes["votes"][gold.chosen].sum()),
        "lost_favourite": lost_favourites(gold, taxonomy),
        "rankers": {},
        "best_simple": None,
        "random": None,
        "ceiling": None,
        "comparisons": [],
        "by_supersense": {},
        "analyses": {},
        "misses": {},
        "skipped": _skipped(gold),
    }
    if gold.nouns.empty:
        return found
    judge = Judge(gold)
    bare = {ranker: scores.bare[ranker].to_numpy() for ranker in scores.bare.columns}
    per_noun = {ranker: judge(scores.table[ranker].to_numpy(), bare.get(ranker)) for ranker in scores.table.columns}
    figures = totals({**per_noun, "random": judge.random()}, resamples, seed)
    arrays = taxonomy.arrays
    supersense = arrays.supersense_names[arrays.member_synset[gold.nouns["member"]]]
    return found | {
        "rankers": {ranker: figures[ranker] for ranker in per_noun},
        "best_simple": best_of(figures, scores.notes["simple"], "em"),
        "random": figures["random"],
        "ceiling": human_ceiling(gold, resamples, seed),
        "comparisons": compare(per_noun, ("ra", "em"), resamples, seed),
        "by_supersense": by_group(per_noun, pd.Series(supersense, gold.nouns.index)),
        "analyses": paper_analyses(judge, scores.table, per_noun),
        "misses": {ranker: _misses(gold, scores.table[ranker], per_noun[ranker]) for ranker in per_noun},
    }


def totals(per_noun: Mapping[str, pd.DataFrame], resamples: int = 1000, seed: int = 0) -> dict[str, dict[str, Any]]:
    shares = means(per_noun, SHARES, "nouns", resamples, seed, digits=2)
    return {
        name: {
            "nouns": len(figures),
            "rank_loss": plain_number(figures["rank_loss"].sum()),
            "ties": plain_number(figures["ties"].sum()),
            "ranking_error": round(1 - float(figures["ra"].mean()) / 100, 4) + 0.0,
            **shares[name],
        }
        for name, figures in per_noun.items()
    }


def lost_favourites(gold: Gold, taxonomy: Taxonomy) -> dict[str, Any]:
    """The scored nouns for which no answer that people gave most is a candidate, so that a lesser one wins."""
    ballots = gold.ballots.assign(key=answer_keys(gold.ballots["answer"], taxonomy), counts=gold.ballots["row"] >= 0)
    by_answer = ballots[ballots["key"] != ""].groupby(["item", "key"], as_index=False)
    answers = by_answer.agg(answer=("answer", "first"), votes=("votes", "sum"), counts=("counts", "any"))
    favourites = answers[answers["votes"] == answers.groupby("item")["votes"].transform("max")]
    lost = favourites[~favourites.groupby("item")["counts"].transform("any").astype(bool)].drop_duplicates("item")
    examples = lost.sort_values("votes", ascending=False, kind="stable").head(MISSES)
    words = gold.nouns["word"][examples["item"]]
    return {
        "nouns": len(lost),
        "examples": [{"word": word, "answer": answer} for word, answer in zip(words, examples["answer"], strict=True)],
    }


def by_group(per_noun: Mapping[str, pd.DataFrame], group: pd.Series) -> dict[str, Any]:
    sizes = group.groupby(group).size()
    found: dict[str, Any] = {str(key): {"nouns": int(size), "rankers": {}} for key, size in sizes.items()}
    for name, figures in per_noun.items():
        for key, mean in figures[["ra", "em"]].groupby(group).mean().round(2).iterrows():
            found[str(key)]["rankers"][name] = (mean + 0.0).to_dict()
    return found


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
        "votes": plain_number(skipped["votes"].sum()),
        "reasons": {str(reason): int(size) for reason, size in skipped.groupby("reason").size().items()},
        "answers": skipped.assign(votes=skipped["votes"].map(plain_number)).to_dict("records"),
    }
