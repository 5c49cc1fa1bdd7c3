"""How well and how fast `into` sorts lists, beside all-MiniLM-L6-v2 and bart-large-mnli on the same rows.

FOLDER holds CSV files with the columns `name` and `category`. The peers need torch and transformers. BART is slow, so
it runs in bfloat16 on a fixed sample of each long list, and its answers are kept in the cache file.
"""

import argparse
import json
import random
import resource
import sys
import tempfile
import time
import zlib
from functools import cache
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
import pandas as pd
from _shared import process, table

import kindof
from kindof.core.arrays import Floats

SHORT_LIST, BART_SAMPLE = 100, 60
EXAMPLES, DRAWS = 5, 5
TITLES = 100_000


def read_list(path: Path) -> pd.DataFrame:
    """A list's rows, shuffled. Of `products`, only the half on which no setting was chosen."""
    rows = pd.read_csv(path, keep_default_na=False)
    if path.stem == "products":
        rows = rows[[zlib.crc32(name.encode()) % 2 == 1 for name in rows["name"]]]
    return rows.sample(frac=1, random_state=0).reset_index(drop=True)


def bart_sample(rows: pd.DataFrame) -> pd.DataFrame:
    return rows if len(rows) <= SHORT_LIST else rows.head(BART_SAMPLE)


@cache
def bart_model() -> tuple[Any, Any]:
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    name = "facebook/bart-large-mnli"
    model = AutoModelForSequenceClassification.from_pretrained(name, dtype=torch.bfloat16)
    return AutoTokenizer.from_pretrained(name), model.eval()


def bart(names: list[str], categories: list[str], cache_file: Path) -> list[tuple[str, float]]:
    """For each name, the category that it entails most, as in the zero-shot pipeline, and the CPU seconds taken."""
    import torch

    kept = json.loads(cache_file.read_text()) if cache_file.exists() else {}
    keys = ["\t".join([name, *categories]) for name in names]
    hypotheses = [f"This example is {category}." for category in categories]
    for name, key in zip(names, keys, strict=True):
        if key in kept:
            continue
        tokenizer, model = bart_model()
        start = time.process_time()
        with torch.inference_mode():
            logits = model(**tokenizer([name] * len(categories), hypotheses, padding=True, return_tensors="pt")).logits
        best = int(logits[:, model.config.label2id["entailment"]].argmax())
        kept[key] = categories[best], time.process_time() - start
        cache_file.write_text(json.dumps(kept))
    return [kept[key] for key in keys]


@cache
def minilm_model() -> tuple[Any, Any]:
    from transformers import AutoModel, AutoTokenizer

    name = "sentence-transformers/all-MiniLM-L6-v2"
    return AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval()


def minilm_vectors(texts: list[str]) -> Floats:
    import torch

    (tokenizer, model), vectors = minilm_model(), []
    for start in range(0, len(texts), 64):
        tokens = tokenizer(texts[start : start + 64], padding=True, return_tensors="pt")
        with torch.inference_mode():
            vectors.append((model(**tokens).last_hidden_state * tokens["attention_mask"][..., None]).sum(dim=1))
    return torch.nn.functional.normalize(torch.cat(vectors)).numpy()


def minilm(vectors: Floats, into: dict[str, list[str]]) -> list[str]:
    """The category of highest cosine. One with examples lies at the mean of them and its name."""
    centres = np.array([minilm_vectors([name, *examples]).mean(axis=0) for name, examples in into.items()])
    nearest = (vectors @ centres.T / np.linalg.norm(centres, axis=1)).argmax(axis=1)
    return np.array(list(into))[nearest].tolist()


