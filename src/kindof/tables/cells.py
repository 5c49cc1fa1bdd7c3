"""Single cells: their text, the numbers that they spell, and finding one in a header."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from kindof.core.errors import KindofError
from kindof.lexicon.spelling import fold

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
# 1,234 and 1.234 are left out, as they may be thousands.
_FRACTION = re.compile(r"\D{0,4}(?![1-9]\d{0,2}[.,]\d{3}\D*$)\d+(?:[., ]\d{3})*([.,])\d+\D{0,4}")


def text(cell: Any) -> str:
    """What a cell says, without the space around it. A missing value says nothing."""
    if isinstance(cell, float):
        return "" if cell != cell else str(cell).removesuffix(".0")
    return "" if cell is None else str(cell).strip()


def is_blank(cells: Iterable[Any]) -> bool:
    return not any(map(text, cells))


def find_column(header: Sequence[Any], name: str, where: str) -> int | None:
    """A column's position, whatever its case and spacing. `where` names the table in an error."""
    found = [at for at, cell in enumerate(header) if fold(text(cell)) == fold(name)]
    found = [at for at in found if header[at] == name] or found
    if len(found) > 1:
        raise KindofError(f"{where} has {len(found)} columns called {name!r}; rename one")
    return found[0] if found else None


def without_formula(cell: Any) -> Any:
    """A CSV cell that a spreadsheet will not run as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark, a point or a comma, that most of the fractions among `cells` are written with, if there are any."""
    marks = [found[1] for found in map(_FRACTION.fullmatch, cells) if found]
    return max(".,", key=marks.count) if marks else None


def as_text(cell: Any) -> str:
    """All that a typed cell holds, for a format that has no such type."""
    if isinstance(cell, list | dict):
        import json

        return json.dumps(cell, ensure_ascii=False, default=as_text)
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    return "" if cell is None else str(cell)
