"""`kindof count` beside NLTK and as the corpus grows, and what more text buys. Needs data/raw and the human sets."""

import json
import random
import tempfile
from itertools import cycle
from pathlib import Path

import pandas as pd
import peer
from _shared import IMAGES, KINDOF, RAW, process, table, timed

from kindof.build.corpora import write_shards
from kindof.core import pictures
from kindof.counts.file import Counts
from kindof.counts.resources import open_resources
from kindof.evaluation.metrics import Judge
from kindof.features.base import extract
from kindof.features.paper import LR, PMI
from kindof.gold.human import MAIN_SETS
from kindof.gold.sources import named_gold

PIECE = 1000


def pieces(folder: Path) -> list[str]:
    """The built-in corpus in shuffled pieces, so that any leading part has the same mix of sources."""
    write_shards(RAW, folder)
    lines = (line for shard in sorted(folder.glob("*.jsonl")) for line in shard.read_text().splitlines())
    words = " ".join(json.loads(line)["text"] for line in lines).split()
    found = [" ".join(words[start : start + PIECE]) for start in range(0, len(words) - PIECE, PIECE)]
    return random.Random(0).sample(found, len(found))


def count(texts: list[str], words: int, folder: Path, jobs: int) -> tuple[Path, float, str]:
    corpus, output = folder / "corpus.txt", folder / f"{words}.kindof"
    with corpus.open("w") as file:
        file.writelines(f"{text}\n" for text, _ in zip(cycle(texts), range(words // PIECE)))
    cost = process(KINDOF, "count", corpus, "--lines", "--jobs", jobs, "-o", output)
    return output, Counts.load(output).tally.words / cost.seconds, str(cost)


def speed(texts: list[str], folder: Path) -> None:
    peer.count(texts[:1])
    theirs = 1000 * PIECE / timed(lambda: peer.count(texts[:1000]))[0]
    rows = [["NLTK, once loaded", "1,000,000", 1, "", f"{theirs:,.0f}", ""]]
    for words, jobs in (10**7, 1), (10**8, 1), (10**8, 2):
        _, rate, cost = count(texts, words, folder, jobs)
        rows.append(["kindof", f"{words:,}", jobs, cost, f"{rate / jobs:,.0f}", f"{rate / jobs / theirs:.1f}×"])
    table("Counting", ["", "Words", "Cores", "Whole process", "Words/s/core", "Faster by"], rows)


def accuracy(texts: list[str], folder: Path) -> None:
    """No text is repeated here."""
    golds, rows = {name: named_gold(name, open_resources().taxonomy) for name in MAIN_SETS}, []
    for words in 100_000, 300_000, 1_000_000, 3_000_000, len(texts) * PIECE // 2, len(texts) * PIECE:
        resources = open_resources(counts=count(texts, words, folder, 1)[0])
        for name, gold in golds.items():
            for ranker, scores in extract([PMI, LR], gold.pairs, resources).items():
                rows.append({"words": words, "gold": name, "ranker": ranker, **Judge(gold)(scores.to_numpy()).mean()})
    figure, axes = pictures.panels(1, 2, (8.5, 3.4))
    colours = dict(zip(golds, (pictures.BLUE, pictures.ORANGE, pictures.GREY), strict=True))
    for each, metric in zip(axes, ("ra", "em"), strict=True):
        for (name, ranker), line in pd.DataFrame(rows).groupby(["gold", "ranker"]):
            style = "o-" if ranker == "PMI" else "s--"
            each.semilogx(
                line["words"], line[metric], style, color=colours[name], markersize=3, label=f"{ranker}, {name}"
            )
        each.set(xlabel="Words counted", ylabel=metric.upper())
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside right center", frameon=False)
    pictures.save(figure, IMAGES / "corpus-size.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        corpus = pieces(Path(scratch))
        speed(corpus, Path(scratch))
        accuracy(corpus, Path(scratch))
