"""The basic level of every meaning: the fitted levels, and the labellers' everyday names."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from kindof.build.labels import CASED_LISTS, TITLE_LISTS, Entry, proper_categories
from kindof.build.naming.meanings import Meanings
from kindof.build.naming.synsets import NameSynsets
from kindof.core.arrays import expand
from kindof.lexicon.spelling import fold
from kindof.rankers.default.table import AnswerTable

# The part of the probability that goes to a labeller's everyday name. The fitted levels share the rest.
LABEL_SHARE = 0.7
LEAST_PROBABILITY = 0.03


def _everyday_names(entries: Sequence[Entry]) -> list[str]:
    """By entry. Without a labeller's name, a common noun goes by itself, and a proper name or a title by its category.

    Where a list's letter case tells nothing, a proper name is one whose category is mostly of proper names.
    """
    proper = proper_categories(entries)

    def name(entry: Entry) -> str:
        category = entry.meanings[0][0]
        is_proper = not entry.text.islower() if entry.list in CASED_LISTS else category in proper
        return entry.everyday or (category if is_proper or entry.list in TITLE_LISTS else entry.text)

    return list(map(name, entries))


def everyday_rows(meanings: Meanings, synsets: NameSynsets, basic: AnswerTable) -> pd.DataFrame:
    """A row for each `meaning` and each `name` for it at the basic level, with its `synset` and its probability `p`."""
    arrays, array = meanings.taxonomy.arrays, basic.store.array
    member, _ = expand(array("candidates.starts"), np.arange(len(arrays.member_word)))
    name = arrays.member_word[arrays.first_member[array("candidates")] + array("says")]
    fitted = pd.DataFrame({"meaning": member, "name": name, "synset": array("candidates"), "p": basic.probabilities()})

    own = meanings.own_labels
    own = own[(own["place"] == 0) | (meanings.synset[own["meaning"]] < 0)]
    # Nobody was asked what they would call the rarer nouns, and few would call them by their own names.
    unasked = np.array([entry.list == "rarer-nouns" and not entry.everyday for entry in meanings.entries])
    own = own[~unasked[own["entry"]] | (meanings.synset[own["meaning"]] < 0)]
    everyday = _everyday_names(meanings.entries)
    said = [
        everyday[entry] if place == 0 else names[0]
        for entry, place, names in zip(own["entry"], own["place"], own["names"], strict=True)
    ]
    meaning, name = own["meaning"].to_numpy(), meanings.vocabulary.ids(said)
    is_itself = np.array([fold(each) for each in said]) == [meanings.entries[entry].key for entry in own["entry"]]
    sense = meanings.synset[meaning]
    synset = np.where(is_itself & (sense >= 0), sense, synsets.of(meaning, name))
    labelled = pd.DataFrame({"meaning": meaning, "name": name, "synset": synset, "p": LABEL_SHARE})

    fitted["p"] *= np.where(fitted["meaning"].isin(meaning), 1 - LABEL_SHARE, 1)
    rows = pd.concat([fitted[fitted["p"] >= LEAST_PROBABILITY], labelled])
    return rows.groupby(["meaning", "name"], as_index=False).agg(synset=("synset", "first"), p=("p", "sum"))
