"""Answers, features, labelling, scoring and grouping: beside NLTK, and as the input grows. Needs data/raw."""

import random
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import pandas as pd
import peer
from _shared import KINDOF, process, table, timed

import kindof
from kindof.candidates.pairs import all_pairs, pair_table
from kindof.counts.resources import open_resources
from kindof.features.base import extract
from kindof.features.paper import SIX

resources = open_resources()
taxonomy, arrays = resources.taxonomy, resources.taxonomy.arrays


def one_word() -> list[str]:
    theirs = process(sys.executable, peer.__file__, "rattler", repeats=5)
    ours = process(KINDOF, "rank", "rattler", repeats=15)
    return ["One word, whole process", str(theirs), str(ours), f"{theirs.seconds / ours.seconds:.0f}×"]


def every_lemma() -> list[str]:
    words = taxonomy.words.all
    theirs, _ = timed(lambda: [peer.rank(word) for word in words])
    ours, _ = timed(lambda: [each.answer for each in kindof.rank(words)], 5)
    rates = [f"{len(words) / seconds:,.0f} words/s" for seconds in (theirs, ours)]
    return [f"All {len(words):,} lemmas, once loaded", *rates, f"{theirs / ours:.0f}×"]


def six_features() -> list[str]:
    counts, terms = resources.counts, resources.counts.terms
    frequency, present = (
        dict(zip(terms, each.tolist(), strict=True)) for each in (counts.tally.occurrences, counts.tally.present)
    )
    seen = zip(*np.divmod(counts.pairs, len(terms)), counts.tally.joint.tolist(), strict=True)
    joint = {(terms[word], terms[label]): both for word, label, both in seen if both}
    brown = dict(zip(map(peer.wordnet.synset, taxonomy.names), resources.synset_counts.tolist(), strict=True))

    def compute() -> pd.DataFrame:
        sense = np.repeat(np.arange(len(taxonomy)), np.diff(arrays.ancestor_starts))
        pairs = pair_table(taxonomy, sense, arrays.first_member[sense], arrays.ancestor_ids, arrays.ancestor_distances)
        return extract(SIX, pairs, open_resources())

    theirs, expected = timed(lambda: peer.features(brown, frequency, present, joint, counts.contexts))
    ours, found = timed(compute, 5)
    # The two differ only on the few pairs whose label is the word itself, which kindof never counts.
    np.testing.assert_allclose(found.sum(axis=0), np.sum(expected, axis=0), rtol=0.01)
    return [f"Six features of {len(found):,} pairs", f"{theirs:.3g} s", f"{ours:.3g} s", f"{theirs / ours:.0f}×"]


def growth(folder: Path) -> list[list[str]]:
    shuffled = random.Random(0)
    words = [f'"{word}"' for word in shuffled.sample(taxonomy.words.all, len(taxonomy.words))]
    pairs = all_pairs(taxonomy).query("member % 15 == 0").sample(frac=1, random_state=0)
    answers = [f'"{word}","{label}"' for word, label in zip(pairs["word"], pairs["label"], strict=True)]
    jobs = [
        ("label", "word,row", words, 1_000_000, ["--column", "word", "-o", folder / "out.csv"]),
        ("evaluate", "word,answer,participant", answers[::3], 100_000, []),
        ("group", "word,row", words, 2_000, ["--column", "word"]),
    ]
    rows = []
    for command, header, lines, size, options in jobs:
        for count in size, 10 * size:
            with (folder / "in.csv").open("w") as file:
                file.write(f"{header}\n")
                file.writelines(f"{line},{at // 300}\n" for at, line in enumerate(islice(cycle(lines), count)))
            rows.append([command, f"{count:,}", str(process(KINDOF, command, folder / "in.csv", *options))])
    return rows


if __name__ == "__main__":
    table("Beside NLTK", ["Work", "NLTK", "kindof", "Faster by"], [one_word(), every_lemma(), six_features()])
    with tempfile.TemporaryDirectory() as scratch:
        table("Ten times the rows", ["Command", "Rows", "Whole process"], growth(Path(scratch)))
