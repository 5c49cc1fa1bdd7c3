"""Reading CSV, TSV, xlsx and Parquet tables as people save them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kindof.core.errors import KindofError
from kindof.core.files import STANDARD, PathLike
from kindof.tables import formats
from kindof.tables.cells import find_column, is_blank, text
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
        return header + _filled_rows(table.blocks, table.name, limit, typed)


def read_list(
    path: PathLike, *, sheet: str | None = None, encoding: str = "utf-8", limit: int
) -> list[tuple[int, str]]:
    """The entries of a file that has one on each line, and no header, each with its line number."""
    with read_table(path, sheet=sheet, encoding=encoding, header=False) as table:
        rows = _filled_rows(table.blocks, table.name, limit, typed=False)
    return [(row.line, ", ".join(filter(None, row.cells))) for row in rows]


def _filled_rows(blocks: Iterable[Block], name: str, limit: int, typed: bool) -> list[Row]:
    def value(cell: Any) -> Any:
        return cell if typed and not isinstance(cell, str) and text(cell) else text(cell)

    rows = (
        Row(line, list(map(value, cells)))
        for block in blocks
        for line, cells in zip(block.lines, block.records(), strict=True)
        if not is_blank(cells)
    )
    kept = list(islice(rows, limit + 1))
    if len(kept) > limit:
        raise KindofError(f"{name} has more than {limit:,} rows, which is the limit")
    return kept


def _frame(table: Table, rows: list[Row], typed: bool) -> pd.DataFrame:
    import pandas as pd

    if not rows:
        raise NoRowsError(f"{table.name}, line {table.header_line}: there are no rows below the header")
    width = max(len(table.names), *(len(row.cells) for row in rows))

    def padded(cells: Sequence[Any]) -> list[Any]:
        return [*cells, *[""] * (width - len(cells))]

    return pd.DataFrame(
        [padded(row.cells) for row in rows],
        index=[row.line for row in rows],
        columns=padded([text(name) for name in table.names]),
        dtype=object if typed else "str",
    )
