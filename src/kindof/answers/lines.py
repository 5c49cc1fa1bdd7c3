"""Answers as the lines that `kindof rank` prints."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from json.encoder import encode_basestring_ascii as quoted

from kindof.answers.answerer import Answerer
from kindof.answers.results import Answer
from kindof.core.terminal import printable
from kindof.lexicon.lookup import stored_name
from kindof.lexicon.spelling import fold
from kindof.rankers.base import GUESSED, KNOWN, Firsts
from kindof.rankers.default.namer import KnownRanking, Namer

_LINES_AT_ONCE = 50
_REMEMBERED_ENTRIES = 10_000
"""So many entries keep their JSON, of a little over a kilobyte each."""


@lru_cache(maxsize=2000)
def _two_places(probability: float | None) -> str:
    return "" if probability is None else f"{probability:.2f}"


def how_guessed(text: str, head: str | None) -> str:
    """What a guess rests on, in a few words."""
    if head is None:
        return "guessed"
    return f"by its head, {head}" if head in fold(text).replace("-", " ") or head in fold(text) else f"read as {head}"


def text_lines(answerer: Answerer, texts: Sequence[str], firsts: Firsts, emphasise: Callable[[str], str] | None) -> str:
    """A line for each text: itself, its answer, the probability and the sense taken, with tabs between."""
    shown = list(texts) if "".join(texts).isprintable() else list(map(printable, texts))
    words = [word or "" for word in firsts.answer]
    probabilities = list(map(_two_places, firsts.probability))
    edition = stored_name(answerer.taxonomy, "")
    senses = [sense + edition if sense else "" for sense in firsts.sense]
    for at in [at for at, source in enumerate(firsts.source) if source == GUESSED]:
        senses[at] = f"{senses[at]} ({printable(how_guessed(texts[at], firsts.head[at]))})".lstrip()
    if not "".join(words).isprintable():
        words = list(map(printable, words))
    if emphasise:
        words = list(map(emphasise, words))
    return "\n".join(map("\t".join, zip(shown, words, probabilities, senses, strict=True)))


def each_candidate(answers: Sequence[Answer], top: int) -> tuple[list[str], Firsts]:
    """The best `top` candidates of each answer as if each were a first answer, and the text of each."""
    rows = [(answer, candidate) for answer in answers for candidate in answer.candidates[:top] or [None]]
    firsts = Firsts.of([answer.ranking for answer, _ in rows])._replace(
        answer=[candidate and candidate.word for _, candidate in rows],
        probability=[candidate and candidate.probability for _, candidate in rows],
    )
    return [answer.input for answer, _ in rows], firsts


def json_lines(answers: Sequence[Answer], top: int | None) -> Iterator[str]:
    """Each `answer.to_dict(top)` as a line of JSON, a few lines at a time."""
    for start in range(0, len(answers), _LINES_AT_ONCE):
        yield "".join([_json_line(answer, top) for answer in answers[start : start + _LINES_AT_ONCE]])


def _json_line(answer: Answer, top: int | None) -> str:
    ranking = answer.ranking
    if isinstance(ranking, KnownRanking) and not answer.setting.fitted_on:
        return f'{{"input": {quoted(answer.input)}, {_known_json(ranking.namer, top)(ranking.entry)}'
    return json.dumps(answer.to_dict(top)) + "\n"


class _KnownJson:
    """What follows the input in the JSON of a known entry. It is put together from pieces that are encoded once."""

    def __init__(self, namer: Namer, top: int | None) -> None:
        self._namer, self._top = namer, top
        self._end = f'"wordnet": {quoted(namer.taxonomy.edition)}, "source": "{KNOWN}"}}\n'
        self._probabilities = [repr(thousandths / 1000) for thousandths in range(1001)]
        self._template = cache(self._candidate_template)

    def __call__(self, entry: int) -> str:
        namer = self._namer
        categories, thousandths = namer.rankings.columns(namer.table.entry_ranking[entry])
        if self._top:
            categories, thousandths = categories[: self._top], thousandths[: self._top]
        template = ", ".join(map(self._template, categories))
        candidates = template % tuple([self._probabilities[each] for each in thousandths])
        sense = quoted(name) if (name := KnownRanking(namer, entry).sense) else "null"
        _, _, word = namer.spelt(categories[0])
        return f'"sense": {sense}, "answer": {quoted(word)}, "candidates": [{candidates}], {self._end}'

    def _candidate_template(self, category: int) -> str:
        """A candidate's JSON, with %s for its probability."""
        label, synset, word = (quoted(text).replace("%", "%%") for text in self._namer.spelt(category))
        return f'{{"label": {label}, "synset": {synset}, "probability": %s, "word": {word}}}'


@lru_cache(maxsize=2)
def _known_json(namer: Namer, top: int | None) -> Callable[[int], str]:
    return lru_cache(_REMEMBERED_ENTRIES)(_KnownJson(namer, top))
