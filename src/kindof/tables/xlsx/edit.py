"""Copying a workbook with columns added to one sheet.

The sheet's XML is edited in place, since saving through openpyxl would drop charts, pictures and the stored values of
formulas. Every part that the new columns do not touch is copied byte for byte.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from openpyxl.utils import absolute_coordinate, column_index_from_string, get_column_letter

from kindof.core.errors import KindofError
from kindof.tables.addition import Addition, Cells
from kindof.tables.formats import readable
from kindof.tables.xlsx.book import Listing, Sheet
from kindof.tables.xlsx.markup import (
    MAX_COLUMNS,
    Range,
    attribute,
    cell_xml,
    copy_workbook,
    escaped,
    opening_tags,
    pieces,
    with_attribute,
)
from kindof.tables.xlsx.read import WorkbookTable

WIDTH = 18
"""Of a new column, in characters."""
_ROW = re.compile(rb"<(\w+:|)row\b([^>]*?)(?:/>|>(.*?)</\1row>)", re.DOTALL)
_CELL = re.compile(rb"<(\w+:|)c\b([^>]*?)(?:/>|>.*?</\1c>)", re.DOTALL)
_COLUMNS = re.compile(rb"<(\w+:|)cols\b[^>]*?(?:/>|>.*?</\1cols>)", re.DOTALL)
_FILTER_NAME = re.compile(rb"(<(?:\w+:)?definedName\b[^>]*_FilterDatabase[^>]*>)([^<]*!)([$A-Z0-9:]+)(?=<)")
_SIZE, _COLUMN, _DATA = opening_tags("dimension"), opening_tags("col"), opening_tags("sheetData")
_SORTED_RANGES = opening_tags("table|autoFilter|sortState")


@dataclass(frozen=True)
class _Place:
    """Where the new cells go."""

    range: Range
    widened: list[Range]
    """The Table and the filters that must take them in, or sorting would part rows from their new cells."""


def add_columns(
    table: WorkbookTable, addition: Addition, added: Iterable[tuple[Any, Sequence[Cells]]], path: Path, ending: str
) -> None:
    """Write the workbook to `path` with each block's new cells, as the kind of workbook that `ending` says."""
    sheet, names = table.sheet, tuple(addition.types)
    cells: dict[int, Cells] = {table.header_line: names} if table.header_line else {}
    used = _used_columns(table.names) if table.header_line else set()
    for block, new in added:
        for line, stored, more in zip(block.lines, block.stored, new, strict=True):
            if stored:
                cells[line] = more
                used |= _used_columns(stored)
    data = Range(addition.column + 1, min(cells), addition.column + 1, max(cells))
    listing = _listing_over(data, table)
    place = _place(sheet, data, listing, used, len(names))
    for banner in (merge for merge in sheet.merges if _overlap(merge, place.range)):
        for line in range(banner.top, banner.bottom + 1):
            cells.pop(line, None)
    archive = sheet.book.archive
    changed: dict[str, Iterable[bytes]] = {sheet.part: _sheet_xml(sheet, cells, place, table.header_line)}
    if listing:
        changed[listing.part] = [_listing_xml(archive.read(listing.part), names, place)]
    if place.widened:
        changed[sheet.book.part] = [_workbook_xml(archive.read(sheet.book.part), sheet, place)]
    copy_workbook(archive, changed, path, ending)


def _used_columns(cells: Sequence[Any]) -> set[int]:
    return {column for column, cell in enumerate(cells, 1) if cell is not None}


def _overlap(one: Range, other: Range) -> bool:
    return one.left <= other.right and other.left <= one.right and one.top <= other.bottom and other.top <= one.bottom


def _is_banner(merge: Range, data: Range) -> bool:
    """Whether a merge is a heading or a footnote that runs across the table, below its first row."""
    return merge.top > data.top and _overlap(merge, data)


def _listing_over(data: Range, table: WorkbookTable) -> Listing | None:
    """The Table that the rows lie in, if any, once it is known that it can take more columns."""
    listings = [each for each in table.sheet.listings if _overlap(each.range, data)]
    if not listings:
        return None
    listing = listings[0]
    where = f"{table.name}: the Table at {listing.range}"
    if len(listings) > 1:
        raise KindofError(f"{where} shares the column with one at {listings[1].range}; give each its own sheet")
    if listing.is_linked:
        raise KindofError(f"{where} is filled from outside the sheet; convert it to a range, or write CSV")
    if listing.has_header and listing.range.top != table.header_line:
        raise KindofError(f"{where} has its header in row {listing.range.top}; give --column one of the names there")
    return listing


def _place(sheet: Sheet, data: Range, listing: Listing | None, used: set[int], width: int) -> _Place:
    """The first `width` free columns to the right of `data`. `used` are those where its rows hold something."""
    rows = data._replace(left=1, right=MAX_COLUMNS)
    filters = [each for each in sheet.filters if _overlap(each, data)]
    widened = [*filters, listing.range] if listing else filters
    obstacles = [
        *(merge for merge in sheet.merges if not _is_banner(merge, data)),
        *(each for each in sheet.filters if each not in filters),
        *(each.range for each in sheet.listings),
    ]
    spans = {(each.left, each.right) for each in obstacles if _overlap(each, rows)}
    used = used.union(*(range(left, right + 1) for left, right in spans))
    left = data.right + 1
    while not used.isdisjoint(range(left, left + width)):
        left += 1
    if left + width - 1 > MAX_COLUMNS:
        raise KindofError(f"{sheet.book.name} has no room for more columns")
    for each in widened:
        if each.right + 1 < left:
            raise KindofError(
                f"{sheet.book.name}: the new columns belong inside the Table or filter at {each}, but the cells beside "
                f"it are in use; insert {width} empty columns after {get_column_letter(each.right)}, or extend it"
            )
    return _Place(data._replace(left=left, right=left + width - 1), widened)


