"""Make the table of pairs for each gold standard's nouns. The votes are kept beside it, not in it."""

from _stage import WORK, names, read, run, taxonomy, write_gold

from kindof.evaluation.experiment import Source, find_candidates
from kindof.gold.sources import ABOUT


def main() -> None:
    wordnet = taxonomy()
    for name in names("gold"):
        answers = read(WORK / "gold" / name / "answers.parquet")
        write_gold(find_candidates(Source(name, name in ABOUT), answers, wordnet), name)


run(main)
