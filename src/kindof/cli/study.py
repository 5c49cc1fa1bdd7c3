"""kindof study."""

import json
import sys
from pathlib import Path
from typing import Any

import click

from kindof.cli import options
from kindof.core.errors import KindofError
from kindof.core.terminal import note, printable

database = click.argument("path", metavar="STUDY.db", type=click.Path(dir_okay=False, path_type=Path))
existing = click.Path(exists=True, dir_okay=False, path_type=Path)
exclusions = options.together(
    click.option(
        "--max-failed", type=click.IntRange(min=0), metavar="N", help="Leave out who failed more attention checks."
    ),
    click.option("--finished-only", is_flag=True, help="Leave out who did not finish."),
)


@click.group()
def study() -> None:
    """Run the paper's naming study in a browser.

    \b
    Example:
      kindof study create lab.db --words words.txt --consent consent.txt
      kindof study serve lab.db
      kindof study export lab.db -o eval/gold/lab.csv
    """


@study.command()
@database
@click.option(
    "--words", type=existing, help="A word on each line, or a table with word and sense. Default: the paper's sample."
)
@click.option("--consent", type=existing, help="Your consent text.")
@click.option("--title", help="The heading of the first page.")
@click.option("--free-answers", is_flag=True, help="Participants type an answer instead of choosing.")
@click.option("--per-participant", type=click.IntRange(min=1), metavar="N", help="Nouns for each. Default: all.")
@click.option("--checks", type=click.IntRange(0, 100), metavar="N", help="Attention checks for each.")
@click.option("--completion-code", help="Shown to those who finish.")
@click.option("--id-parameter", metavar="NAME", help="The link's id, such as PROLIFIC_PID. Default: participant.")
@click.option("--max-participants", type=click.IntRange(min=1), metavar="N", help="Default: 5000.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask before creating it.")
@click.option("--dry-run", is_flag=True, help="Only show the nouns.")
@options.wordnet
@options.reading
def create(
    path: Path,
    words: Path | None,
    consent: Path | None,
    free_answers: bool,
    yes: bool,
    dry_run: bool,
    wordnet: str | None,
    sheet: str | None,
    encoding: str,
    **settings: Any,
) -> None:
    """Show each noun's sense and candidates, then make the study."""
    from kindof.answers.answerer import Answerer
    from kindof.study import database, materials

    database.refuse_existing(path)
    answerer = Answerer(wordnet=wordnet)
    entries = materials.read_entries(words, sheet, encoding) if words else materials.sample_entries(answerer)
    nouns = materials.make_nouns(answerer, entries, str(words or "the sample"))
    if (settings["per_participant"] or 0) > len(nouns):
        raise KindofError(f"--per-participant is {settings['per_participant']}, but there are only {len(nouns)} nouns")
    settings |= {
        "consent": consent and materials.read_text(consent, encoding).strip(),
        "task": "free" if free_answers else None,
    }
    if settings["consent"] == "":
        raise KindofError(f"{consent} is empty")
    for noun in nouns:
        gloss = answerer.answer([noun.sense])[0].senses[0].gloss
        click.echo(printable(f"{noun.word} ({noun.sense}): {gloss}"))
        click.echo(f"    {', '.join(label for label, _ in noun.candidates)}")
    note("To change a sense, put its name in the list, or use a table with word and sense columns.")
    if dry_run:
        return
    if not yes and sys.stdin.isatty():
        click.confirm(f"Create {path} with these {len(nouns)} nouns?", default=True, abort=True, err=True)
    given = {name: value for name, value in settings.items() if value is not None}
    database.create(path, nouns, database.Settings(answerer.taxonomy.edition, **given))
    if not consent:
        note("The consent page has a generic text; a real study needs your own, from --consent.")
    note(f"Created {path} with {len(nouns)} nouns. Next: kindof study serve {path}")


@study.command()
@database
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--https", is_flag=True, help="It is behind an HTTPS proxy: send the cookie over HTTPS only.")
def serve(path: Path, port: int, host: str, https: bool) -> None:
    """Run the study until interrupted."""
    import logging

    from waitress.server import create_server

    from kindof.study.database import Study
    from kindof.study.web import MAX_REQUEST, make_app

    opened = Study(path)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    limits: Any = {
        "max_request_body_size": MAX_REQUEST,
        "max_request_header_size": MAX_REQUEST,
        "connection_limit": 900,
    }
    try:
        server: Any = create_server(
            make_app(opened, https=https), host=host, port=port, threads=8, asyncore_use_poll=True, **limits
        )
    except (OSError, ValueError) as error:
        raise KindofError(f"cannot listen on {host}, port {port}: {error}") from error
    address = f"http://{f'[{host}]' if ':' in host else host}:{port or server.effective_port}/"
    click.echo(f"Participants: {address}   (with an id: {address}?{opened.settings.id_parameter}=ID)")
    click.echo(f"Results (keep this link secret): {address}results-{opened.settings.secret}")
    server.run()


@study.command()
@database
@exclusions
@click.option("-o", "--output", type=click.Path(), help="Draw Figure 2, as .png, .svg or .pdf.")
@options.formats("text", "json")
def analyse(path: Path, output: str | None, style: str, **excluded: Any) -> None:
    """Print progress, each noun's votes, and the agreement between participants."""
    from tabulate import tabulate

    from kindof.core import pictures
    from kindof.evaluation import plots
    from kindof.study import results
    from kindof.study.database import Study

    found = results.summary(Study(path), **excluded)
    if output:
        if not found["agreement"].get("nouns"):
            raise KindofError("Figure 2 needs choices from the candidates, and this study has none")
        pictures.save(plots.vote_histograms(found["agreement"]), output)
    if style == "json":
        click.echo(json.dumps(found, indent=1))
        return
    rows = [list(map(printable, row)) for row in results.noun_rows(found)]
    click.echo(tabulate(rows, results.NOUN_HEADERS, disable_numparse=True), nl=True)
    click.echo("\n" + tabulate(results.headlines(found), tablefmt="plain", disable_numparse=True))


@study.command()
@database
@exclusions
@click.option("-o", "--output", type=click.Path(path_type=Path), help="A .csv, .tsv or .xlsx file. Default: stdout.")
def export(path: Path, output: Path | None, **excluded: Any) -> None:
    """Write a row for each response, as a gold standard."""
    from kindof.study import results
    from kindof.study.database import Study
    from kindof.tables.writer import write_rows

    people, rows = results.responses(Study(path), **excluded)
    if output and output.exists() and output.samefile(path):
        raise KindofError(f"{output} is the study itself")
    write_rows([results.COLUMNS, *(list(row.values()) for row in rows)], output)
    kept = [each for each in people if not each["excluded"]]
    note(f"{len(rows):,} responses from {len(kept)} participants; {len(people) - len(kept)} excluded.")
    if failed := sum(each["failed_checks"] > 0 for each in kept):
        note(f"{failed} of them failed an attention check; see --max-failed.")


@study.command()
@database
@click.argument("participant")
def erase(path: Path, participant: str) -> None:
    """Remove one participant and all their answers, for good."""
    from kindof.study.database import Study

    erased = Study(path).erase(participant)
    note(f"Erased {participant} and {erased} answers. Earlier exports and backups still hold them.")
