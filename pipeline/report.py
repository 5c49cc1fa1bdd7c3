"""Write the report."""

from _golds import read_standard
from _stage import RESULTS, WORK, read, registry, run, source

from kindof.answers.answerer import Answerer
from kindof.answers.explanation import explain
from kindof.counts.file import Counts, CountSource
from kindof.features.paper import SIX
from kindof.report.model_checks import TaskOrNouns, against_quoted
from kindof.report.report import Run, render_report

MILLION = 1_000_000


def describe(counts: CountSource) -> str:
    if not isinstance(counts, Counts):
        return counts.name
    words = counts.tally.words
    return f"{words / MILLION:,.1f} million words of text" if words >= MILLION else f"{words:,} words of text"


def main() -> None:
    plugins, answerer = registry(), Answerer(wordnet=source("wordnet"))
    resources = plugins.resources
    metrics, agreement, utility = (read(RESULTS / f"{name}.json") for name in ("metrics", "agreement", "utility"))
    has_rattler = "rattler" in resources.taxonomy.words.positions
    two_by_two = TaskOrNouns(read_standard("cao").answers, resources) if "cao" in metrics else None
    found = Run(
        read(WORK / "sample.json"),
        metrics,
        agreement,
        utility,
        counts=describe(resources.counts),
        plugins=plugins.plugins,
        figure_1=explain(answerer, "rattler", None, SIX, resources) if has_rattler else None,
        quoted_check=against_quoted(resources.taxonomy),
        task_or_nouns=two_by_two if two_by_two and two_by_two.has_data else None,
    )
    (RESULTS / "report.html").write_text(render_report(found), encoding="utf-8", newline="\n")


run(main)
