"""`kindof count` beside NLTK, on more cores and on a cluster; and what more text buys. Needs data/raw.

python counting.py           speed, in about four minutes
python counting.py large     the same at ten times the size, which needs 7 GB of temporary space
python counting.py accuracy  the plot of accuracy by corpus size, which needs the human sets
"""

import json
import os
import random
import resource
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

import pandas as pd
import peer
from _shared import IMAGES, KINDOF, RAW, Cost, process, table, timed

from kindof.build.corpora import write_shards
from kindof.core import pictures
from kindof.counts.resources import open_resources
from kindof.evaluation.metrics import Judge
from kindof.features.base import extract
from kindof.features.paper import LR, PMI
from kindof.gold.human import MAIN_SETS
from kindof.gold.sources import named_gold

PIECE = 1000
"""Words in each line of the corpus."""
PEER_WORDS = 1_000_000


def pieces(folder: Path) -> list[str]:
    """The built-in corpus in shuffled pieces, so that any leading part has the same mix of sources."""
    write_shards(RAW, folder)
    lines = (line for shard in sorted(folder.glob("*.jsonl")) for line in shard.read_text().splitlines())
    words = " ".join(json.loads(line)["text"] for line in lines).split()
    found = [" ".join(words[start : start + PIECE]) for start in range(0, len(words) - PIECE, PIECE)]
    return random.Random(0).sample(found, len(found))


def write_corpus(texts: list[str], words: int, folder: Path) -> Path:
    """A file of this many words. The texts are repeated if they are too few."""
    corpus = folder / f"{words}.txt"
    with corpus.open("w") as file:
        file.writelines(f"{text}\n" for text in islice(cycle(texts), words // PIECE))
    return corpus


def count(corpus: Path, *options: object, repeats: int = 1) -> Cost:
    return process(KINDOF, "count", corpus, *options, "-o", corpus.with_suffix(".kindof"), repeats=repeats)


def counted(corpus: Path) -> Path:
    count(corpus, "--lines")
    return corpus.with_suffix(".kindof")


def beside_nltk(texts: list[str], corpora: dict[int, Path]) -> None:
    """Memory is that of the largest process."""
    peer.count(texts[:1])
    theirs = PEER_WORDS / timed(lambda: peer.count(texts[: PEER_WORDS // PIECE]))[0]
    rows = [["NLTK, once loaded", f"{PEER_WORDS:,}", 1, "", f"{theirs:,.0f}", "", ""]]

    def add(name: str, words: int, jobs: int, cost: Cost, one_core: Cost | None = None) -> None:
        rate = words / cost.seconds
        gain = f"{one_core.seconds / cost.seconds - 1:.0%}" if one_core else ""
        rows.append([name, f"{words:,}", jobs, cost, f"{rate:,.0f}", f"{rate / theirs:.1f}×", gain])

    small, large = corpora
    add("kindof, with nothing cached", small, 1, count(corpora[small], "--lines", "--jobs", 1))
    add("kindof", small, 1, count(corpora[small], "--lines", "--jobs", 1, repeats=3))
    for name, options in ("kindof", ["--lines"]), ("kindof, as one document", []):
        one_core = count(corpora[large], *options, "--jobs", 1)
        add(name, large, 1, one_core)
        add(name, large, 2, count(corpora[large], *options, "--jobs", 2), one_core)
    table("Counting", ["", "Words", "Cores", "Whole process", "Words/s", "Faster by", "Second core adds"], rows)


def on_a_cluster(corpora: dict[int, Path]) -> None:
    """The coordinator is the command itself. It must read a large file that is one document, but not one of lines."""
    from distributed import LocalCluster

    def children_seconds() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)  # Only those that have ended, so not the workers.
        return usage.ru_utime + usage.ru_stime

    small, large = corpora
    runs = [("Workers", small, ["--lines"]), ("Workers", large, ["--lines"]), ("Coordinator", large, [])]
    rows = []
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        for reader, words, options in runs:
            before = children_seconds()
            cost = count(corpora[words], *options, "--scheduler", cluster.scheduler_address)
            rows.append([reader, f"{words:,}", cost, f"{children_seconds() - before:.2f} s"])
    table("Two Dask workers on loopback", ["Who reads", "Words", "Whole process", "Coordinator's CPU time"], rows)


def speed(texts: list[str], folder: Path, words: int) -> None:
    """With this many words, and ten times as many."""
    os.environ["KINDOF_HOME"] = str(folder / "home")
    corpora = {size: write_corpus(texts, size, folder) for size in (words, 10 * words)}
    beside_nltk(texts, corpora)
    on_a_cluster(corpora)


def accuracy(texts: list[str], folder: Path) -> None:
    """No text is repeated here."""
    golds, rows = {name: named_gold(name, open_resources().taxonomy) for name in MAIN_SETS}, []
    for words in 100_000, 300_000, 1_000_000, 3_000_000, len(texts) * PIECE // 2, len(texts) * PIECE:
        resources = open_resources(counts=counted(write_corpus(texts, words, folder)))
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
        match sys.argv[1:]:
            case []:
                speed(pieces(Path(scratch)), Path(scratch), 10**7)
            case ["large"]:
                speed(pieces(Path(scratch)), Path(scratch), 10**8)
            case ["accuracy"]:
                accuracy(pieces(Path(scratch)), Path(scratch))
            case _:
                sys.exit(__doc__)
