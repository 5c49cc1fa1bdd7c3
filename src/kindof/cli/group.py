"""kindof group."""

import click

from kindof.cli import options
from kindof.core.terminal import counted, note


@click.command()
@options.table
@click.option(
    "--groups", type=click.IntRange(min=1), metavar="K", help="At most this many. Default: chosen for the list."
)
@options.wordnet
def group(
    file: str,
    column: str | None,
    no_header: bool,
    output: str | None,
    prefix: str,
    sheet: str | None,
    encoding: str,
    groups: int | None,
    wordnet: str | None,
) -> None:
    """Sort a table's words or phrases into named groups, and add group and group_synset.

    \b
    Examples:
      kindof group shopping.csv --column item
      kindof group words.txt --no-header
      kindof group imagenet.csv --column synset --groups 67 -o grouped.csv
    """
    from kindof.api.groups import GROUP_TYPES, group_cells
    from kindof.cli.tables import table_of_nouns
    from kindof.grouping.groups import MAX_ITEMS, UNKNOWN
    from kindof.lexicon.editions import open_wordnet
    from kindof.tables.addition import Addition
    from kindof.tables.writer import check_addition, write_added

    types = {prefix + name: kind for name, kind in GROUP_TYPES.items()}
    with table_of_nouns(file, column, no_header, sheet, encoding) as (table, at):
        check_addition(table, types, output)
        texts = [text for block in table.hold(MAX_ITEMS) for text in block.texts(at)]
        cells = dict(zip(texts, group_cells(open_wordnet(wordnet), texts, groups), strict=True))
        write_added(table, Addition(types, lambda block: [cells[text] for text in block.texts(at)], at), output)
    made = len({synset for _, synset in cells.values() if synset})
    summary = f"{counted(made, 'group')}."
    unknown = sum(cells[text][0] == UNKNOWN for text in texts)
    note(f"{summary} {unknown:,} unknown." if unknown else summary)
