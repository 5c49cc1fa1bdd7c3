"""The `@feature` decorator, and the checks on what an extractor returns."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, overload

import numpy as np
import pandas as pd

from kindof.core.arrays import Floats
from kindof.core.errors import KindofError

if TYPE_CHECKING:
    from kindof.counts.resources import Resources

Function = Callable[[pd.DataFrame, "Resources"], Any]


@dataclass(frozen=True)
class Extractor:
    name: str
    function: Function
    reads_glosses: bool = False

    def __call__(self, pairs: pd.DataFrame, resources: Resources) -> Any:
        return self.function(pairs, resources)


@overload
def feature(function: Function, /) -> Extractor: ...
@overload
def feature(*, name: str | None = None, reads_glosses: bool = False) -> Callable[[Function], Extractor]: ...
def feature(function: Function | None = None, /, *, name: str | None = None, reads_glosses: bool = False) -> Any:
    """Make `function(pairs, resources)` an extractor. It returns a number for each row, and higher is better.

    One that reads WordNet's glosses must say so, to be kept off the gold standard that is made from them.
    """

    def decorate(function: Function) -> Extractor:
        return Extractor(name or function.__name__, function, reads_glosses)

    return decorate if function is None else decorate(function)


def extract(extractors: Iterable[Extractor], pairs: pd.DataFrame, resources: Resources) -> pd.DataFrame:
    """A checked column for each extractor."""
    return pd.DataFrame({each.name: _column(each, pairs, resources) for each in extractors}, pairs.index, copy=False)


def _column(extractor: Extractor, pairs: pd.DataFrame, resources: Resources) -> Floats:
    def problem(what: str, row: int | None) -> KindofError:
        where = "" if row is None else f" at row {row} ({pairs['word'].iloc[row]} -> {pairs['label'].iloc[row]})"
        return KindofError(f"extractor {extractor.name!r} {what}{where}")

    try:
        result = extractor(pairs.copy(deep=False), resources)
    except KindofError:
        raise
    except Exception as error:
        row = _first_failure(extractor, pairs, resources, type(error))
        raise problem(f"raised {describe(error, extractor.function.__code__.co_filename)}", row) from error
    if isinstance(result, pd.Series) and not result.index.equals(pairs.index) and len(result) == len(pairs):
        reordered = result.index.is_unique and result.index.isin(pairs.index).all()
        result = result.reindex(pairs.index) if reordered else result
    values = np.asarray(result, dtype=object if isinstance(result, list | tuple) else None)
    if values.shape != (len(pairs),):
        got = f"{len(values)} values" if values.ndim == 1 else f"a {type(result).__name__} of shape {values.shape}"
        short = values.ndim == 1 and len(values) < len(pairs)
        raise problem(f"returned {got} for {len(pairs)} rows" + ", ending" * short, len(values) if short else None)
    if values.dtype.kind not in "biuf":
        for row, value in enumerate(values):
            if not isinstance(value, int | float | np.integer | np.floating | np.bool_):
                raise problem(f"returned {str(value)[:40]!r}, which is not a number,", row)
    values = values.astype(float)
    if not (finite := np.isfinite(values)).all():
        row = int(np.argmin(finite))
        raise problem(f"returned {'NaN' if np.isnan(values[row]) else values[row]}", row)
    return values


def describe(error: BaseException, file: str) -> str:
    """An exception in one line, with the last place that it passed in the user's file."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    return f"{type(error).__name__}: {' '.join(str(error).split())[:200]}" + (
        f" ({file}, line {lines[-1]})" if lines else ""
    )


def _first_failure(extractor: Extractor, pairs: pd.DataFrame, resources: Resources, kind: type) -> int | None:
    """The last row of the shortest leading part of the table that also fails."""
    passes, fails = 0, len(pairs)
    while fails - passes > 1:
        middle = (passes + fails) // 2
        try:
            extractor(pairs.iloc[:middle].copy(deep=False), resources)
            passes = middle
        except Exception as error:
            if not isinstance(error, kind):
                return None
            fails = middle
    return fails - 1 if fails else None
