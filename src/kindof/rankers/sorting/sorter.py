"""The ranker whose candidates are the user's categories."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np
from tqdm import tqdm

from kindof.core.arrays import Floats
from kindof.core.errors import KindofError
from kindof.rankers.base import GUESSED, KNOWN, Candidate, Firsts, Query, Ranker, Ranking
from kindof.rankers.default.column import Column
from kindof.rankers.default.encoder import shipped_encoder
from kindof.rankers.default.namer import Namer
from kindof.rankers.default.names import MOST_CANDIDATES
from kindof.rankers.sorting.categories import Categories, spelling
from kindof.rankers.sorting.evidence import Comparer, synset_of
from kindof.rankers.sorting.examples import Lesson
from kindof.rankers.sorting.meanings import Meaning, Priors, meanings_of

if TYPE_CHECKING:
    import pandas as pd

# benchmarks/sorting_weights.py fits both sets of weights, on model-labelled lists.
CHOICE = {
    "wording": 5.4,
    "names": 9.0,
    "rarer names": 4.8,
    "sibling": -7.5,
    "links": 1.7,
    "links to a word": 1.6,
    "examples": 14.4,
}
"""The weight of each clue in the choice between categories."""
FIT = {
    "constant": 1.0,
    "rarer names": 24.6,
    "wording": -3.7,
    "sibling": -4.3,
    "links": 5.1,
    "unlinked": -1.2,
    "nothing": -4.7,
    "nearest example": 16.1,
}
"""The weight of each clue about the category chosen, in the log odds that the text fits any."""
FITS_NONE = "fits none of the categories"
CATCH_ALLS = frozenset(["other", "others", "misc", "misc.", "miscellaneous", "everything else", "none of the above"])
"""A category with such a name takes what fits no other."""
BATCH = 512
HANDICAP, EVENNESS_POWER = 1.3, 4
"""How far a category that draws much of a column is held back, and how fast that fades in a lopsided column."""
CAUTION = 0.6
"""With examples, the odds between categories are raised to this power, since real lists are harder than ours."""


class Sorter(Ranker):
    """Nothing in it changes, so threads can share it."""

    name = "into"

    def __init__(self, namer: Namer, categories: Categories) -> None:
        self._namer, self._names = namer, categories.names
        self._priors: Priors = namer.table.priors
        self._handicaps: Floats = np.zeros(len(self._names))
        self._comparer = Comparer(namer.table, shipped_encoder(), self._names)
        self._synsets = [synset_of(namer.table, name) for name in self._names]
        self._catch_all = next((at for at, name in enumerate(self._names) if spelling(name) in CATCH_ALLS), None)
        named = [(name, category) for category, name in enumerate(self._names)]
        self._given = {spelling(text): category for text, category in [*named, *categories.examples]}
        self._lesson = self._learn(named, categories.examples) if categories.examples else None

    def _learn(self, named: Sequence[tuple[str, int]], examples: Sequence[tuple[str, int]]) -> Lesson:
        """Each category's name counts as an example. An example is read in the meanings that suit its category."""
        places = [self._comparer([Meaning(at, 1.0, None, name) for name, at in named]).places]
        categories = [at for _, at in named]
        for start in range(0, len(examples), BATCH):
            batch = examples[start : start + BATCH]
            meanings, _ = meanings_of(self._namer, [Query(text) for text, _ in batch], self._priors)
            evidence = self._comparer(meanings)
            scores = choice_scores(meanings, evidence.clues)
            for at, rows in rows_by_text(meanings):
                _, category = batch[at]
                places.append(_softmax(scores[rows, category]) @ evidence.places[rows])
                categories.append(category)
        return Lesson(np.vstack(places, dtype=np.float32), np.array(categories))

    def given(self, text: str) -> int | None:
        """The category of an example, or of a category's own name."""
        return self._given.get(spelling(text))

    def in_column(self, sample: Iterable[str]) -> Sorter:
        """The same, reading each word in the light of a column that begins with `sample`."""
        sorter, texts = copy(self), sorted(set(sample))
        sorter._priors = Column(self._namer, texts).priors
        if self._lesson:  # Examples leave no name vague.
            return sorter
        meanings, _, clues = sorter.clues(list(map(Query, texts)))
        scores = choice_scores(meanings, clues)
        if len(self._names) > 1 and meanings:
            counts = np.sum([_softmax(scores[rows]).sum(axis=0) for _, rows in rows_by_text(meanings)], axis=0)
            sorter._handicaps = _handicaps(counts)
            if self._catch_all is not None:
                sorter._handicaps[self._catch_all] = sorter._handicaps.max()
        return sorter

    def clues(self, queries: Sequence[Query]) -> tuple[list[Meaning], dict[int, str], dict[str, Floats]]:
        """What `meanings_of` gives, and the clues, each with a row for each meaning and a column for each category."""
        meanings, errors = meanings_of(self._namer, queries, self._priors)
        clues, places = self._comparer(meanings)
        return meanings, errors, clues | self._lesson.clues(places) if self._lesson else clues

    def rank(self, queries: Sequence[Query]) -> list[Ranking]:
        rankings = dict(self._rank_distinct(queries))
        return [rankings[query] for query in queries]

    def firsts(self, texts: Sequence[str]) -> Firsts:
        """The other candidates are dropped as they come, to save memory."""
        rankings = {
            query.text: Ranking(each.candidates[:1], each.sense, error=each.error, source=each.source)
            for query, each in self._rank_distinct(list(map(Query, texts)))
        }
        return Firsts.of([rankings[text] for text in texts])

    def _rank_distinct(self, queries: Sequence[Query]) -> Iterator[tuple[Query, Ranking]]:
        """On a terminal, a long run shows its progress."""
        distinct = list(dict.fromkeys(queries))
        with tqdm(desc="Sorting", total=len(distinct), unit=" items", delay=1, leave=False, disable=None) as bar:
            for start in range(0, len(distinct), BATCH):
                batch = distinct[start : start + BATCH]
                yield from self._rank_batch(batch)
                bar.update(len(batch))

    def _rank_batch(self, queries: Sequence[Query]) -> Iterator[tuple[Query, Ranking]]:
        meanings, errors, clues = self.clues(queries)
        scores = choice_scores(meanings, clues)
        fits = 1 / (1 + np.exp(-_weighed(clues, FIT)))
        for at, rows in rows_by_text(meanings):
            given = self.given(queries[at].text)
            fit = float(fits[rows].flat[scores[rows].argmax()])
            yield queries[at], self._ranking(meanings[rows], _softmax(scores[rows] - self._handicaps), fit, given)
        for at, error in errors.items():
            given = self.given(queries[at].text)
            yield queries[at], Ranking(error=error) if given is None else Ranking(self._certain(given), source=KNOWN)

    def _ranking(self, meanings: Sequence[Meaning], joint: Floats, fit: float, given: int | None) -> Ranking:
        """`joint` has the probability of each meaning with each category, and `fit` is that of fitting any.

        `given` is an example's category.
        """
        chances = joint.sum(axis=0)
        if given is not None:
            best, candidates = given, self._certain(given)
        elif fit < 0.5 and self._catch_all is None:
            return Ranking(error=FITS_NONE)
        else:
            if self._lesson:
                chances = chances**CAUTION
            chances *= fit / chances.sum()
            if self._catch_all is not None:
                chances[self._catch_all] += 1 - fit
            order = np.argsort(-chances, kind="stable")[:MOST_CANDIDATES].tolist()
            best, candidates = order[0], tuple(map(self._candidate, order, chances[order].tolist()))
        known = [meaning.known for meaning in meanings if meaning.known is not None]
        if not known:
            return Ranking(candidates, source=GUESSED if given is None else KNOWN)
        shares = joint[:, best] / joint[:, best].sum()
        sense = self._namer.sense_name(known[shares.argmax()])
        return Ranking(candidates, sense, self._namer.senses(known, shares.tolist()), source=KNOWN)

    def _candidate(self, category: int, probability: float) -> Candidate:
        name = self._names[category]
        return Candidate(name, self._synsets[category], round(probability, 3), name)

    def _certain(self, category: int) -> tuple[Candidate, ...]:
        return (self._candidate(category, 1.0),)

    def score(self, pairs: pd.DataFrame, features: pd.DataFrame) -> Floats:
        raise KindofError("into chooses among your categories, and gives no score to ancestors")


