"""A model, as a ranker."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from kindof.core.arrays import Floats, group_max
from kindof.core.files import PathLike
from kindof.lexicon.lookup import UnknownNounError, find_id
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.base import GUESSED, KNOWN, Candidate, Origin, Query, Ranker, Ranking
from kindof.rankers.default.names import MOST_CANDIDATES
from kindof.rankers.default.ranker import DefaultRanker
from kindof.rankers.default.senses import given_member, member_by_id, require_thing
from kindof.rankers.model.clues import Clues, Reader
from kindof.rankers.model.file import read_model
from kindof.rankers.model.learning import places
from kindof.rankers.model.memory import Candidates, Memory, Recall, in_batches
from kindof.rankers.model.offers import Offerer

FAMILIAR_SPELLING, SURE = 0.3, 0.6
"""A text that the default ranker cannot place is a thing after all if it is spelt this much like a word of the gold,
and the model is this sure of a name for it."""
DEFAULT_SAY = 0.05
"""Among ancestors: how much the default ranker's probability adds, which orders those that the model does not name."""


class ModelRanker(Ranker):
    """Answers as the people of one gold standard did. It builds on the default ranker, and has seen what that has."""

    reads_glosses = True
    uses_model_labels = True

    def __init__(self, path: PathLike, taxonomy: Taxonomy) -> None:
        self.name, self.taxonomy, self.language = Path(path).stem, taxonomy, taxonomy.language
        self._default = DefaultRanker(taxonomy)
        self._reader = Reader(self._default)
        self._model = read_model(path, self._reader)
        self.fitted_on = self._model.fitted_on

    def rank(self, queries: Sequence[Query]) -> list[Ranking]:
        distinct = list(dict.fromkeys(queries))
        rankings = {query: Ranking(error=why) for query in distinct if (why := refusal(query, self.taxonomy))}
        for batch, clues, candidates, chances in self._judged([each for each in distinct if each not in rankings]):
            seen = [self._example(query) is not None for query in batch]
            rankings.update(zip(batch, as_rankings(self._model.memory, clues, candidates, chances, seen), strict=True))
        return [rankings[query] for query in queries]

    def _judged(self, queries: list[Query]) -> Iterator[tuple[list[Query], Clues, Candidates, Floats]]:
        """A batch of queries at a time, with their candidates and the probabilities of those."""
        scorer = self._model.scorer
        for rows in in_batches(len(queries)):
            batch = queries[rows]
            clues = self._reader.clues(batch)
            examples = [self._example(query) for query in batch]
            candidates = self._recall.candidates(clues, examples)
            scores = self._favourites_first(scorer.scores(candidates), candidates, examples)
            yield batch, clues, candidates, scorer.calibration(scores, candidates.text)

    def _favourites_first(self, scores: Floats, candidates: Candidates, examples: list[int | None]) -> Floats:
        """A word of the gold gets the answer that it got most there, whatever the trees say."""
        word = np.array([-1 if example is None else example for example in examples])[candidates.text]
        rows = np.flatnonzero((word >= 0) & (candidates.name >= 0))
        if len(rows):
            rows = rows[self._model.memory.examples.shares[word[rows], candidates.name[rows]] == 1]
        best = np.maximum(group_max(scores, candidates.text), 0)
        raised = scores.copy()
        raised[rows] = best[rows] + 1 + np.exp(scores[rows] - best[rows])
        return raised

    @cached_property
    def _recall(self) -> Recall:
        return Recall(self._model.memory)

    @cached_property
    def _examples(self) -> dict[tuple[str, int | None], int]:
        return {self._identity(query): at for at, query in enumerate(self._model.memory.examples.queries)}

    def _example(self, query: Query) -> int | None:
        """Which of the gold's words a query is. With a context, it may be meant otherwise."""
        return None if query.context else self._examples.get(self._identity(query))

    def _identity(self, query: Query) -> tuple[str, int | None]:
        query = self._reader.spelt_out(query)
        try:
            member = find_id(self.taxonomy, query.sense) if query.sense else None
        except UnknownNounError:
            member = None
        spelling = " ".join(query.text.casefold().replace("_", " ").split())
        return spelling, None if member is None else self.taxonomy.member_synset[member]

    def score(self, pairs: pd.DataFrame, features: pd.DataFrame) -> Floats:
        lemmas, names, synsets = self.taxonomy.lemmas, self.taxonomy.names, self.taxonomy.member_synset
        queries = [Query(lemmas[member], names[synsets[member]]) for member in pairs["member"].tolist()]
        return self._score_ancestors(pairs, queries, self._default.score(pairs, features))

    def score_bare(self, pairs: pd.DataFrame) -> Floats:
        queries = [Query(self.taxonomy.words[word]) for word in pairs["item_word"].tolist()]
        return self._score_ancestors(pairs, queries, self._default.score_bare(pairs))

    def _score_ancestors(self, pairs: pd.DataFrame, queries: list[Query], by_default: Floats) -> Floats:
        """An ancestor is as likely as the names that stand for it. `queries` go row for row with `pairs`."""
        if self._model.scorer.trees is None:
            return by_default
        chance: dict[tuple[Query, str], float] = {}
        for batch, _, candidates, chances in self._judged(list(dict.fromkeys(queries))):
            asked = (batch[text] for text in candidates.text.tolist())
            chance.update(zip(zip(asked, candidates.keys, strict=True), chances.tolist(), strict=True))
        own = [
            sum(chance.get((query, key), 0) for key in self._reader.offerer.keys_of(synset))
            for query, synset in zip(queries, pairs["candidate"].tolist(), strict=True)
        ]
        return np.array(own) + DEFAULT_SAY * by_default

    @cached_property
    def _seen(self) -> set[str]:
        return {self._reader.word_key(word) for word in self._model.memory.examples.words}

    def has_seen(self, word: str) -> bool:
        """A word counts as seen in any of its forms and senses."""
        return self._reader.word_key(word) in self._seen or self._default.has_seen(word)

    def has_seen_in(self, gold: Origin, word: str) -> bool:
        return self._reader.word_key(word) in self._seen or self._default.has_seen_in(gold, word)

    def settings(self) -> dict[str, Any]:
        return {"model": self._model.digest, **self._reader.snapshots()}


