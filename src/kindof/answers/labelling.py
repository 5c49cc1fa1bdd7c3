"""The cells that `label` adds to a table, for files and DataFrames alike."""

import re
from collections.abc import Sequence
from typing import Any

from kindof.answers.answerer import Answerer
from kindof.lexicon.lookup import UnknownNounError, find_id, stored_name
from kindof.lexicon.spelling import fold
from kindof.rankers.base import GUESSED, KNOWN

EMPTY, UNANSWERED = "empty", "unanswered"
_NUMBER = re.compile(r"[0-9]{1,8}")


def column_types(details: bool) -> dict[str, type]:
    types: dict[str, type] = {"kind": str, "kind_synset": str, "kind_probability": float}
    return types | {"kind_sense": str, "kind_source": str} if details else types


class Labeller:
    """Labels one column. `first_texts` are those of its first rows, which show what its words and numbers mean."""

    def __init__(self, answerer: Answerer, first_texts: Sequence[str], *, details: bool = False) -> None:
        self._answerer, self._details = answerer, details
        sample = [text for text in dict.fromkeys(first_texts) if text]
        self._holds_ids = 2 * sum(map(self._is_id, sample)) > len(sample)
        self._firsts = answerer.in_column(sample)

    def __call__(self, texts: Sequence[str]) -> list[tuple[tuple[Any, ...], str]]:
        """For each of some distinct texts: its cells, and its source, or else `EMPTY` or `UNANSWERED`."""
        firsts = self._firsts([self._number(text) if text.isdigit() else text for text in texts])
        columns = [firsts.answer, self._stored(firsts.synset), firsts.probability]
        if self._details:
            own = [
                None if source == GUESSED else sense for sense, source in zip(firsts.sense, firsts.source, strict=True)
            ]
            columns += [self._stored(own), firsts.source]
        outcomes = list(map(_outcome, texts, firsts.answer, firsts.source))
        return list(zip(zip(*columns, strict=True), outcomes, strict=True))

    def _is_id(self, text: str) -> bool:
        try:
            return find_id(self._answerer.taxonomy, fold(text)) is not None
        except UnknownNounError:
            return False

    def _number(self, text: str) -> str:
        """Among ids, an offset, with the zeros that a spreadsheet took from it. Among words, nothing.

        One that begins with a zero is no plain number, and one of the user's examples has its answer, so those stay.
        """
        if self._holds_ids and _NUMBER.fullmatch(text):
            return text.zfill(8)
        return text if text.startswith("0") or self._answerer.is_example(text) else ""

    def _stored(self, names: list[str | None]) -> list[str | None]:
        edition = stored_name(self._answerer.taxonomy, "")
        return [name and name + edition for name in names] if edition else names


def _outcome(text: str, answer: str | None, source: str | None) -> str:
    if answer:
        return source or KNOWN
    return UNANSWERED if text else EMPTY
