"""`kindof.evaluate`."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from kindof.core.errors import KindofError
from kindof.core.files import PathLike
from kindof.counts.resources import open_resources
from kindof.evaluation.agreement import gold_agreement
from kindof.evaluation.experiment import extract_features, find_candidates, measure, score_rankers
from kindof.evaluation.export import check_export, tidy_table, write_export
from kindof.evaluation.formats import Evaluation
from kindof.features.plugin import Plugin
from kindof.features.registry import Params
from kindof.gold.cells import SEPARATORS
from kindof.gold.sources import open_gold
from kindof.gold.table import Layout
from kindof.gold.tallies import require_words, tally
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.base import Ranker
from kindof.rankers.predictions import Predictions, read_predictions
from kindof.rankers.registry import STANDARD, Registry

Table = PathLike | pd.DataFrame


def evaluate(
    gold: Table,
    *,
    predictions: Table | Iterable[PathLike] | Mapping[str, Table] = (),
    export: PathLike | None = None,
    ablate: bool = False,
    features: PathLike | Plugin | Iterable[PathLike | Plugin] = (),
    ranker: PathLike | Ranker | Iterable[PathLike | Ranker] = (),
    params: Params | None = None,
    disable: Iterable[str] = (),
    replace: Mapping[str, str] | None = None,
    columns: Mapping[str, str] | None = None,
    shape: str | None = None,
    prompt: str | None = None,
    ignore: str | Iterable[str] = (),
    separators: str = SEPARATORS,
    test_words: bool = False,
    wordnet: PathLike | None = None,
    counts: PathLike | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8",
) -> Evaluation:
    """Score every ranker on a gold standard: a DataFrame, a file, or the name of one that ships or was fetched.

    `predictions` adds other systems: tables of `word`, `answer` and optionally `score`, or a mapping of names to them.
    `export` is a file for a row for each word and candidate. `ablate` refits each fitted ranker without each extractor.

    `features` adds extractors and rankers, or folders of them, and `params` sets their parameters, as in
    {"early": {"scale": 2}}. `ranker` adds rankers by the names that `rank` takes, such as "boosted@mcrae", or
    models from `fit`.

    `columns` maps standard column names to the table's own, as in {"word": "noun"}, and `ignore` leaves columns out.
    `shape`, `prompt` and `separators` are as on the command line. With `test_words`, only the words that the default
    ranker was never fitted or tuned on count.
    """
    resources = open_resources(wordnet, counts)
    taxonomy = resources.taxonomy
    registry = Registry(resources, _several(features), disable=disable, replace=replace, params=params)
    if export is not None:
        check_export(export, inputs=[gold, *_tables(predictions).values()])

    layout = Layout(columns or {}, shape, prompt, _several(ignore), separators)
    standard = open_gold(gold, taxonomy, layout, sheet=sheet, encoding=encoding)
    standard = standard.test_words() if test_words else standard
    words = require_words(tally(standard.answers, taxonomy), standard.name)
    systems = [_system(name, table, taxonomy, encoding) for name, table in _tables(predictions).items()]
    for system in systems:
        if not system.knows_any(words.words["bare"].tolist()):
            raise KindofError(f"{system.name} has predictions for none of the words of {standard.name}")

    nouns = find_candidates(standard, taxonomy)
    table = extract_features(standard, nouns, registry)
    scores = score_rankers(
        standard, nouns, words, table, registry, [*STANDARD, *_several(ranker), *systems], ablate=ablate
    )
    result = Evaluation(measure(standard, nouns, words, scores, taxonomy), agreement=gold_agreement(nouns, taxonomy))
    if export is not None:
        write_export(tidy_table(standard.title, nouns, words, table, scores, taxonomy), export)
    return result


def _tables(predictions: Any) -> dict[str, Table]:
    """Each system's table, under its name."""
    if isinstance(predictions, Mapping):
        return dict(predictions)
    tables: dict[str, Table] = {}
    for table in [predictions] if isinstance(predictions, pd.DataFrame) else _several(predictions):
        name = "predictions" if isinstance(table, pd.DataFrame) else Path(table).stem
        if name in tables:
            raise KindofError(f"two tables of predictions are called {name}; rename one")
        tables[name] = table
    return tables


def _system(name: str, table: Table, taxonomy: Taxonomy, encoding: str) -> Predictions:
    if isinstance(table, pd.DataFrame):
        return Predictions(name, table, taxonomy)
    return read_predictions(table, taxonomy, name, encoding)


def _several(value: Any) -> list[Any]:
    """An argument that may be one thing or several."""
    return [value] if isinstance(value, str) or not isinstance(value, Iterable) else list(value)
