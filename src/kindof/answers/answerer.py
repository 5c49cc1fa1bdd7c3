"""From inputs to answers."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from kindof.answers.results import Answer, Details
from kindof.core.errors import KindofError
from kindof.core.files import PathLike
from kindof.core.terminal import note
from kindof.lexicon.editions import BUILTIN, open_wordnet
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.base import Query, Ranker, Ranking
from kindof.rankers.default.ranker import DefaultRanker
from kindof.rankers.default.senses import Interpretation, interpret

BULK = 2000


def open_ranker(name: str, taxonomy: Taxonomy, counts: PathLike | None, features: Sequence[PathLike]) -> Ranker:
    """A ranker from the registry. One that had to be fitted says on what."""
    from kindof.counts.resources import Resources
    from kindof.rankers.registry import Registry

    ranker = Registry(Resources(taxonomy, counts), features).ready(name)
    if ranker.fitted_on:
        note(f"{ranker.name} is fitted on {ranker.fitted_on}.")
    return ranker


class Answerer:
    """Answers under one set of options. Nothing in it changes, so threads can share it."""

    def __init__(
        self,
        level: str = "superordinate",
        ranker: str = "default",
        wordnet: PathLike | None = None,
        counts: PathLike | None = None,
        features: Sequence[PathLike] = (),
    ) -> None:
        self.taxonomy = open_wordnet(wordnet)
        self._default = DefaultRanker(self.taxonomy, level)
        self.table = self._default.table
        self.ranker: Ranker = self._default
        if str(ranker).lower() != DefaultRanker.name:
            if level == "basic":
                raise KindofError("only the default ranker finds the basic level; leave out --ranker")
            self.ranker = open_ranker(str(ranker), self.taxonomy, counts, features)
        elif counts not in (None, BUILTIN):
            raise KindofError(
                "the default ranker's scores are computed ahead; use --counts with a --ranker such as PMI"
            )

    def read(self, text: str, context: str | None = None) -> Interpretation:
        """The sense that a text is taken in. Raises `UnknownNounError` if it has none."""
        return interpret(self.table, Query(text, context=context))

    def answer(self, texts: Sequence[str], contexts: Sequence[str | None] | None = None) -> list[Answer]:
        if contexts is None and self.ranker is self._default and len(texts) >= BULK:
            return self._bulk(texts)
        contexts = contexts or [None] * len(texts)
        queries = [Query(text, context=context) for text, context in zip(texts, contexts, strict=True)]
        return [self._answer(*each) for each in zip(texts, self.ranker.rank(queries), strict=True)]

    def _answer(self, text: str, ranking: Ranking) -> Answer:
        if not ranking.candidates:
            return Answer(text, None, None, None, None, Details(self.taxonomy.edition), error=ranking.error)
        best = ranking.candidates[0]
        fitted_on = None if self.ranker is self._default else self.ranker.fitted_on
        details = Details(self.taxonomy.edition, ranking.candidates, ranking.senses, ranking.note, fitted_on)
        return Answer(text, ranking.sense, best.word, best.synset, best.probability, details, ranking.head)

    def _bulk(self, texts: Sequence[str]) -> list[Answer]:
        """The same answers. A plain lemma's is read from the table; anything else is worked out once."""
        position, lemmas, said = self.taxonomy.words.positions.get, self.taxonomy.lemmas.all, self.table.best_said
        others: dict[str, Answer] = {}
        answers: list[Answer] = []
        for text in texts:
            word = position(text)
            if word is None:
                word = position(text.lower().replace("_", " "))
            if word is not None and (member := said[word]) >= 0:
                answers.append(_Listed(text, lemmas[member], word, self))
            else:
                if text not in others:
                    [others[text]] = self.answer([text])
                answers.append(others[text])
        return answers


class _Listed(Answer):
    """A plain lemma's answer in a long list. All but the word itself is read from the table when it is asked for."""

    __slots__ = ("__dict__", "_answerer", "_word")
    head = error = None

    def __init__(self, input: str, answer: str, word: int, answerer: Answerer) -> None:
        self.input, self.answer, self._word, self._answerer = input, answer, word, answerer

    @property
    def sense(self) -> str:  # type: ignore[override]
        return self._answerer.taxonomy.names[self._answerer.table.best_sense[self._word]]

    @property
    def synset(self) -> str:  # type: ignore[override]
        return self._answerer.taxonomy.names[self._answerer.table.best_synset[self._word]]

    @property
    def probability(self) -> float:  # type: ignore[override]
        return self._answerer.table.best_thousandths[self._word] / 1000

    @cached_property
    def details(self) -> Details:  # type: ignore[override]
        return self._answerer.answer([self.input])[0].details
