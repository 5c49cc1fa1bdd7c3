"""Run every extractor on every table of pairs."""

from _stage import FETCHED, WORK, read_gold, registry, run, sources, write

from kindof.evaluation.experiment import extract_features


def main() -> None:
    plugins = registry()
    for source in sources():
        features = extract_features(source, read_gold(source.name), plugins, FETCHED)
        write(features, WORK / "features" / source.name / "features.parquet")


run(main)
