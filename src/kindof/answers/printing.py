"""What `kindof rank` does: from words and standard input to printed answers."""

import io
import os
import sys
from collections.abc import Iterable, Iterator, Sequence

from kindof.answers import lines
from kindof.answers.answerer import Answerer
from kindof.answers.results import Answer
from kindof.core.decoding import MARK, arriving_text
from kindof.core.errors import KindofError
from kindof.core.terminal import note, printable
from kindof.lexicon.lookup import suggest
from kindof.rankers.base import Firsts

MAX_LINE = 1_000_000
BATCH = 20_000


def print_answers(
    answerer: Answerer,
    words: Sequence[str],
    style: str = "text",
    top: int | None = None,
    context: str | None = None,
    encoding: str = "utf-8",
) -> None:
    """The word "-" stands for each line of standard input. Exits with 1 if a word, or every line, has no answer."""
    piped = "-" in words
    total = unknown = 0
    for batch in _batches(words, encoding):
        contexts = [context] * len(batch) if context else None
        if piped and style != "json" and not top:
            firsts = answerer.firsts(batch, contexts)
            _print(_first_lines(answerer, batch, firsts, style))
            unknown += firsts.answer.count(None)
        else:
            answers = answerer.answer(batch, contexts)
            _print(_lines(answerer, answers, style, top))
            unknown += sum(not answer for answer in answers)
            for answer in [] if piped else answers:
                _remarks(answerer, answer, about_senses=style == "text" and len(words) == 1)
        total += len(batch)
    if unknown and total > 1:
        note(f"{unknown:,} of {total:,} inputs had no answer.")
    if unknown and (not piped or unknown == total):
        raise SystemExit(1)


def _batches(words: Sequence[str], encoding: str) -> Iterator[list[str]]:
    if "-" not in words:
        yield list(words)
        return
    for word in words:
        yield from _stdin(encoding) if word == "-" else [[word]]


def _stdin(encoding: str) -> Iterator[list[str]]:
    """Whatever lines have arrived, so that a program can send one and wait for its answer."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    rest = ""
    for piece in arriving_text(sys.stdin.buffer, "standard input", encoding):  # type: ignore[arg-type]
        if "\0" in piece:
            raise KindofError(f"standard input is not {encoding} text; give one word on each line, or --encoding")
        # Files that were joined end to end have a mark at the start of each.
        *ended, rest = (rest + newlines.decode(piece.replace(MARK, ""))).split("\n")
        if len(rest) > MAX_LINE:
            raise KindofError("standard input has a line far longer than any word; give one word on each line")
        for start in range(0, len(ended), BATCH):
            yield ended[start : start + BATCH]
    if rest := rest + newlines.decode("", final=True):
        yield [rest.removesuffix("\n")]


def _print(pieces: Iterable[str]) -> None:
    sys.stdout.writelines(pieces)
    sys.stdout.flush()


def _bold(text: str) -> str:
    return f"\x1b[1m{text}\x1b[0m"


def _first_lines(answerer: Answerer, texts: list[str], firsts: Firsts, style: str) -> list[str]:
    if style == "word":
        return ["\n".join([printable(word) if word else "" for word in firsts.answer]), "\n"]
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    return [lines.text_lines(answerer, texts, firsts, _bold if colour else None), "\n"]


def _lines(answerer: Answerer, answers: list[Answer], style: str, top: int | None) -> Iterable[str]:
    if style == "json":
        return lines.json_lines(answers, top)
    if style == "word":
        words = ("\t".join(printable(each.word) for each in answer.candidates[: top or 1]) for answer in answers)
        return ["\n".join(words), "\n"]
    return _first_lines(answerer, *lines.each_candidate(answers, top or 1), style)


def unknown_message(answerer: Answerer, text: str, error: str) -> str:
    near = suggest(answerer.taxonomy, text) if error.startswith("not a noun") else []
    return f"{text[:60]!r}: {error}." + (f" Did you mean {' or '.join(near)}?" if near else "")


def _remarks(answerer: Answerer, answer: Answer, about_senses: bool) -> None:
    if answer.error:
        note(unknown_message(answerer, answer.input, answer.error))
    if answer.note:
        note(f"{answer.input}: {answer.note}.")
    if about_senses:
        describe_senses(answerer, answer)


def describe_senses(answerer: Answerer, answer: Answer) -> None:
    if len(answer.senses) > 1:
        shown = sorted(answer.senses, key=lambda sense: sense.name != answer.sense)[:5]
        ways = "give its name, or use --context" if answerer.taxonomy.is_english else "give its name"
        note(f"Senses (to ask about another, {ways}):")
        for sense in shown:
            note(f" {'*' if sense.name == answer.sense else ' '} {sense.name:<22} {sense.gloss[:70]}")
        if len(answer.senses) > len(shown):
            note(f"   and {len(answer.senses) - len(shown)} more; number them as in WORD.n.01")
