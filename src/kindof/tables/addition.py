"""The columns that a command adds to a table, and the ways of filling them."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import filterfalse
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

    def formed(self, form: Callable[[Cells], Any]) -> Callable[[Block], Sequence[Any]]:
        """Like `cells`, but with each row's cells put through `form`, as seldom as can be."""
        if isinstance(self.cells, ByText):
            return partial(self.cells, form=form)
        return lambda block: list(map(form, self.cells(block)))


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
        self._known: dict[str, Any] = {}
        self._characters = 0
        # Looking a row up in a large dictionary is most of its cost. So it is done once, and outcomes are counted
        # from a small one, which leaves out the usual outcome.
        self._usual: str | None = None
        self._unusual: dict[str, str] = {}
        self._outcomes: Counter[str] = Counter()

    def __call__(self, block: Block, form: Callable[[Cells], Any] = tuple) -> list[Any]:
        """Each row's new cells, after `form`, which must be the same function for every block."""
        if len(self._known) > REMEMBERED or self._characters > _REMEMBERED_CHARACTERS:
            self._known, self._unusual, self._characters = {}, {}, 0
        texts = block.texts(self._column)
        found = list(map(self._known.get, texts))
        if not all(found):
            self._learn(list(dict.fromkeys(filterfalse(self._known.__contains__, texts))), form)
            found = list(map(self._known.get, texts))
        unusual = [self._unusual[text] for text in filter(self._unusual.__contains__, texts)]
        self._outcomes.update(unusual)
        self._outcomes[self._usual or ""] += len(texts) - len(unusual)
        return found

    def outcomes(self) -> Counter[str]:
        """How many rows have had each outcome."""
        return self._outcomes

    def _learn(self, texts: list[str], form: Callable[[Cells], Any]) -> None:
        answers = self._answer(texts)
        if self._usual is None:
            [(self._usual, _)] = Counter(outcome for _, outcome in answers).most_common(1)
        self._characters += sum(map(len, texts))
        for text, (cells, outcome) in zip(texts, answers, strict=True):
            self._known[text] = form(cells)
            self.examples.setdefault(outcome, text)
            if outcome != self._usual:
                self._unusual[text] = outcome
