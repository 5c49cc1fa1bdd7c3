"""From the rankers' answers to the figures of the open protocol, of SemEval-2018 Task 9, and for ratings."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from kindof.core.arrays import Floats
from kindof.evaluation import semeval
from kindof.evaluation.inference import best_of, compare, means, plain_number, pooled_mean
from kindof.evaluation.open_measures import MEASURES, calibration_error, one_person, open_measures
from kindof.evaluation.ratings import compare_with_ratings
from kindof.evaluation.scores import Scores
from kindof.gold.tallies import OpenGold

MISSES = 5


def summarise_open(gold: OpenGold, scores: Scores, resamples: int, seed: int) -> dict[str, Any]:
    """A ranker's own figures leave out the words that it was fitted on; `fitted_words` and `all_words` have them."""
    said = {name: scores.said_by(name) for name in scores.notes["asked"]}
    every_word = {name: open_measures(answers, gold) for name, answers in said.items()}
    unseen = {name: figures[~scores.fitted_on(name)] for name, figures in every_word.items()}
    rankers = means(unseen, MEASURES, "words", resamples, seed)
    for name, figures in rankers.items():
        first = said[name].drop_duplicates("item").set_index("item").join(unseen[name], how="inner")
        figures["answered"] = len(first)
        calibrated = name in scores.notes["probabilities"] and len(first) > 0
        if calibrated:
            figures["calibration_error"] = _calibration(first)
        if name in scores.fitted:
            parts = {"fitted_words": every_word[name][scores.fitted_on(name)], "all_words": every_word[name]}
            figures |= means(parts, MEASURES, "words", resamples, seed)
        if by_source := {str(source): part for source, part in first.groupby("source") if source}:
            figures["by_source"] = means(by_source, MEASURES, "words", resamples, seed)
            for source, part in by_source.items() if calibrated else ():
                figures["by_source"][source]["calibration_error"] = _calibration(part)
    return {
        "words": len(gold.words),
        "votes": plain_number(gold.tallies["votes"].sum()),
        "unanswered": gold.unanswered,
        "rankers": rankers,
        "best_simple": best_of(rankers, scores.notes["simple"], "top"),
        "one_person": _one_person(gold, resamples, seed),
        "comparisons": compare(unseen, MEASURES, resamples, seed),
        "misses": {name: _misses(gold, said[name], unseen[name]) for name in said},
    }


def _calibration(first: pd.DataFrame) -> float:
    return round(calibration_error(first["score"].to_numpy(), first["top"].to_numpy() / 100), 3)


def _one_person(gold: OpenGold, resamples: int, seed: int) -> dict[str, Any] | None:
    answers = one_person(gold)
    if answers.empty:
        return None
    top, interval = pooled_mean(answers["top"].to_numpy(), answers["item"].to_numpy(), resamples, seed)
    return {"words": answers["item"].nunique(), "answers": len(answers), "top": top, "top_interval": interval}


def _misses(gold: OpenGold, said: pd.DataFrame, figures: pd.DataFrame) -> list[dict[str, Any]]:
    """The words whose favourite is clearest, among those for which nobody gave the ranker's answer."""
    favourites = gold.tallies[gold.tallies["favourite"] & gold.tallies["item"].isin(figures.index[figures["any"] == 0])]
    return [
        {
            "word": gold.words["word"][item],
            "picked": said["answer"][said["item"] == item].head(1).tolist(),
            "wanted": favourites["answer"][favourites["item"] == item].tolist(),
        }
        for item in favourites.groupby("item")["votes"].max().nlargest(MISSES).index
    ]


def summarise_semeval(
    gold: OpenGold, scores: Scores, baseline: pd.DataFrame | None, resamples: int, seed: int
) -> dict[str, Any]:
    """Every term counts, as in the task; `unseen_terms` leaves out those that a ranker was fitted on.

    `baseline` is the task's training table, if there is one.
    """
    said = {name: scores.said_by(name) for name in scores.notes["asked"]}
    if baseline is not None:
        said["commonest"] = semeval.commonest_answers(baseline, gold)
    by_term = {name: semeval.semeval_measures(answers, gold.ballots) for name, answers in said.items()}
    rankers = means(by_term, semeval.MEASURES, "terms", resamples, seed)
    item = gold.ballots.groupby("line")["item"].first().to_numpy()
    entity = gold.words["entity"].to_numpy()[item]
    for name, figures in by_term.items():
        rankers[name]["by_type"] = _plain_means({"concept": figures[~entity], "entity": figures[entity]})
        if name in scores.fitted:
            unseen = {"unseen_terms": figures[~scores.fitted_on(name)[item]]}
            rankers[name] |= means(unseen, semeval.MEASURES, "terms", resamples, seed)
    return {"terms": len(item), "rankers": rankers, "comparisons": compare(by_term, ("map", "mrr"), resamples, seed)}


def _plain_means(parts: Mapping[str, pd.DataFrame]) -> dict[str, Any]:
    return {name: {"terms": len(part), **part.mean().round(2).to_dict()} for name, part in parts.items() if len(part)}


def summarise_ratings(gold: OpenGold, scores: Scores, resamples: int, seed: int) -> dict[str, Any]:
    """A ranker's score for a rated pair is the one that it gives to that name, among its answers for the word."""
    given = {name: scores_of(gold.tallies, scores.said_by(name)) for name in scores.notes["asked"]}
    ratings, word = gold.tallies["rating"].to_numpy(), gold.tallies["item"].to_numpy()
    result = compare_with_ratings(given, ratings, word, resamples, seed)
    for name in given.keys() & set(scores.fitted):
        figures, unseen = result["rankers"][name], ~scores.fitted_on(name)[word]
        figures["fitted_words"] = int(scores.fitted_on(name).sum())
        if unseen.any():
            apart = compare_with_ratings({name: given[name][unseen]}, ratings[unseen], word[unseen], resamples, seed)
            figures["unseen_words"] = apart["rankers"][name]
    return result


def scores_of(names: pd.DataFrame, said: pd.DataFrame) -> Floats:
    """For each `item` and `key` in `names`: a ranker's score, or NaN if that is none of its answers."""
    best = said.drop_duplicates(["item", "key"])[["item", "key", "score"]]
    return names[["item", "key"]].merge(best, how="left")["score"].to_numpy(dtype=float)
