"""kindof explain."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from kindof.answers.answerer import Answerer
from kindof.answers.printing import describe_senses, unknown_message
from kindof.cli import options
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
    """Show the hierarchy above a word and the other names for it, with features and probabilities.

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
    if result.answer.note:
        note(f"{word}: {result.answer.note}.")
    describe_senses(answerer, result.answer)


def _draw(explanation: Explanation) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    answer, console = explanation.answer, Console(highlight=False, markup=False, emoji=False)
    if not console.is_terminal:
        console.width = 160
    branch, marker = ("`-", " <") if console.options.ascii_only else ("└─", " ◀")
    is_wide = console.width >= 130
    features = list(dict.fromkeys(name for node in explanation.nodes for name in node.features))
    table = Table(box=None, pad_edge=False, padding=(0, 1, 0, 0), header_style="bold")
    table.add_column("", no_wrap=True)
    for name in ["P", *features]:
        table.add_column(name, justify="right", no_wrap=True)
    if is_wide:
        table.add_column("Gloss")

    def add(label: str, word: str | None, probability: float | None, *cells: Any) -> None:
        shown = "" if probability is None else f"{probability:.2f}"
        if word == answer.answer:
            table.add_row(label + marker, shown, *cells, style="bold green")
        else:
            table.add_row(label, shown, *cells)

    for node, label in zip(explanation.nodes, _tree(explanation, branch), strict=True):
        cells: list[Any] = [_figure(node.features.get(name)) for name in features]
        if is_wide:
            cells.append(Text(node.gloss, "dim"))
        add(label, node.word, node.probability, *cells)
    if explanation.beyond:
        table.add_row()
        table.add_row("Other names", style="bold")
    for candidate in explanation.beyond:
        add(printable(candidate.word), candidate.word, candidate.probability)

    console.print(printable(f"{answer.input} ({explanation.basis}): {answer.answer}") + "\n", style="bold")
    console.print(table)
    if not is_wide:
        console.print()
        for node in explanation.nodes:
            console.print(Text.assemble(f"{node.label}: ", (node.gloss, "dim")))


def _tree(explanation: Explanation, branch: str) -> Iterator[str]:
    """Each node's label, indented by its level."""
    levels, labels = explanation.levels(), {node.synset: node.label for node in explanation.nodes}
    previous = None
    for node in explanation.nodes:
        label = node.label if node.word in (None, node.label) else f"{node.label}, {node.word}"
        if node.parents:
            label = " " * (levels[node.synset] - 1) + branch + label
        if node.parents not in ([], [previous]):
            label += f" (under {', '.join(labels[parent] for parent in node.parents)})"
        previous = node.synset
        yield label


def _figure(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:.0f}" if value % 1 == 0 or value > 99 else f"{value:.1f}"
