"""An open table, whatever its format: a header, and the rows below it in blocks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, NamedTuple

from kindof.core.errors import KindofError
from kindof.tables.cells import find_column, text

FIRST_ROWS = 1000
"""So many rows are looked at ahead of the rest, to learn what a column is like."""


class Request(NamedTuple):
    """Which table to read. See `reader.read_table`."""

    name: str
    required: Sequence[str]
    sheet: str | None
    encoding: str
    header: bool
    ragged: bool


class Row(NamedTuple):
    line: int
    cells: Sequence[Any]


@dataclass
class Block:
    """Some thousands of consecutive rows, empty ones too. A row may have fewer or more cells than the header."""

    lines: Sequence[int]
    """The line of the file on which each row begins."""

    def rows(self) -> Sequence[Sequence[Any]]:
        """Each row's cells, as the file holds them."""
        raise NotImplementedError

    def records(self) -> Sequence[Sequence[Any]]:
        """Each row's cells, as a reader of the table understands them. Only in a workbook is that different."""
        return self.rows()

    def texts(self, column: int) -> list[str]:
        """What each record says in one column."""
        return column_texts(self.records(), column)


def column_texts(rows: Sequence[Sequence[Any]], column: int) -> list[str]:
    return [text(cells[column]) if column < len(cells) else "" for cells in rows]


@dataclass(kw_only=True)
class Table:
    name: str
    format: str
    names: Sequence[Any]
    """The header's cells, or 'column 1' and so on."""
    header_line: int | None
    """None if the table has no header."""
    blocks: Iterator[Block]
    """Everything below the header. It can be gone through once."""
    above: list[Row] = field(default_factory=list)
    """Titles, and empty rows."""
    close: Callable[[], None] = lambda: None
    """Lets go of the file."""

    def column(self, name: str) -> int | None:
        return find_column(self.names, name, self.name)

    def hold(self, limit: int) -> list[Block]:
        """All the blocks, which stay in `blocks` as well. More than `limit` rows are refused."""
        held = self._ahead(limit + 1)
        if sum(len(block.lines) for block in held) > limit:
            raise KindofError(f"{self.name} has more than {limit:,} rows, which is the limit")
        return held

    def first_texts(self, column: int) -> list[str]:
        """What the first `FIRST_ROWS` rows say in a column. They are the same rows in every format."""
        texts = chain.from_iterable(block.texts(column) for block in self._ahead(FIRST_ROWS))
        return list(islice(texts, FIRST_ROWS))

    def _ahead(self, rows: int) -> list[Block]:
        """The blocks that hold the next `rows` rows, without using them up."""
        held = []
        while rows > 0 and (block := next(self.blocks, None)):
            held.append(block)
            rows -= len(block.lines)
        self.blocks = chain(held, self.blocks)
        return held


def numbered_names(width: int) -> list[str]:
    return [f"column {at}" for at in range(1, width + 1)]
