"""Adding columns to a DataFrame, as `writer` does to a file."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Any

import pandas as pd

from kindof.core.errors import KindofError
from kindof.tables.addition import Cells
from kindof.tables.cells import find_column, text

_DTYPES: dict[type, Any] = {str: "str", float: "float64", int: "Int64"}


def with_columns(
    table: Any,
    column: str | None,
    types: Mapping[str, type],
    prefix: str,
    values: Callable[[list[str]], Sequence[Cells]],
) -> pd.DataFrame:
    """A copy of a DataFrame, a Series or a list, with new columns of the `types` given and named with the `prefix`.

    `values` takes what every row says in `column`, and gives each row's new cells.
    """
    frame = _as_frame(table, column)
    names = list(frame.columns)
    if taken := [prefix + name for name in types if prefix + name in names]:
        raise KindofError(f"the table already has a column {taken[0]!r}; give the new ones a prefix")
    cells = frame.iloc[:, _position(names, column)]
    added = values(list(map(text, cells.astype(object).where(cells.notna(), None).tolist())))
    columns = {
        prefix + name: pd.Series(list(map(itemgetter(at), added)), dtype=_DTYPES[kind]).array
        for at, (name, kind) in enumerate(types.items())
    }
    return frame.assign(**columns)


def _as_frame(table: Any, column: str | None) -> pd.DataFrame:
    if isinstance(table, pd.DataFrame):
        return table
    if isinstance(table, pd.Series):
        return table.to_frame(table.name or "word")
    words = list(table) if isinstance(table, Iterable) and not isinstance(table, str) else [table]
    return pd.DataFrame({column or "word": words})


def _position(names: list[Any], column: str | None) -> int:
    if column is None:
        if len(names) != 1:
            raise KindofError(f"name a column; the columns are {names}")
        return 0
    if (at := find_column(names, str(column), "the table")) is None:
        raise KindofError(f"there is no column {column!r}; the columns are {names}")
    return at
