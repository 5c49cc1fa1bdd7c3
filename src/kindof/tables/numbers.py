"""Counts and weights as they are typed into tables."""

from typing import Any

import numpy as np
import pandas as pd

from kindof.core.errors import KindofError


def amounts(cells: pd.Series, what: str, where: str, *, numeric: bool) -> pd.Series:
    """Text cells, indexed by line, as numbers that are finite and not negative.

    Cells from a `numeric` column were never typed, so 1.234 among them is not ambiguous.
    """
    plain = cells.str.normalize("NFKC")
    numbers = pd.to_numeric(plain, errors="coerce").astype(float)
    problems: list[tuple[Any, str]] = [
        (
            plain.str.fullmatch(r"[1-9]\d{0,2}([., ]\d{3})+") & (not numeric),
            "could be thousands or a fraction; write it without the mark",
        ),
        (~np.isfinite(numbers), "is not a number"),
        (numbers < 0, "is negative"),
    ]
    for bad, problem in problems:
        if bad.any():
            at = int(np.argmax(bad))
            raise KindofError(f"{where} {cells.index[at]}: {what} {cells.iloc[at][:40]!r} {problem}")
    return numbers
