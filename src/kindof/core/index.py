"""A hash table inside a snapshot: one string or a million are found without loading anything first."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any
from zlib import crc32

from kindof.core.store import Store, Strings

if TYPE_CHECKING:
    from numpy.typing import NDArray

EMPTY = -1


def slots(keys: Sequence[str]) -> NDArray[Any]:
    """The column `NAME.slots` for a column of distinct strings. A key lies at its hash, or at the next free slot."""
    import numpy as np

    table = [EMPTY] * 2 ** (len(keys) * 3 // 2 + 1).bit_length()
    for position, key in enumerate(keys):
        slot = crc32(key.encode()) % len(table)
        while table[slot] != EMPTY:
            slot = (slot + 1) % len(table)
        table[slot] = position
    return np.array(table, dtype=np.int32)


class Index:
    def __init__(self, store: Store, name: str) -> None:
        self._text, self._starts = store.view(name), store.view(f"{name}.starts")
        self._slots = store.view(f"{name}.slots")

    def find(self, keys: Iterable[str], values: memoryview) -> list[int | None]:
        """For each key, `values` at its position in the column; or None if it is not there."""
        text, starts, slots, size = self._text, self._starts, self._slots, len(self._slots)
        found: list[int | None] = []
        for key in keys:
            line = key.encode("utf-8", "replace")
            slot = crc32(line) % size
            while (position := slots[slot]) != EMPTY:
                if text[starts[position] : starts[position + 1] - 1] == line:
                    found.append(values[position])
                    break
                slot = (slot + 1) % size
            else:
                found.append(None)
        return found


def texts_at(column: Strings, positions: Sequence[int]) -> list[str | None]:
    """The strings at these positions, and None for -1. Decoding all at once costs what one in eight would singly."""
    if 8 * len(positions) < len(column):
        return [column[at] if at >= 0 else None for at in positions]
    return list(map([*column.all, None].__getitem__, positions))
