"""kindof rank."""

import io
import json
import os
import sys
from collections.abc import Iterator
from typing import Any

import click

from kindof.answers.answerer import Answerer
from kindof.answers.results import Answer
from kindof.cli import options
from kindof.core.decoding import MARK, arriving_text
from kindof.core.errors import KindofError
from kindof.core.terminal import note, printable
from kindof.lexicon.lookup import stored_name, suggest

MAX_LINE = 1_000_000


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="WORD...")
@click.option("--top", type=click.IntRange(min=1), metavar="N", help="Show the best N candidates.")
@options.context
@options.answering
@options.encoding
@options.formats("text", "json", "word")
def rank(
    words: tuple[str, ...], top: int | None, context: str | None, encoding: str, style: str, **settings: Any
) -> None:
    """Say what kind of thing each word is.

    A WORD is a noun as people write it, a synset name, a sense key, an offset or an ImageNet id; - reads one from
    each line of standard input. Text output has the input, the answer, its probability and the sense taken.

    \b
    Examples:
      kindof rank rattler chairs n02084071
      kindof rank crane --context "the crane lifted the beam"
      kindof rank "golden retriever" --level basic
      kindof rank - --format json < words.txt
    """
    answerer, piped = Answerer(**settings), "-" in words
    total = unknown = 0
    for batch in _batches(words, encoding):
        answers = answerer.answer(batch, [context] * len(batch) if context else None)
        click.echo("\n".join(_line(answerer, answer, style, top) for answer in answers), color=_colour())
        total, unknown = total + len(answers), unknown + sum(not answer for answer in answers)
        for answer in [] if piped else answers:
            _remarks(answerer, answer, about_senses=style == "text" and len(words) == 1)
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
        *lines, rest = (rest + newlines.decode(piece.replace(MARK, ""))).split("\n")
        if len(rest) > MAX_LINE:
            raise KindofError("standard input has a line far longer than any word; give one word on each line")
        if lines:
            yield lines
    if rest := rest + newlines.decode("", final=True):
        yield [rest.removesuffix("\n")]


def _colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def _line(answerer: Answerer, answer: Answer, style: str, top: int | None) -> str:
    if style == "json":
        return json.dumps(answer.to_dict(top))
    ranked = (
        [(each.word, each.probability) for each in answer.candidates[:top]]
        if top
        else [(answer.answer, answer.probability)]
    )
    if style == "word":
        return "\t".join(word or "" for word, _ in ranked)
    if not answer.sense:
        return f"{printable(answer.input)}\t\t\t"
    sense = stored_name(answerer.taxonomy, answer.sense) + (f" (by its head, {answer.head})" if answer.head else "")
    return "\n".join(
        f"{printable(answer.input)}\t{click.style(word, bold=True)}\t{p:.2f}\t{sense}" for word, p in ranked
    )


def unknown_message(answerer: Answerer, text: str, error: str) -> str:
    near = suggest(answerer.taxonomy, text) if error.startswith("not a noun") else []
    return f"{text[:60]!r}: {error}." + (f" Did you mean {' or '.join(near)}?" if near else "")


def _remarks(answerer: Answerer, answer: Answer, about_senses: bool) -> None:
    if answer.error:
        note(unknown_message(answerer, answer.input, answer.error))
    if answer.details.note:
        note(f"{answer.input}: {answer.details.note}.")
    if about_senses:
        describe_senses(answer)


def describe_senses(answer: Answer) -> None:
    if len(answer.senses) > 1:
        shown = sorted(answer.senses, key=lambda sense: sense.name != answer.sense)[:5]
        note("Senses (to ask about another, give its name, or use --context):")
        for sense in shown:
            note(f" {'*' if sense.name == answer.sense else ' '} {sense.name:<22} {sense.gloss[:70]}")
        if len(answer.senses) > len(shown):
            note(f"   and {len(answer.senses) - len(shown)} more; number them as in WORD.n.01")
