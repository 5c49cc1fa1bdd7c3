"""Reading a word in the light of its column: a mouse among keyboards is a device.

A meaning's *kinds* are the synsets above it, and above the names that it goes by. A column is taken to be a mixture of
*themes*: each of its texts was drawn from the things of one kind, or else from things at large. The themes are
estimated from the column's first texts, and a meaning gains by as much as they make it likelier than it is at large.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache
from math import log, sqrt
from zlib import crc32

from kindof.rankers.base import KNOWN, Firsts, Query, Ranker, Ranking
from kindof.rankers.default.namer import KnownRanking, Namer
from kindof.rankers.default.names import NameTable
from kindof.rankers.default.ranker import DefaultRanker

MOST_TEXTS = 200
"""So many distinct texts are read for the themes."""
NAMES = 3
"""So many of a meaning's names count towards its kinds."""
ROUNDS = 4
"""Of expectation maximisation."""
PRIOR_FLOOR = 0.01
"""A meaning that nobody has in mind for the bare word must still be within a column's reach."""
STRAYS = 0.05
"""The share of any column that is taken to be things at large."""
IMAGINED_STRAYS = 0.5
"""So many such texts are imagined besides, so that a short column counts for less."""
RAREST_KIND = 0.0015
"""This is added to each kind's share of things at large, so that no coincidence counts without bound."""
LEAST_COHERENCE = 1.0
"""A column has no themes unless they make its texts likelier by this much, as a mean logarithm."""
CHANCE_COHERENCE = 2.0
"""A few texts may agree by chance, so they need this much more, over the square root of their number."""
BACKGROUND_ENTRIES, COMMON_ZIPF = 600, 30
"""Things at large are so many entries of any kind, and as many that are used once in a million words or more."""

Kinds = dict[int, float]
"""A number for each of some synsets."""
Options = list[tuple[float, Kinds]]
"""What a text may mean: each meaning's prior and its kinds."""


def kinds_of_names(table: NameTable, synsets: Sequence[int], chances: Sequence[float]) -> Kinds:
    """How far a thing is of each kind, from 0 to 1, if it goes by the names of these synsets with these chances."""
    kinds: Kinds = {}
    total = sum(chances) or 1
    for synset, chance in zip(synsets, chances, strict=True):
        for kind in synset, *table.taxonomy.ancestors[synset]:
            kinds[kind] = kinds.get(kind, 0) + chance / total
    return kinds


@lru_cache(maxsize=5000)
def kinds_of(table: NameTable, meaning: int) -> Kinds:
    """How far a meaning is of each kind. It is wholly of those that WordNet puts above it."""
    categories, chances = table.levels["superordinate"].columns(meaning)
    kinds = kinds_of_names(table, [table.category_synset[each] for each in categories[:NAMES]], chances[:NAMES])
    if (synset := table.sense(meaning)) is not None:
        kinds.update(dict.fromkeys([synset, *table.taxonomy.ancestors[synset]], 1.0))
    return kinds


