"""Steering the sense by a sentence, with small word vectors and no language model."""

import re
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from kindof.core.arrays import Floats
from kindof.core.errors import KindofError
from kindof.core.files import SNAPSHOTS
from kindof.core.store import Store
from kindof.lexicon.spelling import fold
from kindof.lexicon.taxonomy import Taxonomy

MAX_CONTEXT = 100_000
NEAR = 30
# A sense that nobody means by the bare word must still be within a sentence's reach.
PRIOR_FLOOR = 0.1
_INFLECTIONS = (
    (r"s$", ""),
    (r"(es|ed|ing)$", ""),
    (r"(ed|ing)$", "e"),
    (r"(ies|ied)$", "y"),
    (r"(.)\1(ed|ing)$", r"\1"),
)


class Vectors:
    """A unit vector and a weight for each common word."""

    def __init__(self, words: dict[str, int], vectors: np.ndarray, weights: Floats) -> None:
        self._words, self._vectors, self._weights = words, vectors, weights

    def ids(self, tokens: Iterable[str]) -> list[int]:
        return list(dict.fromkeys(at for token in tokens if (at := self._id(token)) is not None))

    def _id(self, token: str) -> int | None:
        if token in self._words:
            return self._words[token]
        stems = (re.sub(ending, base, token) for ending, base in _INFLECTIONS)
        return next((self._words[stem] for stem in stems if stem in self._words), None)

    def of(self, ids: list[int]) -> tuple[Floats, Floats]:
        vectors = self._vectors[ids].astype(np.float32)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True), self._weights[ids]


def tokenise(text: str) -> list[str]:
    return re.findall("[a-z]+", fold(text))


def evidence(vectors: Vectors, taxonomy: Taxonomy, members: list[int], priors: list[float], context: str) -> Floats:
    """A row for each sense: its log prior, then measures of how well the context fits the words that describe it."""
    own = {token for member in members for token in tokenise(taxonomy.lemmas[member])}
    tokens = tokenise(context)
    is_own = [not own.isdisjoint(taxonomy.spellings(token)) for token in tokens]
    centre = is_own.index(True) if any(is_own) else 0
    near = range(max(centre - NEAR, 0), min(centre + NEAR, len(tokens)))
    seen, seen_weights = vectors.of(vectors.ids(tokens[at] for at in near if not is_own[at]))
    rows = np.zeros((len(members), 5))
    rows[:, 0] = np.log(np.array(priors) + PRIOR_FLOOR)
    for row, member in zip(rows, members, strict=True):
        for at, description in enumerate(_descriptions(taxonomy, taxonomy.member_synset[member])):
            words, weights = vectors.of(vectors.ids(token for token in tokenise(description) if token not in own))
            if len(words) and len(seen):
                a, b = seen_weights @ seen, weights @ words
                row[1 + 2 * at] = a @ b / (np.linalg.norm(a) * np.linalg.norm(b) + 1e-9)
                closest = ((seen @ words.T).clip(min=0) ** 2 * weights).max(axis=1)
                row[2 + 2 * at] = closest @ seen_weights / (np.sqrt(seen_weights.sum()) + 1e-9)
    return rows


def _descriptions(taxonomy: Taxonomy, synset: int) -> tuple[str, str]:
    """What the wordnet says of the sense itself, and of what lies above it."""

    def lemmas(of: int) -> str:
        return " ".join(taxonomy.lemmas[member] for member in taxonomy.members(of))

    above = [*map(lemmas, taxonomy.ancestors[synset][:5]), *(taxonomy.glosses[at] for at in taxonomy.parents[synset])]
    return f"{lemmas(synset)} {taxonomy.glosses[synset]} {taxonomy.examples[synset]}", " ".join(above)


@lru_cache(maxsize=1)
def shipped() -> tuple[Vectors, Floats]:
    file = Store(SNAPSHOTS / "context.kindof", "context")
    words = file.strings("words").positions
    vectors = Vectors(words, file.array("vectors").view(np.int8).reshape(len(words), -1), file.array("weights"))
    return vectors, np.array(file.meta["coefficients"])


def steer(taxonomy: Taxonomy, members: list[int], priors: list[float], context: str) -> list[float]:
    """The senses' probabilities given the context. One with no known word in it changes nothing."""
    if len(context) > MAX_CONTEXT:
        raise KindofError(f"the context is longer than {MAX_CONTEXT:,} characters")
    vectors, coefficients = shipped()
    rows = evidence(vectors, taxonomy, members, priors, context)
    if not rows[:, 1:].any():
        return priors
    weights = np.exp(rows @ coefficients - (rows @ coefficients).max())
    return (weights / weights.sum()).tolist()
