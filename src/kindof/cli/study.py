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
@click.option("--texts", type=existing, help="The pages' texts in your language; see 'kindof study texts'.")
@click.option("--title", help="The heading of the first page.")
@click.option("--free-answers", is_flag=True, help="Participants type an answer instead of choosing.")
@click.option("--per-participant", type=click.IntRange(min=1), metavar="N", help="Nouns for each. Default: all.")
@click.option("--checks", type=click.IntRange(0, 100), metavar="N", help="Attention checks for each.")
@click.option("--completion-code", help="Shown to those who finish.")
@click.option("--completion-url", metavar="URL", help="Send those who finish here. {id} stands for their id.")
@click.option(
    "--id-parameter",
    metavar="NAME",
    help="Take nobody without an id, and look for it under this name before the usual ones, such as PROLIFIC_PID.",
)
@click.option("--max-participants", type=click.IntRange(min=1), metavar="N", help="Default: 5000.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask before creating it.")
@click.option("--dry-run", is_flag=True, help="Only show the nouns.")
@options.wordnet
@options.reading
def create(
    path: Path,
    words: Path | None,
    consent: Path | None,
    texts: Path | None,
    free_answers: bool,
    yes: bool,
    dry_run: bool,
    wordnet: str | None,
    sheet: str | None,
    encoding: str,
    **settings: Any,
) -> None:
    """Show each noun's sense and candidates, then make the study."""
    from kindof.lexicon.editions import open_wordnet
    from kindof.study import database, links, materials
    from kindof.study.texts import english

    database.refuse_existing(path)
    settings = _wording(texts, consent, encoding) | {name: value for name, value in settings.items() if value}
    if "completion_url" in settings:
        links.check_address(settings["completion_url"], "--completion-url")
    if "id_parameter" in settings:
        links.check_id_parameter(settings["id_parameter"])
        settings["ids_required"] = True
    if free_answers:
        settings["task"] = "free"
    if wordnet:
        file = Path(wordnet).expanduser()
        settings["wordnet_source"] = str(file.resolve()) if file.exists() else wordnet

    taxonomy = open_wordnet(wordnet)
    entries = materials.read_entries(words, sheet, encoding) if words else materials.sample_entries(taxonomy)
    defined = materials.make_nouns(taxonomy, entries, str(words or "the sample"))
    nouns = [noun for noun, _ in defined]
    if settings.get("per_participant", 0) > len(nouns):
        raise KindofError(f"--per-participant is {settings['per_participant']}, but there are only {len(nouns)} nouns")
    for noun, gloss in defined:
        click.echo(printable(f"{noun.word} ({noun.sense}): {gloss}"))
        click.echo(f"    {', '.join(label for label, _ in noun.candidates)}")
    note("To change a sense, put its name in the list, or use a table with word and sense columns.")
    if free_answers and len({taxonomy.fold(noun.word) for noun in nouns}) < len(nouns):
        note("A word is listed in several senses. With free answers, participants cannot see which one is meant.")
    if not taxonomy.is_english and not texts:
        note("The nouns are not English, but the pages will be. 'kindof study texts' writes their texts to translate.")
    if dry_run:
        return
    if not yes and sys.stdin.isatty():
        click.confirm(f"Create {path} with these {len(nouns)} nouns?", default=True, abort=True, err=True)
    database.create(path, nouns, database.Settings(taxonomy.edition, **settings))
    if settings["consent"] == english()["consent"]:
        note("The consent page has a generic text; a real study needs your own, from --consent.")
    note(f"Created {path} with {len(nouns)} nouns. Next: kindof study serve {path}")


def _wording(texts: Path | None, consent: Path | None, encoding: str) -> dict[str, Any]:
    """The settings that say what participants read."""
    from kindof.study.materials import read_text
    from kindof.study.texts import english, parse_texts

    replaced = parse_texts(read_text(texts, encoding), str(texts)) if texts else {}
    wording = english() | replaced
    consent_text = read_text(consent, encoding).strip() if consent else wording["consent"]
    if not consent_text:
        raise KindofError(f"{consent} is empty")
    return {"texts": replaced, "title": wording["title"], "consent": consent_text}


@study.command("texts")
@click.option("-o", "--output", type=click.Path(), default="-", help="A new file, such as fr.toml. Default: stdout.")
def write_texts(output: str) -> None:
    """Write the pages' English texts, to translate for 'create --texts'."""
    from kindof.core.files import require_replaceable, writing
    from kindof.study.texts import ENGLISH_FILE

    content = ENGLISH_FILE.read_bytes()
    require_replaceable(output, "the English texts", lambda file: file.read_bytes() == content)
    with writing(output) as file:
        file.write(content)
    note("Translate the texts, then give their file to 'kindof study create --texts'.")