def scores(rows: pd.DataFrame, vectors: Floats, into: dict[str, list[str]]) -> pd.DataFrame:
    """For each row that is no example: whether each system is right, and what `label` says of itself."""
    labelled = kindof.label(rows, "name", into=into)
    found = {
        "label": labelled["kind"] == rows["category"],
        "rank": kindof.rank(rows["name"], into=into)["answer"] == rows["category"],
        "MiniLM": minilm(vectors, into) == rows["category"],
        "Left empty": labelled["kind"].isna(),
        "Mean probability": labelled["kind_probability"].fillna(0),
    }
    examples = {example.casefold() for own in into.values() for example in own}
    return 100 * pd.DataFrame(found)[~rows["name"].str.casefold().isin(examples)].astype(float)


def draw_examples(rows: pd.DataFrame, seed: int) -> dict[str, list[str]]:
    distinct = rows[~rows["name"].str.casefold().duplicated()].sample(frac=1, random_state=seed)
    return {name: own["name"].head(EXAMPLES).tolist() for name, own in distinct.groupby("category")}


def accuracy(folder: Path, cache_file: Path) -> None:
    lines = []

    def add(name: str, count: int, figures: pd.DataFrame, peer: str = "") -> None:
        shown = [f"{figure:.1f}" for figure in figures.mean()]
        lines.append([name, count, *shown[:3], peer, *shown[3:]])

    for path in sorted(folder.glob("*.csv")):
        rows = read_list(path)
        categories, sample = sorted(set(rows["category"])), bart_sample(rows)
        vectors = minilm_vectors(rows["name"].tolist())
        plain = scores(rows, vectors, {name: [] for name in categories})
        said = [answer for answer, _ in bart(sample["name"].tolist(), categories, cache_file)]
        peer = f"{100 * (said == sample['category']).mean():.1f}"
        if len(sample) == len(rows):
            add(path.stem, len(rows), plain, peer)
            continue
        add(path.stem, len(rows), plain)
        add(f"{path.stem}, BART's sample", len(sample), plain.loc[sample.index], peer)
        taught = pd.concat([scores(rows, vectors, draw_examples(rows, seed)) for seed in range(DRAWS)])
        add(f"{path.stem}, {EXAMPLES} examples", len(taught) // DRAWS, taught)
    headers = ["List", "Rows", "label", "rank", "MiniLM", "BART", "Left empty", "Mean probability"]
    table("Accuracy in percent; empty is a miss", headers, lines)


def made_up_titles(names: list[str], count: int) -> list[str]:
    """Distinct titles, each a real one with a size."""
    rng, titles = random.Random(0), dict[str, None]()
    while len(titles) < count:
        titles[f"{rng.choice(names)} {rng.randint(1, 99)} {rng.choice(['oz', 'ct', 'lb', 'pack'])}"] = None
    return list(titles)


def speed(folder: Path, cache_file: Path, counts: list[int]) -> None:
    rows, lines = read_list(folder / "products.csv"), []
    categories = sorted(set(rows["category"]))
    peer = mean(seconds for _, seconds in bart(bart_sample(rows)["name"].tolist(), categories, cache_file))
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "titles.csv")
        for count in counts:
            pd.DataFrame({"name": made_up_titles(rows["name"].tolist(), count)}).to_csv(path, index=False)
            before = children_cpu()
            cost = process(
                sys.executable, "-m", "kindof", "label", path, "--column=name", "--into", ",".join(categories)
            )
            cpu = children_cpu() - before
            lines.append(
                [f"{count:,}", cost, f"{1000 * cpu / count:.2f}", f"{1000 * peer:.0f}", f"{peer * count / cpu:.0f}×"]
            )
    table("label --into, distinct titles", ["Titles", "Run", "CPU ms a title", "BART's", "Faster by"], lines)


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir(), "kindof-bart.json"))
    parser.add_argument("--speed", type=int, nargs="*", metavar="N", help="Time so many titles instead.")
    options = parser.parse_args()
    if options.speed is None:
        accuracy(options.folder, options.cache)
    else:
        speed(options.folder, options.cache, options.speed or [TITLES // 10, TITLES])


if __name__ == "__main__":
    main()
