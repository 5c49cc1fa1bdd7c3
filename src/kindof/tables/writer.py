"""Writing a table out again with columns added, and every other cell as it was."""

import csv
import io
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from tqdm import tqdm

from kindof.core.errors import KindofError
from kindof.core.files import PathLike, replacing
from kindof.tables.reader import FORMATS, Row, Table, parquet_batches, text

BATCH = 20_000
Cells = tuple[Any, ...]
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


@dataclass(frozen=True)
class Addition:
    column: int
    """The column that is read."""
    types: dict[str, type]
    """The new columns, each `str` or `float`."""
    values: Callable[[list[str]], list[Cells]]
    """The new cells for a batch of that column's values. None is an empty cell."""


def as_text(value: Any) -> Any:
    """A CSV cell that a spreadsheet will not run as a formula."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def write_added(table: Table, addition: Addition, output: PathLike | None) -> None:
    """Write in the format of `output`'s ending; without one, as text to standard output."""
    for name in addition.types:
        if table.column(name) is not None:
            raise KindofError(f"{table.name} already has a column {name!r}; give the new ones a --prefix")
    plain = table.format in ("csv", "tsv")
    kind = FORMATS.get(Path(output or "").suffix.lower(), table.format if plain else "csv")
    if plain and Path(output or "").suffix.lower() == Path(table.name).suffix.lower():
        kind = table.format
    with tqdm(unit=" rows", unit_scale=True, disable=None, delay=1) as bar:
        if kind in ("csv", "tsv"):
            with _text_file(output, table.encoding) as file:
                rows = _added(table, addition, bar)
                file.writelines(_appended(table, rows) if kind == table.format else _delimited(table, rows, kind))
            return
        assert output is not None
        with replacing(output) as scratch:
            if kind == "parquet":
                _write_parquet(table, addition, scratch, bar)
            else:
                from kindof.tables import xlsx

                rows = _added(table, addition, bar)
                if table.format == "xlsx":
                    xlsx.add_cells(table, rows, scratch)
                else:
                    xlsx.write_new(_aligned(table, rows), scratch)


def _added(table: Table, addition: Addition, bar: Any) -> Iterator[tuple[Row, Cells]]:
    """Every row of the file with its new cells. Rows above the header and empty rows get none."""
    yield from ((row, ()) for row in table.above)
    yield table.header, tuple(addition.types)
    at = addition.column
    while rows := list(islice(table.rows, BATCH)):
        values = addition.values([text(row.cells[at]) if at < len(row.cells) else "" for row in rows])
        for row, cells in zip(rows, values, strict=True):
            yield row, cells if len(row.cells) > 1 or any(map(text, row.cells)) or table.format == "parquet" else ()
        bar.update(len(rows))


@contextmanager
def _text_file(output: PathLike | None, encoding: str) -> Iterator[IO[str]]:
    if output is None:
        sys.stdout.flush()
        file = io.TextIOWrapper(sys.stdout.buffer, encoding, newline="")
        try:
            yield file
        finally:
            file.detach()
    else:
        with replacing(output) as scratch, scratch.open("w", encoding=encoding, newline="") as file:
            yield file


def _joined(cells: Sequence[Any], separator: str) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerow(cells)
    return buffer.getvalue()[:-2]


def _appended(table: Table, rows: Iterable[tuple[Row, Cells]]) -> Iterator[str]:
    """The original characters of each row, with the new cells put in before its line end."""
    width, separator = len(table.header.cells), table.separator
    endings: dict[Cells, str] = {}
    for row, cells in rows:
        if not cells:
            yield row.raw
            continue
        if cells not in endings:
            if len(endings) > 200_000:
                endings.clear()
            endings[cells] = _joined([None, *map(as_text, cells)], separator)
        body = row.raw.rstrip("\r\n")
        end = row.raw[len(body) :]
        if len(row.cells) > width:  # Only empty cells can lie beyond the header.
            body = body.rsplit(separator, len(row.cells) - width)[0]
        yield f"{body}{separator * (width - len(row.cells))}{endings[cells]}{end}"


def _aligned(table: Table, rows: Iterable[tuple[Row, Cells]]) -> Iterator[list[Any]]:
    width = len(table.header.cells)
    for row, cells in rows:
        yield (
            [*row.cells[:width], *[None] * (width - len(row.cells)), *cells, *row.cells[width:]] if cells else row.cells
        )


def _delimited(table: Table, rows: Iterable[tuple[Row, Cells]], kind: str) -> Iterator[str]:
    # In a workbook or in Parquet text is marked as text, and in CSV it no longer would be.
    typed = table.format in ("xlsx", "parquet")
    for cells in _aligned(table, rows):
        yield _joined(list(map(as_text, cells)) if typed else cells, "," if kind == "csv" else "\t") + "\n"


def _write_parquet(table: Table, addition: Addition, path: Path, bar: Any) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    width = len(table.header.cells)
    if table.format == "parquet":
        schema = table.source.schema_arrow
        batches = (batch.columns for batch in parquet_batches(table.source, table.name))
    else:
        schema = pa.schema(
            [(text(name) or f"column {at + 1}", pa.string()) for at, name in enumerate(table.header.cells)]
        )
        batches = ([pa.array(column, pa.string()) for column in batch] for batch in _text_columns(table, width))
    for name, kind in addition.types.items():
        schema = schema.append(pa.field(name, pa.float64() if kind is float else pa.string()))
    with pq.ParquetWriter(path, schema) as writer:
        for columns in batches:
            added = addition.values([text(cell) for cell in columns[addition.column].to_pylist()])
            writer.write_batch(pa.record_batch([*columns, *map(list, zip(*added, strict=True))], schema=schema))
            bar.update(len(added))


def _text_columns(table: Table, width: int) -> Iterator[list[list[str | None]]]:
    filled = (row for row in table.rows if any(map(text, row.cells)))
    while rows := list(islice(filled, BATCH)):
        if beyond := next((row for row in rows if any(map(text, row.cells[width:]))), None):
            raise KindofError(f"{table.name}, line {beyond.line}: a cell has no header, which Parquet cannot hold")
        padded = (islice(chain(row.cells, [None] * width), width) for row in rows)
        yield [[None if cell is None else str(cell) for cell in column] for column in zip(*padded, strict=True)]


def write_rows(rows: Iterable[Sequence[Any]], output: PathLike | None) -> None:
    """A new table as CSV, TSV or xlsx, in which text stays text."""
    kind = FORMATS.get(Path(output or "table.csv").suffix.lower())
    if kind == "xlsx" and output:
        from kindof.tables.xlsx import write_new

        with replacing(output) as scratch:
            write_new(map(list, rows), scratch)
    elif kind in ("csv", "tsv"):
        with _text_file(output, "utf-8") as file:
            writer = csv.writer(file, delimiter="," if kind == "csv" else "\t", lineterminator="\n")
            writer.writerows(map(as_text, row) for row in rows)
    else:
        raise KindofError(f"{output}: the name must end in .csv, .tsv or .xlsx")
