"""How long `kindof.evaluate` takes on golds of simulated votes, beside the time that pandas takes just to read them."""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import kindof
from kindof.candidates.pairs import make_pairs
from kindof.lexicon.editions import builtin_taxonomy

SIZES = [(500, 10_000), (5_000, 1_000_000), (50_000, 1_000_000)]
"""Words and rows."""


def simulated(words: int, rows: int) -> pd.DataFrame:
    taxonomy, rng = builtin_taxonomy(), np.random.default_rng(0)
    pairs = make_pairs(taxonomy, rng.choice(len(taxonomy.lemmas), words, replace=False))
    votes = pairs.iloc[rng.integers(len(pairs), size=rows)]
    return pd.DataFrame({"word": votes["word"], "answer": votes["label"], "participant": rng.integers(300, size=rows)})


def main() -> None:
    print("| Words | Rows | evaluate, CPU s | pandas.read_csv, CPU s |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "gold.csv"
        for words, rows in SIZES:
            simulated(words, rows).to_csv(path, index=False)
            start = time.process_time()
            pd.read_csv(path)
            read = time.process_time()
            kindof.evaluate(path)
            print(f"| {words:,} | {rows:,} | {time.process_time() - read:.1f} | {read - start:.2f} |")


if __name__ == "__main__":
    main()
