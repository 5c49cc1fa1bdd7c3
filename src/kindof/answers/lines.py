"""Answers as the lines that `kindof rank` prints."""

import json
from collections.abc import Callable, Sequence
from functools import lru_cache

from kindof.answers.answerer import Answerer
from kindof.answers.results import Answer
from kindof.core.terminal import printable
from kindof.lexicon.lookup import stored_name
from kindof.lexicon.spelling import fold
from kindof.rankers.base import GUESSED, Candidate, Firsts

_TWO_PLACES = {thousandths / 1000: f"{thousandths / 1000:.2f}" for thousandths in range(1001)}


def how_guessed(text: str, head: str | None) -> str:
    """What a guess rests on, in a few words."""
    if head is None:
        return "guessed"
    return f"by its head, {head}" if head in fold(text).replace("-", " ") or head in fold(text) else f"read as {head}"


def text_lines(answerer: Answerer, texts: Sequence[str], firsts: Firsts, emphasise: Callable[[str], str] | None) -> str:
    """A line for each text: itself, its answer, the probability and the sense taken, with tabs between."""
    shown = list(texts) if "".join(texts).isprintable() else list(map(printable, texts))
    words = [word or "" for word in firsts.answer]
    probabilities = [_TWO_PLACES.get(p, "") for p in firsts.probability]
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


@lru_cache(maxsize=100_000)
def _candidate_json(candidate: Candidate) -> str:
    return json.dumps(candidate._asdict())


def json_line(answer: Answer, top: int | None) -> str:
    """`answer.to_dict(top)` as JSON. Most candidates recur, and are encoded once."""
    start, _, end = json.dumps(answer.to_dict(0)).partition('"candidates": []')
    return f'{start}"candidates": [{", ".join(map(_candidate_json, answer.candidates[:top]))}]{end}'