@study.command()
@database
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--https", is_flag=True, help="It is behind an HTTPS proxy: send the cookie over HTTPS only.")
@click.option("--allow-anonymous", is_flag=True, help="Also take people without an id in a study that uses ids.")
def serve(path: Path, port: int, host: str, https: bool, allow_anonymous: bool) -> None:
    """Run the study until interrupted."""
    import logging

    from waitress.server import create_server

    from kindof.study.database import Study
    from kindof.study.participants import uses_ids
    from kindof.study.web import MAX_REQUEST, make_app

    opened = Study(path)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    limits: Any = {
        "max_request_body_size": MAX_REQUEST,
        "max_request_header_size": MAX_REQUEST,
        "connection_limit": 900,
    }
    app = make_app(opened, https=https, allow_anonymous=allow_anonymous)
    try:
        server: Any = create_server(app, host=host, port=port, threads=8, asyncore_use_poll=True, **limits)
    except (OSError, ValueError) as error:
        raise KindofError(f"cannot listen on {host}, port {port}: {error}") from error
    address = f"http://{f'[{host}]' if ':' in host else host}:{port or server.effective_port}/"
    with_id = f"{address}?{opened.settings.id_parameter}=ID"
    if uses_ids(opened) and not allow_anonymous:
        click.echo(f"Participants: {with_id}   (this study uses ids, and takes nobody without one)")
    else:
        click.echo(f"Participants: {address}   (with an id: {with_id})")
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
    from kindof.study import analysis
    from kindof.study.database import Study
    from kindof.study.results import Exclusions

    found = analysis.summary(Study(path, read_only=True), Exclusions(**excluded))
    if output:
        if not found["agreement"].get("nouns"):
            raise KindofError("Figure 2 needs choices from the candidates, and this study has none")
        pictures.save(plots.vote_histograms(found["agreement"]), output)
    if style == "json":
        click.echo(json.dumps(found, indent=1))
        return
    rows = [{heading: printable(cell) for heading, cell in row.items()} for row in analysis.noun_table(found)]
    click.echo(tabulate(rows, "keys", disable_numparse=True))
    click.echo("\n" + tabulate(analysis.headlines(found), tablefmt="plain", disable_numparse=True))
    for explanation in analysis.explanations(found):
        click.echo("\n" + click.wrap_text(explanation, width=100))


@study.command()
@database
@exclusions
@click.option("-o", "--output", type=click.Path(path_type=Path), help="A .csv, .tsv or .xlsx file. Default: stdout.")
def export(path: Path, output: Path | None, **excluded: Any) -> None:
    """Write a row for each response, as a gold standard."""
    from kindof.study.database import Study
    from kindof.study.results import COLUMNS, Exclusions, responses
    from kindof.tables.writer import write_rows

    people, rows = responses(Study(path, read_only=True), Exclusions(**excluded))
    if output and output.exists() and output.samefile(path):
        raise KindofError(f"{output} is the study itself")
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)
    write_rows([COLUMNS, *([row[column] for column in COLUMNS] for row in rows)], output)
    kept = [each for each in people if not each["excluded"]]
    note(f"{len(rows):,} responses from {len(kept)} participants; {len(people) - len(kept)} excluded.")
    if failed := sum(each["failed_checks"] > 0 for each in kept):
        note(f"{failed} of them failed an attention check; see --max-failed.")


@study.command()
@database
@click.argument("participant")
@click.option("--address", default="http://127.0.0.1:8000/", show_default=True, help="Where participants reach it.")
def resume(path: Path, participant: str, address: str) -> None:
    """Print a link with which a participant carries on in another browser."""
    from kindof.study import links, participants
    from kindof.study.database import Study

    links.check_address(address, "--address")
    opened = Study(path)
    who, key = participants.new_resume_key(opened, participant)
    home = address.partition("?")[0].rstrip("/") + "/"
    click.echo(links.link(home, opened.settings, who.name, **{links.RESUME: key}))
    note(
        f"{who.name} has answered {who.done} of {who.total}. Send this to them alone: it works once, within "
        f"{participants.RESUME_DAYS} days, and then their old browser no longer does."
    )


@study.command()
@database
@click.argument("participant")
def erase(path: Path, participant: str) -> None:
    """Remove one participant and all their answers, for good."""
    from kindof.study import participants
    from kindof.study.database import Study

    erased = participants.erase(Study(path), participant)
    note(f"Erased {participant} and {erased.done} answers. Earlier exports and backups still hold them.")
