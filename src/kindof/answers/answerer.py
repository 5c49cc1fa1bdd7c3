"""From inputs to answers."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from kindof.answers.results import Answer, Candidate, Details, Sense
from kindof.core.errors import KindofError
from kindof.core.files import PathLike
from kindof.lexicon.editions import BUILTIN, open_wordnet
from kindof.lexicon.lookup import Match, UnknownNounError, find
from kindof.rankers.default.table import open_table

if TYPE_CHECKING:
    from kindof.answers.rivals import Rival

BULK = 2000
INHERITED = (
    "this sense is not in the edition that the ranker was built on, so it takes the scores of its nearest relatives"
)


class Reading(NamedTuple):
    """An input, understood."""

    match: Match
    priors: list[float]
    member: int
    rows: list[tuple[int, float]]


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
        self.table = open_table(self.taxonomy, level)
        self._rival: Rival | None = None
        if ranker != "default":
            if level == "basic":
                raise KindofError("only the default ranker finds the basic level; leave out --ranker")
            from kindof.answers.rivals import Rival
            from kindof.counts.resources import Resources

            self._rival = Rival(ranker, Resources(self.taxonomy, counts), features)
        elif counts not in (None, BUILTIN):
            raise KindofError(
                "the default ranker's scores are computed ahead; use --counts with a --ranker such as PMI"
            )

    def read(self, text: str, context: str | None = None) -> Reading:
        match = find(self.taxonomy, text, heads=True)
        priors = self.table.priors(match.members)
        if context and len(priors) > 1:
            from kindof.rankers.default.context import steer

            priors = steer(self.taxonomy, match.members, priors, context)
        member, rows = self.table.choose(match.members, priors)
        if not rows:
            raise UnknownNounError(f"nothing lies above {self.taxonomy.names[self.taxonomy.member_synset[member]]}")
        return Reading(match, priors, member, rows)

    def answer(self, texts: Sequence[str], contexts: Sequence[str | None] | None = None) -> list[Answer]:
        if contexts is None and not self._rival and len(texts) >= BULK:
            return self._bulk(texts)
        readings = [self._try(*each) for each in zip(texts, contexts or [None] * len(texts), strict=True)]
        understood = [reading for reading in readings if isinstance(reading, Reading)]
        ranked = iter(
            self._rival.rank([each.member for each in understood]) if self._rival else map(self._ranked, understood)
        )
        return [
            self._answer(text, each, next(ranked))
            if isinstance(each, Reading)
            else Answer(text, None, None, None, None, Details(self.taxonomy.edition), error=each)
            for text, each in zip(texts, readings, strict=True)
        ]

    def _try(self, text: str, context: str | None) -> Reading | str:
        try:
            return self.read(text, context)
        except UnknownNounError as error:
            return str(error)

    def _ranked(self, reading: Reading) -> tuple[Candidate, ...]:
        taxonomy, table = self.taxonomy, self.table
        synsets = table.candidates.values
        return tuple(
            Candidate(
                taxonomy.label(synsets[row]), taxonomy.names[synsets[row]], round(p, 3), taxonomy.lemmas[table.say(row)]
            )
            for row, p in reading.rows
        )

    def _answer(self, text: str, reading: Reading, candidates: tuple[Candidate, ...]) -> Answer:
        taxonomy, best = self.taxonomy, candidates[0]
        synsets = [taxonomy.member_synset[member] for member in reading.match.members]
        order = sorted(zip(synsets, reading.priors, strict=True), key=lambda each: -each[1])
        senses = tuple(Sense(taxonomy.names[synset], taxonomy.glosses[synset], round(p, 3)) for synset, p in order)
        note = INHERITED if self.table.inherited[reading.member] and not self._rival else None
        details = Details(taxonomy.edition, candidates, senses, note)
        sense = taxonomy.names[taxonomy.member_synset[reading.member]]
        return Answer(text, sense, best.word, best.synset, best.probability, details, reading.match.head)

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
