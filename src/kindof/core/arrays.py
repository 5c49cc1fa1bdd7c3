"""Whole-table operations on rows that lie in consecutive groups."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]


def expand(starts: Ints, rows: Ints) -> tuple[Ints, Ints]:
    """For every value in the chosen rows of a ragged array: which of `rows` it belongs to, and where it is."""
    return spans(starts[rows], starts[rows + 1])


def spans(first: Ints, stop: Ints) -> tuple[Ints, Ints]:
    """For every position in the ranges `first[n]:stop[n]`: the `n` of its range, and the position."""
    sizes = stop - first
    owner = np.repeat(np.arange(len(first)), sizes)
    return owner, np.arange(len(owner)) + (first - (np.cumsum(sizes) - sizes))[owner]


def starts_of(groups: Ints, size: int) -> Ints:
    """Where each group begins in a sorted column of group numbers, then where the last one ends."""
    return np.concatenate([[0], np.cumsum(np.bincount(groups, minlength=size))])


def group_sum(values: NDArray[Any], groups: Ints) -> Floats:
    """For each row, the sum over its group."""
    return np.bincount(groups, weights=values)[groups].astype(float)


def group_max(values: NDArray[Any], groups: Ints) -> Floats:
    """For each row, the largest value in its group."""
    best = np.full(groups.max(initial=-1) + 1, -np.inf)
    np.maximum.at(best, groups, np.asarray(values, dtype=float))
    return best[groups]


def softmax(scores: Floats, groups: Ints) -> Floats:
    weights = np.exp(scores - group_max(scores, groups))
    return weights / group_sum(weights, groups)


def locate(haystack: NDArray[Any], needles: NDArray[Any]) -> Ints:
    """Each needle's position in a sorted array, or -1."""
    if not len(haystack):
        return np.full(len(needles), -1)
    at = np.searchsorted(haystack, needles).clip(max=len(haystack) - 1)
    return np.where(haystack[at] == needles, at, -1)


def take(values: NDArray[Any], at: Ints, missing: float) -> Floats:
    """`values[at]`, with `missing` where `at` is -1."""
    found = np.full(len(at), missing, dtype=float)
    found[at >= 0] = values[at[at >= 0]]
    return found
