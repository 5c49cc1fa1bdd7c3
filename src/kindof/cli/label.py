"""kindof label."""

from typing import Any

import click

from kindof.cli import options
from kindof.core.terminal import counted, note


@click.command()
@options.table
@click.option("--details", is_flag=True, help="Also add kind_sense, the input's own synset, and kind_source.")
@options.into
@options.answering
def label(
    file: str,
    column: str | None,
    no_header: bool,
    output: str | None,
    prefix: str,
    sheet: str | None,
    encoding: str,
    details: bool,
    **settings: Any,
) -> None:
    """Add kind, kind_synset and kind_probability to a CSV, TSV, xlsx or Parquet table.

    \b
    Examples:
      kindof label products.csv --column name -o labelled.csv
      kindof label classes.xlsx --column id --level basic -o classes.xlsx
      kindof label words.txt --no-header --into fruit,dairy,bakery
    """
    from kindof.answers.answerer import Answerer
    from kindof.answers.labelling import UNANSWERED, Labeller, column_types
    from kindof.cli.tables import table_of_nouns
    from kindof.rankers.base import GUESSED, KNOWN
    from kindof.tables.addition import Addition, ByText
    from kindof.tables.writer import write_added

    types = {prefix + name: kind for name, kind in column_types(details).items()}
    with table_of_nouns(file, column, no_header, sheet, encoding) as (table, at):
        labeller = Labeller(Answerer(**settings), table.first_texts(at), details=details)
        labels = ByText(at, labeller)
        write_added(table, Addition(types, labels, at), output)
    outcomes = labels.outcomes()
    note(f"Labelled {counted(outcomes[KNOWN] + outcomes[GUESSED], 'row')}.")
    left = "had no answer" if settings["into"] is None else "fit none of the categories"
    for outcome, remark in (GUESSED, "of them by a guess"), (UNANSWERED, left):
        if outcomes[outcome]:
            note(f"{outcomes[outcome]:,} {remark}, such as {labels.examples[outcome][:40]!r}.")
