"""Writing workbooks."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape
from zipfile import ZipFile

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, KNOWN_TYPES
from openpyxl.utils import get_column_letter

from kindof.core.errors import KindofError
from kindof.tables.reader import Row, Table

MAX_ROWS, MAX_COLUMNS, MAX_TEXT = 1_048_576, 16_384, 32_767
_ROW = re.compile(rb"<(\w+:|)row\b([^>]*?)(?:/>|>(.*?)</\1row>)", re.DOTALL)


def add_cells(table: Table, rows: Iterable[tuple[Row, tuple[Any, ...]]], path: Path) -> None:
    """Copy the workbook with cells added to one sheet's XML.

    Saving through openpyxl would drop charts, pictures and the stored results of formulas.
    """
    added, width = {}, 0
    for row, cells in rows:
        added[row.line] = cells
        width = max(width, len(row.cells))
    last = width + len(added[table.header.line])
    if last > MAX_COLUMNS:
        raise KindofError(f"{table.name} has no room for more columns")
    line = 0

    def extend(row: re.Match[bytes]) -> bytes:
        nonlocal line
        number = re.search(rb"\sr=[\"'](\d+)", row[2])
        line = int(number[1]) if number else line + 1
        if not added.get(line):
            return row[0]
        prefix, attributes = row[1], re.sub(rb"\sspans=\S+", b"", row[2])
        cells = "".join(_cell(prefix.decode(), at, line, value) for at, value in enumerate(added[line], width + 1))
        return b"<%srow%s>%s%s</%srow>" % (prefix, attributes, row[3] or b"", cells.encode(), prefix)

    def resize(size: re.Match[bytes]) -> bytes:
        return size[1] + f"A1:{get_column_letter(last)}{max(added)}".encode()

    with ZipFile(table.name) as old, ZipFile(path, "w") as new:
        for part in old.infolist():
            content = old.read(part)
            if part.filename == table.source._worksheet_path:
                content = re.sub(rb"(dimension ref=[\"'])[\w:]+", resize, _ROW.sub(extend, content), count=1)
            new.writestr(part, content)


def _cell(prefix: str, column: int, line: int, value: Any) -> str:
    start = f'<{prefix}c r="{get_column_letter(column)}{line}"'
    if isinstance(value, str):
        return f'{start} t="inlineStr"><{prefix}is><{prefix}t>{escape(value)}</{prefix}t></{prefix}is></{prefix}c>'
    return "" if value is None else f"{start}><{prefix}v>{value}</{prefix}v></{prefix}c>"


def write_new(rows: Iterable[list[Any]], path: Path) -> None:
    """A workbook of one sheet, in which text stays text."""
    book = Workbook(write_only=True)
    sheet = book.create_sheet()

    def cell(value: Any, line: int) -> Any:
        if not isinstance(value, str) and isinstance(value, KNOWN_TYPES) and not getattr(value, "tzinfo", None):
            return value
        if len(str(value)) > MAX_TEXT or ILLEGAL_CHARACTERS_RE.search(str(value)):
            raise KindofError(f"row {line} has a cell that xlsx cannot hold; write CSV or Parquet instead")
        written = WriteOnlyCell(sheet, str(value))
        written.data_type = "s"
        return written

    try:
        for line, row in enumerate(rows, 1):
            if line > MAX_ROWS:
                raise KindofError(f"xlsx holds at most {MAX_ROWS:,} rows; write CSV or Parquet instead")
            sheet.append([None if value == "" else cell(value, line) for value in row])
    finally:
        book.save(path)  # Also after an error, as this is what removes openpyxl's own scratch file.
