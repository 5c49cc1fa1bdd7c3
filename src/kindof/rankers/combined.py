"""Equation 3: a weighted sum of ranks."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from kindof.core.arrays import Floats, Ints, group_sum
from kindof.rankers.training import Examples, ranks

STEPS = 20


def posterior(ranked: Floats, weights: Floats, noun: Ints) -> Floats:
    """Eq. 3. `ranked` has a column of ranks for each function, and `weights` a weight for each."""
    total = ranked @ weights
    return total / group_sum(total, noun)


@dataclass(frozen=True)
class Combined:
    weights: dict[str, int]

    def score(self, features: pd.DataFrame, noun: Ints) -> Floats:
        return posterior(ranks(features, noun), np.array(list(self.weights.values()), dtype=float), noun)


def fit_combined(examples: Examples, steps: int = STEPS) -> Combined:
    """A line search for the best RA: from the best single function, each weight in turn tries 0 to `steps`.

    The weights are whole numbers, so that sums which tie do so exactly.
    """
    winner, loser, weight = examples.contests
    margins, grid = examples.ranks[winner] - examples.ranks[loser], np.arange(steps + 1)
    alone = (weight @ (margins > 0)).round(9)
    weights = np.where(np.arange(len(alone)) == alone.argmax(), (steps + 1) // 2, 0)
    best, improved = alone.max(), True
    while improved:
        improved = False
        for at, margin in enumerate(margins.T):
            others = margins @ weights - margin * weights[at]
            accuracy = (weight @ (others[:, None] + margin[:, None] * grid > 0)).round(9)
            if accuracy.max() > best:
                weights[at], best, improved = accuracy.argmax(), accuracy.max(), True
    return Combined(dict(zip(examples.features.columns, weights.tolist(), strict=True)))
