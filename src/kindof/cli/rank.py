"""kindof rank."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import click

from kindof.answers import lines
from kindof.answers.answerer import Answerer
from kindof.answers.results import Answer
from kindof.cli import options
from kindof.core.decoding import MARK, arriving_text
from kindof.core.errors import KindofError
from kindof.core.terminal import note, printable
from kindof.lexicon.lookup import suggest
from kindof.rankers.base import Firsts

MAX_LINE = 1_000_000
BATCH = 20_000


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="WORD...")
@click.option("--top", type=click.IntRange(min=1), metavar="N", help="Show the best N candidates.")
@options.into
@options.context
@options.answering
@options.encoding
@options.formats("text", "json", "word")
def rank(
    words: tuple[str, ...], top: int | None, context: str | None, encoding: str, style: str, **settings: Any
) -> None:
    """Say what kind of thing each word is.

    A WORD is any noun, name or noun phrase, or a synset name, a sense key, an offset or an ImageNet id; - reads one
    from each line of standard input. Text output has the input, the answer, its probability and the sense taken.

    \b
    Examples:
      kindof rank rattler smartphone "Basmati rice 1 kg" n02084071
      kindof rank crane --context "the crane lifted the beam"
      kindof rank "golden retriever" --level basic
      kindof rank leek plum --into fruit,vegetables
      kindof rank - --format json < words.txt
    """
    answerer, piped = Answerer(**settings), "-" in words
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


def _batches(words: tuple[str, ...], encoding: str) -> Iterator[list[str]]:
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


def _first_lines(answerer: Answerer, texts: list[str], firsts: Firsts, style: str) -> list[str]:
    if style == "word":
        return ["\n".join([printable(word) if word else "" for word in firsts.answer]), "\n"]
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    return [lines.text_lines(answerer, texts, firsts, partial(click.style, bold=True) if colour else None), "\n"]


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
