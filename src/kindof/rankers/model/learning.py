"""Fitting: boosted trees correct the default ranker's probabilities, as far as cross-validation bears them out."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import lightgbm
import numpy as np
import pandas as pd
from scipy import optimize, special

from kindof.core.arrays import Bools, Floats, Ints, group_max
from kindof.rankers.fitted import FOLDS
from kindof.rankers.model.clues import Clues, Reader
from kindof.rankers.model.examples import Examples
from kindof.rankers.model.memory import FEATURES, RIDGE_WORDS, Candidates, Memory, Recall, Study

MEMORY_FOLDS = 2 * FOLDS
"""A word's features come from the words of the other folds, as a new word's will come from words other than itself."""
TREE_WORDS = RIDGE_WORDS
"""The trees learn from no more words than this. The rest of a larger gold are remembered all the same."""
ROUNDS = (25, 50, 100, 150, 200)
TREES = {
    "objective": "cross_entropy",
    "learning_rate": 0.08,
    "num_leaves": 24,
    "min_data_in_leaf": 10,
    "lambda_l2": 10,
    "max_delta_step": 2,
    "feature_fraction": 0.35,
    "max_bin": 63,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbosity": -1,
}
LEAST_CHANCE = 0.005
"""Where the trees start from, for a name that the default ranker does not give."""
LEAST_GAIN = 3
"""In words. Trees that gain less on the default ranker are not kept."""
CALIBRATED_PLACES = 3
CALIBRATION_PULL = 3.0
"""How strongly the calibration is held to changing nothing, which matters on a small gold."""


class Calibration(NamedTuple):
    """The log odds of a Top hit, as a weighted sum. No weight is negative, so the order of a text's names stays."""

    score: float = 1.0
    share: float = 0.0
    """The weight of the log of the candidate's share of its text's odds."""
    bias: float = 0.0

    def __call__(self, scores: Floats, text: Ints) -> Floats:
        return special.expit(_calibration_inputs(scores, text) @ np.array(self))


@dataclass(frozen=True)
class Scorer:
    trees: Any
    """A LightGBM booster, or None if the default ranker's order is kept."""
    calibration: Calibration

    def scores(self, candidates: Candidates) -> Floats:
        start = starting_scores(candidates)
        if self.trees is None or not len(start):
            return start
        used = [FEATURES.index(name) for name in self.trees.feature_name()]
        return start + self.trees.predict(candidates.features[:, used], raw_score=True, num_threads=1)


@dataclass(frozen=True)
class Lesson:
    """What fitting gives."""

    memory: Memory
    scorer: Scorer
    clues: Clues
    """To the words that were cross-validated, which are the first of the examples."""
    candidates: Candidates
    held_out: Floats
    """For each of those words' candidates, its probability from trees that never saw the word."""
    folds: int


def learn(examples: Examples, reader: Reader) -> Lesson:
    clues = reader.clues(examples.queries[:TREE_WORDS])
    memory = Memory(examples, Study.of(examples, reader, clues), reader)
    fold = _memory_folds([reader.word_key(word) for word in examples.words[:TREE_WORDS]])
    candidates = _held_out_candidates(memory, clues, fold)
    text = candidates.text
    share = np.where(candidates.name >= 0, examples.shares[text, np.maximum(candidates.name, 0)], 0)
    favourite, start = share == 1, starting_scores(candidates)

    # Squared, so that a favourite counts for much more than a name that a few gave.
    data = lightgbm.Dataset(candidates.features, share**2, init_score=start, feature_name=list(FEATURES), params=TREES)
    tree_fold = fold[text] * FOLDS // MEMORY_FOLDS
    by_rounds = _cross_validate(data, candidates, tree_fold)
    rounds = min(ROUNDS, key=lambda each: _loss(by_rounds[each], share**2))
    scores, trees = start, None
    if _is_better(favourite[firsts(by_rounds[rounds], text)], favourite[firsts(start, text)]):
        scores, trees = by_rounds[rounds], lightgbm.train(TREES, data, rounds)
    calibration = _calibrate(scores, text, favourite)
    scorer, folds = Scorer(trees, calibration), len(np.unique(tree_fold))
    return Lesson(memory, scorer, clues, candidates, calibration(scores, text), folds)


