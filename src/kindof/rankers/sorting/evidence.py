"""What speaks for putting a meaning in a category, going by the category's name alone."""

import re
from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np

from kindof.core.arrays import Floats
from kindof.lexicon.spelling import fold
from kindof.rankers.default.column import Kinds, kinds_of
from kindof.rankers.default.encoder import Encoder
from kindof.rankers.default.names import NameTable
from kindof.rankers.sorting.meanings import Meaning, encoded, name_vectors

SHARPNESS = 10
"""How fast a name stops counting for a category as the cosine between the two falls."""
RARE_SENSE = 0.3
"""How far a category is taken to mean even the least likely sense of its name."""
LEAST_LINKED = 5
"""With so many of the encoder's names under a category, the lack of a link to it tells something."""
_BETWEEN_PARTS = re.compile(r"[,;&/+>|]|\band\b|\bor\b")


class Evidence(NamedTuple):
    """Each has a row for each meaning."""

    clues: dict[str, Floats]
    """Numbers that speak for or against each category, in its column:

    - wording: the cosine between the text and the category's name;
    - names, rarer names: how near the category is to the names that the text goes by, and to its less likely ones;
    - sibling: how far the two go by the same names, which suggests that neither is a kind of the other;
    - links: how far WordNet puts the text under the category, or, if it lacks that, under a word of its name;
    - unlinked: whether the text is known and has no such link, though other things have;
    - nothing: the probability that the text is no thing at all.
    """
    places: Floats
    """A unit vector, which is near those of meanings that are worded or named alike."""


def parts_of(category: str) -> list[str]:
    """'Fruit & Veg' as itself, 'fruit' and 'veg'."""
    whole = " ".join(category.replace("_", " ").lower().split())
    return list(dict.fromkeys([whole, *filter(None, map(str.strip, _BETWEEN_PARTS.split(whole)))]))


def synset_of(table: NameTable, category: str) -> str | None:
    """The synset that a category's name usually stands for, or else that of its last word, unless it names several."""
    whole, *others = parts_of(category)
    for phrase in [whole] if others else [whole, whole.rpartition(" ")[2]]:
        if (entry := table.find(fold(phrase))) is None:
            continue
        name, sense = table.entry_name[entry], table.levels["superordinate"].first.sense[entry]
        if (synset := table.category_synset[name] if name >= 0 else sense) >= 0:
            return table.taxonomy.names[synset]
    return None


def _senses(table: NameTable, phrases: Sequence[str]) -> Kinds:
    """The synsets that any of some phrases may mean, each with how far it is taken to, from 0 to 1."""
    senses: Kinds = {}
    for entry in (table.find(fold(phrase)) for phrase in phrases):
        if entry is None:
            continue
        for meaning, prior in zip(table.meanings[entry], table.priors(entry), strict=True):
            if (synset := table.sense(meaning)) is not None:
                senses[synset] = max(senses.get(synset, 0), min(RARE_SENSE + 2 * prior, 1))
        if table.entry_name[entry] >= 0:
            senses[table.category_synset[table.entry_name[entry]]] = 1
    return senses


class _Links:
    """How far things are kinds of each category, by WordNet's links. `senses` holds the synsets of each category."""

    def __init__(self, table: NameTable, senses: Sequence[Kinds]) -> None:
        self._table, self._count = table, len(senses)
        self._categories: dict[int, list[tuple[int, float]]] = {}
        for category, synsets in enumerate(senses):
            for synset, degree in synsets.items():
                self._categories.setdefault(synset, []).append((category, degree))
        # The encoder's first name stands for what is no thing.
        synsets_of_names = [table.category_synset[name] for name in table.store.view("encoder_names")[1:]]
        above = [dict.fromkeys([synset, *table.taxonomy.ancestors[synset]], 1.0) for synset in synsets_of_names]
        self._of_names = np.array([self._degrees(kinds) for kinds in [{}, *above]], np.float32)
        self.is_linked = (self._of_names > 0.5).sum(axis=0) >= LEAST_LINKED

    def _degrees(self, kinds: Kinds) -> list[float]:
        degrees = [0.0] * self._count
        for synset in kinds.keys() & self._categories.keys():
            for category, degree in self._categories[synset]:
                degrees[category] = max(degrees[category], degree * kinds[synset])
        return degrees

    def __call__(self, meanings: Sequence[Meaning], names: Floats) -> Floats:
        """A known meaning goes by its own links, and any other by those of the names that it may have."""
        degrees = names @ self._of_names
        for row, meaning in enumerate(meanings):
            if meaning.known is not None:
                degrees[row] = self._degrees(kinds_of(self._table, meaning.known))
        return degrees


class Comparer:
    """Compares meanings with the names of some categories."""

    def __init__(self, table: NameTable, encoder: Encoder, categories: Sequence[str]) -> None:
        self._encoder, self._name_vectors = encoder, name_vectors(encoder)
        parts = list(map(parts_of, categories))
        self._starts = np.cumsum([0, *map(len, parts[:-1])])
        self._parts, part_names = encoded(encoder, [part for own in parts for part in own])
        self._above = part_names[self._starts] @ self._name_vectors
        # A category that is near many names would otherwise draw everything to itself.
        nearness = np.exp(SHARPNESS * self._cosines(self._name_vectors))
        self._affinity = nearness / nearness.mean(axis=0)
        self._affinity[0] = 1

        senses = [_senses(table, own) for own in parts]
        loose = [{} if known else _senses(table, own[0].split()) for known, own in zip(senses, parts, strict=True)]
        self._links, self._loose_links = _Links(table, senses), _Links(table, loose)

    def _cosines(self, vectors: Floats) -> Floats:
        """With the nearest part of each category."""
        return np.maximum.reduceat(vectors @ self._parts.T, self._starts, axis=1)

    def __call__(self, meanings: Sequence[Meaning]) -> Evidence:
        vectors, names = encoded(self._encoder, [meaning.wording for meaning in meanings])
        named, roots = names @ self._name_vectors, np.sqrt(names)
        links = self._links(meanings, names)
        clues = {
            "wording": vectors @ self._parts[self._starts].T,
            "names": np.log(names @ self._affinity) / SHARPNESS,
            "rarer names": np.log(roots @ self._affinity / roots.sum(axis=1, keepdims=True)) / SHARPNESS,
            "sibling": named @ self._above.T,
            "links": links,
            "links to a word": self._loose_links(meanings, names),
            "unlinked": np.outer([each.known is not None for each in meanings], self._links.is_linked) * (links == 0),
            "nothing": np.broadcast_to(names[:, :1], links.shape),
            "constant": np.ones_like(links),
        }
        places = np.hstack([vectors, named / np.linalg.norm(named, axis=1, keepdims=True)])
        return Evidence(clues, places / sqrt(2))
