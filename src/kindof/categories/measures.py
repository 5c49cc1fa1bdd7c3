"""Category utility and its rivals (Corter and Gluck), for many categories at once.

Every measure takes a `Census` and gives one figure for each category, summed over all attribute values.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from kindof.core.arrays import Floats, Ints


@dataclass(frozen=True)
class Census:
    """Weights of items. Where an item's attribute is missing, the item is left out of that attribute alone."""

    inside: Floats
    """(category, value): the weight of the category's items that have the value."""
    population: Floats
    """(value,): the same for the whole context population."""
    attribute: Ints
    """(value,): the attribute that each value belongs to."""

    @cached_property
    def belongs(self) -> sparse.csr_array:
        """A one at (value, its attribute)."""
        values = np.arange(len(self.attribute))
        return sparse.csr_array((np.ones(len(values)), (values, self.attribute)))

    def observed(self, weights: Floats) -> Floats:
        """For each value, the weight of the items that have any value of its attribute."""
        return (weights @ self.belongs)[..., self.attribute]

    def given(self, weights: Floats) -> Floats:
        """P(f | a set of items), from the weights of those items."""
        return ratio(weights, self.observed(weights))

    @property
    def p_c(self) -> Floats:
        """(category, value): P(c), among the items whose attribute is not missing."""
        return ratio(self.observed(self.inside), self.observed(self.population))


def ratio(top: Floats, bottom: Floats) -> Floats:
    """A quotient that is zero where there is nothing to divide by."""
    return np.divide(top, bottom, out=np.zeros(np.broadcast_shapes(top.shape, bottom.shape)), where=bottom > 1e-12)


def guessing(p: Floats) -> Floats:
    """A value's part in the expected score of someone who guesses by probability matching."""
    return p**2


def entropy(p: Floats) -> Floats:
    """A value's part in the uncertainty, in bits and negated."""
    return xlogy(p, p) / np.log(2)


def cue_validity(census: Census) -> Any:
    """Σ P(c | f)."""
    return ratio(census.inside, census.population).sum(-1)


def category_validity(census: Census) -> Any:
    """Σ P(f | c)."""
    return census.given(census.inside).sum(-1)


def collocation(census: Census) -> Any:
    """Σ P(c | f) P(f | c), after Jones (1983)."""
    return (ratio(census.inside, census.population) * census.given(census.inside)).sum(-1)


def cu_category(census: Census, form: Callable[[Floats], Floats] = guessing) -> Any:
    """CU(c, F): what is gained by being told that an item is in c."""
    return cu_terms(census, form).sum(-1)


def cu_terms(census: Census, form: Callable[[Floats], Floats] = guessing) -> Floats:
    """(category, value): each value's part in CU(c, F)."""
    return census.p_c * (form(census.given(census.inside)) - form(census.given(census.population)))


def cu_partition(census: Census, form: Callable[[Floats], Floats] = guessing) -> Any:
    """CU(C, F): what is gained by being told whether or not an item is in c."""
    p_c, outside = census.p_c, (census.population - census.inside).clip(min=0)
    told = p_c * form(census.given(census.inside)) + (1 - p_c) * form(census.given(outside))
    return (told - form(census.given(census.population))).sum(-1)


def cu_partition_binary(members: sparse.csr_array, has: sparse.csr_array) -> Floats:
    """The guessing-game CU(C, F) for very many yes-or-no attributes, where a dense census would not fit.

    `members` is (category, item) and `has` is (item, attribute). For these attributes the measure comes to
    2 P(c) / P(not c) × Σ (P(f | c) - P(f))².
    """
    items = has.shape[0]
    size, inside, p_f = members.sum(axis=1), members @ has, has.sum(axis=0) / items
    squares = ratio(inside.power(2).sum(axis=1), size**2) - 2 * ratio(inside @ p_f, size) + p_f @ p_f
    return 2 * ratio(size, items - size) * squares
