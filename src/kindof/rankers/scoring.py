"""Every ranker's scores on a gold standard, with no fitted ranker scored on a word that it has seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from kindof.core.arrays import Floats, expand, starts_of
from kindof.core.errors import KindofError
from kindof.gold.votes import Gold, word_hash
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.boosted import fit_boosted
from kindof.rankers.combined import fit_combined
from kindof.rankers.default.table import open_table
from kindof.rankers.training import Examples

FITTED = ("combined", "boosted", "default")
FOLDS = 5
MIN_NOUNS = 50
MAX_FITTED_NOUNS = 2000


@dataclass(frozen=True)
class Fitting:
    rankers: Sequence[str] = FITTED
    steps: int = 20
    rounds: int = 100

    def __post_init__(self) -> None:
        for name in self.rankers:
            if name not in FITTED:
                raise KindofError(f"rank.rankers: unknown ranker {name!r}; choose among {', '.join(FITTED)}")


@dataclass
class Scores:
    table: pd.DataFrame
    """A column for each ranker, row for row with the gold's pairs. NaN marks a noun that a ranker has seen."""
    bare: pd.DataFrame
    """Scores for the bare word, from the rankers that weigh senses themselves."""
    notes: dict[str, Any] = field(default_factory=dict)


def score_gold(
    gold: Gold,
    features: pd.DataFrame,
    taxonomy: Taxonomy,
    development: Callable[[], tuple[Gold, pd.DataFrame] | None],
    *,
    gloss_readers: Sequence[str] = (),
    from_glosses: bool = False,
    fitting: Fitting = Fitting(),
) -> Scores:
    """`development` gives the development sample and its features, if there is one. It is called only at need."""
    barred = [*gloss_readers, *(["default"] if "default" in fitting.rankers else [])] if from_glosses else []
    scores = Scores(features.drop(columns=barred, errors="ignore"), pd.DataFrame(index=features.index))
    scores.notes["not_applicable"] = dict.fromkeys(barred, "reads the glosses that this gold is made from")
    inputs = scores.table.drop(columns="CU_mcrae", errors="ignore")
    fits: dict[str, Any] = {
        "combined": lambda examples: fit_combined(examples, fitting.steps),
        "boosted": lambda examples: fit_boosted(examples, fitting.rounds),
    }
    fits = {name: fit for name, fit in fits.items() if name in fitting.rankers}
    small = from_glosses or len(gold.nouns) < MIN_NOUNS or len(np.unique(gold.words)) < FOLDS
    if small:
        inputs = inputs.drop(columns=list(gloss_readers), errors="ignore")
    if fits and inputs.empty:
        scores.notes["not_applicable"] |= dict.fromkeys(fits, "has only extractors that read glosses to learn from")
    elif fits and small and (found := development()):
        sample, sample_features = found
        unseen = sample.chosen & ~np.isin(sample.pairs["word_id"], gold.pairs["word_id"])
        training = _examples(sample, sample_features[inputs.columns]).only(unseen)
        models = {name: fit(training) for name, fit in fits.items()}
        scores.table = scores.table.assign(
            **{name: each.score(_examples(gold, inputs)) for name, each in models.items()}
        )
        scores.notes["fitting"] = "fitted on the development sample"
        if "combined" in models:
            scores.notes["weights"] = models["combined"].weights
    elif fits and small:
        scores.notes["not_applicable"] |= dict.fromkeys(fits, "needs more nouns than this gold and wordnet have")
    elif fits:
        scores.table = scores.table.assign(**_cross_validated(gold, inputs, taxonomy, fits))
        scores.notes["fitting"] = f"cross-validated in {FOLDS} folds by word"
    if "default" in fitting.rankers and not from_glosses:
        _add_default(scores, gold, taxonomy)
    # Single precision drops the last digits of exp and log, on which processors disagree.
    scores.table = scores.table.astype({name: np.float32 for name in FITTED if name in scores.table})
    scores.bare = scores.bare.astype(np.float32)
    return scores


def _examples(gold: Gold, features: pd.DataFrame) -> Examples:
    return Examples(features, gold.pairs["noun"].to_numpy(), gold.winners)


def _cross_validated(gold: Gold, features: pd.DataFrame, taxonomy: Taxonomy, fits: dict[str, Any]) -> dict[str, Floats]:
    words, at = np.unique(gold.words, return_inverse=True)
    shuffled = np.argsort(np.argsort([word_hash(taxonomy.words[each]) >> 200 for each in words.tolist()]))[at]
    fold, examples = shuffled % FOLDS, _examples(gold, features)
    scores: dict[str, Floats] = {name: np.zeros(len(fold)) for name in fits}
    for held_out in range(FOLDS):
        training = examples.only(gold.chosen & (fold != held_out) & (shuffled < MAX_FITTED_NOUNS))
        testing = examples.only(fold == held_out)
        for name, fit in fits.items():
            scores[name][fold == held_out] = fit(training).score(testing)
    return scores


def _add_default(scores: Scores, gold: Gold, taxonomy: Taxonomy) -> None:
    table = open_table(taxonomy, "superordinate")
    item, sense = gold.votes["item"].to_numpy(), gold.pairs["noun"].to_numpy()
    member = gold.pairs["member"].to_numpy()
    seen = np.isin(item, item[table.store.array("fitted")[gold.pairs["word_id"]] > 0])
    if seen.all():
        scores.notes["not_applicable"]["default"] = "was fitted on all of these words"
        return
    first = starts_of(sense, 0)[np.unique(sense)]
    rows = expand(table.store.array("candidates.starts"), member[first])[1]
    given, prior = table.probabilities(rows), table.sense_weights(member)
    overall = pd.Series(given * prior).groupby([item, gold.pairs["candidate"].to_numpy()]).transform("sum")
    scores.table["default"] = np.where(seen, np.nan, given)
    scores.bare["default"] = np.where(seen, np.nan, overall)
