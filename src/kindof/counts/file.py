"""A counts file: how often each noun occurs, and how often it shares a context with each of its candidates."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import pandas as pd
from scipy import sparse

from kindof.core import store
from kindof.core.arrays import Floats, Ints, locate, starts_of, take
from kindof.core.errors import KindofError
from kindof.core.files import PathLike

TALLY_ARRAYS = ("occurrences", "present", "joint")


class CountSource(Protocol):
    """Words are given as positions in `vocabulary`. What was never counted is NaN, which is not a zero."""

    @property
    def name(self) -> str: ...

    @property
    def contexts(self) -> int: ...

    def frequency(self, vocabulary: pd.Index, words: Ints) -> Floats:
        """How often each word occurs."""

    def presence(self, vocabulary: pd.Index, words: Ints) -> Floats:
        """How many contexts hold each word."""

    def together(self, vocabulary: pd.Index, words: Ints, labels: Ints) -> Floats:
        """How many contexts hold both."""


@dataclass(frozen=True)
class Tally:
    """Counts in the order of some `Counts`' terms and pairs."""

    words: int
    contexts: int
    occurrences: Ints
    present: Ints
    joint: Ints

    def __add__(self, other: Tally) -> Tally:
        return Tally(*(a + b for a, b in zip(vars(self).values(), vars(other).values(), strict=True)))


@dataclass(frozen=True)
class Counts:
    terms: list[str]
    pairs: Ints
    """Sorted keys, `word * len(terms) + label`, of every pair that was looked for."""
    tally: Tally
    window: int
    """Words in a context, or 0 if a context is a document."""
    meta: dict[str, Any] = field(default_factory=dict)
    """Its "texts" gives the name of each file that was counted, by the file's fingerprint."""
    name: str = "counts"
    digest: str = ""
    """That of the file from which these were loaded."""

    @property
    def contexts(self) -> int:
        return self.tally.contexts

    @cached_property
    def _known(self) -> dict[int, tuple[pd.Index, Ints]]:
        return {}

    def _ids(self, vocabulary: pd.Index) -> Ints:
        if id(vocabulary) not in self._known:
            self._known[id(vocabulary)] = vocabulary, pd.Index(self.terms, dtype="str").get_indexer(vocabulary)
        return self._known[id(vocabulary)][1]

    def frequency(self, vocabulary: pd.Index, words: Ints) -> Floats:
        return take(self.tally.occurrences, self._ids(vocabulary), np.nan)[words]

    def presence(self, vocabulary: pd.Index, words: Ints) -> Floats:
        return take(self.tally.present, self._ids(vocabulary), np.nan)[words]

    def together(self, vocabulary: pd.Index, words: Ints, labels: Ints) -> Floats:
        # What is not a term has the id -1, which is the matrix's empty last row or column.
        ids = self._ids(vocabulary) % (len(self.terms) + 1)
        found = self._joint[ids[words], ids[labels]] - 1.0 if len(words) else np.zeros(0)
        return np.where(found < 0, np.nan, found)

    @cached_property
    def _joint(self) -> sparse.csr_array:
        """Each pair's count plus one, so that an empty cell is a pair that was never counted."""
        size = len(self.terms) + 1
        return sparse.csr_array((self.tally.joint + 1.0, np.divmod(self.pairs, len(self.terms))), shape=(size, size))

    def save(self, path: PathLike) -> None:
        tally = self.tally
        word, label = np.divmod(self.pairs, len(self.terms))
        width = np.int32 if max(tally.occurrences.max(initial=0), tally.contexts) < 2**31 else np.int64
        columns = {name: getattr(tally, name).astype(width) for name in TALLY_ARRAYS}
        columns |= {
            "labels": label.astype(np.int32),
            "labels.starts": starts_of(word, len(self.terms)).astype(np.int32),
        }
        meta = {**self.meta, "words": tally.words, "contexts": tally.contexts, "window": self.window}
        store.write(path, "counts", meta, {"terms": self.terms, **columns})

    @classmethod
    def load(cls, path: PathLike) -> Counts:
        file = store.Store(path, "counts")
        file.verify()
        terms, meta = file.strings("terms").all, dict(file.meta)
        word = np.repeat(np.arange(len(terms)), np.diff(file.array("labels.starts")))
        pairs = word * len(terms) + file.array("labels")
        arrays = (file.array(name).astype(np.int64) for name in TALLY_ARRAYS)
        tally = Tally(meta.pop("words"), meta.pop("contexts"), *arrays)
        return cls(terms, pairs, tally, meta.pop("window"), meta, f"{file.path.stem}:{file.digest}", file.digest)


def merge(parts: Sequence[Counts], names: Sequence[str]) -> Counts:
    """The sum of counts from different texts. It holds the words and pairs that every part looked for.

    `names` are what to call the parts in a message.
    """
    texts = _distinct_texts(parts, names)
    if len({part.window for part in parts}) > 1:
        raise KindofError("these counts were made with different --window settings, so they cannot be added")
    terms = pd.Index(sorted(set.intersection(*(set(part.terms) for part in parts))), dtype="str")
    aligned = []
    for part in parts:
        ids = terms.get_indexer(pd.Index(part.terms, dtype="str"))
        word, label = (ids[each] for each in np.divmod(part.pairs, len(part.terms)))
        kept = (word >= 0) & (label >= 0)
        aligned.append((part.tally, ids >= 0, (word * len(terms) + label)[kept], part.tally.joint[kept]))
    keys, times = np.unique(np.concatenate([keys for _, _, keys, _ in aligned]), return_counts=True)
    pairs = keys[times == len(parts)]
    first, *rest = (
        Tally(tally.words, tally.contexts, tally.occurrences[kept], tally.present[kept], joint[locate(keys, pairs)])
        for tally, kept, keys, joint in aligned
    )
    return Counts(terms.tolist(), pairs, sum(rest, first), parts[0].window, {"texts": texts})


def _distinct_texts(parts: Sequence[Counts], names: Sequence[str]) -> dict[str, str]:
    """The "texts" of all the parts together. It is an error for two to share one.

    A part that does not record its texts is known only by its own digest, which then stands as its one text.
    """
    texts: dict[str, str] = {}
    holder: dict[str, int] = {}

    def refuse_if_held(key: str, at: int) -> None:
        if holder.get(key, at) != at:
            raise KindofError(
                f"{names[holder[key]]} and {names[at]} both hold the text of {texts[key]}, "
                "so adding them would count it twice"
            )

    for at, part in enumerate(parts):
        for key, name in part.meta.get("texts", {part.digest: Path(names[at]).name}).items():
            refuse_if_held(key, at)
            texts[key], holder[key] = name, at
    for at, part in enumerate(parts):
        refuse_if_held(part.digest, at)
    return texts
