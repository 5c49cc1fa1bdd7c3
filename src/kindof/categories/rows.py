"""A table of nominal attributes as numbers. The values of all the attributes are numbered in one series."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np
import pandas as pd
from scipy import sparse

from kindof.categories.measures import Census
from kindof.core.arrays import Bools, Floats, Ints

MISSING = -1
ROWS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Rows:
    values: Ints
    """(row, attribute): the number of the row's value, or `MISSING`."""
    weights: Floats
    """(row,): how frequent each row is."""
    attribute: Ints
    """(value,): the attribute that each value belongs to, in rising order."""

    @classmethod
    def of(cls, attributes: pd.DataFrame, weights: Floats) -> "Rows":
        """From categorical columns, each of which has at least one category."""
        columns = [cast(pd.Categorical, column.array) for _, column in attributes.items()]
        sizes = np.array([len(column.categories) for column in columns])
        codes = np.column_stack([column.codes for column in columns])
        firsts = (np.cumsum(sizes) - sizes).astype(np.int32)
        return cls(np.where(codes < 0, MISSING, codes + firsts), weights, np.repeat(np.arange(len(sizes)), sizes))

    def __len__(self) -> int:
        return len(self.values)

    def take(self, which: np.ndarray) -> "Rows":
        return Rows(self.values[which], self.weights[which], self.attribute)

    def normalised(self) -> "Rows":
        """With weights that add up to one, unless they are all zero."""
        return replace(self, weights=self.weights / (self.weights.sum() or 1))

    def distinct(self) -> tuple["Rows", Ints]:
        """Each different row once, with its copies' weight, and where each row went.

        They are sorted, and their weights are added from the least, so the order of the table leaves no trace.
        """
        narrow = self.values.astype(np.min_scalar_type(-len(self.attribute)))  # Short integers sort much faster.
        order = np.lexsort([self.weights, *narrow.T])
        ordered = narrow[order]
        is_first = np.append(True, (ordered[1:] != ordered[:-1]).any(axis=1))
        position = np.empty(len(self), dtype=np.int64)
        position[order] = np.cumsum(is_first) - 1
        weights = np.add.reduceat(self.weights[order], np.flatnonzero(is_first))
        return Rows(self.values[order[is_first]], weights, self.attribute), position

    def sample(self, size: int, random: np.random.Generator) -> "Rows":
        """About `size` rows that stand for them all. Heavy rows are sure to be taken, and light ones gain weight."""
        chance = np.minimum(1, size * (self.weights / self.weights.sum() + 1 / len(self)) / 2)
        return replace(self, weights=self.weights / chance).take(random.random(len(self)) < chance)

    def draw(self, odds: Floats, random: np.random.Generator) -> int:
        """One row, by the `odds` of each."""
        running = np.cumsum(odds)
        return min(int(running.searchsorted(random.random() * running[-1])), len(self) - 1)

    def counts(self, group: Ints, groups: int, which: Ints | slice = slice(None)) -> Floats:
        """(group, value): the weight of the group's rows that have the value. `group` is that of each row `which`."""
        values = self.values[which]
        width = 1 + len(self.attribute)  # The first column gathers the missing cells.
        cell = group[:, None] * width + (values + 1)  # Its place in the result, counted row by row.
        weights = np.repeat(self.weights[which], values.shape[1])
        totals = np.bincount(cell.ravel(), weights, groups * width).astype(float, copy=False)
        return totals.reshape(groups, width)[:, 1:]

    def census(self, group: Ints, groups: int, which: Ints | slice = slice(None)) -> Census:
        """Those groups, with all the rows as their context population."""
        return Census(self.counts(group, groups, which), self.population, self.attribute)

    def by_attribute(self, figures: Floats) -> Floats:
        """For each value along the last axis, the sum of `figures` over all the values of its attribute."""
        return np.add.reduceat(figures, self._firsts, axis=-1)[..., self.attribute]

    def as_centre(self, row: int) -> Floats:
        """(value,): one for the row's values and zero for the others, but P(f) where its cell is missing."""
        values = self.values[row]
        centre = np.where(values[self.attribute] == MISSING, self.proportions, 0)
        centre[values[values != MISSING]] = 1
        return centre

    @property
    def missing(self) -> int:
        """The number of missing cells."""
        return int(np.count_nonzero(self.values == MISSING))

    @cached_property
    def informative(self) -> Bools:
        """(row,): whether it has some weight and some value. The other rows have no part in any utility."""
        return (self.weights > 0) & (self.values != MISSING).any(axis=1)

    @cached_property
    def population(self) -> Floats:
        """(value,): the weight of the rows that have the value."""
        return self.counts(np.zeros(len(self), dtype=np.int64), 1)[0]

    @cached_property
    def observed(self) -> Floats:
        """(value,): the weight of the rows that have any value of its attribute; or 1, to divide by, if none has."""
        observed = self.by_attribute(self.population)
        return np.where(observed > 0, observed, 1)

    @cached_property
    def proportions(self) -> Floats:
        """(value,): P(f)."""
        return self.population / self.observed

    @cached_property
    def negligible(self) -> float:
        """A weight so small that it is only what rounding left of rows that were taken away."""
        return float(self.weights.sum()) * 1e-13

    @cached_property
    def blocks(self) -> list[sparse.csr_array]:
        """A one at (row, its value), for `ROWS_AT_ONCE` rows at a time."""
        blocks = []
        for start in range(0, len(self), ROWS_AT_ONCE):
            values = self.values[start : start + ROWS_AT_ONCE]
            known = values != MISSING
            row_starts = np.append(0, np.cumsum(known.sum(axis=1))).astype(np.int32)
            shape = len(values), len(self.attribute)
            blocks.append(sparse.csr_array((np.ones(row_starts[-1]), values[known], row_starts), shape=shape))
        return blocks

    @cached_property
    def _firsts(self) -> Ints:
        return np.unique(self.attribute, return_index=True)[1]
