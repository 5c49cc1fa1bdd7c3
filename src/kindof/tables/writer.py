"""Writing a table in the format that the output's name says: a new one, or one that was read, with columns added."""

import codecs
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from kindof.core.decoding import MARK
from kindof.core.errors import KindofError
from kindof.core.files import STANDARD, PathLike, is_standard_output, is_stream, replacing
from kindof.tables import formats
from kindof.tables.addition import Addition, Cells
from kindof.tables.cells import is_blank
from kindof.tables.delimited.read import TextTable
from kindof.tables.delimited.write import appended, joined, new_cells, suffix_maker, text_output
from kindof.tables.outputs import output_format
from kindof.tables.table import Block, Table

Added = Iterable[tuple[Block, Sequence[Cells]]]
"""Each block of a table, with its rows' new cells."""


def check_addition(table: Table, names: Iterable[str], output: PathLike | None) -> str:
    """The format in which `table` would be written with the columns `names`. Call it before any long work."""
    names, output = list(names), output or STANDARD
    for name in names:
        if table.column(name) is not None:
            raise KindofError(f"{table.name} already has a column {name!r}; give the new ones a --prefix")
    if is_stream(output) and is_standard_output(table.name):
        raise KindofError(f"{table.name} would be read as it is written; to change it in place, give -o {table.name}")
    kind = output_format(output, names, table)
    if isinstance(table, TextTable) and (kind is None or formats.ending(output) == formats.ending(table.name)):
        return table.format
    return kind or "csv"


def write_added(table: Table, addition: Addition, output: PathLike | None) -> None:
    """Write `table` with the new columns, and close it. Without an `output`, it goes as text to standard output."""
    kind, output = check_addition(table, addition.types, output), output or STANDARD
    if kind in formats.SEPARATORS:
        _write_text(table, addition, kind, output)
        return
    added = _added(table, addition.cells)
    with replacing(output) as scratch:
        if kind == "parquet":
            from kindof.tables.parquet.write import write_parquet

            write_parquet(table, addition.types, added, scratch)
        else:
            _write_workbook(table, addition, added, scratch, formats.ending(output))
        table.close()  # Windows cannot replace a file that is open, and the output may be the input.


def write_rows(rows: Iterable[Sequence[Any]], output: PathLike | None) -> None:
    """A new table, whose first row is its header. Text stays text. Without an `output`, CSV goes to standard output."""
    rows, output = iter(rows), output or STANDARD
    names = next(rows)
    kind = output_format(output, names) or "csv"
    if kind in formats.SEPARATORS:
        with text_output(output, "utf-8") as write:
            for cells in chain([names], rows):
                write(joined(new_cells(cells, "."), formats.SEPARATORS[kind]) + "\n")
        return
    with replacing(output) as scratch:
        if kind == "parquet":
            from kindof.tables.parquet.write import write_new_parquet

            write_new_parquet(names, list(rows), scratch)
        else:
            from kindof.tables.xlsx.new import write_workbook

            write_workbook(chain([names], rows), scratch, formats.ending(output))


def _added(table: Table, cells: Callable[[Block], Sequence[Any]]) -> Iterator[tuple[Block, Sequence[Any]]]:
    """Each block with its new cells. On a terminal, a long run shows its progress."""
    if not sys.stderr.isatty():
        yield from ((block, cells(block)) for block in table.blocks)
        return
    from tqdm import tqdm

    with tqdm(unit=" rows", unit_scale=True, delay=1) as bar:
        for block in table.blocks:
            yield block, cells(block)
            bar.update(len(block.lines))


def _write_text(table: Table, addition: Addition, kind: str, output: PathLike) -> None:
    encoding, mark = "utf-8", ""
    if isinstance(table, TextTable):
        encoding, mark = table.encoding, table.mark
        # Terminals, pipes and readers of CSV do not expect UTF-16, which is Excel's "Unicode Text".
        if codecs.lookup(encoding).name.startswith(("utf-16", "utf-32")):
            if is_stream(output):
                encoding, mark = "utf-8", ""
            elif kind != table.format:
                encoding, mark = "utf-8", MARK
    with text_output(output, encoding) as write:
        write(mark)
        for piece in _as_text(table, addition, kind):
            write(piece)
        table.close()


def _as_text(table: Table, addition: Addition, kind: str) -> Iterator[str]:
    names = list(addition.types)
    if isinstance(table, TextTable) and kind == table.format:
        suffix = suffix_maker(table)
        return appended(table, suffix(tuple(names)), _added(table, addition.formed(suffix)))
    new = partial(new_cells, decimal=table.decimal if isinstance(table, TextTable) else ".")
    old = list if isinstance(table, TextTable) else new
    rows = _all_rows(table, names, _added(table, addition.cells), old, new)
    return (joined(cells, formats.SEPARATORS[kind]) + "\n" for cells in rows)


def _write_workbook(table: Table, addition: Addition, added: Added, path: Path, ending: str) -> None:
    from kindof.tables.xlsx.edit import add_columns
    from kindof.tables.xlsx.new import numbers_in, write_workbook
    from kindof.tables.xlsx.read import WorkbookTable

    if isinstance(table, WorkbookTable):
        add_columns(table, addition, added, path, ending)
    else:
        typed = numbers_in(table.decimal) if isinstance(table, TextTable) else list
        write_workbook(_all_rows(table, list(addition.types), added, typed, list), path, ending)


def _all_rows(
    table: Table,
    names: list[str],
    added: Added,
    old: Callable[[Sequence[Any]], list[Any]],
    new: Callable[[Sequence[Any]], list[Any]],
) -> Iterator[list[Any]]:
    """Every row, for a file of another format. `old` converts a row's own cells, and `new` the added ones."""
    width = len(table.names)
    heading = list if isinstance(table, TextTable) else old  # A header's 2024 is a name, not a number.
    yield from (heading(row.cells) for row in table.above)
    if table.header_line is not None:
        yield [*heading(table.names), *new(names)]
    for block, cells_added in added:
        for cells, more in zip(block.rows(), cells_added, strict=True):
            row = old(cells)
            if table.format == "parquet" or len(cells) > 1 or not is_blank(cells):
                row = [*row[:width], *[None] * (width - len(row)), *new(more), *row[width:]]
            yield row
