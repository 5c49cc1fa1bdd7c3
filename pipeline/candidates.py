"""Make the table of pairs for each gold standard's nouns. The votes are kept beside it, not in it."""

from _golds import read_standard
from _stage import names, run, taxonomy, write_gold

from kindof.evaluation.experiment import find_candidates


def main() -> None:
    wordnet = taxonomy()
    for name in names("gold"):
        write_gold(find_candidates(read_standard(name), wordnet), name)


run(main)
