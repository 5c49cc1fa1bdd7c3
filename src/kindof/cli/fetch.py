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
    """Get the public human data sets: cao, mcrae, wcl, henry, imagenet, jdm and semeval.

    SemEval-2018 Task 9 comes as semeval-1a-training, semeval-1a-test, and the same for 2a and 1c.

    \b
    Examples:
      kindof fetch
      kindof fetch cao semeval-1a --from ~/Downloads
    """
    from kindof.gold.fetch import fetch as fetched
    from kindof.gold.human import SETS, checkout_folder, fetched_folder, sets_called

    folder, failed = fetched_folder(), []
    for dataset in [each for name in sets or SETS for each in sets_called(name)]:
        click.echo(f"{dataset.name}: {dataset.about}\n  Cite:  {dataset.citation}\n  Terms: {dataset.terms}")
        try:
            new = fetched(dataset, folder, source)
            click.echo(f"  {'Saved as' if new else 'Already at'} {dataset.file(folder)}")
        except KindofError as error:
            note(f"  {error}")
            failed.append(dataset.name)
    if checkout_folder() not in (None, folder):
        note(f"KINDOF_HOME is set, so nothing went to {checkout_folder()}, where the pipeline looks.")
    if failed:
        raise KindofError(f"not fetched: {', '.join(failed)}")
