"""Opening a Parquet file."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from kindof.core.errors import KindofError
from kindof.tables.cells import text
from kindof.tables.formats import readable
from kindof.tables.header import header_at, no_header
from kindof.tables.table import Block, Request, Row, Table

BLOCK_ROWS = 2**16


@dataclass
class ParquetBlock(Block):
    batch: Any

    def rows(self) -> Sequence[Sequence[Any]]:
        return list(zip(*(column.to_pylist() for column in self.batch.columns), strict=True))

    def texts(self, column: int) -> list[str]:
        cells = self.batch.column(column)
        if pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type):
            encoded = cells.dictionary_encode(null_encoding="encode")
            distinct = list(map(text, encoded.dictionary.to_pylist()))
            return list(map(distinct.__getitem__, encoded.indices.to_pylist()))
        # Some programs store text as bytes.
        return [text(cell.decode(errors="replace") if isinstance(cell, bytes) else cell) for cell in cells.to_pylist()]


@dataclass(kw_only=True)
class ParquetTable(Table):
    schema: Any


def open_parquet(request: Request, stack: ExitStack) -> ParquetTable:
    name = request.name
    if not request.header and not request.ragged:
        raise KindofError(f"{name}: Parquet's columns always have names; leave out --no-header")
    with readable(name, "Parquet"):
        file = stack.enter_context(pq.ParquetFile(name, pre_buffer=False))
    header = Row(1, file.schema_arrow.names)
    if header_at([header], request.required) is None:
        raise no_header(name, [header], request.required)

    def blocks() -> Iterator[Block]:
        line = header.line + 1
        with readable(name, "Parquet"):
            for batch in file.iter_batches(BLOCK_ROWS):
                yield ParquetBlock(range(line, line + len(batch)), batch)
                line += len(batch)

    return ParquetTable(
        name=name, format="parquet", names=header.cells, header_line=1, blocks=blocks(), schema=file.schema_arrow
    )
