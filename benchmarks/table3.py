"""The paper's Table 3 on the human sets, and on three editions of WordNet. Needs the human sets and data/raw."""

from typing import Any

from _shared import RAW, table

import kindof
from kindof.gold.human import MAIN_SETS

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


if __name__ == "__main__":
    human = {name: kindof.evaluate(name) for name in MAIN_SETS}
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
