"""The measures applied to each level of a table of items."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from kindof.categories import measures
from kindof.categories.columns import ITEM_HEADERS, guess_attributes, require_a_row_each
from kindof.core.errors import KindofError
from kindof.tables.numbers import amounts
from kindof.tables.reader import find_column, text

MAX_ITEMS = 1_000_000
MAX_CELLS = 500_000_000
MISSING = ("", "?", "na", "n/a", "nan", "#n/a", "#div/0!", "#name?", "#num!", "#ref!", "#value!")
_EACH_LEVEL_ONCE = "name each level once, such as top,middle,bottom"
MEASURES: dict[str, Any] = {
    "cue_validity": measures.cue_validity,
    "category_validity": measures.category_validity,
    "collocation": measures.collocation,
    "cu_category": measures.cu_category,
    "cu_partition": measures.cu_partition,
    "cu_category_bits": partial(measures.cu_category, form=measures.entropy),
    "cu_partition_bits": partial(measures.cu_partition, form=measures.entropy),
}
TITLES = {
    "cue_validity": "Cue validity",
    "category_validity": "Category validity",
    "collocation": "Collocation",
    "cu_category": "CU(c,F), guessing",
    "cu_partition": "CU(C,F), guessing",
    "cu_category_bits": "CU(c,F), bits",
    "cu_partition_bits": "CU(C,F), bits",
}


@dataclass(frozen=True)
class Utility:
    levels: dict[str, dict[str, float]]
    """Each measure's mean over the level's categories, from the most general level down."""
    items: int
    attributes: list[str]
    missing: int
    """The number of empty cells among the attributes."""
    ignored: list[str]
    """The columns that have no part in the result."""

    def best(self, measure: str) -> list[str]:
        """The level that a measure prefers, or all that tie."""
        top = max(figures[measure] for figures in self.levels.values())
        return [level for level, figures in self.levels.items() if np.isclose(figures[measure], top, 1e-9, 1e-12)]

    def to_dict(self) -> dict[str, Any]:
        return {**vars(self), "basic_level": self.best("cu_category"), "best": {m: self.best(m) for m in MEASURES}}


@dataclass(frozen=True)
class Items:
    """A table of items, understood. Each part has a row for each item, under the table's own index."""

    categories: pd.DataFrame
    """A column for each level, from the most general down."""
    attributes: pd.DataFrame
    """Values as text, or null where missing."""
    weights: np.ndarray
    ignored: list[str]
    """The columns that have no part in the result."""


def read_items(
    table: pd.DataFrame,
    levels: Sequence[str] = (),
    *,
    attributes: Sequence[str] | None = None,
    item: str | None = None,
    weight: str | None = None,
    ignore: Sequence[str] = (),
    name: str = "the table",
) -> Items:
    """Sort a table's columns by their use, leaving out empty rows. The arguments are those of `kindof.utility`."""
    headers = list(table.columns)

    def at(column: str) -> int:
        if (found := find_column(headers, column, name)) is None:
            raise KindofError(f"{name} has no column {column!r}; its columns are {', '.join(map(str, headers))}")
        return found

    if len(set(map(at, levels))) < len(levels):
        raise KindofError(_EACH_LEVEL_ONCE)
    cells = table.astype(object).where(table.notna(), None)
    values = cells.map(text).map(cache(_value))
    filled = (values != "").any(axis=1).to_numpy()
    cells, values = cells[filled], values[filled].reset_index(drop=True)
    if not 0 < len(cells) <= MAX_ITEMS:
        raise KindofError(f"{name} has {len(cells):,} items; it needs from 1 to {MAX_ITEMS:,}")

    categories = pd.DataFrame({level: values.iloc[:, at(level)] for level in levels}, index=values.index)
    categories = _nested(categories, _descriptions(cells, item and headers[at(item)], name), name)
    narrowest = categories.iloc[:, -1] if levels else None
    known = values.mask(values.isin(MISSING)).astype("str")
    if item:
        require_a_row_each(known, at(item), narrowest, name)
    used = {at(each) for each in [*levels, weight] if each}
    left_out = {at(each) for each in [*ignore, item] if each}
    if attributes:
        chosen = [each for each in dict.fromkeys(map(at, attributes)) if known.iloc[:, each].notna().any()]
    else:
        chosen = guess_attributes(known, used | left_out, narrowest, name)
    if not chosen:
        raise KindofError(f"{name} has no attributes: every column has another use or is empty")
    weights = np.ones(len(cells))
    if weight:
        weights = amounts(cells.iloc[:, at(weight)], "the weight", f"{name}, line").to_numpy()
    unused = [
        each for each in range(len(headers)) if each not in {*used, *chosen} and known.iloc[:, each].notna().any()
    ]
    ignored = [text(headers[each]) or f"column {each + 1}" for each in unused]
    return Items(categories.set_axis(cells.index), known.iloc[:, chosen].set_axis(cells.index), weights, ignored)


