"""The few figures that DVC's own commands show. They give every figure a column, and must fit a terminal."""

from typing import Any

from _stage import RESULTS, param, write

from kindof.core.errors import KindofError
from kindof.gold.sources import titled
from kindof.rankers.registry import STANDARD

AUTO = "auto"


def write_summary(metrics: dict[str, Any]) -> None:
    """`metrics` has each gold's result. The table is of one gold, and the plots are of all."""
    gold = _chosen_gold(metrics)
    result = metrics[gold]
    titles = {name: titled(name, each["model_labelled"]) for name, each in metrics.items()}
    # A gold of ratings has no Top.
    title, part, measure = ("Top", "open", "top") if result["open"] else ("Spearman", "ratings", "spearman")
    rankers = result[part]["rankers"]
    with_parameters = [name for name, plugin in result["plugins"].items() if plugin and plugin["params"]]
    models = [name for name, settings in result["settings"].items() if "model" in settings]
    shown = [name for name in [*STANDARD, *models, *result["predictions"], *with_parameters] if name in rankers]
    headline = {name: round(value, 2) for name in shown or rankers if (value := rankers[name][measure]) is not None}
    write({f"{title}_on": titles[gold], **headline}, RESULTS / "summary.json")
    tops = [
        {"gold": name, "ranker": ranker, "top": figures["top"], "name": f"{titles[name]}: {ranker}"}
        for name, each in metrics.items()
        for ranker, figures in (each["open"]["rankers"].items() if each["open"] else ())
    ]
    write(tops, RESULTS / "plots" / "open.json")
    bars = [
        {"gold": name, "ranker": ranker, "ra": figures["ra"], "em": figures["em"], "name": f"{titles[name]}: {ranker}"}
        for name, each in metrics.items()
        for ranker, figures in each["rankers"].items()
    ]
    write(bars, RESULTS / "plots" / "table3.json")


def _chosen_gold(metrics: dict[str, Any]) -> str:
    """The one that evaluate.show names. Left to choose: the user's own, else people's answers, else definitions."""
    chosen: str = param("evaluate.show", str)
    if chosen == AUTO:
        own = [name for name, result in metrics.items() if not result["about"]]
        return next(name for name in [*own, "cao", "mcrae", "wcl", "definitions"] if name in metrics)
    if chosen not in metrics:
        raise KindofError(f"evaluate.show is {chosen!r}; choose {AUTO} or one of {', '.join(metrics)}")
    return chosen