def starting_scores(candidates: Candidates) -> Floats:
    """The log odds by the default ranker. The small terms break ties: by its order, then by the gold's votes."""
    default, place, ridge = (candidates.column(name).astype(float) for name in ("default", "default_place", "ridge"))
    return special.logit(LEAST_CHANCE + 0.98 * default + 1e-3 * place + 1e-6 * ridge.clip(0, 1))


def places(scores: Floats, text: Ints) -> Ints:
    """Each candidate's place among those of its text, from 0."""
    return pd.Series(-scores).groupby(text).rank(method="first").to_numpy().astype(int) - 1


def firsts(scores: Floats, text: Ints) -> Bools:
    return places(scores, text) == 0


def _memory_folds(keys: list[str]) -> Ints:
    """The words are shuffled already, so each fold is a run of them. The forms of one word share a fold."""
    distinct, _ = pd.factorize(pd.Series(keys))
    return distinct * MEMORY_FOLDS // (distinct.max() + 1)


def _held_out_candidates(memory: Memory, clues: Clues, fold: Ints) -> Candidates:
    parts, starts = [], []
    for held_out in np.unique(fold):
        words = np.flatnonzero(fold == held_out)
        kept = ~np.isin(np.arange(len(memory.examples.words)), words)
        parts.append(Recall(memory, kept).candidates(clues[words[0] : words[-1] + 1]))
        starts.append(words[0])
    return Candidates.joined(parts, starts)


def _cross_validate(data: Any, candidates: Candidates, fold: Ints) -> dict[int, Floats]:
    """For each of `ROUNDS`: every candidate's score from so many trees, grown on the other folds."""
    by_rounds = {rounds: starting_scores(candidates) for rounds in ROUNDS}
    for held_out in np.unique(fold):
        rows = fold == held_out
        trees = lightgbm.train(TREES, data.subset(np.flatnonzero(~rows).tolist()), max(ROUNDS))
        features, gain, grown = candidates.features[rows], np.zeros(rows.sum()), 0
        for rounds in ROUNDS:
            gain += trees.predict(features, grown, rounds - grown, raw_score=True, num_threads=1)
            by_rounds[rounds][rows] += gain
            grown = rounds
    return by_rounds


def _loss(scores: Floats, target: Floats) -> float:
    """The cross-entropy of some log odds."""
    return float((np.logaddexp(0, scores) - target * scores).sum())


def _is_better(hits: Bools, default_hits: Bools) -> bool:
    """Whether the words won outnumber those lost by more than a standard error, so that luck is unlikely to be why."""
    won, lost = (hits & ~default_hits).sum(), (default_hits & ~hits).sum()
    return bool(won - lost >= LEAST_GAIN and won - lost > np.sqrt(won + lost))


def _calibration_inputs(scores: Floats, text: Ints) -> Floats:
    behind = scores - group_max(scores, text)
    log_share = behind - np.log(np.bincount(text, np.exp(behind))[text])
    return np.column_stack([scores, log_share, np.ones(len(scores))])


def _calibrate(scores: Floats, text: Ints, favourite: Bools) -> Calibration:
    """Logistic regression on the first few names of each word. The first counts most, since it is the answer."""
    place = places(scores, text)
    rows = place < CALIBRATED_PLACES
    inputs, hit, weight = _calibration_inputs(scores, text)[rows], favourite[rows], 0.3 ** place[rows]

    def loss(weights: Floats) -> float:
        odds = inputs @ weights
        pull = CALIBRATION_PULL * ((weights - np.array(Calibration())) ** 2).sum()
        return float(weight @ (np.logaddexp(0, odds) - hit * odds) + pull)

    found = optimize.minimize(loss, np.array(Calibration()), bounds=[(0.05, None), (0, None), (None, None)])
    return Calibration(*found.x.round(4).tolist())
