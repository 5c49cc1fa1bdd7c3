"""Seeded inputs for `speed.py`, shaped like users': plurals, capitals, repeats, and phrases that no list holds."""

import random
import re
from itertools import accumulate
from pathlib import Path

import numpy as np
import pandas as pd

from kindof.candidates.pairs import make_pairs
from kindof.lexicon.editions import builtin_taxonomy
from kindof.rankers.default.names import shipped_names

taxonomy = builtin_taxonomy()
TABLE_WORDS = 5000
_TAKES_S = re.compile(r"[a-z]{3,}[^\Wsxzhyof\d](?<!man)")


def lemmas(count: int, seed: int = 0) -> list[str]:
    """In random order. None comes twice until all have come once."""
    rng, words = random.Random(seed), taxonomy.words.all
    drawn: list[str] = []
    while len(drawn) < count:
        drawn += rng.sample(words, min(len(words), count - len(drawn)))
    return drawn


def written(count: int, seed: int = 0) -> list[str]:
    """Lemmas as people write them: a third of those that take -s are plural, and a third of all have capitals."""
    rng, words = random.Random(seed), []
    for word in lemmas(count, seed):
        if _TAKES_S.fullmatch(word) and rng.random() < 1 / 3:
            word += "s"
        words.append(word.title() if rng.random() < 1 / 3 else word)
    return words


def repeated(count: int) -> list[str]:
    """Written words that recur by Zipf's law, as in running text."""
    words = written(len(taxonomy.words))
    weights = list(accumulate(1 / place for place in range(1, len(words) + 1)))
    return random.Random(0).choices(words, cum_weights=weights, k=count)


def phrases(source: Path | None) -> list[str]:
    """Distinct unknown phrases: those in the `name` column of a CSV file, then the first five words of definitions."""
    given = pd.read_csv(source)["name"].dropna().tolist() if source else []
    openings = [" ".join(gloss.split()[:5]) for gloss in taxonomy.glosses]
    rng = random.Random(0)
    texts = rng.sample(given, len(given)) + rng.sample(openings, len(openings))
    return [text for text in dict.fromkeys(texts) if shipped_names().entry(text.lower()) is None]


def uses() -> list[tuple[str, str]]:
    """Words with several senses, each with one of WordNet's example sentences for it."""
    found = [
        (taxonomy.lemmas[member], sentence)
        for synset, sentence in enumerate(taxonomy.examples)
        for member in taxonomy.members(synset)
        if sentence and len(taxonomy.senses[taxonomy.member_word[member]]) > 1
    ]
    return random.Random(0).sample(found, len(found))


def products(rows: int, *, varied: bool = False, quoted: bool = False) -> pd.DataFrame:
    """A table whose `name` has 5,000 words, or if `varied`, any. With `quoted`, half the rows need quotes."""
    rng = np.random.default_rng(0)
    names = repeated(rows) if varied else random.Random(0).choices(written(TABLE_WORDS), k=rows)
    table = pd.DataFrame({"id": range(rows), "name": names, "price": rng.integers(10_000, size=rows) / 100})
    if quoted:
        notes = rng.choice(["in stock, ships soon", "sold out"], rows)
        return table.assign(day="2024-01-02", note=notes, place="Warehouse 7", page="p/" + table["id"].astype(str))
    return table


def votes(rows: int) -> pd.DataFrame:
    """A gold standard of simulated votes, 200 for each word. It is good only for timing."""
    rng = np.random.default_rng(0)
    pairs = make_pairs(taxonomy, rng.choice(len(taxonomy.lemmas), rows // 200, replace=False))
    drawn = pairs.iloc[rng.integers(len(pairs), size=rows)]
    return pd.DataFrame({"word": drawn["word"], "answer": drawn["label"], "participant": rng.integers(300, size=rows)})
