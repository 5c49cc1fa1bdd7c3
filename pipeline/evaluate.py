"""Compare the scores with the votes, and write both out as one tidy table."""

import pandas as pd
from _golds import read_scores, standards
from _stage import FETCHED, RESULTS, WORK, param, read, read_gold, run, taxonomy, write
from _summary import write_summary

from kindof.evaluation.experiment import measure
from kindof.evaluation.export import tidy_table, write_export
from kindof.gold.tallies import tally


def main() -> None:
    wordnet, bootstrap = taxonomy(), (param("evaluate.resamples", int, 10), param("evaluate.seed", int))
    metrics, tables = {}, []
    for standard in standards():
        name = standard.name
        nouns, scores = read_gold(name), read_scores(name)
        words, features = tally(standard.answers, wordnet), read(WORK / "features" / name / "features.parquet")
        metrics[name] = measure(standard, nouns, words, scores, wordnet, *bootstrap, fetched=FETCHED)
        tables.append(tidy_table(standard.title, nouns, words, features, scores, wordnet))
    write(metrics, RESULTS / "metrics.json")
    write_export(pd.concat(tables), RESULTS / "tidy.csv")
    write_summary(metrics)


run(main)
