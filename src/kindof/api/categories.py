"""`kindof.utility` and `kindof.cluster`."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from kindof.categories.clusters import cluster_items, level_columns
from kindof.categories.items import MAX_ITEMS, read_items, require_header
from kindof.categories.levels import Utility, level_utility
from kindof.core.errors import KindofError
from kindof.core.files import PathLike
from kindof.tables.cells import find_column
from kindof.tables.reader import read_frame


def utility(
    table: PathLike | pd.DataFrame,
    levels: Sequence[str],
    *,
    attributes: Sequence[str] | None = None,
    include: Sequence[str] | None = None,
    item: str | None = None,
    weight: str | None = None,
    ignore: Sequence[str] | None = None,
    within: str | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8",
) -> Utility:
    """Category utility and its rivals for each level of a table with a row for each item.

    The attributes are the columns with no other use, unless `attributes` lists them. `include` are columns to take
    though they look like something else, `item` is a column of names, `weight` a column of item frequencies, and
    `ignore` any columns to leave out. `within` is a category to take as the context population.
    """
    name, levels = "the table", _listed(levels)
    if not isinstance(table, pd.DataFrame):
        name, table = str(table), read_frame(table, levels, sheet=sheet, encoding=encoding, limit=MAX_ITEMS, typed=True)
    return level_utility(table, levels, within=within, name=name, **_uses(attributes, include, item, weight, ignore))


def cluster(
    table: PathLike | pd.DataFrame,
    groups: int | None = None,
    *,
    depth: int = 1,
    attributes: Sequence[str] | None = None,
    include: Sequence[str] | None = None,
    item: str | None = None,
    weight: str | None = None,
    ignore: Sequence[str] | None = None,
    prefix: str = "",
    sheet: str | None = None,
    encoding: str = "utf-8",
) -> pd.DataFrame:
    """A copy of a table of items with `cluster` added: the partition of greatest category utility that was found.

    There are `groups` clusters, or as many as give the greatest mean CU(c,F). A `depth` over 1 splits them further,
    into `cluster_2` and so on. Columns are chosen as for `utility`. The copy's `attrs["clustering"]` has the utility,
    each cluster's most telling values, and the columns that were taken and ignored.
    """
    name, columns = "the table", level_columns(depth, prefix)
    if not isinstance(table, pd.DataFrame):
        name, table = str(table), read_frame(table, [], sheet=sheet, encoding=encoding, limit=MAX_ITEMS, typed=True)
        require_header(table, name)
    for column in columns:
        if find_column(list(table.columns), column, name) is not None:
            raise KindofError(f"{name} already has a column {column!r}; give the new ones a prefix")
    items = read_items(table, name=name, **_uses(attributes, include, item, weight, ignore))
    clustering = cluster_items(items, groups, columns, name)
    added = pd.DataFrame(clustering.numbers, items.positions, columns, dtype="Int64").reindex(range(len(table)))
    result = table.assign(**{column: added[column].array for column in columns})
    result.attrs["clustering"] = clustering.to_dict()
    return result


def _uses(
    attributes: Sequence[str] | None,
    include: Sequence[str] | None,
    item: str | None,
    weight: str | None,
    ignore: Sequence[str] | None,
) -> dict[str, Any]:
    """The arguments with which `read_items` sorts the columns."""
    lists = {"attributes": _listed(attributes), "include": _listed(include), "ignore": _listed(ignore)}
    return {**lists, "item": item, "weight": weight}


def _listed(columns: Sequence[str] | None) -> Sequence[str]:
    """Columns may be named in one string, as on the command line."""
    if isinstance(columns, str):
        return columns.split(",")
    return () if columns is None else list(columns)
