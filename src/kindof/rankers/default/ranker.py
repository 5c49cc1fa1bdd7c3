"""The ranker that ships. `rank` loads neither numpy nor pandas."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from kindof.lexicon.editions import builtin_taxonomy
from kindof.lexicon.lookup import UnknownNounError, without_aside
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.base import Candidate, Firsts, Origin, Query, Ranker, Ranking
from kindof.rankers.default.namer import Namer
from kindof.rankers.default.names import shipped_names
from kindof.rankers.default.senses import Interpretation, as_ranking, interpret
from kindof.rankers.default.table import open_table

if TYPE_CHECKING:
    import pandas as pd

    from kindof.core.arrays import Floats

TRAINING_SETS = ("cao", "wcl")
"""The human sets that it is fitted on. `mcrae` forbids commercial use, so it is not among them."""
INHERITED = (
    "this sense is not in the edition that the ranker was built on, so it takes the scores of its nearest relatives"
)
HEAD_SHARE = 0.5
"""In another language, the probability that an unknown compound is called a kind of its own head."""


class DefaultRanker(Ranker):
    """Reads scores that were computed ahead. Nothing in it changes, so threads can share it."""

    name = "default"
    fitted_on = "the training words of cao and wcl, and the model-labelled lexicon"
    reads_glosses = True
    uses_model_labels = True

    def __init__(self, taxonomy: Taxonomy, level: str = "superordinate", *, ancestors: bool = False) -> None:
        """With `ancestors`, `rank` answers only with a WordNet ancestor of a known noun."""
        self.taxonomy, self._level, self._ancestors = taxonomy, level, ancestors
        self.language = taxonomy.language
        if not taxonomy.is_english:
            self.fitted_on = f"{self.fitted_on}, in English; how it is carried over, on the training words of jdm"
        self.table = open_table(taxonomy, level)
        is_builtin = taxonomy.store.digest == builtin_taxonomy().store.digest
        self.namer = Namer(shipped_names(), level) if is_builtin and not ancestors else None
        """What gives the open answers, which exist for the built-in wordnet."""

    def rank(self, queries: Sequence[Query]) -> list[Ranking]:
        return self.namer.rank(queries) if self.namer else [self._among_ancestors(query) for query in queries]

    def rank_bare(self, texts: Sequence[str]) -> list[Ranking]:
        return self.namer.rank_bare(texts) if self.namer else super().rank_bare(texts)

    def firsts(self, texts: Sequence[str]) -> Firsts:
        return self.namer.firsts(texts) if self.namer else super().firsts(texts)

    def _among_ancestors(self, query: Query) -> Ranking:
        try:
            meant = interpret(self.table, query, heads=not self._ancestors)
        except UnknownNounError as error:
            return Ranking(error=str(error))
        candidates = tuple(self._candidate(row, probability) for row, probability in meant.rows)
        if self._is_kind_of_head(query.text, meant.match.head):
            candidates = self._with_head_first(meant, candidates)
        return as_ranking(self.taxonomy, meant, candidates, INHERITED if self.table.inherited[meant.member] else None)

    def _is_kind_of_head(self, text: str, head: str | None) -> bool:
        """A lapin nain is a kind of lapin, though "lapin (animal)" is not. The basic level already offers the head."""
        taxonomy = self.taxonomy
        if head is None or taxonomy.is_english or self._level == "basic":
            return False
        return head != without_aside(taxonomy, taxonomy.fold(text)).replace("-", " ")

    def _with_head_first(self, meant: Interpretation, above: tuple[Candidate, ...]) -> tuple[Candidate, ...]:
        taxonomy, synset = self.taxonomy, self.taxonomy.member_synset[meant.member]
        head = Candidate(taxonomy.label(synset), taxonomy.names[synset], HEAD_SHARE, taxonomy.lemmas[meant.member])
        return (head, *(each._replace(probability=round(each.probability * (1 - HEAD_SHARE), 3)) for each in above))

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

    def may_have_seen(self, gold: Origin) -> bool:
        return gold.name in TRAINING_SETS

    def has_seen(self, word: str) -> bool:
        at = self.taxonomy.words.find(word)
        entry = shipped_names().entry(word) if self.namer else None
        if entry is not None and shipped_names().fitted[entry]:
            return True
        return at is not None and bool(self.table.fitted[at])

    def settings(self) -> dict[str, Any]:
        return {"snapshot": self.table.store.digest, "names": self.namer and self.namer.table.store.digest}
