"""Gather the answers of every gold standard: those that ship, those fetched, and the files in eval/gold."""

from typing import Any

import pandas as pd
from _golds import users_files, write_standard
from _stage import DEVELOPMENT, FETCHED, WORK, param, run, taxonomy

from kindof.core.errors import KindofError
from kindof.core.terminal import note
from kindof.gold import semeval
from kindof.gold.human import READERS, SETS
from kindof.gold.sample import sample_answers
from kindof.gold.sources import ABOUT, SHIPPED, GoldStandard, gold_name, model_choice, named_answers, open_gold
from kindof.gold.table import Layout

LAYOUT_KEYS = {"shape": str, "prompt": str, "ignore": list, "separators": str, "sheet": str, "encoding": str}


def main() -> None:
    wordnet, sample = taxonomy(), pd.read_csv(WORK / "sample.csv", keep_default_na=False)
    built_in = {
        "definitions": sample_answers(wordnet, "test", sample),
        DEVELOPMENT: sample_answers(wordnet, "development", sample),
        **{name: named_answers(name) for name in SHIPPED},
        **{name: named_answers(name, FETCHED) for name in fetched_sets()},
    }
    golds = {name: GoldStandard(name, answers, named=True) for name, answers in built_in.items()}
    if labelled := model_choice(wordnet, sample):
        golds[labelled.name] = labelled
    note(f"model_choice is model-labelled. {labelled.notes[0] if labelled else 'It covers none of this sample.'}")
    columns, layouts = param("gold.columns", dict), param("gold.layout", dict)
    for file in users_files("eval/gold"):
        if file.name.endswith(semeval.HYPERNYMS) and semeval.pair_of(file):
            continue
        name = gold_name(file)
        if name in golds or name in ABOUT:
            raise KindofError(f"{file}: there is already a gold standard called {name}; rename the file")
        if not isinstance(own := columns.pop(name, {}), dict):
            raise KindofError(f"gold.columns.{name} must be a mapping, such as {{word: noun}}")
        layout = checked(layouts.pop(name, {}), name)
        reading = {key: layout.pop(key) for key in ("sheet", "encoding") if key in layout}
        try:
            golds[name] = open_gold(file, wordnet, Layout(own, **layout), **reading)
        except KindofError as error:
            hint = ". In params.yaml, such options go under gold.columns and gold.layout" if "--" in str(error) else ""
            raise KindofError(f"{error}{hint}") from None
    for key, unused in ("gold.columns", columns), ("gold.layout", layouts):
        if unused:
            raise KindofError(f"{key} names {next(iter(unused))!r}, which is not a file in eval/gold")
    for gold in golds.values():
        write_standard(gold)


def fetched_sets() -> list[str]:
    """Those of gold.sets that have been fetched."""
    wanted = param("gold.sets", list)
    if unknown := [name for name in wanted if name not in READERS]:
        raise KindofError(f"gold.sets names {unknown[0]!r}; choose among {', '.join(READERS)}")
    return [name for name in wanted if SETS[name].file(FETCHED).exists()]


def checked(layout: Any, name: str) -> dict[str, Any]:
    if not isinstance(layout, dict) or any(type(value) is not LAYOUT_KEYS.get(key) for key, value in layout.items()):
        raise KindofError(
            f"gold.layout.{name} must be a mapping such as {{shape: word-columns, ignore: [age]}}, "
            f"with keys among {', '.join(LAYOUT_KEYS)}"
        )
    return layout


run(main)
