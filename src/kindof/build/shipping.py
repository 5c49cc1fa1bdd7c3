"""From fitted models to the snapshots that answers are read from."""

from pathlib import Path

import numpy as np

from kindof.build import basic, states
from kindof.build.evidence import Evidence
from kindof.build.layout import Layout
from kindof.build.ranker import Ranker
from kindof.core.arrays import Floats, Ints, group_sum
from kindof.gold.human import MAIN_SETS, SETS
from kindof.rankers.default.packing import write_table
from kindof.rankers.default.table import AnswerTable

MOST_ODDS = 100


def sense_weights(layout: Layout, readings: Floats) -> Floats:
    """A weight of at most 1 for each member, such that the senses of any word keep the proportions of `readings`.

    A word's senses together weigh what its SemCor count does, which settles 'leaves'. A plural that is a word too,
    such as 'shoes', weighs what gives it the right odds against its singular.
    """
    arrays = layout.arrays
    word, member = layout.readings["word"].to_numpy(), layout.readings["member"].to_numpy()
    own = arrays.member_word[member] == word
    share = np.zeros(len(arrays.member_word))
    share[member[own]] = readings[own] / group_sum(readings[own], word[own])
    usage = np.bincount(arrays.member_word, arrays.member_tagged) + 1
    mass = usage / (usage.max() * MOST_ODDS)
    as_plural = np.bincount(word, readings * ~own)
    rivals = np.bincount(word, (share * mass[arrays.member_word])[member] * ~own)
    odds = ((1 - as_plural) / as_plural.clip(min=1e-9)).clip(1e-6, MOST_ODDS)
    return share * np.where(rivals > 0, odds * rivals, mass)[arrays.member_word]


def build_superordinate(ranker: Ranker, fitted_words: Ints, path: Path) -> None:
    layout = ranker.layout
    given = ranker.given_sense(np.arange(len(layout.taxonomy.lemmas)))
    rows = layout.pairs[["member", "candidate"]].assign(probability=given, say=ranker.says())
    fitted = layout.arrays.words.isin([word.lower() for word in states.EXAMPLES])
    fitted[fitted_words] = True
    sources = ranker.evidence.models.file.meta["sources"] | _credits(*MAIN_SETS)
    write_table(path, layout.taxonomy, rows, sense_weights(layout, ranker.senses(given)), fitted, {"sources": sources})


def build_basic(evidence: Evidence, above: AnswerTable, model_labelled: Path, path: Path) -> None:
    taxonomy = evidence.layout.taxonomy
    features, henry = basic.synset_features(evidence), basic.read_henry(taxonomy)
    extra = basic.model_labelled_levels(taxonomy, model_labelled, henry["synset"].to_numpy())
    levels = basic.Levels().fit(features, henry, extra).predict(features)
    rows = basic.everyday_names(evidence, levels, above)
    weights, meta = above.sense_weights(), above.store.meta["sources"] | _credits("henry")
    write_table(path, taxonomy, rows, weights, above.store.array("fitted") > 0, {"sources": meta})


def _credits(*names: str) -> dict[str, str]:
    return {name: f"{SETS[name].citation}. {SETS[name].terms}" for name in names}
