"""Writing text tables."""

import codecs
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from kindof.core.errors import KindofError
from kindof.core.files import PathLike, writing
from kindof.tables import formats
from kindof.tables.addition import REMEMBERED, Cells
from kindof.tables.cells import as_text, is_blank, without_formula
from kindof.tables.delimited.read import TextTable
from kindof.tables.delimited.records import TextBlock, quoted


@contextmanager
def text_output(output: PathLike, encoding: str) -> Iterator[Callable[[str], None]]:
    """A function that writes text to `output`, compressed if its name says so."""
    encoder = codecs.getincrementalencoder(encoding)()
    with writing(output) as file, _compressed(file, formats.compression(output)) as sink:

        def write(text: str) -> None:
            try:
                sink.write(encoder.encode(text))
            except UnicodeEncodeError as error:
                letter = error.object[error.start]
                raise KindofError(f"{encoding} has no {letter!r}; save the table as UTF-8, or write xlsx") from None

        yield write


@contextmanager
def _compressed(file: Any, compression: str | None) -> Iterator[Any]:
    if compression is None:
        yield file
        return
    from xopen import xopen

    with xopen(file, "wb", threads=0, format=compression.lstrip(".")) as packed:
        yield packed


def joined(cells: Iterable[Any], separator: str) -> str:
    """A row, without a line end."""
    return separator.join([quoted(as_text(cell), separator) for cell in cells])


def new_cells(cells: Iterable[Any], decimal: str | None) -> list[Any]:
    """Typed cells for a text table with that decimal mark. Nothing marks text there, so formulas are disarmed."""
    return [
        str(cell).replace(".", ",") if decimal == "," and isinstance(cell, float) else without_formula(cell)
        for cell in cells
    ]


def suffix_maker(table: TextTable) -> Callable[[Cells], str]:
    """A function that gives what goes at the end of one of the table's rows for its new cells."""
    separator, decimal = table.separator, table.decimal

    @lru_cache(REMEMBERED, typed=True)
    def written(cell: Any) -> str:
        return separator + joined(new_cells([cell], decimal), separator)

    return lambda cells: "".join(map(written, cells))


def appended(table: TextTable, heading: str, blocks: Iterable[tuple[Any, Sequence[str]]]) -> Iterator[str]:
    """The table's own characters, with a suffix put in before each row's line end. `heading` is the header's."""
    header = table.top.rstrip("\r\n")
    yield table.top if table.header_line is None else header + heading + table.top[len(header) :]
    for block, suffixes in blocks:
        if not block.even:
            suffixes = _after_uneven_rows(block, suffixes, len(table.names), table.separator)
        pieces = [""] * (3 * len(suffixes))
        pieces[0::3], pieces[1::3], pieces[2::3] = block.bodies, suffixes, block.ends
        yield "".join(pieces)


def _after_uneven_rows(block: TextBlock, suffixes: Sequence[str], width: int, separator: str) -> list[str]:
    """A short row is filled out to the header's `width` first, and an empty line stays empty."""
    return [
        separator * (width - len(cells)) + suffix if len(cells) > 1 or not is_blank(cells) else ""
        for cells, suffix in zip(block.rows(), suffixes, strict=True)
    ]
