"""`kindof.evaluate`."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from kindof.core.errors import KindofError
from kindof.core.files import PathLike
from kindof.counts.resources import open_resources
from kindof.evaluation.agreement import gold_agreement
from kindof.evaluation.formats import Evaluation
from kindof.evaluation.summary import summarise
from kindof.features.base import Extractor, extract
from kindof.features.registry import load_extractors
from kindof.features.utility import mcrae_utility
from kindof.gold.human import MIN_VOTES, SETS, read_mcrae_norms
from kindof.gold.sample import SmallWordnetError, sample_answers
from kindof.gold.sources import ABOUT, named_answers
from kindof.gold.table import clean, read_gold
from kindof.gold.votes import Gold, is_test_word, require_nouns, resolve
from kindof.rankers.scoring import score_gold


def evaluate(
    gold: PathLike | pd.DataFrame,
    *,
    features: PathLike | Extractor | Iterable[PathLike | Extractor] = (),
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

    `features` adds extractors, or folders of them. `columns` maps standard column names to the table's own, as
    in {"word": "noun"}. With `test_words`, only words that the default ranker was never fitted or tuned on count.
    """
    resources = open_resources(wordnet, counts)
    taxonomy = resources.taxonomy
    single = isinstance(features, str) or not isinstance(features, Iterable)
    extractors = load_extractors([features] if single else features, disable, replace)  # type: ignore[list-item, arg-type]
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
    votes = require_nouns(resolve(answers, taxonomy, MIN_VOTES.get(named or "", 0)), name)

    def development() -> tuple[Gold, pd.DataFrame] | None:
        try:
            sample = resolve(sample_answers(taxonomy, "development"), taxonomy)
        except SmallWordnetError:
            return None
        return sample, extract([each for each in extractors if not each.reads_glosses], sample.pairs, resources)

    readers = [each.name for each in extractors if each.reads_glosses]
    running = [each for each in extractors if not (each.reads_glosses and named == "definitions")]
    running += [mcrae_utility(read_mcrae_norms(SETS["mcrae"].require()))] if named == "mcrae" else []
    table = extract(running, votes.pairs, resources)
    scores = score_gold(votes, table, taxonomy, development, gloss_readers=readers, from_glosses=named == "definitions")
    summary = summarise(name, votes, scores, taxonomy, resources.coverage(votes.pairs[votes.chosen]))
    return Evaluation(summary, about=ABOUT.get(named or "", ""), agreement=gold_agreement(votes))
