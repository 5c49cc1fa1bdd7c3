"""kindof utility."""

import json
from itertools import islice
from typing import TYPE_CHECKING, Any

import click

from kindof.cli import options
from kindof.core.terminal import note, printable

if TYPE_CHECKING:
    from kindof.categories.levels import Part

MOST_SHARES = 10


def _names(_context: click.Context, _option: click.Parameter, value: str | None) -> list[str]:
    return [name.strip() for name in (value or "").split(",") if name.strip()]


item_columns = options.together(
    click.option("--attributes", callback=_names, metavar="X,Y", help="Default: every other column."),
    click.option("--include", callback=_names, metavar="X,Y", help="Attributes that look like something else."),
    click.option("--item", metavar="COLUMN", help="The items' names. Default: a column called item, name or id."),
    click.option("--weight", metavar="COLUMN", help="How frequent each item is. Default: all equal."),
    click.option("--ignore", callback=_names, metavar="X,Y", help="Columns to leave out."),
)


@click.command()
@click.argument("file", type=click.Path(allow_dash=True))
@click.option("--levels", required=True, callback=_names, metavar="A,B,C", help="The columns that name categories.")
@item_columns
@click.option("--within", metavar="CATEGORY", help="Take this category as the context population.")
@click.option("-o", "--output", type=click.Path(), help="Draw a plot, as .png, .svg or .pdf.")
@options.reading
@options.formats("text", "json")
def utility(file: str, output: str | None, style: str, **settings: Any) -> None:
    """Category utility and its rivals, for each level of a hierarchy.

    FILE has a row for each item, and columns for its categories and its attributes. A cell that is empty, ?, NA, N/A,
    NaN or a spreadsheet's error leaves the item out of that one attribute.

    \b
    Example:
      kindof utility tools.csv --levels top,middle,bottom -o levels.png
    """
    from tabulate import tabulate

    from kindof.api.categories import utility as measured
    from kindof.categories.levels import TITLES

    result = measured(file, **settings)
    if output:
        from kindof.categories import plots
        from kindof.core import pictures

        pictures.save(plots.utility(result, TITLES), output)
    if style == "json":
        click.echo(json.dumps(result.to_dict(), indent=1))
        return
    rows = [
        [title, *(figures[key] for figures in result.levels.values()), printable(" = ".join(result.best(key)))]
        for key, title in TITLES.items()
    ]
    click.echo(tabulate(rows, ["", *map(printable, result.levels), "Prefers"], floatfmt=".4g"))
    best = result.best("cu_category")
    tie = " (a tie)" if len(best) > 1 else ""
    click.echo(printable(f"Predicted basic level, by CU(c,F): {' = '.join(best)}{tie}"))
    click.echo("\nShares of each level's CU(c,F), guessing:")
    for level, shares in result.shares.items():
        click.echo(printable(f"{level}, by category: {listed_shares(shares.categories)}"))
        click.echo(printable(f"{level}, by attribute: {listed_shares(shares.attributes)}"))
    note_columns(result.items, result.missing, result.attributes, result.ignored)


def listed_shares(parts: "dict[str, Part]") -> str:
    """The greatest shares, on one line."""
    shown = [f"{name} {part.share:.0%}" for name, part in islice(parts.items(), MOST_SHARES)]
    if len(parts) > MOST_SHARES:
        shown.append(f"and {len(parts) - MOST_SHARES:,} more")
    return ", ".join(shown)


def note_columns(items: int, missing: int, attributes: list[str], ignored: list[str]) -> None:
    """Say which columns were taken, and which were not."""
    note(f"{items:,} items, {missing:,} missing cells. Attributes: {', '.join(attributes)}.")
    if ignored:
        note(f"Not used: {', '.join(ignored)}.")
