"""Opening a workbook as a table: which sheet, and what its rows mean."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

from openpyxl.utils import get_column_letter

from kindof.core.errors import KindofError
from kindof.lexicon.spelling import fold
from kindof.tables.header import HEADER_WITHIN, header_at, no_header
from kindof.tables.table import Block, Request, Row, Table, column_texts, numbered_names
from kindof.tables.xlsx.book import Book, Sheet, Uncomputed
from kindof.tables.xlsx.markup import Range

BLOCK_CELLS = 50_000


@dataclass
class SheetBlock(Block):
    name: str
    stored: list[Sequence[Any]] = field(default_factory=list)
    """The rows as they are, even with formulas that have no value."""
    meant: list[Sequence[Any]] = field(default_factory=list)
    """The same with a merged cell's value on each row that it covers, and without a Table's totals."""

    def rows(self) -> Sequence[Sequence[Any]]:
        return self._computed(self.stored)

    def records(self) -> Sequence[Sequence[Any]]:
        return self._computed(self.meant)

    def texts(self, column: int) -> list[str]:
        for line, cells in zip(self.lines, self.meant, strict=True):
            if column < len(cells) and cells[column] is Uncomputed:
                raise _uncomputed(self.name, line, column)
        return column_texts(self.meant, column)

    def _computed(self, rows: list[Sequence[Any]]) -> list[Sequence[Any]]:
        for line, cells in zip(self.lines, rows, strict=True):
            if Uncomputed in cells:
                raise _uncomputed(self.name, line, cells.index(Uncomputed))
        return rows


@dataclass(kw_only=True)
class WorkbookTable(Table):
    sheet: Sheet


def open_workbook(request: Request, stack: ExitStack) -> WorkbookTable:
    sheet, start, at = _find_table(Book(request.name, stack), request)
    names: Sequence[Any] = numbered_names(max(len(row.cells) for row in start))
    header_line = start[at].line if request.header else None
    if header_line:
        names = start[at].cells
    rows = islice(stack.enter_context(closing(sheet.rows())), header_line, None)  # type: ignore[type-var]
    return WorkbookTable(
        name=request.name,
        format="xlsx",
        names=names,
        header_line=header_line,
        above=start[:at] if header_line else [],
        blocks=_blocks(sheet, rows),
        sheet=sheet,
    )


def _find_table(book: Book, request: Request) -> tuple[Sheet, list[Row], int]:
    """The one sheet that has the table, its first rows, and the header's position among them."""
    sheets = [each for each in book.sheets if request.sheet is None or fold(each.title) == fold(request.sheet)]
    if not sheets:
        titles = ", ".join(each.title for each in book.sheets)
        raise KindofError(f"{book.name} has no sheet {request.sheet!r}, only {titles}")
    starts = [(sheet, list(map(_shown, islice(sheet.rows(), HEADER_WITHIN)))) for sheet in sheets]
    found = [(sheet, rows, at) for sheet, rows in starts if (at := header_at(rows, request.required)) is not None]
    found = [each for each in found if each[0].is_visible] or found
    if not found:
        raise no_header(book.name, list(chain.from_iterable(rows for _, rows in starts)), request.required)
    if len(found) > 1:
        titles = ", ".join(sheet.title for sheet, _, _ in found)
        raise KindofError(f"{book.name} has such a table on the sheets {titles}; choose one with --sheet")
    return found[0]


def _shown(row: Row) -> Row:
    """A title or a header, in which a formula with no value is shown as such."""
    return Row(row.line, ["(formula)" if cell is Uncomputed else cell for cell in row.cells])


def _blocks(sheet: Sheet, rows: Iterator[Row]) -> Iterator[Block]:
    lines: list[int] = []
    block, size = SheetBlock(lines, sheet.book.name), 0
    for (line, cells), meant in _with_meaning(sheet, rows):
        lines.append(line)
        block.stored.append(cells)
        block.meant.append(meant)
        size += len(meant) + 1
        if size >= BLOCK_CELLS:
            yield block
            lines = []
            block, size = SheetBlock(lines, sheet.book.name), 0
    if lines:
        yield block


def _with_meaning(sheet: Sheet, rows: Iterator[Row]) -> Iterator[tuple[Row, Sequence[Any]]]:
    """Each row, and its cells as `SheetBlock.meant` has them."""
    totals = {each.range.bottom: each.range for each in sheet.listings if each.has_totals}
    beginning: dict[int, list[Range]] = defaultdict(list)
    for merge in sheet.merges:
        beginning[merge.top].append(merge)
    covering: list[tuple[Range, Any]] = []
    for row in rows:
        meant = row.cells
        if row.line in totals:
            inside = range(totals[row.line].left, totals[row.line].right + 1)
            meant = [None if column in inside else cell for column, cell in enumerate(meant, 1)]
        covering = [(merge, value) for merge, value in covering if row.line <= merge.bottom]
        if covering and meant:
            meant = [*meant, *[None] * (max(merge.left for merge, _ in covering) - len(meant))]
            for merge, value in covering:
                meant[merge.left - 1] = value
        covering += [(each, meant[each.left - 1]) for each in beginning.get(row.line, ()) if each.left <= len(meant)]
        yield row, meant


def _uncomputed(name: str, line: int, column: int) -> KindofError:
    return KindofError(
        f"{name}, cell {get_column_letter(column + 1)}{line}: the formulas have no stored values; "
        "open the workbook in a spreadsheet, and save it again"
    )
