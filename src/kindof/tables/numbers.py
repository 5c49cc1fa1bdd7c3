"""Counts and weights as they are typed into tables."""

from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

from kindof.core.errors import KindofError
from kindof.tables.cells import text

_GROUPED = r"[1-9]\d{0,2}([., ]\d{3})+"


def amounts(cells: pd.Series, what: str, where: str, *, numeric: bool = False) -> pd.Series:
    """Cells, indexed by line, as numbers that are finite and not negative. An error begins `where`, and names `what`.

    The text 1.125 could be thousands or a fraction, and is refused unless another cell, such as 0.5, shows which mark
    is the decimal one. A cell that is a number already is never in doubt, nor is any if the column is `numeric`.
    """
    written = cells.map(text).astype("str")
    plain = written.str.normalize("NFKC")
    stored = np.array([numeric or isinstance(cell, Number) for cell in cells], dtype=bool)
    doubtful = plain.str.fullmatch(_GROUPED) & ~stored
    marks = [mark for mark in ".," if plain[~doubtful & ~stored].str.fullmatch(rf"\d*[{mark}]\d+").any()]
    if len(marks) == 1:
        doubtful &= ~plain.str.fullmatch(rf"\d+[{marks[0]}]\d+")
        plain = plain.str.replace(marks[0], ".")
    numbers = pd.to_numeric(plain, errors="coerce").astype(float)
    problems: list[tuple[Any, str]] = [
        (doubtful, "could be thousands or a fraction; write it without the mark"),
        (~np.isfinite(numbers), "is not a number"),
        (numbers < 0, "is negative"),
    ]
    for bad, problem in problems:
        if bad.any():
            at = int(np.argmax(bad))
            raise KindofError(f"{where} {cells.index[at]}: {what} {written.iloc[at][:40]!r} {problem}")
    return numbers
