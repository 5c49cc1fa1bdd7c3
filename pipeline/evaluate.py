"""Compare the scores with the votes."""

from _stage import RESULTS, WORK, param, read, read_gold, run, sources, taxonomy, write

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
    rows = [
        {"gold": name, "ranker": ranker, "ra": figures["ra"], "em": figures["em"]}
        for name, result in metrics.items()
        for ranker, figures in result["rankers"].items()
    ]
    write([row | {"name": f"{row['gold']}: {row['ranker']}"} for row in rows], RESULTS / "plots" / "table3.json")
    # `dvc metrics show` gives every figure a column, so it gets only the main ones.
    summary: dict[str, dict[str, dict[str, float]]] = {}
    for row in rows:
        summary.setdefault(row["gold"], {})[row["ranker"]] = {"ra": row["ra"], "em": row["em"]}
    write(summary, RESULTS / "summary.json")


run(main)
