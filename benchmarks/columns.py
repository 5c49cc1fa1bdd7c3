"""What reading a word in the light of its column gains, and what it costs. Needs `cao` and `imagenet` fetched."""

import random
import time
from collections.abc import Sequence

import pandas as pd
from _shared import table

import kindof
from kindof.core.files import home
from kindof.gold.sources import is_test_word, named_answers
from kindof.gold.tallies import answer_keys
from kindof.lexicon.editions import builtin_taxonomy
from kindof.rankers.default.column import Column
from kindof.rankers.default.namer import Namer
from kindof.rankers.default.names import shipped_names

SHUFFLES = 3


def in_columns(words: Sequence[str], size: int, seed: int) -> pd.DataFrame:
    """`label`'s result for each word, when they are dealt into columns of that size."""
    dealt = pd.DataFrame({"word": words}).sample(frac=1, random_state=seed)
    columns = (dealt[start : start + size] for start in range(0, len(dealt), size))
    return pd.concat([kindof.label(column, details=True) for column in columns]).sort_index()


def mixed_words() -> list[list[str]]:
    taxonomy, answers = builtin_taxonomy(), named_answers("cao")
    answers = answers[~answers["word"].map(is_test_word)]
    votes = answers.assign(key=answer_keys(answers["answer"], taxonomy)).groupby(["word", "key"])["votes"].sum()
    favourites = set(votes.index[votes == votes.groupby("word").transform("max")])
    words = sorted(set(answers["word"]))

    def top(said: pd.Series) -> float:
        return (
            100
            * sum(pair in favourites for pair in zip(words, answer_keys(said.fillna(""), taxonomy), strict=True))
            / len(words)
        )

    alone, rows = top(kindof.rank(pd.Series(words))["answer"]), []
    for size in len(words), 20, 5:
        together = sum(top(in_columns(words, size, seed)["kind"]) for seed in range(SHUFFLES)) / SHUFFLES
        rows.append([f"Top on cao's training words, in columns of {size}", f"{alone:.1f}", f"{together:.1f}"])
    return rows


def class_labels() -> list[str]:
    classes = pd.read_csv(home() / "fetched" / "imagenet.csv")
    labels, senses = classes["words"].str.partition(",")[0], kindof.rank(classes["synset"])["sense"]
    alone = kindof.rank(labels)["sense"] == senses
    together = kindof.label(labels, details=True)["kind_sense"] == senses
    return ["The right sense for imagenet's first labels", f"{100 * alone.mean():.1f}", f"{100 * together.mean():.1f}"]


def cost() -> list[str]:
    """A column of all kinds of things costs this once, whatever its length."""
    namer, words = Namer(shipped_names(), "superordinate"), random.Random(0).sample(builtin_taxonomy().lemmas.all, 1000)
    start = time.process_time()
    Column(namer, words).firsts([])
    return ["CPU ms to read a mixed column", "", f"{1000 * (time.process_time() - start):.0f}"]


if __name__ == "__main__":
    cold = cost()
    table("The column as context", ["", "Each alone", "In its column"], [*mixed_words(), class_labels(), cold])
