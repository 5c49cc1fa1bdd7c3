"""The one interface of every ranker. Importing it loads neither numpy nor pandas."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import pandas as pd

    from kindof.core.arrays import Floats
    from kindof.features.base import Extractor

KNOWN, GUESSED = "known", "guessed"


class Query(NamedTuple):
    """What a ranker is asked about."""

    text: str
    sense: str | None = None
    """A synset name, sense key or offset, if the sense is known."""
    context: str | None = None
    """A sentence in which the text is used."""


class Candidate(NamedTuple):
    """A name that a text might be called by."""

    label: str
    """The synset's first lemma; if the name is none of its lemmas, the name itself."""
    synset: str | None
    probability: float
    word: str
    """The word to say it with."""


class Sense(NamedTuple):
    name: str
    gloss: str
    probability: float


class Ranking:
    """A ranker's reply to one query. Without candidates, `error` says why."""

    candidates: tuple[Candidate, ...] = ()
    """Best first."""
    sense: str | None = None
    """The synset that the text was taken to mean, if it has one."""
    senses: tuple[Sense, ...] = ()
    head: str | None = None
    """For an unknown text, the known word that the answer rests on."""
    note: str | None = None
    error: str | None = None
    source: str | None = None
    """`KNOWN` or `GUESSED`, from a ranker that tells them apart."""

    def __init__(
        self,
        candidates: tuple[Candidate, ...] = (),
        sense: str | None = None,
        senses: tuple[Sense, ...] = (),
        head: str | None = None,
        note: str | None = None,
        error: str | None = None,
        source: str | None = None,
    ) -> None:
        self.candidates, self.sense, self.senses = candidates, sense, senses
        self.head, self.note, self.error, self.source = head, note, error, source

    @property
    def best(self) -> Candidate | None:
        return self.candidates[0] if self.candidates else None

    @property
    def is_answered(self) -> bool:
        return bool(self.candidates)

    def __reduce__(self) -> tuple[Any, ...]:
        return Ranking, (self.candidates, self.sense, self.senses, self.head, self.note, self.error, self.source)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ranking) and self.__reduce__() == other.__reduce__()

    def __repr__(self) -> str:
        return f"Ranking{self.__reduce__()[1]}"


class Firsts(NamedTuple):
    """The first answers to many texts, a column at a time. The fields are those of `kindof.Answer`."""

    sense: list[Any]
    answer: list[Any]
    synset: list[Any]
    probability: list[Any]
    head: list[Any]
    error: list[Any]
    source: list[Any]

    @classmethod
    def of(cls, rankings: Sequence[Ranking]) -> Firsts:
        bests = [ranking.best for ranking in rankings]
        return cls(
            sense=[ranking.sense for ranking in rankings],
            answer=[best and best.word for best in bests],
            synset=[best and best.synset for best in bests],
            probability=[best and best.probability for best in bests],
            head=[ranking.head for ranking in rankings],
            error=[ranking.error for ranking in rankings],
            source=[ranking.source for ranking in rankings],
        )


class Origin(NamedTuple):
    """Where a gold standard's answers come from, which decides the rankers that can fairly be scored on it."""

    name: str
    from_glosses: bool = False
    model_labelled: bool = False
    language: str = "en"


class Ranker(ABC):
    """Orders candidates, in two tasks: `score` is the paper's, and `rank` is what a user asks for."""

    name: str
    fitted_on: str | None = None
    """The answers that it learnt from, in words that follow "fitted on"; None if it learnt from none."""
    extractors: Sequence[Extractor] = ()
    """The extractors whose columns `score` needs."""
    uses_model_labels = False
    language: str | None = None
    """The only language that it knows; None if it works with any wordnet."""

    @abstractmethod
    def score(self, pairs: pd.DataFrame, features: pd.DataFrame) -> Floats:
        """A number for each (noun, ancestor) pair; higher is better, and NaN leaves the noun unscored.

        Besides the columns that extractors get, `pairs` has `item`, which numbers the inputs, each of which may have
        several senses; and `item_word`, the id of the input's own word. `features` goes row for row with it.
        """

    @abstractmethod
    def rank(self, queries: Sequence[Query]) -> list[Ranking]:
        """Names for each query. A text need not be in the wordnet, nor a name among its ancestors."""

    def rank_bare(self, texts: Sequence[str]) -> list[Ranking]:
        """`rank` for texts with neither a sense nor a context. A ranker that can get there sooner does so here."""
        return self.rank([Query(text) for text in texts])

    def firsts(self, texts: Sequence[str]) -> Firsts:
        """What `rank` puts first for each bare text. This too may have a shorter way."""
        return Firsts.of(self.rank_bare(texts))

    def score_bare(self, pairs: pd.DataFrame) -> Floats | None:
        """Like `score`, with each item's sense unknown. None stands for the paper's rule: take the first sense."""
        return None

    def has_seen(self, word: str) -> bool:
        """Whether it was fitted on answers for this word, which is in lower case with spaces between its parts."""
        return False

    def may_have_seen(self, gold: Origin) -> bool:
        """Whether the answers that it was fitted on may be this gold's own, and not other people's."""
        return True

    def has_seen_in(self, gold: Origin, word: str) -> bool:
        """Whether it may have been fitted on this gold's own answers for this word."""
        return self.may_have_seen(gold) and self.has_seen(word)

    @property
    def reads_glosses(self) -> bool:
        return any(each.reads_glosses for each in self.extractors)

    def not_applicable(self, gold: Origin) -> str | None:
        """Why a score on this gold would mean nothing, in words that follow "it"; None if it would be fair."""
        if gold.from_glosses and self.reads_glosses:
            return "reads the glosses that this gold is made from"
        if gold.model_labelled and self.uses_model_labels:
            return "was built from a model's labels, as this gold is"
        if self.language not in (None, gold.language):
            return "was built for another language"
        return None

    def settings(self) -> dict[str, Any]:
        """Whatever else decides its scores, as JSON. It goes into a result's signature."""
        return {}
