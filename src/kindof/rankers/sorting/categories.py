"""The user's categories and their examples, from whatever `into` may be."""

from __future__ import annotations

import csv
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from kindof.core.errors import KindofError
from kindof.core.files import PathLike
from kindof.lexicon.lookup import MAX_LENGTH
from kindof.tables.cells import find_column, text
from kindof.tables.formats import COMPRESSIONS, FORMATS

if TYPE_CHECKING:
    import pandas as pd

MOST_CATEGORIES, MOST_EXAMPLES = 1000, 20_000
_FILE_ENDINGS = (*FORMATS, *COMPRESSIONS, ".txt", ".xls", ".ods", ".json", ".yaml")


class Categories(NamedTuple):
    names: tuple[str, ...]
    """As the user wrote them."""
    examples: tuple[tuple[str, int], ...] = ()
    """Each example, with the position of its category."""


def spelling(name: str) -> str:
    """What two texts share if they differ only in case and spacing."""
    return " ".join(name.casefold().split())


def read_categories(into: Any) -> Categories:
    """`into` is names, in a list or with commas between; a file's path; a DataFrame; or examples by category."""
    if isinstance(into, Categories):
        return into
    if isinstance(into, os.PathLike) or (isinstance(into, str) and _is_path(into)):
        return _from_file(into)
    if isinstance(into, str):
        return _checked([(name, []) for name in _split(into)], "into")
    if hasattr(into, "columns") and hasattr(into, "iloc"):
        return _from_frame(into, "into", "row")
    if isinstance(into, Mapping):
        return _checked([(name, _listed(examples)) for name, examples in into.items()], "into")
    if isinstance(into, bytes) or not isinstance(into, Iterable):
        raise KindofError(f"into takes names, a path, a DataFrame or a mapping, not {type(into).__name__}")
    return _checked([(name, []) for name in into], "into")


def _is_path(into: str) -> bool:
    """A file without an ending counts only with its folder, so that a stray file cannot stand in for a category."""
    if into.lower().endswith(_FILE_ENDINGS):
        return True
    is_file = os.path.isfile(into)  # noqa: PTH113 (pathlib raises if a list of names is too long for a path)
    return is_file and (bool(Path(into).suffix) or os.sep in into)


def _split(names: str) -> list[str]:
    if ";" in names and "," not in names:
        raise KindofError("into takes names with commas between them, not semicolons")
    try:
        return [name for row in csv.reader(names.splitlines(), skipinitialspace=True, strict=True) for name in row]
    except csv.Error as error:
        raise KindofError(f"into cannot be read as names with commas between them: {error}") from None


def _listed(examples: Any) -> list[Any]:
    return list(examples) if isinstance(examples, Iterable) and not isinstance(examples, str) else [examples]


def _from_file(path: PathLike) -> Categories:
    from kindof.tables.reader import read_frame

    return _from_frame(read_frame(path, ["category"], limit=MOST_EXAMPLES + MOST_CATEGORIES), str(path), "line")


def _from_frame(frame: pd.DataFrame, where: str, row: str) -> Categories:
    """`where` names the table in an error, and `row` is what its index counts."""
    header, cells = list(frame.columns), frame.astype(object).where(frame.notna(), None)
    category_at, example_at = find_column(header, "category", where), find_column(header, "example", where)
    if category_at is None:
        raise KindofError(f"{where} has no column 'category'; its columns are {header}")
    if example_at is None and find_column(header, "examples", where) is not None:
        raise KindofError(f"{where}: call the column 'example', and give each example a row of its own")
    names = list(map(text, cells.iloc[:, category_at]))
    examples = [""] * len(names) if example_at is None else list(map(text, cells.iloc[:, example_at]))
    listed: dict[str, list[str]] = {}
    for line, name, example in zip(frame.index, names, examples, strict=True):
        if not name and example:
            raise KindofError(f"{where}, {row} {line}: the category of {example[:60]!r} is empty")
        if name in listed and example_at is None:
            raise KindofError(f"{where} lists the category {name!r} twice; examples go in a column called 'example'")
        if name:
            listed.setdefault(name, []).append(example)
    return _checked(list(listed.items()), where)


def _checked(listed: list[tuple[Any, list[Any]]], where: str) -> Categories:
    names = tuple(_text(name, where) for name, _ in listed)
    _check_names(names, where)
    examples: dict[str, tuple[str, int]] = {}
    for category, (_, own) in enumerate(listed):
        for example in filter(None, (_text(each, where) for each in own)):
            _, first = examples.setdefault(spelling(example), (example, category))
            if first != category:
                raise KindofError(
                    f"{where} lists the example {example[:60]!r} under both {names[first]!r} and {names[category]!r}"
                )
    if len(examples) > MOST_EXAMPLES:
        raise KindofError(f"{where} has more than {MOST_EXAMPLES:,} examples, which is the limit")
    return Categories(names, tuple(examples.values()))


def _text(value: Any, where: str) -> str:
    if isinstance(value, Iterable) and not isinstance(value, str):
        raise KindofError(f"{where} takes text as categories and examples, not {type(value).__name__}")
    written = "" if type(value).__name__ == "NAType" else text(value)
    if len(written) > MAX_LENGTH:
        raise KindofError(f"{where}: {written[:40]!r}… is longer than {MAX_LENGTH} characters")
    return written


def _check_names(names: tuple[str, ...], where: str) -> None:
    if not names:
        raise KindofError(f"{where} has no categories")
    if len(names) > MOST_CATEGORIES:
        raise KindofError(f"{where} has more than {MOST_CATEGORIES:,} categories, which is the limit")
    seen: dict[str, str] = {}
    for position, name in enumerate(names, 1):
        if not name:
            raise KindofError(f"{where} has an empty category, number {position} of {len(names)}")
        if (first := seen.get(spelling(name))) is not None:
            also = "" if first == name else f", once as {name!r}"
            raise KindofError(f"{where} lists the category {first!r} twice{also}")
        seen[spelling(name)] = name
