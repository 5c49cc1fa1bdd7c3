"""What is known of each thing in a list: its sense, and the names that people would give it."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple, cast
from zlib import crc32

from tqdm import tqdm

from kindof.grouping.senses import rank_together
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.base import KNOWN, Query, Ranking
from kindof.rankers.default.column import Column
from kindof.rankers.default.namer import KnownRanking, Namer
from kindof.rankers.default.ranker import DefaultRanker

BATCH = 2000
"""How many texts are read at a time."""
PATIENCE = 5
"""After so many seconds a terminal shows a progress bar."""
WILDEST_GUESS = 0.1
"""A guess that rests on no known word is left unknown if its probability is below this."""


class Name(NamedTuple):
    text: str
    synset: int


class Item(NamedTuple):
    """A text, as it was understood."""

    text: str
    sense: int | None
    """Its own synset. A guess has none, nor has a meaning that the wordnet lacks."""
    names: list[Name]
    """What it is a kind of, likeliest first."""
    probabilities: list[float]

    @property
    def identity(self) -> int | str:
        """The same for texts that are one thing, such as 'dog', 'Dogs' and 'dog.n.01'."""
        return self.text.lower() if self.sense is None else self.sense


def read_items(ranker: DefaultRanker, texts: Sequence[str]) -> Iterator[Item]:
    """An item for each distinct text that names a thing, read in the light of the others.

    They come shuffled, so that the first ones are a fair sample, in an order that does not depend on that of `texts`.
    """
    shuffled = sorted(set(texts), key=lambda text: (crc32(text.lower().encode(errors="replace")), text))
    reader = OpenReader(ranker.namer, shuffled[:BATCH]) if ranker.namer else None
    starts = range(0, len(shuffled), BATCH)
    for start in tqdm(starts, unit=" items", unit_scale=BATCH, delay=PATIENCE, leave=False, disable=None):
        batch = shuffled[start : start + BATCH]
        if reader:
            yield from reader.items(batch)
        else:
            for text, ranking in zip(batch, rank_together(ranker, batch), strict=True):
                if _is_usable(ranking):
                    yield _as_item(ranker.taxonomy, text, ranking)


class OpenReader:
    """Reads texts under the built-in wordnet, in the light of the column that `sample` comes from."""

    def __init__(self, namer: Namer, sample: Sequence[str]) -> None:
        self._namer, self._table, self._column = namer, namer.table, Column(namer, sample)
        self._name = cache(lambda category: Name(namer.table.name(category), namer.table.category_synset[category]))

    def items(self, texts: Sequence[str]) -> Iterator[Item]:
        for text, ranking in zip(texts, self._namer.rank([Query(text) for text in texts]), strict=True):
            if isinstance(ranking, KnownRanking):
                yield self._known(text, ranking.entry)
            elif _is_usable(ranking):
                yield _as_item(self._namer.taxonomy, text, ranking)

    def _known(self, text: str, entry: int) -> Item:
        """Even a word's lesser meanings are weighed by the column: among fruit, a plum is no colour at all."""
        meanings, rankings = self._table.meanings[entry], self._namer.rankings
        if len(meanings) == 1:
            meaning, chances = meanings[0], rankings[meanings[0]]
        else:
            meaning, chances = rankings.pool(meanings, self._column.priors(entry))
        names = [self._name(category) for category, _ in chances]
        return Item(text, self._table.sense(meaning), names, [thousandths / 1000 for _, thousandths in chances])


def _is_usable(ranking: Ranking) -> bool:
    if not ranking.candidates:
        return False
    return ranking.source == KNOWN or bool(ranking.head) or ranking.candidates[0].probability >= WILDEST_GUESS


def _as_item(taxonomy: Taxonomy, text: str, ranking: Ranking) -> Item:
    def number(synset: str | None) -> int:
        return cast(int, taxonomy.arrays.names.get_loc(synset))

    sense = number(ranking.sense) if ranking.sense and ranking.source == KNOWN else None
    names = [Name(each.word, number(each.synset)) for each in ranking.candidates]
    return Item(text, sense, names, [each.probability for each in ranking.candidates])
