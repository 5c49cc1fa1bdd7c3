"""Make the table of pairs for each gold standard's nouns. The votes are kept beside it, not in it."""

from _stage import WORK, names, read, run, taxonomy, write_gold

from kindof.gold.human import MIN_VOTES
from kindof.gold.votes import require_nouns, resolve


def main() -> None:
    wordnet = taxonomy()
    for name in names("gold"):
        answers = read(WORK / "gold" / name / "answers.parquet")
        write_gold(require_nouns(resolve(answers, wordnet, MIN_VOTES.get(name, 0)), name), name)


run(main)
