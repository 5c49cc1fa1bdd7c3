"""kindof rank."""

from typing import Any

import click

from kindof.answers.answerer import Answerer
from kindof.answers.printing import print_answers
from kindof.cli import options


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
    print_answers(Answerer(**settings), words, style, top, context, encoding)
