"""kindof label and kindof group."""

from collections import Counter
from typing import Any

import click

from kindof.cli import options
from kindof.errors import KindofError
from kindof.terminal import note

REMEMBERED = 200_000
table_options = options.together(
    click.argument("file", type=click.Path(allow_dash=True)),
    click.option("--column", required=True, help="The column that holds the nouns."),
    click.option("-o", "--output", type=click.Path(), help="Write here, in the format of the ending. Default: stdout."),
    click.option("--prefix", default="", help="Put this before the names of the new columns."),
    options.reading,
)


@click.command()
@table_options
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
    from kindof.answers.api import LABEL_TYPES, label_cells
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


@click.command()
@table_options
@click.option(
    "--groups", type=click.IntRange(min=1), metavar="K", help="At most this many. Default: chosen for the list."
)
@options.wordnet
def group(
    file: str,
    column: str,
    output: str | None,
    prefix: str,
    sheet: str | None,
    encoding: str,
    groups: int | None,
    wordnet: str | None,
) -> None:
    """Sort a table's nouns into natural categories, and add group and group_synset.

    \b
    Examples:
      kindof group shopping.csv --column item
      kindof group imagenet.csv --column synset --groups 67 -o grouped.csv
    """
    from dataclasses import replace

    from kindof.categories.api import GROUP_TYPES, group_cells
    from kindof.categories.grouping import MAX_ITEMS, UNKNOWN
    from kindof.lexicon.editions import open_wordnet
    from kindof.tables.reader import open_table, text
    from kindof.tables.writer import Addition, write_added

    with open_table(file, [column], sheet=sheet, encoding=encoding) as table:
        at, rows = table.column(column) or 0, []
        for row in table.rows:
            rows.append(row)
            if len(rows) > MAX_ITEMS:
                raise KindofError(f"{file} has more than {MAX_ITEMS:,} rows, which is the limit for grouping")
        texts = ["", *(text(row.cells[at]) for row in rows if at < len(row.cells))]
        cells = dict(zip(texts, group_cells(open_wordnet(wordnet), texts, groups), strict=True))
        types = {prefix + name: kind for name, kind in GROUP_TYPES.items()}
        write_added(
            replace(table, rows=iter(rows)), Addition(at, types, lambda batch: [cells[each] for each in batch]), output
        )
    unknown = sum(cells[each][0] == UNKNOWN for each in texts)
    note(
        f"{len({synset for _, synset in cells.values() if synset})} groups." + f" {unknown:,} unknown." * bool(unknown)
    )
