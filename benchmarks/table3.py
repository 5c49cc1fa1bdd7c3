"""The open protocol, and the paper's Table 3 on its stand-ins, the human sets and three editions of WordNet.

Needs the human sets and data/raw.
"""

from typing import Any

from _shared import RAW, table

import kindof
from kindof.features.registry import BUILT_IN
from kindof.gold.human import MAIN_SETS
from kindof.report import published
from kindof.report.findings import open_scores
from kindof.report.golds import Column
from kindof.report.verdicts import Estimate

EDITIONS = [None, RAW / "nltk_data/corpora/wordnet31", RAW / "nltk_data/corpora/wordnet2021"]


def cell(figures: dict[str, Any] | None, intervals: bool) -> str:
    shape = "{:.1f} [{:.1f}, {:.1f}]" if intervals else "{:.1f}"
    return " / ".join(shape.format(figures[m], *figures[f"{m}_interval"]) for m in ("ra", "em")) if figures else "n/a"


def show(title: str, results: dict[str, Any], intervals: bool) -> None:
    rankers = dict.fromkeys(
        name
        for result in sorted(results.values(), key=lambda each: -len(each["rankers"]))
        for name in result["rankers"]
    )
    rows = [[name, *(cell(each["rankers"].get(name), intervals) for each in results.values())] for name in rankers]
    table(title, ["RA / EM", *(f"{name} ({each['nouns']})" for name, each in results.items())], rows)


def show_open(results: dict[str, Any]) -> None:
    rows = [
        [
            each.gold.name,
            each.figures["words"],
            each.top.text(),
            f"{each.simple}, {each.simple_top:.1f}",
            each.gain.text("+.1f"),
            each.one_person.text() if each.one_person else "",
        ]
        for each in open_scores([Column(name, result, result["agreement"]) for name, result in results.items()])
    ]
    table("The open protocol", ["Set", "Words", "Top of default", "Best simple", "Difference", "One person"], rows)


def show_stand_ins() -> None:
    """With only the paper's six functions switched on, so that `combined` is its Eq. 3."""
    others = [each.name for each in BUILT_IN if each.name not in published.SIX]
    results = [kindof.evaluate(name, disable=others) for name in ("model_choice", "definitions")]
    rows = []
    for name, (ra, em) in published.TABLE_3.items():
        ranker = "combined" if name == published.EQUATION_3 else name
        rows.append([name, f"{ra} / {em}", *(cell(each["rankers"][ranker], intervals=True) for each in results)])
    within = [Estimate.of(each["analyses"], "within_two_levels").text() for each in results]
    rows.append(["Within two levels", published.WITHIN_TWO_LEVELS, *within])
    table("The stand-ins", ["RA / EM", "Published", "model_choice (model-labelled)", "definitions"], rows)


if __name__ == "__main__":
    human = {name: kindof.evaluate(name) for name in MAIN_SETS}
    show_open(human)
    show_stand_ins()
    show("The human sets", human, intervals=True)
    differences = [
        [
            name,
            row["a"],
            row["metric"].upper(),
            "{:+.1f} [{:+.1f}, {:+.1f}]".format(row["difference"], *row["interval"]),
            row["p"],
        ]
        for name, result in human.items()
        for row in result["comparisons"]
        if row["a"] in ("LR", "PMI") and row["b"] == "SD"
    ]
    table("Association less distance", ["Set", "Ranker", "Measure", "Difference", "p (Holm)"], differences)
    for gold in "definitions", "cao":
        results = [kindof.evaluate(gold, wordnet=each) for each in EDITIONS]
        show(f"{gold} by edition", {each["wordnet"]: each for each in results}, intervals=False)
