"""The columns that a command adds to a table, and the ways of filling them."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from kindof.tables.table import Block

Cells = tuple[Any, ...]
"""One row's new cells. None is an empty cell."""
REMEMBERED = 200_000
"""So many distinct texts keep their cells, which bounds the memory that a table of any length takes."""
_REMEMBERED_CHARACTERS = 20_000_000


@dataclass(frozen=True)
class Addition:
    types: Mapping[str, type]
    """The new columns by name, each `str`, `float` or `int`."""
    cells: Callable[[Block], Sequence[Cells]]
    """The new cells of each row of a block. It is called once for each block, in order."""
    column: int = 0
    """A column of the data that they belong beside, as a sheet may hold other things too."""


def by_line(cells: Mapping[int, Cells], width: int = 1) -> Callable[[Block], list[Cells]]:
    """For cells that were worked out from the whole table. A line that is not in `cells` gets `width` empty ones."""
    empty = (None,) * width
    return lambda block: [cells.get(line, empty) for line in block.lines]


class ByText:
    """For cells that depend only on what a row says in one column. Each distinct text is worked out once.

    `answer` takes distinct texts, the empty one among them, and gives for each its cells and an outcome: any short
    name for how it went, under which the rows are counted.
    """

    def __init__(self, column: int, answer: Callable[[list[str]], Sequence[tuple[Cells, str]]]) -> None:
        self.examples: dict[str, str] = {}
        """The first text that had each outcome."""
        self._column, self._answer = column, answer
        self._forgotten: Counter[str] = Counter()
        # These three hold the remembered texts in the same order.
        self._rows: Counter[str] = Counter()
        self._cells: dict[str, Cells] = {}
        self._outcomes: list[str] = []
        self._characters = 0

    def __call__(self, block: Block) -> list[Cells]:
        if len(self._cells) > REMEMBERED or self._characters > _REMEMBERED_CHARACTERS:
            self._forget()
        texts = block.texts(self._column)
        self._rows.update(texts)
        if unseen := len(self._rows) - len(self._cells):
            latest = list(islice(reversed(self._rows), unseen))
            self._learn(latest[::-1])
        return list(map(self._cells.__getitem__, texts))

    def outcomes(self) -> Counter[str]:
        """How many rows have had each outcome."""
        counted = self._forgotten.copy()
        for outcome, rows in zip(self._outcomes, self._rows.values(), strict=True):
            counted[outcome] += rows
        return counted

    def _learn(self, texts: list[str]) -> None:
        self._characters += sum(map(len, texts))
        for text, (cells, outcome) in zip(texts, self._answer(texts), strict=True):
            self._cells[text] = cells
            self._outcomes.append(outcome)
            self.examples.setdefault(outcome, text)

    def _forget(self) -> None:
        self._forgotten = self.outcomes()
        self._rows, self._cells, self._outcomes, self._characters = Counter(), {}, [], 0
