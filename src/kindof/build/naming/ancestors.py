"""What the lexicon's labels say of each ancestor and each sense, for the ranker of ancestors."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from kindof.build.layout import Layout
from kindof.build.naming.evidence import NameEvidence
from kindof.build.naming.meanings import Meanings
from kindof.build.naming.synsets import NameSynsets
from kindof.build.naming.vocabulary import cells, shares
from kindof.categories.attributes import at_or_above
from kindof.core.arrays import Floats, Ints, group_max

# Of a labelled meaning's names, the part that its own label decides. The rest is what it would inherit.
OWN_SHARE = 0.6


class LabelEvidence(NamedTuple):
    pairs: pd.DataFrame
    """Row for row with the layout's pairs."""
    readings: pd.DataFrame
    """Row for row with its readings."""


def _of_the_word(layout: Layout, meanings: Meanings) -> dict[str, Floats]:
    """By pair: what the labellers said of the noun's word, whichever sense that was joined to."""
    word_of, pair = layout.arrays.member_word, layout.wordings["pair"].to_numpy()
    entries = pd.Index([entry.key for entry in meanings.entries]).get_indexer(pd.Index(layout.taxonomy.words.all))
    entry, name = entries[word_of[layout.member[pair]]], word_of[layout.wordings["lemma"].to_numpy()]

    def by_pair(by_entry: sparse.csr_array) -> Floats:
        return np.sqrt(np.bincount(pair, cells(by_entry, entry, name), len(layout.pairs)))

    labels = shares(meanings.vocabulary.places([each.meanings[0] for each in meanings.entries]))
    definitions = shares(meanings.vocabulary.places([each.definition for each in meanings.entries]))
    defined, technical = by_pair(definitions), meanings.technical[layout.member]
    return {
        "word": by_pair(labels),
        "defined": defined,
        "defined_head": by_pair(meanings.as_heads(definitions)),
        "technical": technical,
        "defined_technical": defined * technical,
    }


def label_evidence(layout: Layout, evidence: NameEvidence, inherited: Floats, synsets: NameSynsets) -> LabelEvidence:
    meanings, meaning, name = evidence.meanings, evidence.meaning, evidence.name
    shape = len(meanings), len(layout.taxonomy)
    labelled = np.diff(meanings.places.indptr) > 0
    either = np.where(labelled[meaning], OWN_SHARE * evidence.own_share + (1 - OWN_SHARE) * inherited, inherited)

    def at(synset: Ints, values: Floats) -> sparse.csr_array:
        kept = (synset >= 0) & (values > 0.005)
        return sparse.csr_array((values[kept], (meaning[kept], synset[kept])), shape)

    def by_pair(matrix: sparse.csr_array) -> Floats:
        return cells(matrix, layout.member, layout.candidate)

    ancestor = evidence.ancestor_synsets(meaning, name)
    by_head = np.where(ancestor < 0, evidence.ancestor_synsets(meaning, meanings.name_heads[name]), -1)
    own, exact = by_pair(at(ancestor, evidence.own_share)), by_pair(at(ancestor, either))
    below = by_pair(at(synsets.of(meaning, name), either) @ at_or_above(layout.taxonomy))
    nearer = pd.Series(below).groupby(layout.member).cummax().groupby(layout.member).shift().fillna(0)
    pairs = {
        "own": np.sqrt(own),
        "own_best": (own > 0) & (own == group_max(own, layout.member)),
        "inherited": np.log(by_pair(at(ancestor, inherited)) + 0.005),
        "either": np.log(exact + 0.005),
        "either_plain": exact,
        "head": np.sqrt(by_pair(at(by_head, either))),
        "below": below,
        "below_step": np.sqrt(np.maximum(below - nearer, 0)),
        **_of_the_word(layout, meanings),
    }
    place = np.full(len(meanings), -1)
    place[meanings.own_labels["meaning"]] = meanings.own_labels["place"]
    place = place[layout.readings["member"]]
    readings = {"first": place == 0, "later": place > 0}
    frames = (pd.DataFrame(columns).add_prefix("label_").astype(np.float32) for columns in (pairs, readings))
    return LabelEvidence(*frames)
