"""The picture that `kindof utility` draws."""

from collections.abc import Mapping

from matplotlib.figure import Figure

from kindof.categories.levels import Utility
from kindof.core.pictures import GREY, ORANGE, literal, panels


def utility(result: Utility, titles: Mapping[str, str]) -> Figure:
    figure, axes = panels(2, 4, (11, 1.6 + 0.7 * len(result.levels)), sharey=True)
    for each, (measure, title) in zip(axes, titles.items(), strict=False):
        colours = [ORANGE if level in result.best(measure) else GREY for level in result.levels]
        bars = each.barh(
            list(map(literal, result.levels)), [figures[measure] for figures in result.levels.values()], color=colours
        )
        each.bar_label(bars, fmt="%.3g", padding=2, fontsize=8)
        each.margins(x=0.2)
        each.set_title(title, fontsize=10)
    axes[0].invert_yaxis()
    axes[-1].axis("off")
    axes[-1].text(0, 0.5, "Orange: the level that\neach measure prefers", color=ORANGE, transform=axes[-1].transAxes)
    return figure
