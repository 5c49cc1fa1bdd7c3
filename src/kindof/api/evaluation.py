"""`kindof.evaluate`."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from kindof.core.errors import KindofError
from kindof.core.files import PathLike
from kindof.counts.resources import open_resources
from kindof.evaluation.agreement import gold_agreement
from kindof.evaluation.experiment import Source, run_experiment
from kindof.evaluation.formats import Evaluation
from kindof.features.plugin import Plugin
from kindof.features.registry import Params
from kindof.gold.sample import sample_answers
from kindof.gold.sources import ABOUT, named_answers
from kindof.gold.table import clean, read_gold
from kindof.gold.votes import is_test_word
from kindof.rankers.base import Ranker
from kindof.rankers.registry import STANDARD, Registry


def evaluate(
    gold: PathLike | pd.DataFrame,
    *,
    features: PathLike | Plugin | Iterable[PathLike | Plugin] = (),
    ranker: str | Ranker | Iterable[str | Ranker] = (),
    params: Params | None = None,
    disable: Iterable[str] = (),
    replace: Mapping[str, str] | None = None,
    columns: Mapping[str, str] | None = None,
    test_words: bool = False,
    wordnet: PathLike | None = None,
    counts: PathLike | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8",
) -> Evaluation:
    """Score every ranker on a gold standard: a DataFrame, a file, or the name of one that ships or was fetched.

    `features` adds extractors and rankers, or folders of them, and `params` sets their parameters, as in
    {"early": {"scale": 2}}. `ranker` adds rankers by the names that `rank` takes, such as "boosted@mcrae".
    `columns` maps standard column names to the table's own, as
    in {"word": "noun"}. With `test_words`, only words that the default ranker was never fitted or tuned on count.
    """
    resources = open_resources(wordnet, counts)
    taxonomy = resources.taxonomy
    registry = Registry(resources, _several(features), disable=disable, replace=replace, params=params)
    named = gold if isinstance(gold, str) and gold in ABOUT else None
    if isinstance(gold, pd.DataFrame):
        name, answers = "table", clean(gold, columns)
    elif named:
        name, answers = named, sample_answers(taxonomy, "test") if named == "definitions" else named_answers(named)
    elif gold == "-" or Path(gold).suffix or Path(gold).exists():
        name, answers = Path(gold).stem, read_gold(gold, columns, sheet=sheet, encoding=encoding)
    else:
        raise KindofError(f"{gold} is neither a file nor a gold standard; those with names are {', '.join(ABOUT)}")
    if test_words:
        answers = answers[answers["word"].map(is_test_word)]
        if answers.empty:
            raise KindofError(f"{name} has no test words")
    votes, figures = run_experiment(Source(name, named is not None), answers, registry, [*STANDARD, *_several(ranker)])
    return Evaluation(figures, agreement=gold_agreement(votes))


def _several(value: Any) -> list[Any]:
    """An argument that may be one thing or several."""
    return [value] if isinstance(value, str) or not isinstance(value, Iterable) else list(value)
