"""Writing Parquet, in which each column has one type."""

import json
import pickle
import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from itertools import zip_longest
from operator import itemgetter
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from kindof.core.errors import KindofError
from kindof.tables.addition import Cells
from kindof.tables.cells import as_text, is_blank, text
from kindof.tables.delimited.read import TextTable
from kindof.tables.parquet.read import BLOCK_ROWS, ParquetTable
from kindof.tables.table import Block, Table

_TYPES = {
    str: pa.string(),
    int: pa.int64(),
    float: pa.float64(),
    bool: pa.bool_(),
    date: pa.date32(),
    datetime: pa.timestamp("us"),
    time: pa.time64("us"),
    timedelta: pa.duration("us"),
}
_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,14}")
"""A whole number that a float holds exactly as well, so that it can share a column with fractions."""
_LONG = re.compile(r"0|-?[1-9][0-9]{0,17}")


def write_parquet(
    table: Table, types: Mapping[str, type], added: Iterable[tuple[Any, Sequence[Cells]]], path: Path
) -> None:
    """Write each block of `table` with its new cells, whose columns have the `types` given."""
    if not isinstance(table, ParquetTable):
        names = [text(name) or f"column {at}" for at, name in enumerate(table.names, 1)]
        decimal = table.decimal if isinstance(table, TextTable) else None
        guessed = [_TextColumn(decimal) if isinstance(table, TextTable) else _TypedColumn() for _ in names]
        columns = [*guessed, *(_TypedColumn(kind) for kind in types.values())]
        titles = [list(map(as_text, row.cells)) for row in table.above if not is_blank(row.cells)]
        _write_settled([*names, *types], columns, _columns(table, added), path, titles)
        return
    schema = table.schema
    for name, kind in types.items():
        schema = schema.append(pa.field(name, _TYPES[kind]))
    with pq.ParquetWriter(path, schema) as writer:
        for block, cells in added:
            new = [pa.array(list(map(itemgetter(at), cells)), _TYPES[kind]) for at, kind in enumerate(types.values())]
            writer.write_batch(pa.record_batch([*block.batch.columns, *new], schema=schema))


def write_new_parquet(names: Sequence[str], rows: Sequence[Sequence[Any]], path: Path) -> None:
    batches = [list(zip(*rows, strict=True))] if rows else []
    _write_settled(names, [_TypedColumn() for _ in names], batches, path, titles=[])


class _TypedColumn:
    """Cells that have types. If they have several, which Parquet cannot hold, all become text."""

    def __init__(self, *kinds: type) -> None:
        self._kinds = set(kinds)
        self._has_long = False

    def see(self, cells: Sequence[Any]) -> None:
        self._kinds |= set(map(type, cells)) - {type(None)}
        wholes = [abs(cell) for cell in cells if type(cell) is int]
        self._has_long |= max(wholes, default=0) > 2**53
        if max(wholes, default=0) >= 2**63:
            self._kinds.add(str)

    @property
    def kind(self) -> type:
        if self._kinds == {int, float} and not self._has_long:
            return float
        return next(iter(self._kinds)) if len(self._kinds) == 1 and self._kinds <= _TYPES.keys() else str

    def array(self, cells: Sequence[Any]) -> Any:
        if self.kind is str and self._kinds != {str}:
            cells = [None if cell is None else as_text(cell) for cell in cells]
        return pa.array(cells, _TYPES[self.kind])


class _TextColumn:
    """Cells of a text file. They become numbers if all of them can, with no digit or zero lost."""

    def __init__(self, decimal: str | None) -> None:
        self._decimal = decimal
        self._possible: list[type] = [int, float] if decimal else [int]
        self._is_empty = True

    def see(self, cells: Sequence[str | None]) -> None:
        filled = list(filter(None, cells))
        self._is_empty &= not filled
        whole = int in self._possible and all(map(_WHOLE.fullmatch, filled))
        if not whole and int in self._possible and not all(map(_LONG.fullmatch, filled)):
            self._possible.remove(int)
        if not whole and float in self._possible and not all(map(self._is_exact_float, set(filled))):
            self._possible.remove(float)

    def _is_exact_float(self, cell: str) -> bool:
        if _WHOLE.fullmatch(cell):
            return True
        try:
            number = repr(float(cell.replace(self._decimal or ".", ".")))
        except ValueError:
            return False
        return "." in number and number.replace(".", self._decimal or ".") == cell

    @property
    def kind(self) -> type:
        return self._possible[0] if self._possible and not self._is_empty else str

    def array(self, cells: Sequence[str | None]) -> Any:
        if self.kind is str:
            return pa.array(cells, pa.string())
        numbers = [cell.replace(",", ".") if cell else None for cell in cells]
        return pa.array(numbers, pa.string()).cast(_TYPES[self.kind])


def _columns(table: Table, added: Iterable[tuple[Block, Sequence[Cells]]]) -> Iterator[list[Sequence[Any]]]:
    """The rows that are not empty, with their new cells, as batches of columns."""
    width = len(table.names)
    rows: list[Sequence[Any]] = []
    new: list[Cells] = []

    def batch() -> list[Sequence[Any]]:
        old = list(zip_longest(*rows))[:width]
        return [*old, *[[None] * len(rows)] * (width - len(old)), *zip(*new, strict=True)]

    for block, cells_added in added:
        for line, cells, more in zip(block.lines, block.rows(), cells_added, strict=True):
            if len(cells) > width and not is_blank(cells[width:]):
                raise KindofError(f"{table.name}, line {line}: a cell has no header, which Parquet cannot hold")
            if not is_blank(cells):
                rows.append(cells)
                new.append(more)
        if len(rows) >= BLOCK_ROWS:
            yield batch()
            rows, new = [], []
    if rows:
        yield batch()


def _write_settled(
    names: Sequence[str],
    columns: Sequence[Any],
    batches: Iterable[Sequence[Sequence[Any]]],
    path: Path,
    titles: list[list[str]],
) -> None:
    """A column's type is settled only by its last cell, so the batches wait on disk until all have been seen."""
    name, times = Counter(names).most_common(1)[0]
    if times > 1:
        raise KindofError(f"{times} columns are called {name!r}, which readers of Parquet refuse; rename one")
    with tempfile.TemporaryFile(dir=path.parent) as waiting:
        stored = 0
        for batch in batches:
            for column, cells in zip(columns, batch, strict=True):
                column.see(cells)
            pickle.dump(batch, waiting)
            stored += 1
        waiting.seek(0)
        fields = [(name, _TYPES[column.kind]) for name, column in zip(names, columns, strict=True)]
        schema = pa.schema(fields, {"titles": json.dumps(titles)} if titles else None)
        with pq.ParquetWriter(path, schema) as writer:
            for _ in range(stored):
                arrays = [column.array(cells) for column, cells in zip(columns, pickle.load(waiting), strict=True)]
                writer.write_batch(pa.record_batch(arrays, schema=schema))
