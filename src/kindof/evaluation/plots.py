"""Pictures of votes and of scores."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from kindof.core.pictures import BLUE, literal, panels

PHONE_WIDTH = 4.2
"""In inches. The text of a picture this wide can still be read when a phone shrinks it to fit."""
MEASURE_TITLES = {"em": "Exact match (EM), %", "ra": "Ranking accuracy (RA), %"}
# Okabe and Ito's colours, which colour-blind readers can tell apart, each with a shape of its own.
_STYLES = [("#0072b2", "o"), ("#d55e00", "s"), ("#009e73", "^"), ("#cc79a7", "D"), ("#e69f00", "v"), ("#56b4e9", "P")]
_BAND = 0.84
"""The height of one ranker's marks, where rankers are 1 apart."""
Rankers = Mapping[str, Mapping[str, Any]]
"""Each ranker's figures, as in a result."""


def vote_histograms(agreement: Mapping[str, Any]) -> Figure:
    """The paper's Figure 2."""
    figure, axes = panels(2, 1, (PHONE_WIDTH, 4.2), sharex=True)
    for each, key, title in zip(
        axes, ("histogram_all", "histogram_favourites"), ("All candidates", "Each noun's favourite"), strict=True
    ):
        each.bar(np.arange(10) / 10, agreement[key], 0.1, align="edge", color=BLUE, edgecolor="white")
        each.set(title=f"{title} ({sum(agreement[key]):,})", ylabel="Candidates", xlim=(0, 1))
        each.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes[1].set_xlabel("Share of the noun's votes")
    return figure


def accuracy(rankers: Rankers) -> Figure:
    """RA and EM on one gold standard, with their intervals."""
    figure, axes = panels(1, 2, (PHONE_WIDTH, 0.7 + 0.24 * len(rankers)), sharey=True)
    for each, measure in zip(axes, ("ra", "em"), strict=True):
        for at, figures in enumerate(rankers.values()):
            _mark(each, at, figures, measure, _STYLES[0])
        _label(each, list(rankers), measure.upper())
    return figure


def against_published(golds: Mapping[str, Rankers], published: Mapping[str, Sequence[float]], narrow: bool) -> Figure:
    """The `published` (RA, EM) of each ranker, and ours on up to six golds. `narrow` is the layout for a phone."""
    height = 0.6 + len(published) * (0.2 + 0.07 * len(golds))
    if narrow:
        figure, axes = panels(2, 1, (PHONE_WIDTH, 2 * height + 0.22 * len(golds)))
    else:
        figure, axes = panels(1, 2, (10.5, height + 0.6), sharey=True)
    for each, (measure, title) in zip(axes, MEASURE_TITLES.items(), strict=True):
        for at, (name, (ra, em)) in enumerate(published.items()):
            if at % 2 == 0:
                each.axhspan(at - 0.5, at + 0.5, color="#f3f5f8", linewidth=0, zorder=0)
            each.vlines({"ra": ra, "em": em}[measure], at - _BAND / 2, at + _BAND / 2, color="black", linewidth=2)
            for place, (rankers, style) in enumerate(zip(golds.values(), _STYLES, strict=False)):
                if name in rankers:
                    _mark(each, at + _BAND * ((place + 0.5) / len(golds) - 0.5), rankers[name], measure, style)
        _label(each, [name.replace("_", "_\n") if narrow else name for name in published], title)
    handles = [Line2D([], [], color="black", marker="|", markersize=12, markeredgewidth=2, linestyle="")]
    handles += [Line2D([], [], color=colour, marker=shape) for colour, shape in _STYLES[: len(golds)]]
    labels = ["Published", *map(literal, golds)]
    figure.legend(handles, labels, loc="outside upper center", ncols=1 if narrow else 3, frameon=False)
    return figure


def _mark(axes: Any, height: float, figures: Mapping[str, Any], measure: str, style: tuple[str, str]) -> None:
    colour, shape = style
    axes.plot(figures[f"{measure}_interval"], [height, height], color=colour)
    axes.plot(figures[measure], height, shape, color=colour, markersize=4.5)


def _label(axes: Any, rankers: Sequence[str], title: str) -> None:
    axes.set(xlim=(-2, 102), xlabel=title, ylim=(len(rankers) - 0.5, -0.5))
    axes.set_yticks(range(len(rankers)), map(literal, rankers))
    axes.grid(axis="x", color="#e5e8ec")
    axes.set_axisbelow(True)
