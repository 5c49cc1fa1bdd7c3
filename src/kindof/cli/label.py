"""kindof label."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import click

from kindof.cli import options
from kindof.core.terminal import note

if TYPE_CHECKING:
    from kindof.answers.answerer import Answerer
    from kindof.answers.results import Answer
    from kindof.tables.addition import Cells

_REMARKS = {"head": "answered through a compound's head", "unknown": "had no answer"}


@click.command()
@options.table
@options.answering
def label(
    file: str,
    column: str | None,
    no_header: bool,
    output: str | None,
    prefix: str,
    sheet: str | None,
    encoding: str,
    **settings: Any,
) -> None:
    """Add kind, kind_synset and kind_probability to a CSV, TSV, xlsx or Parquet table.

    \b
    Examples:
      kindof label products.csv --column name -o labelled.csv
      kindof label classes.xlsx --column id --level basic -o classes.xlsx
      kindof label words.txt --no-header
    """
    from kindof.answers.answerer import Answerer
    from kindof.api.answers import LABEL_TYPES
    from kindof.cli.tables import table_of_nouns
    from kindof.tables.addition import Addition, ByText
    from kindof.tables.writer import write_added

    types = {prefix + name: kind for name, kind in LABEL_TYPES.items()}
    with table_of_nouns(file, column, no_header, sheet, encoding) as (table, at):
        labels = ByText(at, partial(_labelled, Answerer(**settings)))
        write_added(table, Addition(types, labels, at), output)
    outcomes = labels.outcomes()
    note(f"Labelled {outcomes['found'] + outcomes['head']:,} rows.")
    for outcome, remark in _REMARKS.items():
        if outcomes[outcome]:
            note(f"{outcomes[outcome]:,} {remark}, such as {labels.examples[outcome][:40]!r}.")


def _labelled(answerer: Answerer, texts: list[str]) -> list[tuple[Cells, str]]:
    """The new cells for each of some distinct texts, and how it went."""
    from kindof.api.answers import label_cells

    answers = answerer.answer(texts)
    return list(zip(label_cells(answerer, answers), map(_outcome, answers), strict=True))


def _outcome(answer: Answer) -> str:
    if not answer:
        return "unknown" if answer.input else "empty"
    return "head" if answer.head else "found"
