"""`group` beside k-means on all-MiniLM-L6-v2's vectors, and its speed.

    python benchmarks/grouping.py FOLDER [--development] [--before SRC]

FOLDER holds lists as CSV files with the columns `name` and `category`. Needs `kindof fetch` and the `lm` extra.
"""

import argparse
import os
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from _shared import process, table
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_mutual_info_score
from transformers import AutoModel, AutoTokenizer

import kindof
from kindof.gold.human import SETS, read_imagenet
from kindof.lexicon.editions import builtin_taxonomy
from kindof.lexicon.lookup import find

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
SEEDS = 5
OWN_LISTS = Path(__file__).with_name("grouping_lists.csv")
taxonomy = builtin_taxonomy()


def imagenet(start: int) -> pd.DataFrame:
    """Every other class. kindof reads its synset, and MiniLM its word."""
    classes = read_imagenet(SETS["imagenet"].require()).iloc[start::2]
    return classes.rename(columns={"sense": "name", "answer": "category"})


def lists(folder: Path, development: bool) -> Iterator[tuple[str, pd.DataFrame]]:
    """The lists that the settings were chosen on, or else those that they were not."""
    if development:
        for name, rows in pd.read_csv(OWN_LISTS).groupby("list"):
            yield f"{name} (model-labelled)", rows
        yield "products, even rows", pd.read_csv(folder / "products.csv", keep_default_na=False).iloc[0::2]
        yield "imagenet, even classes", imagenet(0)
        return
    for path in sorted(folder.glob("*.csv")):
        rows = pd.read_csv(path, keep_default_na=False)
        yield ("products, odd rows", rows.iloc[1::2]) if path.stem == "products" else (path.stem, rows)
    yield "imagenet, odd classes", imagenet(1)


def minilm_vectors(texts: list[str]) -> np.ndarray:
    tokenizer, model = AutoTokenizer.from_pretrained(MINILM), AutoModel.from_pretrained(MINILM)
    vectors = []
    for start in range(0, len(texts), 64):
        batch = tokenizer(texts[start : start + 64], padding=True, return_tensors="pt")
        with torch.inference_mode():
            total = (model(**batch).last_hidden_state * batch["attention_mask"][..., None]).sum(dim=1)
        vectors.append(torch.nn.functional.normalize(total).numpy())
    return np.concatenate(vectors)


def quality(folder: Path, development: bool) -> None:
    """Every row counts, and the unknown ones are one more group."""
    rows = []
    for name, items in lists(folder, development):
        truth = items["category"]
        count = 67 if name.startswith("imagenet") else truth.nunique()
        row = [name, f"{len(items):,}", str(count)]
        for groups in count, None:
            found = kindof.group(items, "name", groups)
            row.append(f"{adjusted_mutual_info_score(truth, found['group']):.3f} ({found['group_synset'].nunique()})")
        vectors = minilm_vectors(items.get("word", items["name"]).tolist())
        peers = [KMeans(count, n_init=10, random_state=seed).fit_predict(vectors) for seed in range(SEEDS)]
        rows.append([*row, f"{np.mean([adjusted_mutual_info_score(truth, peer) for peer in peers]):.3f}"])
    headers = ["List", "Rows", "K", "kindof, K given", "kindof, K not given", "k-means on MiniLM"]
    table("Adjusted mutual information (groups made)", headers, rows)


def cuts(classes: pd.DataFrame) -> None:
    """Cutting WordNet's tree, at the depth or the size that does best on these very classes."""
    lines = [[taxonomy.member_synset[find(taxonomy, each).members[0]]] for each in classes["name"]]
    for line in lines:
        while parents := taxonomy.parents[line[-1]]:
            line.append(parents[0])
    by_depth = {depth: [line[::-1][: depth + 1][-1] for line in lines] for depth in range(1, 16)}
    by_size = {
        size: [next(at for at in line if taxonomy.arrays.descendants[at] >= size) for line in lines]
        for size in range(10, 2001, 10)
    }
    rows = []
    for name, cut in ("depth", by_depth), ("descendants", by_size):
        score, at = max((adjusted_mutual_info_score(classes["category"], groups), at) for at, groups in cut.items())
        rows.append([f"{name} {at}", f"{score:.3f} ({len(set(cut[at]))})"])
    table("The best cuts of WordNet on imagenet", ["Cut", "Adjusted mutual information (groups made)"], rows)


def speed(before: Path | None) -> None:
    """Whole processes, on distinct nouns. `before` is the source folder of another release."""
    sources = {"kindof": Path(kindof.__file__).parents[1]} | ({"Before": before} if before else {})
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "words.csv"
        for size in 100, 2000, 20_000:
            pd.DataFrame({"word": random.Random(0).sample(taxonomy.words.all, size)}).to_csv(path, index=False)
            rows.append([f"{size:,}"])
            for source in sources.values():
                os.environ["PYTHONPATH"] = str(source)
                rows[-1].append(str(process(sys.executable, "-m", "kindof", "group", path, "--column", "word")))
    table("kindof group", ["Rows", *sources], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--development", action="store_true", help="score the lists that settings were chosen on")
    parser.add_argument("--before", type=Path, metavar="SRC", help="also time the release in this source folder")
    arguments = parser.parse_args()
    quality(arguments.folder, arguments.development)
    cuts(imagenet(0 if arguments.development else 1))
    speed(arguments.before)