def rows_by_text(meanings: Sequence[Meaning]) -> Iterator[tuple[int, slice]]:
    """The position of each text, and the rows of its meanings."""
    start = 0
    for text, own in groupby(meaning.text for meaning in meanings):
        stop = start + len(list(own))
        yield text, slice(start, stop)
        start = stop


def choice_scores(meanings: Sequence[Meaning], clues: Mapping[str, Floats]) -> Floats:
    """The logarithm of the probability of each meaning with each category, give or take a constant for each text."""
    return _weighed(clues, CHOICE) + np.log([meaning.prior for meaning in meanings])[:, None]


def _handicaps(counts: Floats) -> Floats:
    """What to take from each category's score, given how many of a column's texts it would get.

    In a column that is spread over all the categories, one that draws many texts has probably a vaguer name than the
    rest. In a lopsided column it is probably right.
    """
    shares = counts / counts.sum()
    categories_in_use = np.exp(-shares @ np.log(shares))
    evenness = (categories_in_use - 1) / (len(counts) - 1)
    return HANDICAP * evenness**EVENNESS_POWER * np.log(counts + 1)


def _weighed(clues: Mapping[str, Floats], weights: Mapping[str, float]) -> Floats:
    return np.sum([weight * clues[name] for name, weight in weights.items() if name in clues], axis=0, dtype=float)


def _softmax(scores: Floats) -> Floats:
    weights = np.exp(scores - scores.max())
    return weights / weights.sum()
