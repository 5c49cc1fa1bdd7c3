"""The ranker that ships. `rank` loads neither numpy nor pandas."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from kindof.lexicon.lookup import UnknownNounError
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.base import Candidate, Query, Ranker, Ranking
from kindof.rankers.default.senses import as_ranking, interpret
from kindof.rankers.default.table import open_table

if TYPE_CHECKING:
    import pandas as pd

    from kindof.core.arrays import Floats

INHERITED = (
    "this sense is not in the edition that the ranker was built on, so it takes the scores of its nearest relatives"
)


class DefaultRanker(Ranker):
    """Reads scores that were computed ahead. Nothing in it changes, so threads can share it."""

    name = "default"
    fitted_on = "the training words of cao, mcrae and wcl, and model-labelled nouns"
    reads_glosses = True
    uses_model_labels = True

    def __init__(self, taxonomy: Taxonomy, level: str = "superordinate") -> None:
        self.taxonomy = taxonomy
        self.language = taxonomy.language
        self.table = open_table(taxonomy, level)

    def rank(self, queries: Sequence[Query]) -> list[Ranking]:
        return [self._rank(query) for query in queries]

    def _rank(self, query: Query) -> Ranking:
        try:
            meant = interpret(self.table, query)
        except UnknownNounError as error:
            return Ranking(error=str(error))
        candidates = tuple(self._candidate(row, probability) for row, probability in meant.rows)
        return as_ranking(self.taxonomy, meant, candidates, INHERITED if self.table.inherited[meant.member] else None)

    def _candidate(self, row: int, probability: float) -> Candidate:
        taxonomy, synset = self.taxonomy, self.table.candidates.values[row]
        word = taxonomy.lemmas[self.table.say(row)]
        return Candidate(taxonomy.label(synset), taxonomy.names[synset], round(probability, 3), word)

    def score(self, pairs: pd.DataFrame, features: pd.DataFrame) -> Floats:
        # The table holds each member's candidates in the order of its pairs.
        place = pairs.groupby("noun").cumcount().to_numpy()
        return self.table.probabilities(self.table.store.array("candidates.starts")[pairs["member"]] + place)

    def score_bare(self, pairs: pd.DataFrame) -> Floats:
        import numpy as np

        senses: dict[int, list[int]] = {}
        for item, member in pairs[["item", "member"]].drop_duplicates().to_numpy().tolist():
            senses.setdefault(item, []).append(member)
        pooled = {item: self.table.pool(members, self.table.priors(members))[0] for item, members in senses.items()}
        return np.array([pooled[item][synset] for item, synset in pairs[["item", "candidate"]].to_numpy().tolist()])

    def has_seen(self, word: str) -> bool:
        at = self.taxonomy.words.find(word)
        return at is not None and bool(self.table.fitted[at])

    def settings(self) -> dict[str, Any]:
        return {"snapshot": self.table.store.digest}
