"""The `@feature` decorator, and the checks on what an extractor returns."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, overload

import numpy as np
import pandas as pd

from kindof.core.arrays import Floats
from kindof.core.errors import KindofError
from kindof.core.files import PathLike
from kindof.features.plugin import Plugin, declared, describe_error

if TYPE_CHECKING:
    from kindof.counts.resources import Resources

Function = Callable[..., Any]
Files = PathLike | Iterable[PathLike]
Requirement = Callable[["Resources"], str | None]
"""Says what some resources lack, in words that follow "it", or gives None."""


@dataclass(frozen=True, eq=False)
class Extractor(Plugin):
    kind = "extractor"
    arguments = 2

    reads_glosses: bool = False
    cache: bool = True
    requires: Requirement | None = None

    def lacks(self, resources: Resources) -> str | None:
        """Why it cannot be used with these resources, in words that follow "it"; None if it can."""
        return self.requires(resources) if self.requires else None

    def __call__(self, pairs: pd.DataFrame, resources: Resources, **params: Any) -> Any:
        return self.function(pairs, resources, **{**self.params, **params})


@overload
def feature(function: Function, /) -> Extractor: ...
@overload
def feature(
    *,
    name: str | None = None,
    files: Files = (),
    reads_glosses: bool = False,
    cache: bool = True,
    requires: Requirement | None = None,
) -> Callable[[Function], Extractor]: ...
def feature(
    function: Function | None = None,
    /,
    *,
    name: str | None = None,
    files: Files = (),
    reads_glosses: bool = False,
    cache: bool = True,
    requires: Requirement | None = None,
) -> Any:
    """Make `function(pairs, resources)` an extractor. It returns a number for each row, and higher is better.

    Any further arguments are its parameters. `files` are the files or folders that it reads, relative to its own
    file. One that reads WordNet's glosses must say so, to be kept off the gold standard that is made from them.
    With `cache=False` it is run every time, which suits one that reads a database or the environment.
    `requires(resources)` gives a reason why it is not applicable with a wordnet and counts, or None.
    """

    def decorate(function: Function) -> Extractor:
        return Extractor(
            name or function.__name__,
            function,
            declared(files),
            reads_glosses=reads_glosses,
            cache=cache,
            requires=requires,
        )

    return decorate if function is None else decorate(function)


def extract(extractors: Iterable[Extractor], pairs: pd.DataFrame, resources: Resources) -> pd.DataFrame:
    """A checked column for each extractor."""
    return pd.DataFrame({each.name: column(each, pairs, resources) for each in extractors}, pairs.index, copy=False)


def column(extractor: Extractor, pairs: pd.DataFrame, resources: Resources) -> Floats:
    """Call an extractor, once, and check that it gives a finite number for each pair."""

    def problem(what: str, row: int | None = None) -> KindofError:
        where = "" if row is None else f" at row {row} ({pairs['word'].iloc[row]} -> {pairs['label'].iloc[row]})"
        return KindofError(f"extractor {extractor.name!r} {what}{where}")

    if reason := extractor.lacks(resources):
        raise KindofError(f"{extractor.name} is not applicable: it {reason}")
    try:
        result = extractor(pairs.copy(deep=False), resources)
    except KindofError:
        raise
    except Exception as error:
        raise problem(f"raised {describe_error(error, extractor.source)}") from error
    if isinstance(result, pd.Series) and _is_reordering(result.index, pairs.index):
        result = result.reindex(pairs.index)
    values = np.asarray(result, dtype=object if isinstance(result, list | tuple) else None)
    if values.ndim != 1:
        raise problem(f"returned a {type(result).__name__} of shape {values.shape} for {len(pairs)} rows")
    if len(values) < len(pairs):
        raise problem(f"returned {len(values)} values for {len(pairs)} rows, ending", len(values))
    if len(values) > len(pairs):
        raise problem(f"returned {len(values)} values for {len(pairs)} rows")
    if values.dtype.kind not in "biuf":
        for row, value in enumerate(values):
            if not isinstance(value, int | float | np.integer | np.floating | np.bool_):
                raise problem(f"returned {str(value)[:40]!r}, which is not a number,", row)
    values = values.astype(float)
    if not (finite := np.isfinite(values)).all():
        row = int(np.argmin(finite))
        raise problem(f"returned {'NaN' if np.isnan(values[row]) else values[row]}", row)
    return values


def _is_reordering(index: pd.Index, original: pd.Index) -> bool:
    if len(index) != len(original) or index.equals(original):
        return False
    return index.is_unique and bool(index.isin(original).all())
