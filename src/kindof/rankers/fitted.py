"""Rankers that learn from votes. A `Learner` becomes a `Ranker` only by being fitted, and then says on what."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

import numpy as np
import pandas as pd

from kindof.core.arrays import Bools, Floats, Ints
from kindof.counts.resources import Resources
from kindof.features.base import Extractor
from kindof.gold.votes import Gold, word_hash
from kindof.rankers.ancestors import AncestorRanker
from kindof.rankers.training import Examples

FOLDS = 5
MAX_FITTED_WORDS = 2000


class Model(Protocol):
    def score(self, features: pd.DataFrame, noun: Ints) -> Floats: ...


@dataclass(frozen=True)
class Learner:
    name: str
    fit: Callable[[Examples], Model]
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Whatever besides the examples decides the model, as JSON."""
    only: Sequence[str] = ()
    """The names of the extractors that it learns from, if not all."""


@dataclass(frozen=True)
class Training:
    """A gold standard to learn from, with a column of `features` for each of the `extractors` at least."""

    name: str
    gold: Gold
    features: pd.DataFrame
    extractors: Sequence[Extractor]
    resources: Resources

    def narrowed(self, learner: Learner) -> "Training":
        """With only the extractors that this learner takes."""
        taken = [each for each in self.extractors if not learner.only or each.name in learner.only]
        return replace(self, extractors=taken)

    def examples(self, rows: Bools) -> Examples:
        """Those of these rows that belong to the senses which people meant."""
        inputs = self.features[[each.name for each in self.extractors]]
        return Examples(inputs, self.gold.pairs["noun"].to_numpy(), self.gold.winners).only(rows & self.gold.chosen)


class FittedRanker(AncestorRanker):
    """A learner, fitted once on some `rows` of a gold standard's pairs."""

    def __init__(self, learner: Learner, training: Training, rows: Bools, name: str | None = None) -> None:
        training = training.narrowed(learner)
        super().__init__(name or learner.name, training.extractors, training.resources)
        self.learner, self.fitted_on = learner, training.name
        self.model = learner.fit(training.examples(rows))
        words = training.resources.taxonomy.words
        self._words = {words[word] for word in training.gold.pairs["word_id"][rows].unique()}

    def score(self, pairs: pd.DataFrame, features: pd.DataFrame) -> Floats:
        return self.model.score(features[[each.name for each in self.extractors]], pairs["noun"].to_numpy())

    def has_seen(self, word: str) -> bool:
        return word in self._words

    def settings(self) -> dict[str, Any]:
        return dict(self.learner.settings)


class CrossValidated(AncestorRanker):
    """A learner, fitted once for each fold of a gold standard. A word goes to the model that never saw its votes."""

    def __init__(self, learner: Learner, training: Training) -> None:
        training = training.narrowed(learner)
        super().__init__(learner.name, training.extractors, training.resources)
        self.learner, self.fitted_on = learner, f"the other {FOLDS - 1} of {FOLDS} folds of {training.name}"
        self._places = shuffled_words(training.gold, training.resources)
        place = self._places[training.gold.words].to_numpy()
        self._folds = [
            FittedRanker(learner, training, (place % FOLDS != fold) & (place < MAX_FITTED_WORDS))
            for fold in range(FOLDS)
        ]

    def fold(self, words: Ints) -> Ints:
        """The fold of each word id. A word that is not in the gold is new to every model, and gets the first."""
        return self._places.reindex(words, fill_value=0).to_numpy() % FOLDS

    def score(self, pairs: pd.DataFrame, features: pd.DataFrame) -> Floats:
        fold, scores = self.fold(pairs["item_word"].to_numpy()), np.zeros(len(pairs))
        for held_out in np.unique(fold):
            rows = fold == held_out
            scores[rows] = self._folds[held_out].score(pairs[rows], features[rows])
        return scores

    def settings(self) -> dict[str, Any]:
        return dict(self.learner.settings)


def shuffled_words(gold: Gold, resources: Resources) -> pd.Series:
    """By word id: each of a gold's words' place in an order that depends only on how they are spelt."""
    words = sorted(set(gold.words.tolist()), key=lambda word: word_hash(resources.taxonomy.words[word]))
    return pd.Series(np.arange(len(words)), index=words)
