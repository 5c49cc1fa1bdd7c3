"""What each of some texts may mean, in the terms in which it is compared with a category."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import numpy as np

from kindof.core import store
from kindof.core.arrays import Floats
from kindof.core.errors import KindofError
from kindof.lexicon.editions import cache_path
from kindof.lexicon.lookup import UnknownNounError
from kindof.rankers.base import Query
from kindof.rankers.default.context import Doubt
from kindof.rankers.default.encoder import Encoder
from kindof.rankers.default.namer import KnownRanking, Namer
from kindof.rankers.default.senses import member_by_id

MOST_MEANINGS = 5
PRIOR_FLOOR = 0.005
"""A meaning that nobody has in mind for the bare word must still be within a category's reach."""

Priors = Callable[[int], list[float]]
"""Gives the probability of each meaning of an entry."""


class Meaning(NamedTuple):
    text: int
    """The position of the text that may mean this."""
    prior: float
    known: int | None
    """Its id, if the text is in our lists."""
    wording: str
    """What the encoder reads for it."""


def meanings_of(namer: Namer, queries: Sequence[Query], priors: Priors) -> tuple[list[Meaning], dict[int, str]]:
    """The likeliest meanings of each query, in order; and for each that has none, by its position, the reason."""
    meanings, errors = [], {}
    for at, (query, entry) in enumerate(zip(queries, namer.entries([query.text for query in queries]), strict=True)):
        try:
            word, chances = _chances(namer, query, entry, priors)
        except UnknownNounError as error:
            errors[at] = str(error)
            continue
        if len(chances) < 2:
            meanings.append(Meaning(at, 1.0, next(iter(chances), None), word))
            continue
        kept = sorted(chances, key=chances.__getitem__, reverse=True)[:MOST_MEANINGS]
        total = sum(chances[meaning] + PRIOR_FLOOR for meaning in kept)
        for meaning in kept:
            meanings.append(Meaning(at, (chances[meaning] + PRIOR_FLOOR) / total, meaning, _as(namer, word, meaning)))
    return meanings, errors


def _chances(namer: Namer, query: Query, entry: int | None, priors: Priors) -> tuple[str, dict[int, float]]:
    """The word that a query stands for, and the probability of each of its meanings, if they are known."""
    found = namer.understood(query, entry)
    if isinstance(found, KnownRanking):
        return query.text, dict(zip(namer.table.meanings[found.entry], priors(found.entry), strict=True))
    if isinstance(found, Doubt):
        return found.noun, dict(zip(found.meanings, namer.steering(found), strict=True))
    if found is not None and (member := member_by_id(namer.taxonomy, query.text)) is not None:
        return _as(namer, namer.taxonomy.lemmas[member], member), {member: 1.0}
    return query.text, {}


def _as(namer: Namer, word: str, meaning: int) -> str:
    """A word in one of its meanings, such as 'mouse (input device)'."""
    first, _ = namer.table.levels["superordinate"][meaning][0]
    return f"{word} ({namer.table.name(first)})"


def encoded(encoder: Encoder, texts: Sequence[str]) -> tuple[Floats, Floats]:
    """For each text: its vector, and the probability that it goes by each of the encoder's names."""
    vectors = np.zeros((len(texts), encoder.store.meta["width"]), np.float32)
    names = np.zeros((len(texts), len(encoder.names)), np.float32)
    for batch in encoder.batches(texts):
        vectors[batch.positions], names[batch.positions] = batch.vectors, np.exp(batch.log_p)
    return vectors, names


@cache
def name_vectors(encoder: Encoder) -> Floats:
    """The vector of each of the encoder's names. They take seconds to make, so they are cached where that can be."""
    path = None
    with suppress(OSError):
        path = cache_path("name-vectors", encoder.store.digest)
    if path and path.exists():
        return store.Store(path, "name vectors").array("vectors").reshape(len(encoder.names), -1)
    vectors = encoder.vectors(encoder.names.all)
    if path:
        with suppress(OSError, KindofError):
            store.write(path, "name vectors", {}, {"vectors": vectors.ravel()})
    return vectors
