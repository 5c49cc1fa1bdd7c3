"""Reading a table that has a row for each item: its categories, its attributes and its weights."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from kindof.categories.columns import ITEM_HEADERS, Column, guess_attributes, require_a_row_each
from kindof.core.arrays import Bools, Floats, Ints
from kindof.core.errors import KindofError
from kindof.tables.cells import find_column, text
from kindof.tables.numbers import amounts
from kindof.tables.table import FIRST_ROWS

MAX_ITEMS = 1_000_000
NOT_KNOWN = frozenset(["", "?", "na", "n/a", "nan", "#n/a", "#div/0!", "#name?", "#num!", "#ref!", "#value!"])
EACH_LEVEL_ONCE = "name each level once, such as top,middle,bottom"


@dataclass(frozen=True)
class Items:
    """A table of items, understood. Each part has a row for each item; an empty row of the table is no item."""

    positions: Ints
    """Where each item is among the rows of the table."""
    categories: pd.DataFrame
    """A categorical column for each level, from the most general down."""
    attributes: pd.DataFrame
    """A categorical column for each attribute, which is null where the cell is missing."""
    weights: Floats
    ignored: list[str]
    """The columns that have no part in the result."""

    def inside(self, category: str, name: str) -> Bools:
        """Which items are in the category of that name, at any level. `name` is the table's."""
        inside = np.zeros(len(self.positions), dtype=bool)
        for _, level in self.categories.items():
            same = [each for each in level.cat.categories if _folded(each) == _folded(category)]
            inside |= level.isin(same).to_numpy()
        if not inside.any():
            raise KindofError(f"{name} has no category {category!r} at any level")
        return inside


def read_items(
    table: pd.DataFrame,
    levels: Sequence[str] = (),
    *,
    attributes: Sequence[str] = (),
    include: Sequence[str] = (),
    item: str | None = None,
    weight: str | None = None,
    ignore: Sequence[str] = (),
    name: str = "the table",
) -> Items:
    """Sort a table's columns by their use. The arguments are those of `kindof.utility`, and `name` is the table's."""
    headers = list(table.columns)

    def at(column: str) -> int:
        if (found := find_column(headers, str(column), name)) is None:
            raise KindofError(f"{name} has no column {column!r}; its columns are {', '.join(map(str, headers))}")
        return found

    def positions_of(*columns: str | None) -> list[int]:
        return list(dict.fromkeys(at(each) for each in columns if each not in (None, "")))

    if len(positions_of(*levels)) < len(levels):
        raise KindofError(EACH_LEVEL_ONCE)
    columns, positions = _filled_rows(table, name)

    def describe(row: int) -> str:
        line = f"on line {table.index[positions[row]]}"
        for header in [item] if item else ITEM_HEADERS:
            if (found := find_column(headers, header, name)) is not None:
                return f"{text(table.iat[positions[row], found])!r} {line}"
        return line

    categories = _nested({level: columns[at(level)] for level in levels}, describe, name)
    narrowest = categories.iloc[:, -1].cat.codes.to_numpy() if levels else None
    known = [column.without(lambda value: _folded(value) in NOT_KNOWN) for column in columns]
    if item:
        require_a_row_each(known, at(item), narrowest, name)
    used, left_out = positions_of(*levels, weight), positions_of(*ignore, item)
    sure = positions_of(*attributes, *include)
    if both := [each for each in sure if each in left_out]:
        raise KindofError(f"the column {known[both[0]].header!r} is both taken as an attribute and left out")
    guessed = [] if attributes else guess_attributes(known, {*used, *left_out, *sure}, narrowest, name)
    chosen = [each for each in [*guessed, *sure] if known[each].values]
    if not chosen:
        raise KindofError(f"{name} has no attributes: every column has another use or is empty")

    weights = np.ones(len(positions))
    if weight:
        weights = amounts(table.iloc[positions, at(weight)], "the weight", f"{name}, line").to_numpy()
    titles = _titles(columns)
    unused = [each for each, column in enumerate(known) if column.values and each not in [*used, *chosen]]
    frame = pd.DataFrame({titles[each]: known[each].categorical() for each in chosen}, copy=False)
    return Items(positions, categories, frame, weights, [titles[each] for each in unused])


