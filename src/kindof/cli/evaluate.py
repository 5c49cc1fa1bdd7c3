"""kindof evaluate."""

import ast
import re
from typing import Any

import click

from kindof.cli import options
from kindof.core.errors import KindofError

_ROLES = ("word", "answer", "votes", "sense", "participant", "rating")
_SHAPES = ("long", "participant-columns", "word-columns", "qualtrics", "semeval")

gold_options = options.together(
    *(click.option(f"--{role}-column", role, metavar="NAME", help=f"If not '{role}'.") for role in _ROLES),
    click.option("--ignore-column", "ignore", multiple=True, metavar="NAME", help="Leave a column out."),
    click.option(
        "--shape", type=click.Choice(_SHAPES), help="How the table is laid out, if not a row for each answer."
    ),
    click.option("--prompt", metavar="TEXT", help="The question that heads each column, as in 'What is a {word}?'."),
    click.option("--separators", metavar="CHARS", help="What parts answers in a cell. Default: ; , | and line breaks."),
    options.reading,
)


def gold_settings(settings: dict[str, Any]) -> dict[str, Any]:
    """A command's settings, with those from `gold_options` as the Python functions take them."""
    columns = {role: settings[role] for role in _ROLES if settings[role]}
    unset = ["separators"] if settings["separators"] is None else []
    return {key: value for key, value in settings.items() if key not in (*_ROLES, *unset)} | {"columns": columns}


@click.command()
@click.argument("gold")
@click.option(
    "--predictions", multiple=True, metavar="FILE", help="Also score a system's table of word, answer and maybe score."
)
@click.option("--export", metavar="FILE", help="Write a table with a row for each word and candidate.")
@click.option("--ablate", is_flag=True, help="Fit each fitted ranker again without each extractor.")
@options.resources
@click.option("--ranker", multiple=True, metavar="NAME", help="Also score a model, or a ranker such as boosted@mcrae.")
@click.option("--param", "params", multiple=True, metavar="NAME.KEY=VALUE", help="Set a parameter of a plug-in.")
@click.option("--disable", multiple=True, metavar="NAME", help="Leave a plug-in or an extractor out.")
@click.option("--replace", multiple=True, metavar="OLD=NEW", help="Put extractor NEW in the place of OLD.")
@gold_options
@click.option("--test-words", is_flag=True, help="Score only the third of all words that nothing was tuned on.")
@click.option("--details", is_flag=True, help="List each ranker's worst misses, and all that was not scored.")
@options.formats("text", "json", "markdown", "latex")
def evaluate(
    gold: str, replace: tuple[str, ...], params: tuple[str, ...], details: bool, style: str, **settings: Any
) -> None:
    """Score every ranker on a gold standard.

    GOLD is a table with word and answer, and optionally votes, sense and participant; or definitions, quoted,
    model_choice (model-labelled), or a set from 'kindof fetch', such as cao or semeval-1a-test.

    \b
    Examples:
      kindof evaluate cao --test-words
      kindof evaluate cao --predictions my-model.csv --export results.csv
      kindof evaluate answers.xlsx --word-column noun --features features/ --format latex
    """
    from kindof.api.evaluation import evaluate as evaluated

    if bad := [each for each in replace if "=" not in each]:
        raise KindofError(f"--replace takes OLD=NEW, not {bad[0]!r}")
    settings["params"] = _params(params)
    result = evaluated(gold, replace=dict(each.split("=", 1) for each in replace), **gold_settings(settings))
    click.echo(result.format(style, details=details))


def _params(assignments: tuple[str, ...]) -> dict[str, dict[str, Any]]:
    """early.scale=2 as {"early": {"scale": 2}}. A value is read as Python would, or else as text."""
    params: dict[str, dict[str, Any]] = {}
    for assignment in assignments:
        if not (found := re.fullmatch(r"([^=]+)\.(\w+)=(.*)", assignment)):
            raise KindofError(f"--param takes NAME.KEY=VALUE, such as early.scale=2, not {assignment!r}")
        name, key, text = found.groups()
        try:
            value = ast.literal_eval(text.title() if text in ("true", "false") else text)
        except (ValueError, SyntaxError):
            value = text
        params.setdefault(name, {})[key] = value
    return params
