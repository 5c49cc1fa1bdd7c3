"""`kindof.utility`."""

from collections.abc import Sequence

import pandas as pd

from kindof.categories.levels import MAX_ITEMS, Utility, level_utility
from kindof.core.files import PathLike
from kindof.tables.reader import read_frame


def utility(
    table: PathLike | pd.DataFrame,
    levels: Sequence[str],
    *,
    attributes: Sequence[str] | None = None,
    item: str | None = None,
    weight: str | None = None,
    ignore: Sequence[str] | None = None,
    within: str | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8",
) -> Utility:
    """Category utility and its rivals for each level of a table with a row for each item.

    The attributes are the columns with no other use, unless `attributes` lists them. `item` is a column of names,
    `weight` a column of item frequencies, and `ignore` any columns to leave out. `within` is a category to take as
    the context population.
    """
    name, levels = "the table", _listed(levels)
    if not isinstance(table, pd.DataFrame):
        name, table = str(table), read_frame(table, levels, sheet=sheet, encoding=encoding, limit=MAX_ITEMS, typed=True)
    columns = {"attributes": _listed(attributes), "item": item, "weight": weight, "ignore": _listed(ignore)}
    return level_utility(table, levels, within=within, name=name, **columns)


def _listed(columns: Sequence[str] | None) -> Sequence[str]:
    """Columns may be named in one string, as on the command line."""
    if isinstance(columns, str):
        return columns.split(",")
    return () if columns is None else list(columns)
