"""What `kindof.rank` returns."""

from __future__ import annotations

from typing import Any, NamedTuple

from kindof.rankers.base import Candidate, Ranking, Sense


class Setting(NamedTuple):
    """What all the answers of one call share."""

    wordnet: str
    fitted_on: str | None = None
    """For a ranker other than the default: the answers that it learnt from."""


class Answer:
    """The answer to one input. Without one, `answer` is None and `error` says why."""

    __slots__ = ("input", "ranking", "setting")

    def __init__(self, input: str, ranking: Ranking, setting: Setting) -> None:
        self.input = input
        self.ranking = ranking
        self.setting = setting

    @property
    def answer(self) -> str | None:
        """What the input is a kind of."""
        best = self.ranking.best
        return best.word if best else None

    @property
    def synset(self) -> str | None:
        """The answer's synset. For a phrase that WordNet lacks, it is that of the phrase's head."""
        best = self.ranking.best
        return best.synset if best else None

    @property
    def probability(self) -> float | None:
        """The chance that the answer is the one that people give most."""
        best = self.ranking.best
        return best.probability if best else None

    @property
    def candidates(self) -> tuple[Candidate, ...]:
        """The likeliest answers, best first."""
        return self.ranking.candidates

    @property
    def sense(self) -> str | None:
        """The synset that the input, or its `head`, was taken to mean; None for a meaning that WordNet lacks."""
        return self.ranking.sense

    @property
    def senses(self) -> tuple[Sense, ...]:
        """All the senses that the input has in WordNet, likeliest first."""
        return self.ranking.senses

    @property
    def head(self) -> str | None:
        """For a guess: the known word that it rests on, if any."""
        return self.ranking.head

    @property
    def source(self) -> str | None:
        """'known', or 'guessed' if the input is in no list of ours."""
        return self.ranking.source

    @property
    def note(self) -> str | None:
        return self.ranking.note

    @property
    def error(self) -> str | None:
        return self.ranking.error

    def to_dict(self, top: int | None = None) -> dict[str, Any]:
        """A line of `kindof rank --format json`."""
        optional = {"head": self.head, "note": self.note, "fitted_on": self.setting.fitted_on, "error": self.error}
        return {
            "input": self.input,
            "sense": self.sense,
            "answer": self.answer,
            "candidates": [each._asdict() for each in self.candidates[:top]],
            "wordnet": self.setting.wordnet,
            "source": self.source,
            **{key: value for key, value in optional.items() if value},
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return Answer, (self.input, self.ranking, self.setting)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Answer) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash((self.input, self.sense, self.answer))

    def __bool__(self) -> bool:
        return self.ranking.is_answered

    def __str__(self) -> str:
        return self.answer or ""

    def __repr__(self) -> str:
        shown = ("input", "error") if self.error else ("input", "sense", "answer", "probability")
        return f"Answer({', '.join(f'{name}={getattr(self, name)!r}' for name in shown)})"
