"""Score the pairs with each extractor alone, and with the fitted rankers."""

from _stage import DEVELOPMENT, WORK, names, param, read, read_gold, run, taxonomy, write

from kindof.rankers.scoring import Fitting, score_gold


def main() -> None:
    fitting = Fitting(param("rank.rankers", list), param("rank.steps", int, 1), param("rank.rounds", int, 1))
    wordnet, readers = taxonomy(), read(WORK / "features" / "gloss_readers.json")
    inputs = {name: (read_gold(name), read(WORK / "features" / name / "features.parquet")) for name in names("pairs")}
    development = inputs.pop(DEVELOPMENT)
    for name, (gold, features) in inputs.items():
        options = {"gloss_readers": readers, "from_glosses": name == "definitions", "fitting": fitting}
        scores = score_gold(gold, features, wordnet, lambda: development, **options)
        write(scores.table, WORK / "scores" / name / "scores.parquet")
        write(scores.bare, WORK / "scores" / name / "bare.parquet")
        write(scores.notes, WORK / "scores" / name / "notes.json")


run(main)
