"""Steering the meaning by a sentence: the encoder compares it with a description of each meaning."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kindof.core.arrays import Floats
from kindof.core.errors import KindofError
from kindof.core.files import SNAPSHOTS
from kindof.core.store import Store
from kindof.lexicon.spelling import fold, head, trim
from kindof.rankers.default.encoder import Encoder, product, shipped_encoder

MAX_CONTEXT = 100_000
WINDOW = 17
"""The words around the noun that are read."""
PRIOR_FLOOR = 0.005
"""A meaning that nobody has in mind for the bare word must still be within a sentence's reach."""


class Doubt(NamedTuple):
    """A noun with several meanings, and a text that may tell which is meant."""

    noun: str
    meanings: Sequence[int]
    priors: list[float]
    context: str
    strength: float = 1.0
    """How many times as much as a sentence the text counts."""


def window(noun: str, context: str) -> list[str]:
    """The words of the context around the noun's first use. If it has none, the noun is put at the start."""
    if len(context) > MAX_CONTEXT:
        raise KindofError(f"the context is longer than {MAX_CONTEXT:,} characters")
    words, stem = fold(context).split(), _stem(noun)
    centre = next((at for at, word in enumerate(words) if stem in word), None)
    if centre is None:
        return [f"{fold(noun)}:", *words[:WINDOW]]
    start = max(min(centre - WINDOW // 2, len(words) - WINDOW), 0)
    return words[start : start + WINDOW]


def _stem(noun: str) -> str:
    """Enough of a noun to find it in either number."""
    word = head(fold(noun))
    return word[: max(len(word) - 2, 4)]


def prior_scores(priors: Sequence[float]) -> Floats:
    return np.log(np.array(priors) + PRIOR_FLOOR)


class Space:
    """The few directions in which the meanings of one word differ most, and where the built-in meanings lie."""

    def __init__(self, path: Path, encoder: Encoder) -> None:
        self.store, self.encoder = Store(path, "context"), encoder
        self._basis = self.store.array("basis").reshape(encoder.store.meta["width"], -1)
        self._points = self.store.array("points").view(np.int8).reshape(-1, self._basis.shape[1])
        self._rows, self._step = self.store.view("rows"), self.store.meta["step"]
        self._centre = self.store.array("centre")

    def place(self, texts: Sequence[str]) -> Floats:
        """A row for each text."""
        return self.encoder.vectors(texts) @ self._basis

    def as_placed(self, texts: Sequence[str]) -> Iterator[tuple[int, Floats]]:
        """Each text's position and its place, as the encoder finishes with it."""
        for batch in self.encoder.batches(texts):
            yield from zip(batch.positions, product(batch.vectors, self._basis), strict=True)

    def stored(self, meanings: Sequence[int]) -> Floats | None:
        """The places of the descriptions of built-in meanings, if all of them were computed ahead."""
        rows = [self._rows[meaning] for meaning in meanings]
        return self._points[rows] * self._step + self._centre if min(rows) >= 0 else None


class Steering:
    """`describe` gives a meaning's description. With `builtin`, meanings have the ids that the shipped ones do."""

    def __init__(self, space: Space, describe: Callable[[int], str], *, builtin: bool) -> None:
        self.space, self._describe, self._builtin = space, describe, builtin
        self._placed: dict[tuple[int, ...], Floats] = {}

    def places(self, meanings: Sequence[int]) -> Floats:
        """A row for each meaning."""
        if self._builtin and (stored := self.space.stored(meanings)) is not None:
            return stored
        if (key := tuple(meanings)) not in self._placed:
            self._placed[key] = self.space.place(list(map(self._describe, meanings)))
        return self._placed[key]

    def fits(self, doubts: Sequence[Doubt]) -> list[Floats | None]:
        """For each doubt, how well its context fits each meaning; None if it has no known word but the noun."""
        found = dict(self._each_fit(doubts))
        return [found[at] for at in range(len(doubts))]

    def __call__(self, doubts: Sequence[Doubt]) -> list[list[float]]:
        """For each doubt, its meanings' probabilities given its context; its own `priors` if that tells nothing."""
        found = dict(self.as_settled(doubts))
        return [found[at] for at in range(len(doubts))]

    def as_settled(self, doubts: Sequence[Doubt]) -> Iterator[tuple[int, list[float]]]:
        """The same with each doubt's position, in no set order, so that they can be used while others are encoded."""
        prior_weight, fit_weight = self.space.store.meta["coefficients"]
        for at, fits in self._each_fit(doubts):
            doubt = doubts[at]
            if fits is None:
                yield at, doubt.priors
                continue
            scores = prior_weight * prior_scores(doubt.priors) + doubt.strength * fit_weight * fits
            weights = np.exp(scores - scores.max())
            yield at, (weights / weights.sum()).tolist()

    def _each_fit(self, doubts: Sequence[Doubt]) -> Iterator[tuple[int, Floats | None]]:
        windows = [window(doubt.noun, doubt.context) for doubt in doubts]
        for at, context in self.space.as_placed([" ".join(words) for words in windows]):
            stem = _stem(doubts[at].noun)
            tells = any(stem not in word and self.space.encoder.knows(trim(word)) for word in windows[at])
            yield at, self.places(doubts[at].meanings) @ context if tells else None


@cache
def shipped_space() -> Space:
    return Space(SNAPSHOTS / "context.kindof", shipped_encoder())
