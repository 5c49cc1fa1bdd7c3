"""kindof cluster."""

from typing import TYPE_CHECKING, Any

import click

from kindof.cli import options
from kindof.cli.utility import item_columns, listed_shares, note_columns
from kindof.core.terminal import counted, note

if TYPE_CHECKING:
    from kindof.categories.clusters import Clustering

TELLING_SHOWN = 3
CLUSTERS_SHOWN = 50


@click.command()
@click.argument("file", type=click.Path(allow_dash=True))
@click.option(
    "--groups", type=int, metavar="K", help="So many clusters. Default: as many as give the best mean utility."
)
@click.option("--depth", default=1, metavar="N", help="Split the clusters again, to make N nested levels.")
@item_columns
@click.option("--no-header", is_flag=True, help="The first row is data. Columns are then named by number, from 1.")
@click.option(
    "-o", "--output", type=click.Path(readable=False), help="Write here, in the format of the ending. Default: stdout."
)
@click.option("--prefix", default="", help="Put this before the names of the new columns.")
@options.reading
def cluster(
    file: str,
    groups: int | None,
    depth: int,
    no_header: bool,
    output: str | None,
    prefix: str,
    sheet: str | None,
    encoding: str,
    **uses: Any,
) -> None:
    """Cluster a table's items for the greatest category utility, and add cluster.

    FILE has a row for each item, and a column for each attribute, whose values are taken as mere labels. A cell that
    is empty, ?, NA, N/A, NaN or a spreadsheet's error leaves the item out of that one attribute. What each cluster is
    like is written to standard error.

    \b
    Examples:
      kindof cluster zoo.csv --item animal --ignore type --groups 7 -o clustered.csv
      kindof cluster votes.csv --depth 2 -o nested.csv
      kindof utility nested.csv --levels cluster,cluster_2
    """
    from kindof.categories.clusters import cluster_items, level_columns
    from kindof.categories.items import MAX_ITEMS, read_items, require_header
    from kindof.tables.addition import Addition, by_line
    from kindof.tables.reader import as_frame, read_table
    from kindof.tables.writer import check_addition, write_added

    columns = level_columns(depth, prefix)
    named = [*uses["attributes"], *uses["include"], *uses["ignore"], *filter(None, [uses["item"], uses["weight"]])]
    with read_table(file, [] if no_header else named, sheet=sheet, encoding=encoding, header=not no_header) as table:
        check_addition(table, columns, output)
        frame = as_frame(table, MAX_ITEMS)
        if no_header:
            frame.columns = [str(number) for number in range(1, frame.shape[1] + 1)]
        else:
            require_header(frame, table.name)
        items = read_items(frame, name=table.name, **uses)
        lines = frame.index[items.positions].tolist()
        del frame  # It is most of the memory in use.
        clustering = cluster_items(items, groups, columns, table.name)
        cells = dict(zip(lines, map(tuple, clustering.numbers.tolist()), strict=True))
        write_added(table, Addition(dict.fromkeys(columns, int), by_line(cells, len(columns))), output)
    _describe(clustering)


def _describe(clustering: "Clustering") -> None:
    for column, level in clustering.levels.items():
        groups = len(level.clusters)
        note(f"{column}: K = {groups}, utility {level.utility:.4g}, or {level.utility / groups:.4g} a cluster.")
        for each in level.clusters[:CLUSTERS_SHOWN]:
            telling = [
                f"{value.attribute} = {value.value} ({value.inside:.0%} against {value.around:.0%})"
                for value in each.telling[:TELLING_SHOWN]
            ]
            title = f"{each.number} (in {each.parent})" if each.parent else f"{each.number}"
            size = counted(each.items, "item")
            note(f"  {title}: {size}, share {each.share:.0%}. {', '.join(telling) or 'No value stands out'}.")
        if groups > CLUSTERS_SHOWN:
            note(f"  And {groups - CLUSTERS_SHOWN:,} more.")
        note(f"  By attribute: {listed_shares(level.attributes)}.")
    note_columns(len(clustering.numbers), clustering.missing, clustering.attributes, clustering.ignored)
    if clustering.unknown:
        note(f"Items with every attribute missing, which were put in the largest cluster: {clustering.unknown:,}.")
