"""The paper's footnote 8: boosting for ranking, after Collins (2000)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from kindof.core.arrays import Bools, Floats, Ints, group_max
from kindof.rankers.training import Examples, ranks

ROUNDS = 100
PLACES = (1, 2, 3, 5)
QUANTILES = np.arange(1, 8) / 8


def indicators(features: pd.DataFrame, noun: Ints, thresholds: Floats) -> Bools:
    """The weak rankers: whether a feature is over a threshold, and whether it is among the noun's best few."""
    columns = []
    for values, rank, cuts in zip(features.to_numpy().T, ranks(features, noun).T, thresholds.T, strict=True):
        behind = group_max(rank, noun) - rank
        columns += [values > cut for cut in cuts] + [behind < place for place in PLACES]
    return np.column_stack(columns)


@dataclass(frozen=True)
class Boosted:
    thresholds: Floats
    weights: Floats

    def score(self, features: pd.DataFrame, noun: Ints) -> Floats:
        used = self.weights != 0
        return (indicators(features, noun, self.thresholds)[:, used] @ self.weights[used]).round(9)


def fit_boosted(examples: Examples, rounds: int = ROUNDS, smoothing: float = 0.01) -> Boosted:
    """Each round takes the indicator that most lowers the exponential loss over (winner, non-winner) pairs."""
    thresholds = np.quantile(examples.features.to_numpy(), QUANTILES, axis=0, method="lower")
    active = indicators(examples.features, examples.noun, thresholds)
    winner, loser, loss = examples.contests
    difference = (active[winner].astype(np.int8) - active[loser]).T
    helps, harms = sparse.csr_array(difference > 0, dtype=float), sparse.csr_array(difference < 0, dtype=float)
    weights = np.zeros(len(difference))
    for _ in range(rounds):
        loss = loss / loss.sum()
        right, wrong = helps @ loss, harms @ loss
        best = np.abs(np.sqrt(right) - np.sqrt(wrong)).round(9).argmax()
        step = round(np.log((right[best] + smoothing) / (wrong[best] + smoothing)) / 2, 6)
        weights[best] += step
        loss = loss * np.exp(-step * difference[best].astype(float))
    return Boosted(thresholds, weights)
