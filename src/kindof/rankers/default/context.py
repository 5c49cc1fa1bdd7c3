"""Steering the meaning by a sentence: its words are compared with words that go with each meaning.

A meaning has two *bags* of words. Its cues are model-labelled, and often stand near it; its description is WordNet's.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kindof.core.arrays import Floats
from kindof.core.errors import KindofError
from kindof.core.files import SNAPSHOTS
from kindof.core.store import Store
from kindof.lexicon.spelling import fold, head, regular_singulars, written_plurals

MAX_CONTEXT = 100_000
REACH = 15
"""So many words on each side of the noun are read."""
NEARNESS = [(1 + distance) ** -0.4 for distance in range(REACH + 1)]
"""How much a word counts, by how far it is from the noun."""
LEAST_WEIGHT = 0.1
"""This is added to the squared weights of a context's words, so that one faint word is not taken for a strong cue."""
PRIOR_FLOOR = 0.005
"""A meaning that nobody has in mind for the bare word must still be within a sentence's reach."""
NO_WORD = 0
"""The id of a vector of zeros. Every bag holds it, so that none is empty and no best match is below zero."""
_WORD = re.compile("[a-z]+")


class Doubt(NamedTuple):
    """A noun with several meanings, and a text that may tell which is meant."""

    noun: str
    meanings: Sequence[int]
    priors: list[float]
    context: str
    strength: float = 1.0
    """How many times as much as a sentence the text counts."""


class Space:
    """A vector and a weight for each common word but function words, and the bags of the built-in meanings."""

    def __init__(self, path: Path) -> None:
        self.store = store = Store(path, "context")
        self._ids, self._weights = store.strings("words").positions, store.view("weights")
        self.vectors = store.array("vectors").view(np.int8).reshape(len(self._ids), -1) * np.float32(store.meta["step"])
        self.bags = store.ragged("bags")
        """A meaning's cues are at twice its id, and its description is next. A word's only meaning has neither."""

    def bag(self, text: str, without: str) -> list[int]:
        """The ids of a text's words, each once, less those of the noun `without`."""
        own = set(_WORD.findall(fold(without)))
        words = [word for word in dict.fromkeys(_WORD.findall(fold(text))) if word not in own]
        return [NO_WORD, *(self._ids[word] for word in words if word in self._ids)]

    def around(self, noun: str, context: str) -> tuple[list[int], list[float]]:
        """The id and the weight of each word near the noun's first use, or near the start if it has none."""
        if len(context) > MAX_CONTEXT:
            raise KindofError(f"the context is longer than {MAX_CONTEXT:,} characters")
        words = _WORD.findall(fold(context))
        own = _places_of(noun, words)
        centre = own[0] if own else 0
        near = range(max(centre - REACH, 0), min(centre + REACH + 1, len(words)))
        known = [at for at in near if words[at] in self._ids and at not in own]
        ids = [self._ids[words[at]] for at in known]
        return ids, [self._weights[word] * NEARNESS[abs(at - centre)] for word, at in zip(ids, known, strict=True)]


def _places_of(noun: str, words: list[str]) -> list[int]:
    """Where a noun's head word stands among some words, in either number."""
    word = head(fold(noun))
    forms = {word, *regular_singulars(word), *written_plurals(word, {})}
    return [at for at, each in enumerate(words) if each in forms]


class Steering:
    """`describe` gives a meaning's description. With `builtin`, meanings have the ids that the shipped ones do."""

    def __init__(self, space: Space, describe: Callable[[int], str], *, builtin: bool) -> None:
        self.space, self._describe, self._builtin = space, describe, builtin

    def _bags(self, doubt: Doubt) -> Iterable[list[int]]:
        for meaning in doubt.meanings:
            if self._builtin and (cues := self.space.bags[2 * meaning]):
                yield from (cues, self.space.bags[2 * meaning + 1])
            else:
                yield from ([NO_WORD], self.space.bag(self._describe(meaning), doubt.noun))

    def fits(self, doubt: Doubt) -> Floats | None:
        """How well the context fits each meaning; None if it has no known word but the noun.

        A meaning's row has the context's likeness to all its cues, to all its description, and to the closest word
        of either.
        """
        ids, weights = self.space.around(doubt.noun, doubt.context)
        if not ids:
            return None
        bags, vectors = list(self._bags(doubt)), self.space.vectors
        sizes = list(map(len, bags))
        starts = [0, *accumulate(sizes[:-1])]
        cosines = vectors.take(ids, axis=0) @ vectors.take([word for bag in bags for word in bag], axis=0).T
        shares = np.array(weights) / (sum([weight**2 for weight in weights]) + LEAST_WEIGHT) ** 0.5
        overall = np.add.reduceat(shares @ cosines, starts) / np.sqrt(sizes)
        closest = shares @ np.maximum.reduceat(cosines, starts[::2], axis=1) ** 2
        return np.array([overall[::2], overall[1::2], closest]).T

    def __call__(self, doubt: Doubt) -> list[float]:
        """The meanings' probabilities given the context; the doubt's own `priors` if that tells nothing."""
        fits = self.fits(doubt)
        if fits is None:
            return doubt.priors
        prior_weight, *fit_weights = self.space.store.meta["coefficients"]
        scores = prior_weight * prior_scores(doubt.priors) + doubt.strength * (fits @ fit_weights)
        weights = np.exp(scores - scores.max())
        return (weights / weights.sum()).tolist()


def prior_scores(priors: Sequence[float]) -> Floats:
    return np.log([prior + PRIOR_FLOOR for prior in priors])


@cache
def shipped_space() -> Space:
    return Space(SNAPSHOTS / "context.kindof")