def refusal(query: Query, taxonomy: Taxonomy) -> str | None:
    """Why a query can have no answer, whatever the gold: its shape names nothing, or it has an id that is wrong."""
    try:
        if query.sense:
            given_member(taxonomy, query.text, query.sense)
        elif member_by_id(taxonomy, query.text) is None:
            require_thing(query.text, any_script=True)
    except UnknownNounError as error:
        return str(error)
    return None


def as_rankings(
    memory: Memory, clues: Clues, candidates: Candidates, chances: Floats, seen: Sequence[bool]
) -> list[Ranking]:
    """A ranking for each text, from its candidates' `chances`. `seen` says which texts are words of the gold."""
    place = places(chances, candidates.text)
    rows = np.flatnonzero(place < MOST_CANDIDATES)
    named: list[list[Candidate]] = [[] for _ in clues.texts]
    familiar = np.array(seen)
    familiar[candidates.text[(candidates.column("nearest_spelling") >= FAMILIAR_SPELLING) & (chances >= SURE)]] = True
    for row in rows[np.argsort(place[rows], kind="stable")].tolist():
        text, name = candidates.text[row], candidates.name[row]
        offer = clues.offers[text].get(candidates.keys[row])
        word = memory.examples.names[name] if name >= 0 else clues.offers[text][candidates.keys[row]].word
        named[text].append(_candidate(memory.offerer, word, offer.synset if offer else None, float(chances[row])))
    rankings = []
    for text, default in enumerate(clues.rankings):
        is_thing = default.best or familiar[text] or not memory.reader.judges_things
        if is_thing and named[text]:
            rankings.append(_ranking(memory.offerer.taxonomy, default, tuple(named[text]), seen=seen[text]))
        else:
            rankings.append(Ranking(error=default.error))
    return rankings


def _candidate(offerer: Offerer, word: str, synset: int | None, chance: float) -> Candidate:
    taxonomy = offerer.taxonomy
    synset = offerer.usual_synset(word) if synset is None else synset
    if synset is None:
        return Candidate(word, None, round(chance, 3), word)
    is_lemma = offerer.key(word) in offerer.keys_of(synset)
    return Candidate(taxonomy.label(synset) if is_lemma else word, taxonomy.names[synset], round(chance, 3), word)


def _ranking(taxonomy: Taxonomy, default: Ranking, candidates: tuple[Candidate, ...], *, seen: bool) -> Ranking:
    """The sense is the default ranker's, unless the answer lies above another of the text's senses and not that."""
    synsets, answer = taxonomy.names.positions, candidates[0].synset
    senses = [name for name in (default.sense, *(each.name for each in default.senses)) if name]
    below = (name for name in senses if answer and synsets[answer] in taxonomy.ancestors[synsets[name]])
    sense = next(below, default.sense)
    if seen and default.source != KNOWN:
        return Ranking(candidates, source=KNOWN)
    return Ranking(candidates, sense, default.senses, default.head, source=default.source or GUESSED)
