"""What fitted rankers learn from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from kindof.core.arrays import Bools, Floats, Ints, expand, group_sum, starts_of


def ranks(features: pd.DataFrame, noun: Ints) -> Floats:
    """Each feature's rank among a noun's candidates: the worst has 1, and ties share the mean."""
    return features.groupby(noun).rank().to_numpy()


def contests(winners: Bools, noun: Ints) -> tuple[Ints, Ints, Floats]:
    """The rows of every (winner, non-winner) of one noun, and 1 / Z, which makes each noun's weights sum to one."""
    winner = np.flatnonzero(winners)
    owner, other = expand(starts_of(noun, 0), noun[winner])
    winner, loser = winner[owner][~winners[other]], other[~winners[other]]
    return winner, loser, 1 / group_sum(np.ones(len(winner)), noun[winner])


@dataclass(frozen=True)
class Examples:
    """Row for row: each pair's features, the number of its noun, and whether people chose it most."""

    features: pd.DataFrame
    noun: Ints
    winners: Bools

    def only(self, rows: Bools) -> "Examples":
        return Examples(self.features[rows], self.noun[rows], self.winners[rows])

    @cached_property
    def ranks(self) -> Floats:
        return ranks(self.features, self.noun)

    @cached_property
    def contests(self) -> tuple[Ints, Ints, Floats]:
        return contests(self.winners, self.noun)
