"""kindof group."""

import click

from kindof.cli import options
from kindof.core.errors import KindofError
from kindof.core.terminal import note


@click.command()
@options.table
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

    from kindof.api.groups import GROUP_TYPES, group_cells
    from kindof.grouping.search import MAX_ITEMS, UNKNOWN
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
