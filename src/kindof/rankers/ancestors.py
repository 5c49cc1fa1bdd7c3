"""Rankers that know only a noun's ancestors. They say how to score pairs, and get their names from that."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cache

import numpy as np
import pandas as pd

from kindof.candidates.pairs import make_pairs
from kindof.core.arrays import Floats, starts_of
from kindof.counts.file import Counts
from kindof.counts.resources import Resources
from kindof.features.base import Extractor, column
from kindof.features.cache import extract_cached
from kindof.features.paper import LR, PMI, SD, H, L
from kindof.features.utility import CU, CU_parent
from kindof.lexicon.lookup import UnknownNounError
from kindof.rankers.base import Candidate, Origin, Query, Ranker, Ranking
from kindof.rankers.default.senses import Interpretation, as_ranking, interpret, senses_of
from kindof.rankers.default.table import open_table

PAGE = 8192
"""A built-in extractor scores so many members at once, and they are kept: that takes little longer than one does."""
Scored = tuple[list[int], list[float]]
"""One noun's candidates, nearest first, and their scores."""


class ScoresByNoun:
    """The scores of a table of pairs that has so many `nouns`, to be read a noun at a time."""

    def __init__(self, pairs: pd.DataFrame, scores: Floats, nouns: int) -> None:
        self._starts = starts_of(pairs["noun"].to_numpy(), nouns)
        self._synsets, self._scores = pairs["candidate"].to_numpy(), np.asarray(scores)

    def __getitem__(self, noun: int) -> Scored:
        rows = slice(self._starts[noun], self._starts[noun + 1])
        return self._synsets[rows].tolist(), self._scores[rows].tolist()


class AncestorRanker(Ranker):
    """Ranks the ancestors of a text's likeliest sense, which is chosen in the same way for every such ranker.

    Its probabilities are Eq. 3 with itself as the only function: shares of rank, and not calibrated.
    """

    def __init__(self, name: str, extractors: Sequence[Extractor], resources: Resources) -> None:
        self.name, self.extractors, self.resources = name, extractors, resources

    def rank(self, queries: Sequence[Query]) -> list[Ranking]:
        taxonomy = self.resources.taxonomy
        table = open_table(taxonomy, "superordinate")
        rankings: dict[Query, Ranking] = {}
        understood: dict[Query, Interpretation] = {}
        for query in dict.fromkeys(queries):
            try:
                understood[query] = interpret(table, query)
            except UnknownNounError as error:
                rankings[query] = Ranking(error=str(error))
        if understood:
            for (query, meant), scored in zip(understood.items(), self._scored(understood), strict=True):
                rankings[query] = as_ranking(taxonomy, meant, self._candidates(*scored))
        return [rankings[query] for query in queries]

    def _scored(self, understood: dict[Query, Interpretation]) -> list[Scored]:
        """For each query, the ancestors of the sense taken, with their scores."""
        taxonomy = self.resources.taxonomy
        pairs = make_pairs(taxonomy, np.array([meant.member for meant in understood.values()]))
        noun = pairs["noun"].to_numpy()
        own = [(senses_of(taxonomy, query.text) or [meant.member])[0] for query, meant in understood.items()]
        features = extract_cached(self.extractors, pairs, self.resources)
        scores = self.score(pairs.assign(item=noun, item_word=taxonomy.arrays.member_word[own][noun]), features)
        by_noun = ScoresByNoun(pairs, scores, len(understood))
        return [by_noun[at] for at in range(len(understood))]

    def _candidates(self, synsets: list[int], scores: list[float]) -> tuple[Candidate, ...]:
        """Best first; of two that tie, the nearer."""
        taxonomy, candidates = self.resources.taxonomy, []
        for synset, share in sorted(zip(synsets, _shares_of_rank(scores), strict=True), key=lambda each: -each[1]):
            label = taxonomy.label(synset)
            candidates.append(Candidate(label, taxonomy.names[synset], round(share, 3), label))
        return tuple(candidates)


def _shares_of_rank(scores: list[float]) -> list[float]:
    """Each score's rank, over the sum of the ranks. The worst has rank 1, and ties share the mean."""
    ordered = sorted(scores)
    ranks = [(bisect_left(ordered, score) + 1 + bisect_right(ordered, score)) / 2 for score in scores]
    total = sum(ranks)
    return [rank / total for rank in ranks]


class FeatureRanker(AncestorRanker):
    """One extractor, alone."""

    def __init__(self, extractor: Extractor, resources: Resources) -> None:
        super().__init__(extractor.name, [extractor], resources)
        self._page = cache(self._score_page)

    def score(self, pairs: pd.DataFrame, features: pd.DataFrame) -> Floats:
        return features[self.name].to_numpy()

    def _scored(self, understood: dict[Query, Interpretation]) -> list[Scored]:
        if not self._can_score_ahead():
            return super()._scored(understood)
        places = [divmod(meant.member, PAGE) for meant in understood.values()]
        return [self._page(page)[at] for page, at in places]

    def _can_score_ahead(self) -> bool:
        """Not if scores may be slow or paid for, as a user's or the web's are; nor FR's, which depend on each other."""
        if self.extractors[0] in (LR, PMI):
            return isinstance(self.resources.counts, Counts)
        return self.extractors[0] in (L, H, SD, CU, CU_parent)

    def _score_page(self, page: int) -> ScoresByNoun:
        taxonomy = self.resources.taxonomy
        members = np.arange(page * PAGE, min((page + 1) * PAGE, len(taxonomy.lemmas)))
        pairs = make_pairs(taxonomy, members)
        return ScoresByNoun(pairs, column(self.extractors[0], pairs, self.resources), len(members))

    def not_applicable(self, gold: Origin) -> str | None:
        return self.extractors[0].lacks(self.resources) or super().not_applicable(gold)
