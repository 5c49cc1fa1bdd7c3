"""Clustering a table's items for category utility, level by level, and saying what each cluster is like."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from kindof.categories import measures
from kindof.categories.items import Items
from kindof.categories.levels import DIGITS, Part, parts, tidy
from kindof.categories.rows import MISSING, Rows
from kindof.categories.search import best_partition
from kindof.core.arrays import Floats, Ints
from kindof.core.errors import KindofError

MAX_GROUPS = 500
MAX_DEPTH = 6
MAX_VALUES = 50_000
"""Of all the attributes together."""
MOST_TELLING = 5


@dataclass(frozen=True)
class Telling:
    """A value that is commoner in a cluster than around it: in the cluster's parent or, at the top, in the table."""

    attribute: str
    value: str
    inside: float
    """P(f | c)."""
    around: float
    """P(f)."""


@dataclass(frozen=True)
class Cluster:
    number: int
    """No other cluster, at any level, has the same."""
    parent: int | None
    items: int
    utility: float
    """Its guessing-game CU(c,F), with the whole table as the context population."""
    share: float
    """Of its level's utility."""
    telling: list[Telling]
    """The values that add most to its utility, the most telling first."""


@dataclass(frozen=True)
class Level:
    utility: float
    """The sum of its clusters' utilities."""
    clusters: list[Cluster]
    attributes: dict[str, Part]
    """Each attribute's part in the utility, from the greatest down."""


@dataclass(frozen=True)
class Clustering:
    numbers: Ints
    """(item, level): the number of the item's cluster."""
    levels: dict[str, Level]
    """By the name of their column, from the most general down."""
    attributes: list[str]
    missing: int
    """The number of empty cells among the attributes."""
    unknown: int
    """The number of items whose every attribute is missing. They are put in the largest cluster."""
    ignored: list[str]
    """The columns that have no part in the result."""

    def to_dict(self) -> dict[str, Any]:
        """All but each item's cluster."""
        return {
            "levels": {column: asdict(level) for column, level in self.levels.items()},
            "items": len(self.numbers),
            "attributes": self.attributes,
            "missing": self.missing,
            "unknown": self.unknown,
            "ignored": self.ignored,
        }


def level_columns(depth: int, prefix: str) -> list[str]:
    """The names of the columns that are added, from the most general level down."""
    if not isinstance(depth, int | np.integer) or not 1 <= depth <= MAX_DEPTH:
        raise KindofError(f"the depth must be a whole number from 1 to {MAX_DEPTH}, not {depth!r}")
    return [f"{prefix}cluster", *(f"{prefix}cluster_{level}" for level in range(2, depth + 1))]


def cluster_items(items: Items, groups: int | None, columns: list[str], name: str) -> Clustering:
    """A level for each of the `columns`. The first has `groups` clusters, or as many as suit. `name` is the table's.

    Each further level splits every cluster of the one above, with that cluster as the context population.
    """
    if groups is not None and (not isinstance(groups, int | np.integer) or not 1 <= groups <= MAX_GROUPS):
        raise KindofError(f"the number of groups must be a whole number from 1 to {MAX_GROUPS}, not {groups!r}")
    attributes = items.attributes.sort_index(axis=1)  # So that the order of the columns leaves no trace.
    values = [(str(attribute), value) for attribute, cells in attributes.items() for value in cells.array.categories]
    if len(values) > MAX_VALUES:
        raise KindofError(f"{name}'s attributes have {len(values):,} values in all, and the limit is {MAX_VALUES:,}")
    every = Rows.of(attributes, items.weights)
    rows, row_of_item = every.distinct()
    rows = rows.normalised()
    if not rows.informative.any():
        raise KindofError(f"no item of {name} has both some weight and an attribute")
    if groups and groups > (different := int(rows.informative.sum())):
        raise KindofError(f"{name} cannot make {groups} groups: its items are of only {different} different kinds")

    copies = np.bincount(row_of_item)
    levels, numbers = {}, []
    above: Ints = np.zeros(len(rows), dtype=np.int64)  # 0 is the whole table.
    for column in columns:
        below = _split_each(rows, above, groups)
        levels[column] = _describe(rows, copies, above, below, values)
        numbers.append(below[row_of_item])
        above, groups = below, None
    unknown = int((every.values == MISSING).all(axis=1).sum())
    names = list(items.attributes.columns)
    return Clustering(np.column_stack(numbers), levels, names, every.missing, unknown, items.ignored)


def _split_each(rows: Rows, above: Ints, groups: int | None) -> Ints:
    """The number of each row's cluster at the level below `above`. The numbers go on from those of that level."""
    below, next_number = np.empty_like(above), above.max() + 1
    for parent in np.unique(above):
        inside = np.flatnonzero(above == parent)
        below[inside] = next_number + best_partition(rows.take(inside).normalised(), groups)
        next_number = below[inside].max() + 1
    return below


def _describe(rows: Rows, copies: Ints, above: Ints, below: Ints, values: list[tuple[str, str]]) -> Level:
    """`copies` is how many items each row stands for, and `values` has each value's attribute and name."""
    attributes = list(dict.fromkeys(attribute for attribute, _ in values))
    sizes = np.bincount(below, copies)
    by_attribute = np.zeros(len(attributes))
    found = []
    for parent in np.unique(above).tolist():
        inside = np.flatnonzero(above == parent)
        numbers, child = np.unique(below[inside], return_inverse=True)
        census = rows.census(child, len(numbers), inside)
        terms = measures.cu_terms(census)
        by_attribute += terms.sum(axis=0) @ census.belongs
        around = census.given(census.inside.sum(axis=0))
        for number, own, utility in zip(numbers.tolist(), census.given(census.inside), terms.sum(axis=1), strict=True):
            found.append((number, parent or None, tidy(utility), _telling(own, around, values)))
    total = tidy(by_attribute.sum())
    clusters = [
        Cluster(number, parent, int(sizes[number]), utility, tidy(utility / total) if total else 0, telling)
        for number, parent, utility, telling in found
    ]
    return Level(total, clusters, parts(attributes, by_attribute))


def _telling(inside: Floats, around: Floats, values: list[tuple[str, str]]) -> list[Telling]:
    """The values with the greatest P(f | c)² - P(f)², of those for which it is above zero."""
    gain = (measures.guessing(inside) - measures.guessing(around)).round(DIGITS)
    best = np.argsort(-gain, kind="stable")[:MOST_TELLING]
    telling = []
    for at in best[gain[best] > 0].tolist():
        attribute, value = values[at]
        telling.append(Telling(attribute, value, tidy(inside[at]), tidy(around[at])))
    return telling
