"""Gather the answers of every gold standard: the two that ship, those fetched, and the files in eval/gold."""

from pathlib import Path

import pandas as pd
from _stage import DEVELOPMENT, FETCHED, WORK, param, run, taxonomy, write

from kindof.core.errors import KindofError
from kindof.gold.human import MAIN_SETS, SETS
from kindof.gold.sample import sample_answers
from kindof.gold.sources import ABOUT, named_answers
from kindof.gold.table import read_gold


def main() -> None:
    wordnet, sample = taxonomy(), pd.read_csv(WORK / "sample.csv", keep_default_na=False)
    golds = {
        "definitions": sample_answers(wordnet, "test", sample),
        DEVELOPMENT: sample_answers(wordnet, "development", sample),
        "quoted": named_answers("quoted"),
        **{name: named_answers(name, FETCHED) for name in MAIN_SETS if SETS[name].file(FETCHED).exists()},
    }
    columns = param("gold.columns", dict)
    for file in sorted(Path("eval/gold").iterdir()):
        if file.name.startswith((".", "~$")) or file.suffix == ".md":
            continue
        if file.stem in golds or file.stem in ABOUT:
            raise KindofError(f"{file}: there is already a gold standard called {file.stem}; rename the file")
        if not isinstance(own := columns.pop(file.stem, {}), dict):
            raise KindofError(f"gold.columns.{file.stem} must be a mapping, such as {{word: noun}}")
        golds[file.stem] = read_gold(file, own)
    if columns:
        raise KindofError(f"gold.columns names {next(iter(columns))!r}, which is not a file in eval/gold")
    for name, answers in golds.items():
        write(answers, WORK / "gold" / name / "answers.parquet")


run(main)
