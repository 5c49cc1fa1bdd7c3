"""kindof label."""

from collections import Counter
from typing import Any

import click

from kindof.cli import options
from kindof.core.terminal import note

REMEMBERED = 200_000


@click.command()
@options.table
@options.answering
def label(
    file: str, column: str, output: str | None, prefix: str, sheet: str | None, encoding: str, **settings: Any
) -> None:
    """Add kind, kind_synset and kind_probability to a CSV, TSV, xlsx or Parquet table.

    \b
    Examples:
      kindof label products.csv --column name -o labelled.csv
      kindof label classes.xlsx --column id --level basic -o classes.xlsx
    """
    from kindof.answers.answerer import Answerer
    from kindof.api.answers import LABEL_TYPES, label_cells
    from kindof.tables.reader import open_table
    from kindof.tables.writer import Addition, write_added

    answerer = Answerer(**settings)
    known: dict[str, tuple[tuple[Any, ...], str]] = {}
    outcomes: Counter[str] = Counter()
    examples: dict[str, str] = {}

    def values(texts: list[str]) -> list[tuple[Any, ...]]:
        if len(known) > REMEMBERED:
            known.clear()
        answers = answerer.answer([text for text in dict.fromkeys(texts) if text not in known])
        for answer, cells in zip(answers, label_cells(answerer, answers), strict=True):
            outcome = "empty" if not answer.input else "unknown" if not answer else "head" if answer.head else "found"
            known[answer.input] = cells, outcome
            examples.setdefault(outcome, answer.input[:40])
        outcomes.update(known[text][1] for text in texts)
        return [known[text][0] for text in texts]

    with open_table(file, [column], sheet=sheet, encoding=encoding) as table:
        types = {prefix + name: kind for name, kind in LABEL_TYPES.items()}
        write_added(table, Addition(table.column(column) or 0, types, values), output)
    note(f"Labelled {outcomes['found'] + outcomes['head']:,} rows.")
    for outcome, what in ("head", "answered through a compound's head"), ("unknown", "had no answer"):
        if outcomes[outcome]:
            note(f"{outcomes[outcome]:,} {what}, such as {examples[outcome]!r}.")
