"""Compare the scores with the votes."""

from _stage import RESULTS, WORK, param, read, read_gold, run, sources, taxonomy, write
from _summary import write_summary

from kindof.evaluation.experiment import measure
from kindof.evaluation.scores import Scores


def main() -> None:
    wordnet, bootstrap = taxonomy(), (param("evaluate.resamples", int, 10), param("evaluate.seed", int))
    metrics = {}
    for source in sources():
        folder = WORK / "scores" / source.name
        scores = Scores(read(folder / "scores.parquet"), read(folder / "bare.parquet"), read(folder / "notes.json"))
        metrics[source.name] = measure(source, read_gold(source.name), scores, wordnet, *bootstrap)
    write(metrics, RESULTS / "metrics.json")
    write_summary(metrics)


run(main)
