"""kindof fetch."""

from pathlib import Path

import click

from kindof.core.errors import KindofError
from kindof.core.terminal import note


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
