"""The measures applied to each level of a table of items."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from math import isclose
from typing import Any

import numpy as np
import pandas as pd

from kindof.categories import measures
from kindof.categories.items import EACH_LEVEL_ONCE, read_items
from kindof.categories.rows import Rows
from kindof.core.errors import KindofError

MAX_CELLS = 500_000_000
CELLS_AT_ONCE = 1_000_000
DIGITS = 10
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
class Part:
    """What one category, or one attribute, adds to a level's utility."""

    utility: float
    share: float
    """The same as a fraction of the level's utility, or 0 if that is 0."""


@dataclass(frozen=True)
class Shares:
    """A level's utility, which is the sum of its categories' guessing-game CU(c,F), divided up in two ways."""

    utility: float
    categories: dict[str, Part]
    """From the greatest share down, as are the attributes."""
    attributes: dict[str, Part]


@dataclass(frozen=True)
class Utility:
    levels: dict[str, dict[str, float]]
    """Each measure's mean over the level's categories, from the most general level down."""
    shares: dict[str, Shares]
    """For each level."""
    items: int
    attributes: list[str]
    missing: int
    """The number of empty cells among the attributes."""
    ignored: list[str]
    """The columns that have no part in the result."""

    def best(self, measure: str) -> list[str]:
        """The level that a measure prefers, or all that tie."""
        top = max(figures[measure] for figures in self.levels.values())
        return [level for level, figures in self.levels.items() if isclose(figures[measure], top, abs_tol=1e-12)]

    def to_dict(self) -> dict[str, Any]:
        best = {measure: self.best(measure) for measure in MEASURES}
        return {**asdict(self), "basic_level": best["cu_category"], "best": best}


def level_utility(
    table: pd.DataFrame, levels: Sequence[str], *, within: str | None = None, name: str = "the table", **columns: Any
) -> Utility:
    """Every measure at every level, among the items of the category `within` or all. `columns` go to `read_items`."""
    if not levels:
        raise KindofError(EACH_LEVEL_ONCE)
    items = read_items(table, levels, name=name, **columns)
    keep = items.weights > 0
    if within:
        keep &= items.inside(within, name)
    if not keep.any():
        raise KindofError(f"no item of {name} has any weight")
    weights, attributes = items.weights[keep], list(items.attributes.columns)
    rows = Rows.of(items.attributes[keep], weights / weights.sum())
    figures, shares = {}, {}
    for level, category in items.categories[keep].items():
        figures[str(level)], shares[str(level)] = _measure_level(category, rows, attributes)
    return Utility(figures, shares, len(rows), attributes, rows.missing, items.ignored)


def parts(names: Sequence[str], utilities: Sequence[float] | np.ndarray) -> dict[str, Part]:
    """Each name's utility and its share of their sum, from the greatest down."""
    total = tidy(np.sum(utilities))
    found = {
        name: Part(tidy(utility), tidy(utility / total) if total else 0)
        for name, utility in zip(names, utilities, strict=True)
    }
    return dict(sorted(found.items(), key=lambda entry: -entry[1].utility))


def tidy(figure: float) -> float:
    """A figure without the noise of rounding, so that ties are ties."""
    return round(float(figure), DIGITS) or 0.0  # Never -0.0.


def _measure_level(category: pd.Series, rows: Rows, attributes: list[str]) -> tuple[dict[str, float], Shares]:
    """The mean of each measure over a level's categories, and the level's shares. `category` is that of each row."""
    codes, names = category.factorize(sort=True)
    if len(names) * len(rows.attribute) > MAX_CELLS:
        raise KindofError(
            f"{len(names):,} categories by {len(rows.attribute):,} attribute values is over the limit of "
            f"{MAX_CELLS:,}; is a column of names being read as an attribute? See --item"
        )
    totals = dict.fromkeys(MEASURES, 0.0)
    by_category, by_attribute = np.zeros(len(names)), np.zeros(len(attributes))
    step = max(1, CELLS_AT_ONCE // len(rows.attribute))
    for start in range(0, len(names), step):
        stop = min(start + step, len(names))
        inside = np.flatnonzero((start <= codes) & (codes < stop))
        census = rows.census(codes[inside] - start, stop - start, inside)
        for key, measure in MEASURES.items():
            totals[key] += measure(census).sum()
        terms = measures.cu_terms(census)
        by_category[start:stop] = terms.sum(axis=1)
        by_attribute += terms.sum(axis=0) @ census.belongs
    means = {key: tidy(total / len(names)) for key, total in totals.items()}
    return means, Shares(tidy(by_category.sum()), parts(list(names), by_category), parts(attributes, by_attribute))