def level_utility(
    table: pd.DataFrame, levels: Sequence[str], *, within: str | None = None, name: str = "the table", **columns: Any
) -> Utility:
    """Every measure at every level, among the items of the category `within` or all. `columns` go to `read_items`."""
    if not levels:
        raise KindofError(_EACH_LEVEL_ONCE)
    items = read_items(table, levels, name=name, **columns)
    categories, keep = items.categories, items.weights > 0
    if within:
        keep &= _within(categories, within, name)
    if not keep.any():
        raise KindofError(f"no item of {name} has any weight")
    known, weights = items.attributes[keep], items.weights[keep]
    has, attribute = _values(known, weights / weights.sum())
    figures = {str(level): _level(categories[level][keep], has, attribute) for level in categories}
    missing = int(known.isna().sum().sum())
    return Utility(figures, len(known), list(map(str, known.columns)), missing, items.ignored)


def _descriptions(cells: pd.DataFrame, item: str | None, name: str) -> list[str]:
    """How a message points to each item: by its line, and by its name if it has one."""
    for header in [item] if item else ITEM_HEADERS:
        if (at := find_column(list(cells.columns), str(header), name)) is not None:
            return [f"{text(label)!r} on line {line}" for line, label in cells.iloc[:, at].items()]
    return [f"on line {line}" for line in cells.index]


def _value(cell: str) -> str:
    """The same for all the ways of typing one value."""
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split()).removesuffix(".0")


def _nested(categories: pd.DataFrame, items: list[str], name: str) -> pd.DataFrame:
    """The levels from the most general down, once each is known to lie inside the one before."""
    for level in categories:
        if (empty := categories[level] == "").any():
            raise KindofError(f"{name}: the item {items[int(np.argmax(empty))]} has no category at the level {level!r}")
    categories = categories[categories.nunique().sort_values(kind="stable").index]
    for upper, lower in pairwise(categories.columns):
        sizes = categories.groupby([lower, upper])[upper].transform("size")
        usual = categories[upper].to_numpy()[sizes.groupby(categories[lower]).transform("idxmax")]
        if (stray := categories[upper] != usual).any():
            row = int(np.argmax(stray))
            raise KindofError(
                f"{name}: the levels do not nest. The item {items[row]} puts {lower} {categories[lower][row]!r} under "
                f"{upper} {categories[upper][row]!r}, and others put it under {usual[row]!r}"
            )
    return categories


def _within(categories: pd.DataFrame, within: str, name: str) -> np.ndarray:
    inside = (categories == _value(within)).any(axis=1).to_numpy()
    if not inside.any():
        raise KindofError(f"{name} has no category {within!r} at any level")
    return inside


def _values(known: pd.DataFrame, weights: np.ndarray) -> tuple[sparse.csr_array, np.ndarray]:
    """(item, value) weights, and each value's attribute."""
    codes = np.column_stack([column.factorize()[0] for _, column in known.items()])
    sizes = codes.max(axis=0) + 1
    row, column = np.nonzero(codes >= 0)
    value = codes[row, column] + (np.cumsum(sizes) - sizes)[column]
    has = sparse.csr_array((weights[row], (row, value)), shape=(len(known), max(sizes.sum(), 1)))
    return has, np.repeat(np.arange(len(sizes)), sizes) if sizes.any() else np.zeros(1, dtype=int)


def _level(category: pd.Series, has: sparse.csr_array, attribute: np.ndarray) -> dict[str, float]:
    codes, names = category.factorize()
    if len(names) * len(attribute) > MAX_CELLS:
        raise KindofError(
            f"{len(names):,} categories by {len(attribute):,} attribute values is over the limit of {MAX_CELLS:,}; "
            "is a column of names being read as an attribute? See --item"
        )
    inside = sparse.csr_array((np.ones(len(codes)), (codes, np.arange(len(codes))))) @ has
    step, population = max(1, 2**20 // len(attribute)), has.sum(axis=0)
    totals = dict.fromkeys(MEASURES, 0.0)
    for start in range(0, len(names), step):
        census = measures.Census(inside[start : start + step].toarray(), population, attribute)
        for key, measure in MEASURES.items():
            totals[key] += measure(census).sum()
    return {key: round(float(total) / len(names), 10) + 0.0 for key, total in totals.items()}
