"""Adding columns to a DataFrame, as `writer` does to a file."""

from collections.abc import Callable, Iterable
from typing import Any

import pandas as pd

from kindof.core.errors import KindofError
from kindof.tables.reader import find_column, text


def with_columns(
    table: Any,
    column: str | None,
    types: dict[str, type],
    prefix: str,
    values: Callable[[list[str]], list[tuple[Any, ...]]],
) -> pd.DataFrame:
    if isinstance(table, pd.Series):
        table = table.to_frame(table.name or "word")
    elif not isinstance(table, pd.DataFrame):
        words = list(table) if isinstance(table, Iterable) and not isinstance(table, str) else [table]
        table = pd.DataFrame({column or "word": words})
    names = list(table.columns)
    at = (0 if len(names) == 1 else None) if column is None else find_column(names, str(column), "the table")
    if at is None:
        raise KindofError(
            f"{'name a column' if column is None else f'there is no column {column!r}'}; the columns are {names}"
        )
    if taken := [prefix + name for name in types if prefix + name in names]:
        raise KindofError(f"the table already has a column {taken[0]!r}; give the new ones a prefix")
    cells = table.iloc[:, at]
    texts = [text(cell) for cell in cells.astype(object).where(cells.notna(), None)]
    added = pd.DataFrame(values(texts), columns=[prefix + name for name in types], dtype=object)
    typed = {
        prefix + name: added[prefix + name].astype("str" if kind is str else float).array
        for name, kind in types.items()
    }
    return table.assign(**typed)
