"""What is known of each thing in a list: its sense, and the names that people would give it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple
from zlib import crc32

import numpy as np
import pandas as pd
from scipy import sparse

from kindof.categories.attributes import at_or_above
from kindof.core.arrays import Ints
from kindof.grouping.senses import rank_together
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.base import KNOWN, Candidate, Query, Ranking
from kindof.rankers.default.column import Column, read_column
from kindof.rankers.default.namer import KnownRanking, Namer
from kindof.rankers.default.ranker import DefaultRanker

BATCH = 2000
"""How many texts are read at a time."""
FLATTENING = 0.5
"""Probabilities are raised to this power: a thing's second and third names say much about it too."""
LEAST_PROBABILITY = 0.001
WILDEST_GUESS = 0.1
"""A guess that rests on no known word is left unknown if its probability is below this."""


class Item(NamedTuple):
    """A text, as it was understood."""

    text: str
    sense: str | None
    """The name of its own synset. A guess has none."""
    names: tuple[Candidate, ...]
    """What it is a kind of, likeliest first."""

    @property
    def identity(self) -> str:
        """The same for texts that are one thing, such as 'dog', 'Dogs' and 'dog.n.01'."""
        return self.sense or self.text.lower()


def read_items(ranker: DefaultRanker, texts: Sequence[str]) -> Iterator[Item]:
    """An item for each distinct text that names a thing, read in the light of the others.

    They come shuffled, so that the first ones are a fair sample, in an order that does not depend on that of `texts`.
    """
    shuffled = sorted(set(texts), key=lambda text: (crc32(text.lower().encode(errors="replace")), text))
    column = read_column(ranker, shuffled[:BATCH])
    for start in range(0, len(shuffled), BATCH):
        batch = shuffled[start : start + BATCH]
        rankings = _rank_in(column, ranker.namer, batch) if column and ranker.namer else rank_together(ranker, batch)
        for text, ranking in zip(batch, rankings, strict=True):
            names = ranking.candidates
            if names and ranking.source == KNOWN:
                yield Item(text, ranking.sense, names)
            elif names and (ranking.head or names[0].probability >= WILDEST_GUESS):
                yield Item(text, None, names)


def _rank_in(column: Column, namer: Namer, texts: Sequence[str]) -> list[Ranking]:
    """As `Column.rank`, but even a word's lesser meanings are weighed anew: among fruit, a plum is no colour at all."""
    rankings = namer.rank([Query(text) for text in texts])
    for at, ranking in enumerate(rankings):
        if isinstance(ranking, KnownRanking) and len(meanings := namer.table.meanings[ranking.entry]) > 1:
            rankings[at] = namer.pooled(meanings, column.priors(ranking.entry))
    return rankings


class Traits:
    """Sparse tables with a row for each of some items."""

    def __init__(self, taxonomy: Taxonomy, items: Sequence[Item]) -> None:
        self.taxonomy, self.items = taxonomy, items
        names = [name for item in items for name in item.names]
        # By name given, item after item.
        self.item = np.repeat(np.arange(len(items)), [len(item.names) for item in items])
        self.word = [name.word for name in names]
        self.synset = self._numbers([name.synset for name in names])
        self.probability = np.array([name.probability for name in names])
        weight = (self.probability + LEAST_PROBABILITY) ** FLATTENING
        self.share = weight / np.bincount(self.item, weight)[self.item]
        # By item. One with no synset of its own stands where its first name does.
        self.place = self._numbers([item.sense or item.names[0].synset for item in items])

    def _numbers(self, synsets: list[str | None]) -> Ints:
        return self.taxonomy.arrays.names.get_indexer(pd.Index(synsets))

    def called(self, words: dict[str, int]) -> sparse.csr_array:
        """(item, word): that word's share of the item's names. `words` numbers the words that are wanted."""
        column = np.array([words.get(word, -1) for word in self.word])
        wanted = column >= 0
        return sparse.csr_array(
            (self.share[wanted], (self.item[wanted], column[wanted])), (len(self.items), len(words))
        )

    @cached_property
    def names_under(self) -> sparse.csr_array:
        """(item, synset): the share of the item's names that lie at or under the synset."""
        named = sparse.csr_array((self.share, (self.item, self.synset)), (len(self.items), len(self.taxonomy)))
        return named @ at_or_above(self.taxonomy)

    @cached_property
    def lies_under(self) -> sparse.csr_array:
        """(item, synset): 1 if the item itself lies at or under the synset."""
        return at_or_above(self.taxonomy)[self.place]
