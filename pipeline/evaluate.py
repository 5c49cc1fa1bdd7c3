"""Compare the scores with the votes."""

from _stage import RESULTS, WORK, names, param, read, read_gold, run, taxonomy, write

from kindof.evaluation.summary import summarise
from kindof.gold.sources import ABOUT
from kindof.rankers.scoring import Scores


def main() -> None:
    wordnet, bootstrap = taxonomy(), (param("evaluate.resamples", int, 10), param("evaluate.seed", int))
    metrics = {}
    for name in names("scores"):
        scores = Scores(
            *(read(WORK / "scores" / name / part) for part in ("scores.parquet", "bare.parquet", "notes.json"))
        )
        coverage = read(WORK / "features" / name / "coverage.json")
        metrics[name] = summarise(name, read_gold(name), scores, wordnet, coverage, *bootstrap) | {
            "about": ABOUT.get(name, "")
        }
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
