"""The report: one HTML page that loads nothing."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from kindof.answers.explanation import Explanation
from kindof.answers.plots import hierarchy
from kindof.categories.levels import TITLES
from kindof.core import pictures
from kindof.evaluation import plots
from kindof.evaluation.sections import general_notes, sections
from kindof.features.plugin import Plugin
from kindof.gold import model_labels
from kindof.report import claims, findings, published, ranker_claims, verdicts, vote_claims
from kindof.report.golds import Column, Kind, columns, human_data, of_kind
from kindof.report.key import key
from kindof.report.model_checks import TaskOrNouns
from kindof.report.verdicts import MIN_NOUNS, Claim, Estimate

MAX_LISTED = 500
MAX_PICTURED = 6


@dataclass(frozen=True)
class Run:
    """What one run of the pipeline found."""

    sample: Mapping[str, Any]
    """The account of how the sample was drawn."""
    metrics: Mapping[str, Any]
    agreement: Mapping[str, Any]
    utility: Mapping[str, Any]
    """These three are as in the JSON files beside the report."""
    counts: str
    """What the counts are, in words that follow "counts from"."""
    plugins: Sequence[Plugin] = ()
    figure_1: Explanation | None = None
    quoted_check: Sequence[Mapping[str, Any]] = ()
    task_or_nouns: TaskOrNouns | None = None


class Row(NamedTuple):
    """One claim, with its figure and verdict on each gold."""

    claim: str
    published: str
    on_each: Sequence[Claim]


def side_by_side(golds: Sequence[Column], judge: Callable[[Column], list[Claim]]) -> list[Row]:
    rows = zip(*map(judge, golds), strict=True)
    return [Row(on_each[0].claim, on_each[0].published, on_each) for on_each in rows]


def render_report(run: Run) -> str:
    golds = columns(run.metrics, run.agreement["golds"])
    scored, choices = [each for each in golds if each.nouns], of_kind(golds, Kind.CHOICES)
    candidates = run.metrics.get("definitions", {}).get("analyses", {}).get("candidates_per_noun")
    utility_claims = [Claim(*each) for each in run.utility["claims"]]
    return _template().render(
        run=run,
        golds=golds,
        scored=scored,
        choices=choices,
        model_gold=run.metrics.get(model_labels.NAME),
        findings=list(findings.findings(golds, run.task_or_nouns, utility_claims)),
        human_data=human_data(golds),
        open_scores=list(findings.open_scores(golds)),
        ranker_claims=side_by_side(scored, lambda gold: ranker_claims.about_findings(gold.result)),
        table_3_claims=side_by_side(scored, lambda gold: ranker_claims.about_table_3(gold.result)),
        vote_claims=side_by_side(choices, lambda gold: vote_claims.about_votes(gold.agreement)),
        without_votes=vote_claims.without_votes(),
        data_claims=list(claims.about_the_data(run.sample, candidates)),
        example_claims=list(claims.about_the_examples(run.agreement["table_2"])),
        utility_claims=utility_claims,
        rankers=list(dict.fromkeys(name for gold in scored for name in gold.result["rankers"])),
        key=key(run.metrics, run.plugins),
        pictures=_pictures(run, scored, choices),
    )


def _pictures(run: Run, scored: list[Column], choices: list[Column]) -> dict[str, Any]:
    # The stand-ins come last, and are the nearest to the paper's task, so it is other golds that make room.
    usable = [each for each in scored if each.nouns >= MIN_NOUNS]
    kept = sorted(usable, key=lambda each: each.kind not in (Kind.CHOICES, Kind.MODEL, Kind.RULE))[:MAX_PICTURED]
    ours = {each.title: each.result["rankers"] for each in usable if each in kept}
    histograms = {each.name: each.agreement for each in choices} or {"quoted": run.agreement["quoted"]}
    return {
        "wide": pictures.embedded(plots.against_published(ours, published.TABLE_3, narrow=False)),
        "narrow": pictures.embedded(plots.against_published(ours, published.TABLE_3, narrow=True)),
        "figure_1": run.figure_1 and pictures.embedded(hierarchy(run.figure_1)),
        "figure_2": {
            name: pictures.embedded(plots.vote_histograms(found))
            for name, found in histograms.items()
            if found.get("nouns")
        },
        "accuracy": {each.name: pictures.embedded(plots.accuracy(each.result["rankers"])) for each in scored},
    }


def _template() -> Any:
    environment = Environment(
        loader=PackageLoader("kindof.report", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "paper": published,
        "rules": verdicts,
        "estimate": Estimate.of,
        "sections": sections,
        "general_notes": general_notes,
        "explanation": findings.explanation,
        "little_gain": ranker_claims.LITTLE_GAIN,
        "vote_rules": vote_claims,
        "utility_titles": TITLES,
        "max_listed": MAX_LISTED,
    }
    return environment.get_template("report.html")
