"""The same work as a plain NLTK script would do it. As a command: python peer.py WORD, or - for many."""

import math
import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus import wordnet

nltk.data.path.insert(0, str(Path(__file__).resolve().parents[1] / "data" / "raw" / "nltk_data"))


def ancestors(synset: Any) -> dict[Any, int]:
    return dict(sorted((each for each in synset.hypernym_distances() if each[1]), key=lambda each: -each[1]))


def rank(word: str) -> str | None:
    """The first sense's ancestor with the best of the two features that need no counts."""
    senses = wordnet.synsets(word.replace(" ", "_"), "n")
    above = ancestors(senses[0]) if senses else {}
    best = min(above, key=lambda each: above[each] + len(each.lemma_names()[0]) / 4, default=None)
    return best and best.lemma_names()[0]


def features(
    brown: Mapping[Any, float],
    frequency: Mapping[str, int],
    present: Mapping[str, int],
    joint: Mapping[tuple[str, str], int],
    total: int,
) -> list[tuple[float, ...]]:
    """L, H, FR, LR, PMI and SD for every synset and ancestor, from counts that are already in dicts."""

    @cache
    def entropy(synset: Any) -> float:
        counts = [brown[child] for child in synset.hyponyms() + synset.instance_hyponyms()]
        mass = sum(counts)
        return -sum(count / mass * math.log2(count / mass) for count in counts)

    rows = []
    for synset in wordnet.all_synsets("n"):
        word = synset.lemma_names()[0].lower().replace("_", " ")
        for candidate, distance in ancestors(synset).items():
            label = candidate.lemma_names()[0].lower().replace("_", " ")
            a, b, both = present[word], present[label], joint.get((word, label), 0)
            cells = [
                (both, a * b),
                (a - both, a * (total - b)),
                (b - both, (total - a) * b),
                (total - a - b + both, (total - a) * (total - b)),
            ]
            g = 2 * sum(seen * math.log(seen * total / expected) for seen, expected in cells if seen)
            pmi = math.log2((both + 0.5) / (a * b / total + 0.5))
            rows.append((-len(label), entropy(candidate), frequency[label], g, pmi, -distance))
    return rows


def count(texts: Iterable[str]) -> Counter[str]:
    """Tokenise and lemmatise. This finds no compounds and no pairs, so it does less than `kindof count`."""
    tokenizer, lemmatizer = nltk.NLTKWordTokenizer(), nltk.WordNetLemmatizer()
    return Counter(lemmatizer.lemmatize(token.lower()) for text in texts for token in tokenizer.tokenize(text))


if __name__ == "__main__":
    for word in sys.stdin.read().splitlines() if sys.argv[1] == "-" else sys.argv[1:]:
        print(word, rank(word), sep="\t")
