"""Score the pairs with each extractor alone, and with the fitted rankers."""

from _stage import DEVELOPMENT, FETCHED, WORK, param, read, read_gold, registry, run, sources, write

from kindof.evaluation.experiment import score_rankers


def main() -> None:
    steps, rounds = param("rank.steps", int, 1), param("rank.rounds", int, 1)
    plugins = registry(steps=steps, rounds=rounds, development=read_gold(DEVELOPMENT))
    for source in sources():
        name = source.name
        features = read(WORK / "features" / name / "features.parquet")
        scores = score_rankers(source, read_gold(name), features, plugins, param("rank.rankers", list), FETCHED)
        write(scores.table, WORK / "scores" / name / "scores.parquet")
        write(scores.bare, WORK / "scores" / name / "bare.parquet")
        write(scores.notes, WORK / "scores" / name / "notes.json")


run(main)
