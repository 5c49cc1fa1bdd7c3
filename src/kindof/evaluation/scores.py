"""Every ranker's scores on a gold standard, with no fitted ranker scored on a word that it has seen."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from kindof.core.arrays import Bools
from kindof.gold.sample import SmallWordnetError
from kindof.gold.votes import Gold
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.ancestors import AncestorRanker, FeatureRanker
from kindof.rankers.base import Origin, Ranker
from kindof.rankers.combined import Combined
from kindof.rankers.fitted import FOLDS, CrossValidated, FittedRanker, Learner, Training
from kindof.rankers.predictions import Predictions
from kindof.rankers.registry import Registry

MIN_NOUNS = 50
MIN_DEVELOPMENT = 10


@dataclass
class Lineup:
    """The rankers to compare on one gold standard, each ready to `score` and to `rank`."""

    rankers: list[Ranker] = field(default_factory=list)
    not_applicable: dict[str, str] = field(default_factory=dict)
    """The others' names, and why they are left out."""
    notes: dict[str, Any] = field(default_factory=dict)


@dataclass
class Scores:
    table: pd.DataFrame
    """A column for each ranker, row for row with the gold's pairs. NaN marks a noun that a ranker has seen."""
    bare: pd.DataFrame
    """Scores for the bare word, from the rankers that weigh senses themselves."""
    notes: dict[str, Any] = field(default_factory=dict)
    """What the result says of how the scores were made."""
    said: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Every ranker's answers for every word of the gold, as `kindof.evaluation.asking.ask` gives them."""
    asked_pairs: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The pairs that ancestor rankers chose those answers from."""
    fitted: pd.DataFrame = field(default_factory=pd.DataFrame)
    """A row for each of those words, and a column for each ranker that was fitted on any."""
    folds: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Row for row with the pairs: the `fold`, from 1, in which each was held out; NaN without cross-validation."""
    ablated: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Like `table`, for the fitted rankers without one extractor each."""

    def said_by(self, ranker: str) -> pd.DataFrame:
        return self.said[self.said["ranker"] == ranker]

    def fitted_on(self, ranker: str) -> Bools:
        """For each word, whether the ranker was fitted on it."""
        return self.fitted[ranker].to_numpy() if ranker in self.fitted else np.zeros(self.notes["words"], dtype=bool)


class _UnfittableError(Exception):
    """Why a learner cannot be fitted, in words that follow "it"."""


def fit_lineup(
    entries: Sequence[Ranker | Learner],
    gold: Gold,
    origin: Origin,
    features: pd.DataFrame,
    registry: Registry,
    development: Training | None = None,
) -> Lineup:
    """Fit each learner so that it can be scored on this gold, and set aside whatever cannot be.

    `development` is the gold's own development part, if it has one.
    """
    lineup = Lineup()
    for entry in entries:
        try:
            if not isinstance(entry, Learner):
                ranker = entry
            elif development and len(development.gold.nouns) >= MIN_DEVELOPMENT:
                ranker = _fit_apart(entry, development, gold, lineup)
            else:
                ranker = _fit(entry, gold, origin, features, registry, lineup)
        except _UnfittableError as error:
            lineup.not_applicable[entry.name] = str(error)
            continue
        if reason := ranker.not_applicable(origin):
            lineup.not_applicable[ranker.name] = reason
        else:
            lineup.rankers.append(ranker)
    return lineup


def _fit(
    learner: Learner, gold: Gold, origin: Origin, features: pd.DataFrame, registry: Registry, lineup: Lineup
) -> Ranker:
    """Cross-validate on a gold that allows it, and otherwise fit on the development sample. Notes say which."""
    if not origin.from_glosses and len(gold.nouns) >= MIN_NOUNS and len(np.unique(gold.words)) >= FOLDS:
        lineup.notes["fitting"] = f"cross-validated in {FOLDS} folds by word"
        return CrossValidated(learner, Training(origin.name, gold, features, registry.extractors, registry.resources))
    if all(each.reads_glosses for each in registry.extractors):
        raise _UnfittableError("has only extractors that read glosses to learn from")
    try:
        development = registry.development
    except SmallWordnetError:
        raise _UnfittableError("needs more nouns than this gold and wordnet have") from None
    return _fit_apart(learner, development, gold, lineup)


def _fit_apart(learner: Learner, development: Training, gold: Gold, lineup: Lineup) -> Ranker:
    """Fit on the words of a development sample that are not also the gold's."""
    unseen = ~np.isin(development.gold.pairs["word_id"], gold.pairs["word_id"])
    ranker = FittedRanker(learner, development, unseen & development.gold.chosen)
    lineup.notes["fitting"] = "fitted on the development sample"
    if isinstance(ranker.model, Combined) and not learner.only:
        lineup.notes["weights"] = ranker.model.weights
    return ranker


def score_gold(lineup: Lineup, gold: Gold, features: pd.DataFrame, taxonomy: Taxonomy) -> Scores:
    """Each ranker's scores for the gold's pairs. One that was fitted on all of its nouns has none."""
    pairs = gold.pairs.assign(item=gold.votes["item"], item_word=gold.words)
    table, bare, folds = {}, {}, pd.DataFrame({"fold": np.nan}, pairs.index)
    for ranker in lineup.rankers:
        seen = _seen(ranker, pairs, taxonomy)
        if seen.all():
            continue
        # Single precision drops the last digits of exp and log, on which processors disagree.
        precision = float if isinstance(ranker, FeatureRanker | Predictions) else np.float32
        table[ranker.name] = np.where(seen, np.nan, ranker.score(pairs, features)).astype(precision)
        if (pooled := ranker.score_bare(pairs)) is not None:
            bare[ranker.name] = np.where(seen, np.nan, pooled).astype(precision)
        if isinstance(ranker, CrossValidated):
            folds["fold"] = ranker.fold(gold.words) + 1
    notes = describe(lineup)
    if not pairs.empty:
        unscored = [ranker.name for ranker in lineup.rankers if ranker.name not in table]
        notes["not_applicable"] |= dict.fromkeys(unscored, "was fitted on every noun that the ancestor protocol scores")
    return Scores(pd.DataFrame(table, pairs.index), pd.DataFrame(bare, pairs.index), notes, folds=folds)


def describe(lineup: Lineup) -> dict[str, Any]:
    """What a result says of the rankers."""
    rankers = lineup.rankers
    return {
        "asked": [each.name for each in rankers],
        "simple": [each.name for each in rankers if isinstance(each, FeatureRanker)],
        "predictions": [each.name for each in rankers if isinstance(each, Predictions)],
        "probabilities": [each.name for each in rankers if not isinstance(each, AncestorRanker | Predictions)],
        "not_applicable": dict(lineup.not_applicable),
        **lineup.notes,
        "fitted_on": {each.name: each.fitted_on for each in rankers if each.fitted_on},
        "settings": {each.name: settings for each in rankers if (settings := each.settings())},
    }


def _seen(ranker: Ranker, pairs: pd.DataFrame, taxonomy: Taxonomy) -> Bools:
    """For each pair, whether the ranker was fitted on any word that its item may be."""
    if ranker.fitted_on is None:
        return np.zeros(len(pairs), dtype=bool)
    words = [word for word in pairs["word_id"].unique().tolist() if ranker.has_seen(taxonomy.words[word])]
    return pairs["item"].isin(pairs["item"][pairs["word_id"].isin(words)]).to_numpy()