def require_header(table: pd.DataFrame, name: str) -> None:
    """Refuse a file's table if its header looks like one more item: most of its cells recur in their own columns."""
    first_rows = table.head(FIRST_ROWS)
    recurring = 0
    for header, cells in first_rows.items():
        values = {_folded(text(cell)) for cell in cells} - {""}
        # A column headed "milk" may well hold "milk" or nothing.
        is_marks = len(values) == 1 and (cells == "").any()
        if _folded(text(header)) in values and not is_marks:
            recurring += 1
    if recurring > len(table.columns) / 2:
        raise KindofError(f"{name}: the first row looks like an item. Put a header above it, or give --no-header")


def _folded(cell: str) -> str:
    """The same for all the ways of typing one value."""
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split()).removesuffix(".0")


def _filled_rows(table: pd.DataFrame, name: str) -> tuple[list[Column], Ints]:
    """The table's columns without its empty rows, and the positions of the rows that are left."""
    columns = [_read_column(text(header), cells) for header, cells in table.items()]
    filled = np.zeros(len(table), dtype=bool)
    for column in columns:
        filled |= column.known
    positions = np.flatnonzero(filled)
    if not 0 < len(positions) <= MAX_ITEMS:
        raise KindofError(f"{name} has {len(positions):,} items; it needs from 1 to {MAX_ITEMS:,}")
    return [Column(column.header, column.values, column.codes[positions]) for column in columns], positions


def _read_column(header: str, cells: pd.Series) -> Column:
    """Values are sorted, and of a value's spellings the first in order is kept, whatever the order of the rows."""
    if cells.dtype == object and pd.api.types.infer_dtype(cells) != "string":
        cells = cells.map(text, na_action="ignore")  # Else True would be the same as 1, and a list would be refused.
    codes, distinct = pd.factorize(cells.array)
    spellings = [text(cell) for cell in distinct.tolist()]
    folded = [_folded(spelling) for spelling in spellings]
    kept: dict[str, str] = {}
    for value, spelling in sorted(zip(folded, spellings, strict=True)):
        if value:
            kept.setdefault(value, spelling)
    number = {value: at for at, value in enumerate(kept)}
    return Column.renumbered(header, list(kept.values()), codes, [number.get(value) for value in folded])


def _titles(columns: list[Column]) -> list[str]:
    """A different name for each column: its header, or its number too where the header is empty or repeated."""
    headers = [column.header for column in columns]
    return [
        header if header and headers.count(header) == 1 else f"{header} column {number}".strip()
        for number, header in enumerate(headers, 1)
    ]


def _nested(levels: dict[str, Column], describe: Callable[[int], str], name: str) -> pd.DataFrame:
    """The levels from the most general down, once each is known to lie inside the one before.

    `describe` gives the words with which a message points to the item in a row.
    """
    for level, column in levels.items():
        if not column.known.all():
            raise KindofError(
                f"{name}: the item {describe(int(column.known.argmin()))} has no category at the level {level!r}"
            )
    order = sorted(levels, key=lambda level: len(levels[level].values))
    categories = pd.DataFrame({level: levels[level].categorical() for level in order})
    for upper, lower in pairwise(order):
        sizes = categories.groupby([lower, upper])[upper].transform("size")
        commonest = sizes.groupby(categories[lower]).transform("idxmax").to_numpy()
        if (stray := levels[upper].codes != levels[upper].codes[commonest]).any():
            row = int(stray.argmax())
            raise KindofError(
                f"{name}: the levels do not nest. The item {describe(row)} puts {lower} {categories[lower][row]!r} "
                f"under {upper} {categories[upper][row]!r}, and others put it under "
                f"{categories[upper][commonest[row]]!r}"
            )
    return categories
