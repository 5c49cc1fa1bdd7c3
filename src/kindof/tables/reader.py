"""Reading CSV, TSV, xlsx and Parquet tables as people save them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kindof.core.errors import KindofError
from kindof.core.files import STANDARD, PathLike
from kindof.tables import formats
from kindof.tables.cells import find_column, text
from kindof.tables.delimited.records import TextBlock
from kindof.tables.header import MissingColumnError
from kindof.tables.table import Block, Request, Row, Table

if TYPE_CHECKING:
    import pandas as pd

__all__ = [
    "MissingColumnError",
    "NoRowsError",
    "as_frame",
    "find_column",
    "read_frame",
    "read_list",
    "read_rows",
    "read_table",
    "text",
]


class NoRowsError(KindofError):
    pass


@contextmanager
def read_table(
    path: PathLike,
    required: Sequence[str] = (),
    *,
    sheet: str | None = None,
    encoding: str = "utf-8",
    header: bool = True,
    ragged: bool = False,
) -> Iterator[Table]:
    """Open a table, to go through it a block of rows at a time. The path '-' is standard input.

    The header is the first row that has all the `required` columns, unless `header` says that there is none.
    A row of text that is wider than the table is an error, unless rows may be `ragged`.
    """
    name = str(path)
    if name != STANDARD and Path(path).is_dir():
        raise KindofError(f"{path} is a folder; kindof takes a table, Parquet too, as one file")
    if name != STANDARD and not Path(path).exists():
        raise KindofError(f"{path}: no such file")
    kind, request = formats.named_format(path), Request(name, required, sheet, encoding, header, ragged)
    with ExitStack() as stack:
        table: Table
        if kind == "xlsx":
            from kindof.tables.xlsx.read import open_workbook

            table = open_workbook(request, stack)
        elif kind == "parquet":
            from kindof.tables.parquet.read import open_parquet

            table = open_parquet(request, stack)
        else:
            from kindof.tables.delimited.read import open_text

            table = open_text(request, stack)
        table.close = stack.close
        yield table


def read_frame(
    path: PathLike,
    required: Sequence[str],
    *,
    sheet: str | None = None,
    encoding: str = "utf-8",
    limit: int,
    typed: bool = False,
) -> pd.DataFrame:
    """A whole table of at most `limit` rows, without the empty ones, and indexed by line number.

    Every cell is text, and '' if empty; but if `typed`, a workbook's or Parquet file's numbers and dates stay so.
    """
    with read_table(path, required, sheet=sheet, encoding=encoding) as table:
        return _frame(table, _filled_rows(table.blocks, table.name, limit, typed), typed)


def as_frame(table: Table, limit: int) -> pd.DataFrame:
    """As `read_frame` gives it with types, for a table that is still to be written out."""
    return _frame(table, _filled_rows(table.hold(limit), table.name, limit, typed=True), typed=True)


def read_rows(
    path: PathLike, *, sheet: str | None = None, encoding: str = "utf-8", limit: int, typed: bool = False
) -> list[Row]:
    """Every row that is not empty, of whatever length, with none taken for a header. Cells are as in `read_frame`."""
    with read_table(path, sheet=sheet, encoding=encoding, header=False, ragged=True) as table:
        header = [] if table.header_line is None else [Row(table.header_line, table.names)]
        rows = _filled_rows(table.blocks, table.name, limit, typed)
    return header + [Row(line, list(cells)) for line, cells in rows.items()]


def read_list(
    path: PathLike, *, sheet: str | None = None, encoding: str = "utf-8", limit: int
) -> list[tuple[int, str]]:
    """The entries of a file that has one on each line, and no header, each with its line number."""
    with read_table(path, sheet=sheet, encoding=encoding, header=False) as table:
        rows = _filled_rows(table.blocks, table.name, limit, typed=False)
    return [(line, ", ".join(filter(None, cells))) for line, cells in rows.items()]


Filled = dict[int, tuple[Any, ...]]
"""The rows that are not empty, by line number."""


def _filled_rows(blocks: Iterable[Block], name: str, limit: int, typed: bool) -> Filled:
    rows: Filled = {}
    for block in blocks:
        value = _typed if typed else text
        tidy: Callable[[Any], Any] = str.strip if isinstance(block, TextBlock) else value
        for line, record in zip(block.lines, block.records(), strict=True):
            cells = tuple(map(tidy, record))
            if cells.count("") < len(cells):
                rows[line] = cells
        if len(rows) > limit:
            raise KindofError(f"{name} has more than {limit:,} rows, which is the limit")
    return rows


def _typed(cell: Any) -> Any:
    return cell if not isinstance(cell, str) and text(cell) else text(cell)


def _frame(table: Table, rows: Filled, typed: bool) -> pd.DataFrame:
    import pandas as pd

    if not rows:
        raise NoRowsError(f"{table.name}, line {table.header_line}: there are no rows below the header")
    width = max(len(table.names), max(map(len, rows.values())))

    def padded(cells: tuple[Any, ...]) -> tuple[Any, ...]:
        return cells + ("",) * (width - len(cells))

    names = padded(tuple(map(text, table.names)))
    return pd.DataFrame(list(map(padded, rows.values())), list(rows), list(names), dtype=object if typed else "str")
