"""Recompute Table 2, and test the agreement of every gold in which people made one choice each."""

from _stage import DEVELOPMENT, RESULTS, names, param, read_gold, run, taxonomy, write

from kindof.evaluation.agreement import gold_agreement
from kindof.gold.votes import subset
from kindof.report.claims import table_2
from kindof.report.published import PARTICIPANTS


def main() -> None:
    wordnet = taxonomy()
    simulation = param("agreement.trials", int, 1), param("agreement.seed", int)
    golds = {name: read_gold(name) for name in names("pairs") if name != DEVELOPMENT}
    quoted = golds["quoted"]
    in_full = subset(quoted, quoted.ballots.groupby("item")["votes"].sum() == PARTICIPANTS)
    found = {
        "table_2": table_2(*simulation),
        "quoted": gold_agreement(in_full, wordnet, *simulation),
        "golds": {name: gold_agreement(gold, wordnet, *simulation) for name, gold in golds.items()},
    }
    write(found, RESULTS / "agreement.json")


run(main)
