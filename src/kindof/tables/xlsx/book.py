"""A workbook's sheets: their cells, and the merges, Tables and filters that lie over them.

openpyxl reads the list of sheets and the styles. The cells are read here, since it shows either a formula or its
stored value but never that the value is missing, and it undoes part of the escapes in text.
"""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, iterparse

from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import from_excel, from_ISO8601
from openpyxl.xml.constants import REL_NS, SHARED_STRINGS, SHEET_MAIN_NS

from kindof.core.errors import KindofError
from kindof.tables.formats import SIGNATURES, binary_format, readable
from kindof.tables.table import Row
from kindof.tables.xlsx.markup import MAX_COLUMNS, MAX_ROWS, Range, attribute, opening_tags, pieces, unescaped

MAX_UNPACKED = 1_000_000_000
_ROW, _CELL, _VALUE, _FORMULA, _INLINE, _STRING, _TEXT, _RUN = (
    f"{{{SHEET_MAIN_NS}}}{name}" for name in ("row", "c", "v", "f", "is", "si", "t", "r")
)


class Uncomputed:
    """Stands for a formula whose value is not stored, as when a program wrote it and no spreadsheet has run it."""


class Listing(NamedTuple):
    """What Excel calls a Table: a named range that sorts and filters as one."""

    part: str
    range: Range
    has_header: bool
    has_totals: bool
    is_linked: bool
    """Whether its columns are those of a query or another source outside the sheet."""


class Book:
    def __init__(self, name: str, stack: ExitStack) -> None:
        self.name = name
        with Path(name).open("rb") as file:
            start = file.read(16)
        if not start.startswith(SIGNATURES["xlsx"]) and (advice := binary_format(start)):
            raise KindofError(f"{name} is {advice}")
        with readable(name, "xlsx"), warnings.catch_warnings(action="ignore"):
            reader: Any = ExcelReader(name, read_only=True, keep_links=False)
            self.archive = stack.enter_context(reader.archive)
            if sum(part.file_size for part in self.archive.infolist()) > MAX_UNPACKED:
                raise KindofError(f"{name} unpacks to over {MAX_UNPACKED:,} bytes, which is the limit; save it as CSV")
            reader.read_manifest()
            reader.read_workbook()
            apply_stylesheet(self.archive, reader.wb)
            self.part: str = reader.parser.workbook_part_name
            self.sheets = [
                Sheet(self, sheet.name, link.target, reader.parser.sheets.index(sheet), sheet.state == "visible")
                for sheet, link in reader.parser.find_sheets()
                if link.Type.endswith("/worksheet")
            ]
            strings = reader.package.find(SHARED_STRINGS)
            self._strings = self._shared_strings(strings.PartName.lstrip("/")) if strings else []
            settings = opening_tags("calcPr").search(self.archive.read(self.part))
        # XlsxWriter stores 0 as the value of every formula, and asks for all to be computed on opening.
        self._zero_is_no_value = settings is not None and attribute(settings[0], "fullCalcOnLoad") in ("1", "true")
        self._epoch = reader.wb.epoch
        self._date_styles, self._duration_styles = reader.wb._date_formats, reader.wb._timedelta_formats

    def _shared_strings(self, part: str) -> list[str]:
        strings = []
        with self.archive.open(part) as file:
            for _, element in iterparse(file):
                if element.tag == _STRING:
                    strings.append(_string(element))
                    element.clear()
        return strings

    def value(self, cell: Element) -> Any:
        """What a cell's element holds, with its type."""
        kind, stored = cell.get("t", "n"), cell.findtext(_VALUE)
        if kind == "s" and stored:
            return self._strings[int(stored)]
        if kind == "inlineStr" and (inline := cell.find(_INLINE)) is not None:
            return _string(inline)
        if kind == "str" and stored is not None:
            return unescaped(stored)
        if (not stored or (stored == "0" and self._zero_is_no_value)) and cell.find(_FORMULA) is not None:
            return Uncomputed
        if not stored:
            return None
        if kind == "n":
            return self._number(stored, int(cell.get("s") or 0))
        if kind == "b":
            return stored in ("1", "true")
        return from_ISO8601(stored) if kind == "d" else stored

    def _number(self, stored: str, style: int) -> Any:
        number = int(stored) if stored.lstrip("-").isdecimal() else float(stored)
        if style not in self._date_styles:
            return number
        try:
            return from_excel(number, self._epoch, timedelta=style in self._duration_styles)
        except (OverflowError, ValueError):  # A number that no calendar reaches, in a column styled for dates.
            return number


def _string(element: Element) -> str:
    """The text of a string, which may come in runs of different fonts. A phonetic guide is no part of it."""
    runs = [run.findtext(_TEXT, "") for run in element.findall(_RUN)]
    return unescaped(element.findtext(_TEXT, "") + "".join(runs))


@dataclass
class Sheet:
    book: Book
    title: str
    part: str
    position: int
    is_visible: bool

    def rows(self) -> Iterator[Row]:
        """Every row down to the last that is stored, each up to its last cell that holds something."""
        with readable(self.book.name, "xlsx"), self.book.archive.open(self.part) as file:
            last = 0
            for _, element in iterparse(file):
                if element.tag == _ROW:
                    line = int(element.get("r") or last + 1)
                    if not last < line <= MAX_ROWS:
                        raise ValueError(f"row {line} follows row {last}")
                    for skipped in range(last + 1, line):
                        yield Row(skipped, [])
                    yield Row(line, self._cells(element))
                    last = line
                    element.clear()

    def _cells(self, row: Element) -> list[Any]:
        cells: list[Any] = []
        column = 0
        for cell in row.findall(_CELL):
            reference = cell.get("r")
            column = column_index_from_string(reference.rstrip("0123456789")) if reference else column + 1
            value = self.book.value(cell)
            if value is not None:
                if not len(cells) < column <= MAX_COLUMNS:
                    raise ValueError(f"cell {reference} is out of place")
                cells += [None] * (column - 1 - len(cells))
                cells.append(value)
        return cells

    @cached_property
    def _ranges(self) -> dict[str, list[Range]]:
        """These follow the cells in the XML, so they take a pass of their own, which need not parse the cells."""
        found: dict[str, list[Range]] = {"mergeCell": [], "autoFilter": []}
        with readable(self.book.name, "xlsx"):
            for piece in pieces(self.book.archive, self.part):
                for name, ranges in found.items():
                    if name.encode() in piece:
                        references = (attribute(tag[0], "ref") for tag in opening_tags(name).finditer(piece))
                        ranges += map(Range.parse, filter(None, references))
        return found

    @property
    def merges(self) -> list[Range]:
        return self._ranges["mergeCell"]

    @property
    def filters(self) -> list[Range]:
        return self._ranges["autoFilter"]

    @cached_property
    def listings(self) -> list[Listing]:
        archive, links = self.book.archive, get_rels_path(self.part)
        if links not in archive.namelist():
            return []
        with readable(self.book.name, "xlsx"):
            return [self._listing(link.target) for link in get_dependents(archive, links).find(f"{REL_NS}/table")]

    def _listing(self, part: str) -> Listing:
        tag = next(opening_tags("table").finditer(self.book.archive.read(part)))[0]
        return Listing(
            part,
            Range.parse(attribute(tag, "ref") or ""),
            has_header=attribute(tag, "headerRowCount") != "0",
            has_totals=attribute(tag, "totalsRowCount") not in (None, "0"),
            is_linked=attribute(tag, "tableType") not in (None, "worksheet"),
        )
