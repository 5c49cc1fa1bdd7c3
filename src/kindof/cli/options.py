"""Options that several commands share."""

from collections.abc import Callable
from typing import Any

import click


def together(*options: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def formats(*names: str) -> Callable[[Any], Any]:
    return click.option(
        "--format", "style", type=click.Choice(names, case_sensitive=False), default=names[0], show_default=True
    )


wordnet = click.option(
    "--wordnet", metavar="SOURCE", help="A lexicon installed for wn, a WN-LMF file or a Princeton folder. Default: 3.0."
)
resources = together(
    wordnet,
    click.option("--counts", metavar="FILE", help="A file from 'kindof count', or infini-gram."),
    click.option("--features", type=click.Path(), multiple=True, metavar="DIR", help="A folder of extractors."),
)
answering = together(
    click.option(
        "--level",
        type=click.Choice(["superordinate", "basic"], case_sensitive=False),
        default="superordinate",
        help="basic gives the everyday name, which may be the word itself.",
    ),
    click.option("--ancestors", is_flag=True, help="Answer only with a WordNet ancestor of a known noun."),
    click.option("--ranker", default="default", metavar="NAME", help="A model's file, or SD, PMI, LR, combined, ..."),
    resources,
)
into = click.option(
    "--into", metavar="A,B,C|FILE", help="Answer with one of your categories. FILE has category, and may have example."
)
context = click.option("--context", metavar="TEXT", help="A sentence that shows which sense is meant.")
encoding = click.option("--encoding", default="utf-8", show_default=True, help="The encoding of text files.")
reading = together(click.option("--sheet", help="The sheet of a workbook."), encoding)
table = together(
    click.argument("file", type=click.Path(allow_dash=True)),
    click.option("--column", help="The name of the column that holds the nouns."),
    click.option("--no-header", is_flag=True, help="The first row is data. --column is then a number, 1 by default."),
    click.option(
        "-o",
        "--output",
        type=click.Path(readable=False),
        help="Write here, in the format of the ending. Default: stdout.",
    ),
    click.option("--prefix", default="", help="Put this before the names of the new columns."),
    reading,
)
