"""Pictures of votes and of scores."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from kindof.core.pictures import BLUE, ORANGE, literal, panels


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
        each.set_yticks(range(len(rankers)), map(literal, rankers))
        each.grid(axis="x", color="#e5e8ec")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=2, frameon=False)
    return figure
