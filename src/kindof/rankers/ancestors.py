"""Rankers that know only a noun's ancestors. They say how to score pairs, and get their names from that."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from kindof.candidates.pairs import make_pairs
from kindof.core.arrays import Floats
from kindof.counts.resources import Resources
from kindof.features.base import Extractor
from kindof.features.cache import extract_cached
from kindof.lexicon.lookup import UnknownNounError
from kindof.rankers.base import Candidate, Origin, Query, Ranker, Ranking
from kindof.rankers.combined import posterior
from kindof.rankers.default.senses import Interpretation, as_ranking, interpret, senses_of
from kindof.rankers.default.table import open_table
from kindof.rankers.training import ranks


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
            for (query, meant), candidates in zip(understood.items(), self._candidates(understood), strict=True):
                rankings[query] = as_ranking(taxonomy, meant, tuple(candidates))
        return [rankings[query] for query in queries]

    def _candidates(self, understood: dict[Query, Interpretation]) -> list[list[Candidate]]:
        """For each query, the ancestors of the sense taken, best first."""
        taxonomy = self.resources.taxonomy
        pairs = make_pairs(taxonomy, np.array([meant.member for meant in understood.values()]))
        noun = pairs["noun"].to_numpy()
        own = [(senses_of(taxonomy, query.text) or [meant.member])[0] for query, meant in understood.items()]
        features = extract_cached(self.extractors, pairs, self.resources)
        scores = self.score(pairs.assign(item=noun, item_word=taxonomy.arrays.member_word[own][noun]), features)
        pairs["probability"] = posterior(ranks(pd.DataFrame({"score": scores}), noun), np.ones(1), noun)
        best_first = pairs.sort_values("probability", ascending=False, kind="stable")
        ranked: list[list[Candidate]] = [[] for _ in understood]
        for at, label, synset, p in best_first[["noun", "label", "candidate", "probability"]].itertuples(index=False):
            ranked[at].append(Candidate(label, taxonomy.names[synset], round(p, 3), label))
        return ranked


class FeatureRanker(AncestorRanker):
    """One extractor, alone."""

    def __init__(self, extractor: Extractor, resources: Resources) -> None:
        super().__init__(extractor.name, [extractor], resources)

    def score(self, pairs: pd.DataFrame, features: pd.DataFrame) -> Floats:
        return features[self.name].to_numpy()

    def not_applicable(self, gold: Origin) -> str | None:
        return self.extractors[0].lacks(self.resources) or super().not_applicable(gold)
