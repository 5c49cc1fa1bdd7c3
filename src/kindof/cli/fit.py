"""kindof fit."""

from typing import Any

import click

from kindof.cli import options
from kindof.cli.evaluate import gold_options, gold_settings


@click.command()
@click.argument("gold")
@click.option("-o", "--output", required=True, metavar="MODEL", help="The file to save the ranker in.")
@click.option("--training-words", is_flag=True, help="Leave out the third of all words that --test-words scores.")
@options.wordnet
@gold_options
@options.formats("text", "json")
def fit(gold: str, style: str, **settings: Any) -> None:
    """Fit a ranker on your own gold standard, to use as --ranker MODEL.

    GOLD is anything that 'kindof evaluate' takes. The report has a cross-validated score, beside the default ranker's.

    \b
    Examples:
      kindof fit answers.csv -o ours.kindof
      kindof rank rattler --ranker ours.kindof
      kindof evaluate more-answers.csv --ranker ours.kindof
    """
    from kindof.api.fitting import fit as fitted

    click.echo(fitted(gold, **gold_settings(settings)).format(style))
