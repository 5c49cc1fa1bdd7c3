"""kindof evaluate, fetch and utility."""

import json
from pathlib import Path
from typing import Any

import click

from kindof.cli import options
from kindof.errors import KindofError
from kindof.terminal import note, printable

_ROLES = ("word", "answer", "votes", "sense", "participant")


@click.command()
@click.argument("gold")
@options.resources
@click.option("--disable", multiple=True, metavar="NAME", help="Leave an extractor out.")
@click.option("--replace", multiple=True, metavar="OLD=NEW", help="Put extractor NEW in the place of OLD.")
@options.together(
    *(click.option(f"--{role}-column", role, metavar="NAME", help=f"If not '{role}'.") for role in _ROLES)
)
@options.reading
@click.option("--test-words", is_flag=True, help="Score only the third of all words that nothing was tuned on.")
@click.option("--details", is_flag=True, help="List each ranker's worst misses, and all that was not scored.")
@options.formats("text", "json", "markdown", "latex")
def evaluate(gold: str, replace: tuple[str, ...], details: bool, style: str, **settings: Any) -> None:
    """Score every ranker on a gold standard.

    GOLD is a table with word and answer, and optionally votes, sense and participant; or definitions, quoted, or a
    fetched set: cao, mcrae, wcl or imagenet.

    \b
    Examples:
      kindof evaluate cao --test-words
      kindof evaluate answers.xlsx --word-column noun --features features/ --format latex
    """
    from kindof.evaluation.api import evaluate as evaluated

    if bad := [each for each in replace if "=" not in each]:
        raise KindofError(f"--replace takes OLD=NEW, not {bad[0]!r}")
    columns = {role: name for role in _ROLES if (name := settings.pop(role))}
    result = evaluated(gold, columns=columns, replace=dict(each.split("=", 1) for each in replace), **settings)
    click.echo(result.format(style, details=details))


@click.command()
@click.argument("sets", nargs=-1, metavar="[SET]...")
@click.option(
    "--from", "source", type=click.Path(exists=True, file_okay=False, path_type=Path), help="A folder of local copies."
)
def fetch(sets: tuple[str, ...], source: Path | None) -> None:
    """Get the public human data sets: cao, mcrae, wcl, henry and imagenet.

    \b
    Examples:
      kindof fetch
      kindof fetch cao mcrae --from ~/Downloads
    """
    from kindof.gold.fetch import fetch as fetched
    from kindof.gold.human import SETS, fetched_folder

    if unknown := [name for name in sets if name.lower() not in SETS]:
        raise KindofError(f"there is no set {unknown[0]!r}; choose among {', '.join(SETS)}")
    failed = []
    for dataset in [SETS[name.lower()] for name in sets or SETS]:
        click.echo(f"{dataset.name}: {dataset.about}\n  Cite:  {dataset.citation}\n  Terms: {dataset.terms}")
        try:
            new = fetched(dataset, fetched_folder(), source)
            click.echo(f"  {'Saved as' if new else 'Already at'} {dataset.file()}")
        except KindofError as error:
            note(f"  {error}")
            failed.append(dataset.name)
    if failed:
        raise KindofError(f"not fetched: {', '.join(failed)}")


def _names(_context: click.Context, _option: click.Parameter, value: str | None) -> list[str] | None:
    return None if value is None else [name.strip() for name in value.split(",") if name.strip()]


@click.command()
@click.argument("file", type=click.Path(allow_dash=True))
@click.option("--levels", required=True, callback=_names, metavar="A,B,C", help="The columns that name categories.")
@click.option("--attributes", callback=_names, metavar="X,Y", help="Default: every other column.")
@click.option("--item", metavar="COLUMN", help="The items' names. Default: a column called item, name or id.")
@click.option("--weight", metavar="COLUMN", help="How frequent each item is. Default: all equal.")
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

    from kindof.categories.api import utility as measured
    from kindof.categories.levels import TITLES

    result = measured(file, **settings)
    if output:
        from kindof import plots

        plots.save(plots.utility(result, TITLES), output)
    if style == "json":
        click.echo(json.dumps(result.to_dict(), indent=1))
        return
    rows = [
        [title, *(figures[key] for figures in result.levels.values()), printable(" = ".join(result.best(key)))]
        for key, title in TITLES.items()
    ]
    click.echo(tabulate(rows, ["", *map(printable, result.levels), "Prefers"], floatfmt=".4g"))
    best = result.best("cu_category")
    click.echo(printable(f"Predicted basic level, by CU(c,F): {' = '.join(best)}{' (a tie)' * (len(best) > 1)}"))
    note(f"{result.items:,} items, {result.missing:,} missing cells. Attributes: {', '.join(result.attributes)}.")
