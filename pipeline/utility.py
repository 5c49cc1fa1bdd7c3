"""Recompute Corter and Gluck's four hierarchies."""

import pandas as pd
from _stage import RESULTS, run, write

from kindof.categories.levels import level_utility
from kindof.report.corter_gluck import BASIC, LEVELS, claims


def main() -> None:
    results = {name: level_utility(pd.read_csv(f"data/stimuli/{name}.csv"), LEVELS) for name in BASIC}
    experiments = {name: result.to_dict() | {"people": BASIC[name]} for name, result in results.items()}
    write({"experiments": experiments, "claims": list(claims(results))}, RESULTS / "utility.json")


run(main)
