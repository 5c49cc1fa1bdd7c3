"""The report: one HTML page that loads nothing."""

from collections.abc import Mapping
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from kindof.answers.explanation import Explanation
from kindof.answers.plots import hierarchy
from kindof.categories.levels import TITLES
from kindof.core import pictures
from kindof.evaluation import plots
from kindof.evaluation.formats import HEADERS, Evaluation
from kindof.gold.human import MAIN_SETS
from kindof.report import claims, published

MAX_LISTED = 500


def render_report(
    sample: Mapping[str, Any],
    metrics: Mapping[str, Any],
    agreement: Mapping[str, Any],
    utility: Mapping[str, Any],
    figure_1: Explanation | None,
) -> str:
    results = {name: Evaluation(result) for name, result in metrics.items()}
    choices = {name: found for name, found in agreement["golds"].items() if found.get("nouns")}
    general = [
        *claims.about_the_data(sample, results["definitions"]["analyses"]["candidates_per_noun"]),
        *claims.about_agreement(agreement["table_2"]),
        *claims.about_choices(max(choices.values(), key=lambda found: found["nouns"], default=None)),
    ]
    environment = Environment(
        loader=PackageLoader("kindof.report", "."), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    return environment.get_template("report.html").render(
        published=published,
        sample=sample,
        results=results,
        headers=HEADERS,
        missing=[name for name in MAIN_SETS if name not in results],
        general_claims=general,
        ranker_claims={name: list(claims.about_rankers(result)) for name, result in results.items()},
        accuracy={
            name: pictures.embedded(plots.accuracy(each["rankers"], published.TABLE_3))
            for name, each in results.items()
        },
        figure_1=figure_1 and pictures.embedded(hierarchy(figure_1)),
        agreement=agreement,
        choices=choices,
        figure_2={
            name: pictures.embedded(plots.vote_histograms(found))
            for name, found in {**choices, "": agreement["quoted"]}.items()
        },
        utility=utility,
        measures=TITLES,
        max_listed=MAX_LISTED,
    )
