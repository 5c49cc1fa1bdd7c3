"""kindof explain."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

import click

from kindof.answers.answerer import Answerer
from kindof.cli import options
from kindof.cli.rank import describe_senses, unknown_message
from kindof.core.errors import KindofError
from kindof.core.terminal import note, printable
from kindof.lexicon.lookup import UnknownNounError

if TYPE_CHECKING:
    from kindof.answers.explanation import Explanation


@click.command()
@click.argument("word")
@click.option("-o", "--output", type=click.Path(), help="Also draw it, as .png, .svg or .pdf.")
@options.context
@options.answering
@options.formats("text", "json")
def explain(word: str, output: str | None, context: str | None, style: str, **settings: Any) -> None:
    """Show the hierarchy above a word, with glosses, features and probabilities.

    \b
    Examples:
      kindof explain rattler
      kindof explain dog -o dog.png
    """
    from kindof.answers.explanation import explain as explained
    from kindof.counts.resources import Resources
    from kindof.features.registry import load_extractors

    counts = settings.pop("counts") if settings["ranker"] == "default" else settings["counts"]
    answerer = Answerer(**settings)
    extractors = [
        each
        for each in load_extractors(settings["features"])
        if each.name not in ("CU", "CU_parent") or settings["ranker"] == each.name
    ]
    try:
        result = explained(answerer, word, context, extractors, Resources(answerer.taxonomy, counts))
    except UnknownNounError as error:
        raise KindofError(unknown_message(answerer, word, str(error))) from None
    if output:
        from kindof.answers import plots
        from kindof.core import pictures

        pictures.save(plots.hierarchy(result), output)
    if style == "json":
        click.echo(json.dumps(result.to_dict()))
        return
    _draw(result)
    if result.answer.details.note:
        note(f"{word}: {result.answer.details.note}.")
    describe_senses(result.answer)


def _draw(explanation: Explanation) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    answer, levels, console = (
        explanation.answer,
        explanation.levels(),
        Console(highlight=False, markup=False, emoji=False),
    )
    if not console.is_terminal:
        console.width = 160
    branch, marker = ("`-", "<") if console.options.ascii_only else ("└─", "◀")
    names = list(dict.fromkeys(name for node in explanation.nodes for name in node.features))
    table = Table(box=None, pad_edge=False, padding=(0, 1, 0, 0), header_style="bold")
    table.add_column("", no_wrap=True)
    for name in ["P", *names]:
        table.add_column(name, justify="right", no_wrap=True)
    if wide := console.width >= 130:
        table.add_column("Gloss")
    labels, above = {node.synset: node.label for node in explanation.nodes}, None
    for node in explanation.nodes:
        label = " " * (levels[node.synset] - 1) + branch * bool(node.parents) + node.label
        if node.parents not in ([], [above]):
            label += f" (under {', '.join(labels[parent] for parent in node.parents)})"
        best, above = node.synset == answer.synset, node.synset
        figures = [node.features.get(name) for name in names]
        cells = [
            "" if each is None else f"{each:.0f}" if each % 1 == 0 or each > 99 else f"{each:.1f}" for each in figures
        ]
        probability = "" if node.probability is None else f"{node.probability:.2f}"
        gloss = [Text(node.gloss, "dim")] * wide
        table.add_row(label + f" {marker}" * best, probability, *cells, *gloss, style="bold green" if best else "")
    head = f", by its head {answer.head!r}" if answer.head else ""
    console.print(f"{printable(answer.input)} ({answer.sense}{head}): {answer.answer}\n", style="bold")
    console.print(table)
    if not wide:
        console.print()
        for node in explanation.nodes:
            console.print(Text.assemble(f"{node.label}: ", (node.gloss, "dim")))
