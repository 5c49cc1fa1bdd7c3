"""kindof utility."""

import json
from typing import Any

import click

from kindof.cli import options
from kindof.core.terminal import note, printable


def _names(_context: click.Context, _option: click.Parameter, value: str | None) -> list[str] | None:
    return None if value is None else [name.strip() for name in value.split(",") if name.strip()]


@click.command()
@click.argument("file", type=click.Path(allow_dash=True))
@click.option("--levels", required=True, callback=_names, metavar="A,B,C", help="The columns that name categories.")
@click.option("--attributes", callback=_names, metavar="X,Y", help="Default: every other column.")
@click.option("--item", metavar="COLUMN", help="The items' names. Default: a column called item, name or id.")
@click.option("--weight", metavar="COLUMN", help="How frequent each item is. Default: all equal.")
@click.option("--ignore", callback=_names, metavar="X,Y", help="Columns to leave out.")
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
    note(f"{result.items:,} items, {result.missing:,} missing cells. Attributes: {', '.join(result.attributes)}.")
    if result.ignored:
        note(f"Not used: {', '.join(result.ignored)}.")
