"""The picture that `kindof explain` draws."""

import textwrap
from math import inf

from matplotlib.figure import Figure

from kindof.answers.explanation import Explanation, Node
from kindof.core.pictures import BLUE, GREY, ORANGE, literal, panels

LANE = 0.03
"""The width between two lines of the hierarchy."""
LONGEST_GLOSS = 88


def hierarchy(explanation: Explanation) -> Figure:
    """The paper's Figure 1, for any word: each candidate's gloss, features and probability, and the other names."""
    nodes, beyond, answer = explanation.nodes, explanation.beyond, explanation.answer
    height = len(nodes) + 0.6 * len(beyond) + (0.8 if beyond else 0)
    figure, (tree, bars) = panels(1, 2, (10.5, 0.9 + 0.52 * height), sharey=True, width_ratios=[6, 1])
    row, lane = {node.synset: at for at, node in enumerate(nodes)}, _lanes(nodes)
    left = max(lane.values(), default=0) + 0.025

    def name(at: float, label: str, word: str | None, probability: float | None) -> str:
        """Writes a name and its probability, and gives their colour."""
        colour = ORANGE if word == answer.answer else BLUE
        tree.text(left, at, literal(label), color=colour, fontweight="bold", va="center")
        if probability is not None:
            bars.barh(at, probability, 0.4, color=colour)
            bars.text(probability + 0.03, at, f"{probability:.2f}", fontsize=8, va="center")
        return colour

    for at, node in enumerate(nodes):
        for parent in node.parents:
            start, end = lane[node.synset], lane[parent]
            bend = [at, at - 0.5, row[parent] + 0.5, row[parent]]
            tree.plot([start, max(start, end), max(start, end), end], bend, color=GREY, linewidth=1.2)
        colour = name(at, node.word or node.label, node.word, node.probability)
        tree.plot(lane[node.synset], at, "o", color=colour, zorder=3)
        gloss = textwrap.shorten(node.gloss, LONGEST_GLOSS, placeholder="…")
        features = "   ".join(f"{feature} {_figure(value)}" for feature, value in node.features.items())
        tree.text(left + 0.27, at - 0.14, literal(gloss), fontsize=8, va="center")
        tree.text(left + 0.27, at + 0.2, literal(features), fontsize=7.5, color="#5a6472", va="center")
    if beyond:
        tree.text(left, len(nodes) - 0.1, "Other names", color="#5a6472", fontsize=9, va="center")
    for at, candidate in enumerate(beyond):
        name(len(nodes) + 0.5 + 0.6 * at, candidate.word, candidate.word, candidate.probability)
    tree.set(xlim=(-0.02, 1.05), ylim=(height - 0.5, -0.6))
    tree.set_title(literal(f"{answer.input}: a kind of {answer.answer}"), loc="left")
    tree.axis("off")
    bars.set(xlim=(0, 1.3), xticks=[0, 0.5, 1], yticks=[], xlabel="Probability")
    return figure


def _lanes(nodes: list[Node]) -> dict[str, float]:
    """How far to the right each node is drawn: a second parent's line runs beside the first's."""
    lanes: dict[str, float] = {}
    for node in reversed(nodes):
        own = lanes.setdefault(node.synset, 0)
        for place, parent in enumerate(node.parents):
            lanes[parent] = min(lanes.get(parent, inf), own + place * LANE)
    return lanes


def _figure(value: float) -> str:
    return f"{value:.3g}" if abs(value) < 1000 else f"{value:.0f}"
