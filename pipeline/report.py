"""Write the report."""

from _stage import RESULTS, WORK, read, run, source

from kindof.answers.answerer import Answerer
from kindof.answers.explanation import explain
from kindof.counts.resources import Resources
from kindof.features.paper import SIX
from kindof.report.report import render_report


def main() -> None:
    answerer = Answerer(wordnet=source("wordnet"))
    resources = Resources(answerer.taxonomy, source("counts"))
    figure_1 = explain(answerer, "rattler", None, SIX, resources) if answerer.answer(["rattler"])[0] else None
    metrics, *others = (read(RESULTS / f"{name}.json") for name in ("metrics", "agreement", "utility"))
    with_nouns = {name: result for name, result in metrics.items() if result["nouns"]}
    page = render_report(read(WORK / "sample.json"), with_nouns, *others, figure_1)
    (RESULTS / "report.html").write_text(page, encoding="utf-8", newline="\n")


run(main)
