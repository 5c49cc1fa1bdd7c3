"""Run every extractor on every table of pairs."""

from pathlib import Path

from _stage import WORK, names, param, read_gold, run, source, taxonomy, write

from kindof.counts.resources import Resources
from kindof.features.base import extract
from kindof.features.registry import load_extractors
from kindof.features.utility import mcrae_utility
from kindof.gold.human import SETS, read_mcrae_norms


def main() -> None:
    resources = Resources(taxonomy(), source("counts"))
    extractors = load_extractors(["features"], param("features.disable", list), param("features.replace", dict))
    for name in names("pairs"):
        gold = read_gold(name)
        own = [mcrae_utility(read_mcrae_norms(SETS[name].file(Path("data/fetched"))))] if name == "mcrae" else []
        write(extract(extractors + own, gold.pairs, resources), WORK / "features" / name / "features.parquet")
        write(resources.coverage(gold.pairs[gold.chosen]), WORK / "features" / name / "coverage.json")
    write([each.name for each in extractors if each.reads_glosses], WORK / "features" / "gloss_readers.json")


run(main)
