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
    within: str | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8",
) -> Utility:
    """Category utility and its rivals for each level of a table with a row for each item.

    `weight` is a column of item frequencies, and `within` a category to take as the context population.
    """
    name, levels = "the table", levels.split(",") if isinstance(levels, str) else levels
    if not isinstance(table, pd.DataFrame):
        name, table = str(table), read_frame(table, levels, sheet=sheet, encoding=encoding, limit=MAX_ITEMS)
    return level_utility(table, levels, attributes=attributes, item=item, weight=weight, within=within, name=name)
