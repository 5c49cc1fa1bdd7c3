"""Writing a new workbook of one sheet."""

import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from openpyxl import Workbook
from openpyxl.utils.datetime import to_excel
from openpyxl.xml.constants import SHEET_MAIN_NS

from kindof.core.errors import KindofError
from kindof.tables.xlsx.markup import DIGITS, MAX_COLUMNS, MAX_ROWS, cell_xml, copy_workbook, is_kept_whole

MAX_SHEET = 2_000_000_000
"""The bytes of XML in a sheet. A larger one needs a kind of zip archive that not every spreadsheet opens."""
_TIME_FORMATS = {datetime: "yyyy-mm-dd h:mm:ss", date: "yyyy-mm-dd", time: "h:mm:ss", timedelta: "[h]:mm:ss"}
_FRACTION_FORMATS = {places: "0." + "0" * places for places in range(1, DIGITS + 1)}
_FIRST_DAY = date(1900, 3, 1)
"""Spreadsheets disagree about earlier days, or have none."""


def numbers_in(decimal: str | None) -> Callable[[Sequence[str]], list[Any]]:
    """A function that turns a text row's plain numbers into numbers. 007, +1 and 1e3 are not plain, and stay text."""
    fraction = rf"(?:[{decimal}][0-9]{{1,{DIGITS + 5}}})?" if decimal else ""
    plain = re.compile(rf"(?!-0[.,]?0*$)-?(?:0|[1-9][0-9]{{0,{DIGITS - 1}}}){fraction}")

    def number(cell: str) -> Decimal | str:
        value = Decimal(cell.replace(",", "."))
        return value if is_kept_whole(value) else cell

    return lambda cells: [number(cell) if plain.fullmatch(cell) else cell for cell in cells]


def write_workbook(rows: Iterable[Sequence[Any]], path: Path, ending: str) -> None:
    """openpyxl makes an empty workbook with the styles, and the rows are streamed into its sheet."""
    book, empty = Workbook(), io.BytesIO()
    sheet, styles = book.worksheets[0], {}
    for line, code in enumerate([*_TIME_FORMATS.values(), *_FRACTION_FORMATS.values()], 1):
        sheet.cell(line, 1).number_format = code
        styles[code] = sheet.cell(line, 1).style_id
    book.save(empty)
    with ZipFile(empty) as archive:
        copy_workbook(archive, {sheet.path.lstrip("/"): _sheet_xml(rows, styles)}, path, ending)


def _sheet_xml(rows: Iterable[Sequence[Any]], styles: dict[str, int]) -> Iterator[bytes]:
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<worksheet xmlns="{SHEET_MAIN_NS}"><sheetData>'.encode()
    size = 0
    for line, row in enumerate(rows, 1):
        if line > MAX_ROWS or len(row) > MAX_COLUMNS or size > MAX_SHEET:
            raise KindofError(
                f"a sheet holds at most {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns and {MAX_SHEET:,} bytes; "
                "write CSV or Parquet instead"
            )
        cells = []
        for column, cell in enumerate(row, 1):
            value, code = _stored(cell)
            cells.append(cell_xml(column, line, value, styles.get(code)))
        xml = f'<row r="{line}">{"".join(cells)}</row>'.encode()
        size += len(xml)
        yield xml
    yield b"</sheetData></worksheet>"


def _stored(cell: Any) -> tuple[Any, str]:
    """The value to store for a cell, and the number format that shows it as it was, such as 4.50 with its zero."""
    if isinstance(cell, Decimal):
        places = len(str(cell).partition(".")[2])
        return cell, _FRACTION_FORMATS.get(places, "")
    if isinstance(cell, date | time | timedelta) and _is_spreadsheet_time(cell):
        return to_excel(cell), next(code for kind, code in _TIME_FORMATS.items() if isinstance(cell, kind))
    return cell, ""


def _is_spreadsheet_time(moment: date | time | timedelta) -> bool:
    """A spreadsheet's times have no zone, and nothing finer than a millisecond."""
    microseconds = moment.microseconds if isinstance(moment, timedelta) else getattr(moment, "microsecond", 0)
    if getattr(moment, "tzinfo", None) or microseconds % 1000 or getattr(moment, "nanosecond", 0):
        return False
    return not isinstance(moment, date) or moment.toordinal() >= _FIRST_DAY.toordinal()
