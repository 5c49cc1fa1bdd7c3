"""What kindof makes of each lexicon of the Open Multilingual Wordnet, and how long a look-up in it takes.

    python benchmarks/languages.py [WORDNET ...]

By default it takes every omw-* lexicon that `wn` has installed, bar the English ones; omw.py can install them.
The first run compiles each. A time is the processor's for a whole `kindof rank`, as a ratio to an English one.
"""

import resource
import subprocess
import sys

import wn
from _shared import KINDOF
from tabulate import tabulate

from kindof.answers.answerer import Answerer
from kindof.lexicon.editions import builtin_taxonomy

REPEATS = 5
DOG = "n02084071"
HEADERS = ["Lexicon", "Language", "Nouns", "Synsets", "Answered", "Frequencies", "Inflections", "A dog is", "Time"]


def processor_seconds(*arguments: str) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    subprocess.run([KINDOF, "rank", *arguments], check=True, capture_output=True)
    return used() - before


def time_ratio(word: str, wordnet: str) -> float:
    """The two commands take turns, so that both meet the same load."""

    def english_seconds() -> float:
        return processor_seconds("dog", "--format", "text")  # With an option too, so that both load click.

    times = [(processor_seconds(word, "--wordnet", wordnet), english_seconds()) for _ in range(REPEATS)]
    return min(own for own, _ in times) / min(english for _, english in times)


def describe(wordnet: str) -> list[str]:
    answerer = Answerer(wordnet=wordnet)
    taxonomy, sources = answerer.taxonomy, answerer.taxonomy.store.meta["sources"]
    words = taxonomy.words.all
    sample = words[:: max(len(words) // 1000, 1)]
    answered = [answer.input for answer in answerer.answer(sample) if answer]
    [dog] = answerer.answer([DOG])
    return [
        taxonomy.edition.partition(":")[0],
        taxonomy.language,
        f"{len(words):,}",
        f"{len(taxonomy) / len(builtin_taxonomy()):.0%}",
        f"{len(answered) / len(sample):.1%}",
        "yes" if sources["frequencies"] else "no",
        "yes" if sources["inflections"] else "no",
        dog.answer or "",
        f"{time_ratio(answered[len(answered) // 2], wordnet):.2f}",
    ]


def main() -> None:
    wordnets = sys.argv[1:] or sorted(
        each.specifier() for each in wn.lexicons(lexicon="omw-*") if each.language != "en"
    )
    print(tabulate(map(describe, wordnets), HEADERS, tablefmt="github", disable_numparse=True))


if __name__ == "__main__":
    main()
