"""Names for a text that is in no list of ours. A small network weighs what speaks for each name on offer."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kindof.core.arrays import Floats
from kindof.core.errors import KindofError
from kindof.core.files import SNAPSHOTS
from kindof.core.store import Store
from kindof.rankers.default.encoder import product, shipped_encoder
from kindof.rankers.default.names import MOST_CANDIDATES, Chances, shipped_names
from kindof.rankers.default.offers import NO_PART, NOTHING, Offer, Offers, feature_rows

DOUBTFUL, SAFE, HOPELESS = 0.45, 0.6, 0.2
"""Chances that a name is true. They were chosen on blind verdicts."""
NO_THING = 0.5
"""A text with a known word in it is taken for no thing only with this chance or more."""


class Guess(NamedTuple):
    chances: Chances
    """Empty, if the text is no thing, or if any name would be a shot in the dark."""
    head: str | None = None
    """A known word that is the answer or has it too, and stands in the text or is what it is a slip for."""
    entry: int | None = None
    """That word's entry, if the answer is one of its own."""


class Guesser:
    def __init__(self, offers: Offers, path: Path) -> None:
        self.offers, store = offers, Store(path, "guess")
        if store.meta["names"] != offers.table.store.digest:
            raise KindofError(f"{path} was made for other names; rebuild it")
        self._hidden_bias, self._output_bias = store.array("hidden_bias"), store.array("output_bias")
        self._hidden = store.array("hidden").reshape(-1, len(self._hidden_bias))
        self._output = store.array("output").reshape(len(self._hidden_bias), -1)

    def _judged(self, offers: Sequence[Offer]) -> Floats:
        """A row for each name on offer: the chance that it is people's favourite, and that it is true at all."""
        hidden = np.maximum(product(feature_rows(offers), self._hidden) + self._hidden_bias, 0)
        return 1 / (1 + np.exp(-(product(hidden, self._output) + self._output_bias)))

    def weighed(self, texts: Sequence[str]) -> Iterator[tuple[int, Offer, list[float], list[float]]]:
        """In no set order: each text's position, its offer, and the two chances of each name."""
        for batch in self.offers.encoder.batches(texts):
            offers = list(self.offers(texts, batch))
            chances, truths = self._judged(offers).T.tolist()
            end = 0
            for position, offer in zip(batch.positions, offers, strict=True):
                start, end = end, end + len(offer.names)
                yield position, offer, chances[start:end], truths[start:end]

    def __call__(self, texts: Sequence[str]) -> list[Guess]:
        """A guess for each text, none of which may be blank."""
        found = {at: _guess(offer, chances, truths) for at, offer, chances, truths in self.weighed(texts)}
        return [found[position] for position in range(len(texts))]


def _first_name(ranked: list[tuple[float, int]], truths: dict[int, float]) -> int | None:
    """The name to answer with; None if even the safest is hopeless.

    Somebody who doubts that a stranger is a singer says 'a person', and failing that, that it is 'a name'.
    """
    names = [name for _, name in ranked]
    if truths[names[0]] >= DOUBTFUL:
        return names[0]
    safest = max(names, key=truths.__getitem__)
    if truths[safest] < HOPELESS:
        return None
    return next((name for name in names if truths[name] >= SAFE), safest)


def _guess(offer: Offer, chances: list[float], truths: list[float]) -> Guess:
    ranked = sorted(zip(chances, offer.names, strict=True), reverse=True)
    has_a_word = any(part is not NO_PART for part in offer.parts)
    if ranked[0][1] == NOTHING and (ranked[0][0] >= NO_THING or not has_a_word):
        return Guess([])
    ranked = [(chance, name) for chance, name in ranked if name != NOTHING]
    best, slip = _first_name(ranked, dict(zip(offer.names, truths, strict=True))), offer.slip
    if best is None:
        return Guess([])
    ranked = [(ranked[0][0], best), *(each for each in ranked if each[1] != best)]
    part = next((part for part in (*offer.parts, slip) if best in part.likeliest), NO_PART)
    if part is slip and slip is not NO_PART:
        # A slip has the names of the word that was meant, and is as sure of them together as the network is.
        own = {name: root**2 for name, root in slip.roots.items()}
        sureness = min(sum(chance for chance, name in ranked if name in own) / sum(own.values()), 1)
        ranked = [(sureness * chance, name) for name, chance in own.items()]
    # A name's own id is its usual category.
    rounded = [(part.categories.get(name, name), round(1000 * chance)) for chance, name in ranked]
    kept = rounded[:MOST_CANDIDATES]
    if part is not NO_PART:
        return Guess(kept, part.text, part.entry)
    return Guess(kept, next((part.text for part in offer.parts if part.name == best), None))


@cache
def shipped_guesser() -> Guesser:
    return Guesser(Offers(shipped_names(), shipped_encoder()), SNAPSHOTS / "guess.kindof")