@cache
def _background(table: NameTable) -> Kinds:
    """The share of things at large that are of each kind, from an even sample of the entries, common and rare."""
    zipf, first = table.entry_zipf, table.levels["superordinate"].first
    common = [entry for entry in range(0, len(zipf), 10) if zipf[entry] >= COMMON_ZIPF]
    sample = [*common[:: len(common) // BACKGROUND_ENTRIES], *range(0, len(zipf), len(zipf) // BACKGROUND_ENTRIES)]
    shares: Kinds = defaultdict(float)
    for entry in sample:
        synsets = {first.synset[entry], first.sense[entry]} - {-1}
        for kind in synsets.union(*(table.taxonomy.ancestors[synset] for synset in synsets)):
            shares[kind] += 1 / len(sample)
    return dict(shares)


class _Themes:
    """The themes of some texts, by expectation maximisation. No text is evidence for its own meaning.

    A text's key is its entry, or the text itself if it has none.
    """

    def __init__(self, texts: dict[object, Options], background: Kinds) -> None:
        self._background, self._size = background, len(texts)
        self._votes = {key: _first_votes(options) for key, options in texts.items()}
        for _ in range(ROUNDS):
            self._count()
            self._votes = {key: self._next_votes(key, options) for key, options in texts.items()}
        self._count()
        gains = [log(sum(self.weights(key, options))) for key, options in texts.items()]
        self.coherence = sum(gains) / len(gains)

    def _count(self) -> None:
        self._totals: Kinds = defaultdict(float)
        for votes in self._votes.values():
            for kind, vote in votes.items():
                self._totals[kind] += vote

    def _gains(self, key: object, kinds: Kinds) -> Kinds:
        """By theme, how many times likelier than at large the other texts make a meaning."""
        own, totals, background = self._votes.get(key, {}), self._totals, self._background
        scale = (1 - STRAYS) / (self._size - 1 + IMAGINED_STRAYS)
        return {
            kind: scale * degree * (totals[kind] - own.get(kind, 0)) / (background.get(kind, 0) + RAREST_KIND)
            for kind, degree in kinds.items()
            if kind in totals
        }

    @property
    def _strays(self) -> float:
        return STRAYS + (1 - STRAYS) * IMAGINED_STRAYS / (self._size - 1 + IMAGINED_STRAYS)

    def weights(self, key: object, options: Options) -> list[float]:
        """Each meaning's prior, times how much likelier the column makes it."""
        return [prior * (self._strays + sum(self._gains(key, kinds).values())) for prior, kinds in options]

    def _next_votes(self, key: object, options: Options) -> Kinds:
        """The probability that a text was drawn from each theme."""
        votes: Kinds = defaultdict(float)
        for prior, kinds in options:
            for kind, gain in self._gains(key, kinds).items():
                votes[kind] += prior * gain
        total = sum(votes.values()) + self._strays
        return {kind: vote / total for kind, vote in votes.items()}


def _first_votes(options: Options) -> Kinds:
    """At first, a text is as likely to have been drawn from one of its kinds as from another."""
    votes: Kinds = defaultdict(float)
    for prior, kinds in options:
        total = sum(kinds.values())
        for kind, degree in kinds.items():
            votes[kind] += prior * degree / total
    return votes


class Column:
    """Answers for the texts of one column. `sample` holds its first texts, whose order and repeats do not matter."""

    def __init__(self, namer: Namer, sample: Iterable[str]) -> None:
        self._namer, self._table = namer, namer.table
        distinct = {text for text in sample if text}
        self._sample = sorted(distinct, key=lambda text: (crc32(text.encode(errors="replace")), text))[:MOST_TEXTS]

    @cached_property
    def _themes(self) -> _Themes | None:
        """None, for a column of all kinds of things."""
        table, texts = self._table, dict[object, Options]()
        for text, ranking in zip(self._sample, self._namer.rank(list(map(Query, self._sample))), strict=True):
            if isinstance(ranking, KnownRanking):
                texts[ranking.entry] = self._options(ranking.entry)
            elif names := ranking.candidates[:NAMES]:
                synsets = [self._namer.synset_id(name.synset) for name in names]
                texts[text] = [(1.0, kinds_of_names(table, synsets, [name.probability for name in names]))]
        if len(texts) < 2:
            return None
        themes = _Themes(texts, _background(table))
        needed = LEAST_COHERENCE + CHANCE_COHERENCE / sqrt(len(texts))
        return themes if themes.coherence >= needed else None

    def _options(self, entry: int) -> Options:
        meanings, priors = self._table.meanings[entry], self._table.priors(entry)
        total = 1 + PRIOR_FLOOR * len(meanings)
        return [
            ((prior + PRIOR_FLOOR) / total, kinds_of(self._table, meaning))
            for meaning, prior in zip(meanings, priors, strict=True)
        ]

    def priors(self, entry: int) -> list[float]:
        """How likely each of an entry's meanings is to be the one meant in this column."""
        if len(self._table.meanings[entry]) == 1 or self._themes is None:
            return self._table.priors(entry)
        weights = self._themes.weights(entry, self._options(entry))
        return [weight / sum(weights) for weight in weights]

    def _reread(self, entry: int) -> Ranking | None:
        """The ranking of an entry's likeliest meaning in this column, unless that is the bare entry's too."""
        bare, here = self._table.priors(entry), self.priors(entry)
        likeliest = here.index(max(here))
        if likeliest == bare.index(max(bare)):
            return None
        # Pooled with the others, it could lose to a less likely meaning whose name is surer.
        meanings = self._table.meanings[entry]
        ranking = self._namer.pooled([meanings[likeliest]], [here[likeliest]])
        return Ranking(ranking.candidates, ranking.sense, self._namer.senses(meanings, here), source=ranking.source)

    def rank(self, texts: Sequence[str]) -> list[Ranking]:
        """Each text's ranking. It is that of the bare text, unless the column changes the likeliest meaning."""
        rankings = self._namer.rank(list(map(Query, texts)))
        return [(isinstance(each, KnownRanking) and self._reread(each.entry)) or each for each in rankings]

    def firsts(self, texts: Sequence[str]) -> Firsts:
        """What `rank` puts first for each text."""
        firsts = self._namer.firsts(texts)
        if self._themes is None:
            return firsts
        # A known text that is not spelt as an entry, such as "a mouse", may still stand for one.
        doubtful = [
            at
            for at, entry in enumerate(self._namer.entries(texts))
            if firsts.source[at] == KNOWN and (entry is None or len(self._table.meanings.span(entry)) > 1)
        ]
        for column, values in zip(firsts, Firsts.of(self.rank([texts[at] for at in doubtful])), strict=True):
            for at, value in zip(doubtful, values, strict=True):
                column[at] = value
        return firsts


def read_column(ranker: Ranker, sample: Iterable[str]) -> Column | None:
    """The column that begins with `sample`. Only the default ranker's open answers can be read so; else None."""
    namer = ranker.namer if isinstance(ranker, DefaultRanker) else None
    return Column(namer, sample) if namer else None
