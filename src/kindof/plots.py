"""Every picture that kindof draws. The same figures give the same bytes."""

from __future__ import annotations

import base64
import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from kindof.errors import KindofError
from kindof.files import PathLike, replacing

if TYPE_CHECKING:
    from kindof.answers.explanation import Explanation
    from kindof.categories.levels import Utility

BLUE, ORANGE, GREY = "#2b6cb0", "#c05621", "#8a94a3"
_METADATA: dict[str, Any] = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}, "png": {}}


def picture_format(path: PathLike) -> str:
    if (kind := Path(path).suffix.lower().lstrip(".")) not in _METADATA:
        raise KindofError(f"{path}: a picture's name must end in .png, .svg or .pdf")
    return kind


def render(figure: Figure, kind: str) -> bytes:
    buffer = io.BytesIO()
    with mpl.rc_context({"svg.hashsalt": "kindof"}):
        figure.savefig(buffer, format=kind, dpi=130, metadata=_METADATA[kind])
    return buffer.getvalue()


def embedded(figure: Figure) -> str:
    """As the `src` of an image in a page that loads nothing."""
    return f"data:image/svg+xml;base64,{base64.b64encode(render(figure, 'svg')).decode()}"


def save(figure: Figure, path: PathLike) -> None:
    content = render(figure, picture_format(path))
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def panels(rows: int, columns: int, size: tuple[float, float], **shared: Any) -> tuple[Figure, list[Any]]:
    figure = Figure(size, layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, **shared).flat)
    for each in axes:
        each.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _literal(text: str) -> str:
    return text.replace("$", r"\$")


def hierarchy(explanation: Explanation) -> Figure:
    """The paper's Figure 1, for any word, with each candidate's gloss, features and probability beside it."""
    nodes, answer = explanation.nodes, explanation.answer
    row = {node.synset: at for at, node in enumerate(nodes)}
    lane: dict[str, int] = {nodes[-1].synset: 0}
    for node in reversed(nodes):
        for at, parent in enumerate(node.parents):
            lane[parent] = min(lane.get(parent, 99), lane[node.synset] + at)
    figure, (tree, bars) = panels(1, 2, (10.5, 0.9 + 0.52 * len(nodes)), sharey=True, width_ratios=[6, 1])
    left = max(lane.values()) * 0.03 + 0.025
    for at, node in enumerate(nodes):
        for parent in node.parents:
            x = [lane[node.synset] * 0.03, lane[parent] * 0.03]
            bend = [at, at - 0.5, row[parent] + 0.5, row[parent]]
            tree.plot([x[0], max(x), max(x), x[1]], bend, color=GREY, linewidth=1.2)
        colour = ORANGE if node.synset == answer.synset else "black" if node is nodes[-1] else BLUE
        tree.plot(lane[node.synset] * 0.03, at, "o", color=colour, zorder=3)
        tree.text(left, at, _literal(node.label), color=colour, fontweight="bold", va="center")
        gloss = node.gloss if len(node.gloss) < 88 else f"{node.gloss[:85]}…"
        tree.text(left + 0.27, at - 0.14, _literal(gloss), fontsize=8, va="center")
        features = "   ".join(
            f"{name} {value:.3g}" if abs(value) < 1000 else f"{name} {value:.0f}"
            for name, value in node.features.items()
        )
        tree.text(left + 0.27, at + 0.2, _literal(features), fontsize=7.5, color="#5a6472", va="center")
        if node.probability is not None:
            bars.barh(at, node.probability, 0.5, color=colour)
            bars.text(node.probability + 0.03, at, f"{node.probability:.2f}", fontsize=8, va="center")
    tree.set(xlim=(-0.02, 1.05), ylim=(len(nodes) - 0.5, -0.6))
    tree.set_title(_literal(f"{answer.input}: a kind of {answer.answer}"), loc="left")
    tree.axis("off")
    bars.set(xlim=(0, 1.3), xticks=[0, 0.5, 1], yticks=[], xlabel="Probability")
    return figure


def vote_histograms(agreement: Mapping[str, Any]) -> Figure:
    """The paper's Figure 2."""
    figure, axes = panels(2, 1, (6.4, 4.4), sharex=True)
    for each, key, title in zip(
        axes, ("histogram_all", "histogram_favourites"), ("All candidates", "Each noun's favourite"), strict=True
    ):
        each.bar(np.arange(10) / 10, agreement[key], 0.1, align="edge", color=BLUE, edgecolor="white")
        each.set(title=f"{title} ({sum(agreement[key]):,})", ylabel="Candidates", xlim=(0, 1))
        each.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes[1].set_xlabel("Share of the noun's votes")
    return figure


def accuracy(rankers: Mapping[str, Mapping[str, Any]], published: Mapping[str, Sequence[float]]) -> Figure:
    figure, axes = panels(1, 2, (8.5, 1.1 + 0.26 * len(rankers)), sharey=True)
    for column, (each, metric) in enumerate(zip(axes, ("ra", "em"), strict=True)):
        for at, (name, figures) in enumerate(rankers.items()):
            each.plot(figures[f"{metric}_interval"], [at, at], color=BLUE)
            each.plot(figures[metric], at, "o", color=BLUE, label="Ours, with 95% interval" * (at == 0))
            if name in published:
                each.plot(published[name][column], at, "x", color=ORANGE, label="Published" * (at == 0))
        each.set(xlim=(-2, 102), xlabel=metric.upper(), ylim=(len(rankers) - 0.5, -0.5))
        each.set_yticks(range(len(rankers)), map(_literal, rankers))
        each.grid(axis="x", color="#e5e8ec")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=2, frameon=False)
    return figure


def utility(result: Utility, titles: Mapping[str, str]) -> Figure:
    figure, axes = panels(2, 4, (11, 1.6 + 0.7 * len(result.levels)), sharey=True)
    for each, (measure, title) in zip(axes, titles.items(), strict=False):
        colours = [ORANGE if level in result.best(measure) else GREY for level in result.levels]
        bars = each.barh(
            list(map(_literal, result.levels)), [figures[measure] for figures in result.levels.values()], color=colours
        )
        each.bar_label(bars, fmt="%.3g", padding=2, fontsize=8)
        each.margins(x=0.2)
        each.set_title(title, fontsize=10)
    axes[0].invert_yaxis()
    axes[-1].axis("off")
    axes[-1].text(0, 0.5, "Orange: the level that\neach measure prefers", color=ORANGE, transform=axes[-1].transAxes)
    return figure