def _sheet_xml(sheet: Sheet, cells: dict[int, Cells], place: _Place, header_line: int | None) -> Iterator[bytes]:
    """Takes each row's new cells out of `cells` as it writes them."""
    line = 0

    def extend(row: re.Match[bytes]) -> bytes:
        nonlocal line
        prefix, attributes, content = row[1], row[2], row[3] or b""
        line = int(attribute(attributes, "r") or line + 1)
        if line not in cells:
            return row[0]
        before, after, style = _around(content, place.range)
        new = "".join(
            cell_xml(column, line, value, style if line == header_line else None, prefix.decode())
            for column, value in enumerate(cells.pop(line), place.range.left)
        )
        attributes = re.sub(rb"\sspans=\S+", b"", attributes)
        return b"<%srow%s>%s%s%s</%srow>" % (prefix, attributes, before, new.encode(), after, prefix)

    with readable(sheet.book.name, "xlsx"):
        for at, piece in enumerate(pieces(sheet.book.archive, sheet.part)):
            if at == 0:
                piece = _with_visible_columns(_with_size(piece, place.range), place.range)
            if b"autoFilter" in piece or b"sortState" in piece:
                piece = _with_wider_ranges(piece, place)
            yield _ROW.sub(extend, piece)
    if cells:
        raise KindofError(
            f"{sheet.book.name} is written in an unusual way; open it in a spreadsheet, and save it again"
        )


def _around(content: bytes, new: Range) -> tuple[bytes, bytes, str | None]:
    """A row's XML before and after the `new` columns, in which any cell is empty; and the style of the cell before."""
    column, style, start, end = 0, None, 0, 0
    for cell in _CELL.finditer(content):
        reference = attribute(cell[2], "r")
        column = column_index_from_string(reference.rstrip("0123456789")) if reference else column + 1
        if column > new.right:
            rest = content[cell.start() :]
            if not reference:  # It took its place from the cells before it, which are gone.
                raise ValueError("cells without addresses lie beside the table")
            return content[:start], rest, style
        end = cell.end()
        if column < new.left:
            start, style = end, attribute(cell[2], "s")
    return content[:start], content[end:], style


def _with_size(xml: bytes, new: Range) -> bytes:
    def resize(tag: re.Match[bytes]) -> bytes:
        old = Range.parse(attribute(tag[0], "ref") or "A1")
        return with_attribute(tag[0], "ref", Range(1, 1, max(old.right, new.right), max(old.bottom, new.bottom)))

    return _SIZE.sub(resize, xml, count=1)


def _with_visible_columns(xml: bytes, new: Range) -> bytes:
    """The start of a sheet, with the new columns shown at a width of their own. People often hide all unused ones."""
    data = next(_DATA.finditer(xml))
    prefix, old = data[1], _COLUMNS.search(xml, 0, data.start())
    columns = {
        new.left: b'<%scol min="%d" max="%d" width="%d" customWidth="1"/>' % (prefix, new.left, new.right, WIDTH)
    }
    for found in _COLUMN.finditer(old[0] if old else b""):
        tag = found[0].removesuffix(b">").removesuffix(b"/") + b"/>"
        first, last = int(attribute(tag, "min") or 1), int(attribute(tag, "max") or 1)
        if first < new.left:
            columns[first] = with_attribute(tag, "max", min(last, new.left - 1))
        if last > new.right:
            columns[max(first, new.right + 1)] = with_attribute(tag, "min", max(first, new.right + 1))
    start, end = old.span() if old else (data.start(), data.start())
    listed = b"".join(columns[first] for first in sorted(columns))
    return b"%s<%scols>%s</%scols>%s" % (xml[:start], prefix, listed, prefix, xml[end:])


def _wider(old: Range, place: _Place) -> Range:
    """The range with the new columns, if it is the Table's or a filter's, or that of their rows without the header."""
    if any(old.right == each.right and _overlap(old, each) for each in place.widened):
        return old._replace(right=max(old.right, place.range.right))
    return old


def _with_wider_ranges(xml: bytes, place: _Place) -> bytes:
    def widen(tag: re.Match[bytes]) -> bytes:
        reference = attribute(tag[0], "ref")
        return with_attribute(tag[0], "ref", _wider(Range.parse(reference), place)) if reference else tag[0]

    return _SORTED_RANGES.sub(widen, xml)


def _listing_xml(xml: bytes, names: Sequence[str], place: _Place) -> bytes:
    """A Table lists its columns, under the same names as the cells of its header."""
    ids = [int(attribute(tag[0], "id") or 0) for tag in opening_tags("tableColumn").finditer(xml)]
    start = next(opening_tags("tableColumns").finditer(xml))
    prefix = start[1]
    new = b"".join(
        b'<%stableColumn id="%d" name="%s"/>' % (prefix, number, escaped(name).encode())
        for number, name in enumerate(names, max(ids) + 1)
    )
    end = b"</%stableColumns>" % prefix
    xml = xml.replace(start[0], with_attribute(start[0], "count", len(ids) + len(names))).replace(end, new + end)
    return _with_wider_ranges(xml, place)


def _workbook_xml(xml: bytes, sheet: Sheet, place: _Place) -> bytes:
    """The workbook holds a filter's range a second time, under a hidden name."""

    def widen(found: re.Match[bytes]) -> bytes:
        tag, title, reference = found.groups()
        if attribute(tag, "localSheetId") != str(sheet.position):
            return found[0]
        return tag + title + absolute_coordinate(str(_wider(Range.parse(reference.decode()), place))).encode()

    return _FILTER_NAME.sub(widen, xml)
