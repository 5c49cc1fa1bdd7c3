"""Finding the header among a file's first rows, where a title may stand above it."""

from collections.abc import Sequence

from kindof.core.errors import KindofError
from kindof.lexicon.spelling import fold
from kindof.tables.cells import text
from kindof.tables.table import Row

HEADER_WITHIN = 50


class MissingColumnError(KindofError):
    pass


def filled(row: Row) -> int:
    """How many of a row's cells say something."""
    return sum(text(cell) != "" for cell in row.cells)


def extent(row: Row) -> int:
    """How many cells a row has, up to the last that says something."""
    return max((at for at, cell in enumerate(row.cells, 1) if text(cell)), default=0)


def header_at(rows: Sequence[Row], required: Sequence[str]) -> int | None:
    """The position of the first row that has all the `required` columns, and is not a title."""
    wanted = set(map(fold, required))
    found = [at for at, row in enumerate(rows) if filled(row) and wanted <= _names(row)]
    if not found:
        return None
    first, *later = found
    if not required and filled(rows[first]) > 1:
        return first
    return next((at for at in later if _is_title(rows[first:at], rows[at], rows[at + 1 :])), first)


def _is_title(above: Sequence[Row], header: Row, below: Sequence[Row]) -> bool:
    """Whether `above` is a title, though it begins with a column's name, and a wider table begins at `header`.

    Otherwise `header` is a row of data that happens to repeat that name.
    """
    width = filled(above[0])
    between = [row for row in above[1:] if filled(row)]
    if filled(header) <= width or any(filled(row) > width for row in between):
        return False
    set_apart = not filled(above[-1])
    if not set_apart and extent(header) <= extent(above[0]):
        return False
    rows = [row for row in below if filled(row)]
    wide = sum(filled(row) > width or len(row.cells) > len(above[0].cells) for row in rows)
    if set_apart:
        return not between or wide > len(rows) / 2
    return wide > max(len(rows) / 2, len(between))


def no_header(name: str, rows: Sequence[Row], required: Sequence[str]) -> KindofError:
    """The error for a file whose first `rows` hold no header."""
    if not any(map(filled, rows)):
        return KindofError(f"{name}, line 1: the file is empty")
    wanted = set(map(fold, required))
    likely = max(rows, key=lambda row: (len(wanted & _names(row)), filled(row)))
    missing = " or ".join(repr(each) for each in required if fold(each) not in _names(likely))
    found = ", ".join(repr(text(cell)[:40]) for cell in likely.cells[:20] if text(cell))
    return MissingColumnError(f"{name}, line {likely.line}: there is no column {missing}; the columns are {found}")


def _names(row: Row) -> set[str]:
    return {fold(text(cell)) for cell in row.cells}
