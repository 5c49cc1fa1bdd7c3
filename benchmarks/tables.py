"""`kindof label` on large tables of known words, beside an earlier version.

Give the `src` folder of a checkout of that version: python benchmarks/tables.py ../earlier/src
"""

import random
import sys
import tempfile
from itertools import accumulate
from pathlib import Path

import pandas as pd
from _shared import ROOT, Cost, process, table

from kindof.lexicon.editions import builtin_taxonomy

ROWS = 1_000_000
WORKBOOK_ROWS = 50_000
VOCABULARY = 5000


def inputs(folder: Path) -> dict[str, Path]:
    rng = random.Random(0)
    lemmas = sorted(set(builtin_taxonomy().lemmas.all))
    rng.shuffle(lemmas)
    prices = [round(rng.random() * 100, 2) for _ in range(ROWS)]
    narrow = pd.DataFrame({"id": range(ROWS), "name": rng.choices(lemmas[:VOCABULARY], k=ROWS), "price": prices})
    zipf = list(accumulate(1 / rank for rank in range(1, len(lemmas) + 1)))
    varied = narrow.assign(name=rng.choices(lemmas, cum_weights=zipf, k=ROWS))
    notes = rng.choices(["in stock, ships soon", "sold out"], k=ROWS)
    wide = narrow.assign(day="2024-01-02", note=notes, place="Warehouse 7", page="products/" + narrow["id"].astype(str))

    narrow.to_csv(folder / "narrow.csv", index=False)
    varied.to_csv(folder / "varied.csv", index=False)
    wide.to_csv(folder / "wide.csv", index=False, lineterminator="\r\n")
    narrow.to_parquet(folder / "narrow.parquet")
    narrow[:WORKBOOK_ROWS].to_excel(folder / "narrow.xlsx", index=False)
    return {
        f"CSV, {VOCABULARY:,} words": folder / "narrow.csv",
        f"CSV, {varied['name'].nunique():,} words by Zipf's law": folder / "varied.csv",
        "CSV, 7 columns with quotes": folder / "wide.csv",
        "Parquet": folder / "narrow.parquet",
        f"xlsx, {WORKBOOK_ROWS:,} rows": folder / "narrow.xlsx",
    }


def label(source: Path, path: Path) -> Cost:
    script = f"import sys; sys.path.insert(0, {str(source)!r}); from kindof.cli import main; main()"
    return process(sys.executable, "-c", script, "label", path, "--column", "name", "-o", path.with_stem("out"))


def main(earlier: Path | None) -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name, path in inputs(Path(folder)).items():
            now, then = label(ROOT / "src", path), earlier and label(earlier, path)
            rows.append([name, now, then or "", f"{then.seconds / now.seconds:.1f}×" if then else ""])
        header, _, body = Path(folder, "narrow.csv").read_bytes().partition(b"\n")
        Path(folder, "long.csv").write_bytes(header + b"\n" + body * 10)
        rows.append(["The first, ten times as long", label(ROOT / "src", Path(folder, "long.csv")), "", ""])
    table(f"label, {ROWS:,} rows", ["Table", "Now", "Earlier", "Faster by"], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
