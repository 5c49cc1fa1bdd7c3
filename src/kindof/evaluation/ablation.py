"""What each extractor adds to a fitted ranker: the ranker is fitted again without it, and tested against itself."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd

from kindof.core.arrays import Floats, Ints
from kindof.evaluation.inference import paired_tests
from kindof.rankers.base import Ranker
from kindof.rankers.fitted import Learner, Model
from kindof.rankers.training import Examples


@dataclass(frozen=True)
class Ablation:
    ranker: str
    without: str
    learner: Learner


@dataclass(frozen=True)
class _Blind:
    """A model that never sees one column."""

    model: Model
    column: str

    def score(self, features: pd.DataFrame, noun: Ints) -> Floats:
        return self.model.score(features.drop(columns=self.column), noun)


def _fit_without(learner: Learner, column: str, examples: Examples) -> Model:
    return _Blind(learner.fit(replace(examples, features=examples.features.drop(columns=column))), column)


def ablations(learners: Sequence[Learner], rankers: Sequence[Ranker]) -> Iterator[Ablation]:
    """One for each of the learners that is among the fitted `rankers`, and each extractor that it learnt from."""
    extractors = {ranker.name: ranker.extractors for ranker in rankers if len(ranker.extractors) > 1}
    for learner in learners:
        for extractor in extractors.get(learner.name, ()):
            fit = partial(_fit_without, learner, extractor.name)
            yield Ablation(learner.name, extractor.name, Learner(f"{learner.name} without {extractor.name}", fit))


def summarise_ablation(
    ablated: Mapping[str, Mapping[str, str]], per_word: Sequence[Mapping[str, pd.DataFrame]], resamples: int, seed: int
) -> list[dict[str, Any]]:
    """A row for each ablation. Under each measure are its `value`, and its `difference` from the whole ranker.

    `ablated` gives each ablation's `ranker`, and what it is `without`. `per_word` has, for each protocol, every
    ranker's and ablation's figures, with a column for each measure.
    """
    rows: list[dict[str, Any]] = [dict(each) for each in ablated.values()]
    pairs = [(name, each["ranker"]) for name, each in ablated.items()]
    for figures in per_word:
        for measure in figures[pairs[0][0]].columns:
            table = pd.DataFrame({name: each[measure] for name, each in figures.items()})
            for row, test in zip(rows, paired_tests(table, pairs, resamples, seed), strict=True):
                value = round(float(table[test["a"]].mean()), 4)
                row[measure] = {"value": value, **{key: test[key] for key in ("difference", "interval", "p")}}
    return rows
