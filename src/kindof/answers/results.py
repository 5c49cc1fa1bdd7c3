"""What `kindof.rank` returns."""

from __future__ import annotations

from typing import Any, NamedTuple

from kindof.rankers.base import Candidate, Sense


class Details(NamedTuple):
    wordnet: str
    candidates: tuple[Candidate, ...] = ()
    senses: tuple[Sense, ...] = ()
    note: str | None = None
    fitted_on: str | None = None
    """For a ranker other than the default: the answers that it learnt from."""


class Answer:
    """The answer to one input. Without one, `answer` is None and `error` says why."""

    __slots__ = ("answer", "details", "error", "head", "input", "probability", "sense", "synset")

    def __init__(
        self,
        input: str,
        sense: str | None,
        answer: str | None,
        synset: str | None,
        probability: float | None,
        details: Details,
        head: str | None = None,
        error: str | None = None,
    ) -> None:
        self.input, self.sense, self.answer, self.synset, self.probability = input, sense, answer, synset, probability
        self.details, self.head, self.error = details, head, error

    @property
    def candidates(self) -> tuple[Candidate, ...]:
        """The ancestors of the sense taken, best first. What their probabilities leave belongs to other senses."""
        return self.details.candidates

    @property
    def senses(self) -> tuple[Sense, ...]:
        """All the senses that the input may have, likeliest first."""
        return self.details.senses

    def to_dict(self, top: int | None = None) -> dict[str, Any]:
        """A line of `kindof rank --format json`."""
        details = self.details
        optional = {"head": self.head, "note": details.note, "fitted_on": details.fitted_on, "error": self.error}
        return {
            "input": self.input,
            "sense": self.sense,
            "answer": self.answer,
            "candidates": [each._asdict() for each in details.candidates[:top]],
            "wordnet": details.wordnet,
            **{key: value for key, value in optional.items() if value},
        }

    def _fields(self) -> tuple[Any, ...]:
        return self.input, self.sense, self.answer, self.synset, self.probability, self.details, self.head, self.error

    def __reduce__(self) -> tuple[Any, ...]:
        return Answer, self._fields()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Answer) and self._fields() == other._fields()

    def __hash__(self) -> int:
        return hash((self.input, self.sense, self.answer))

    def __bool__(self) -> bool:
        return self.answer is not None

    def __str__(self) -> str:
        return self.answer or ""

    def __repr__(self) -> str:
        shown = ("input", "error") if self.error else ("input", "sense", "answer", "probability")
        return f"Answer({', '.join(f'{name}={getattr(self, name)!r}' for name in shown)})"
