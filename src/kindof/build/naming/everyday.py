"""The basic level of every meaning: the fitted levels, and the labellers' everyday names."""

import numpy as np
import pandas as pd

from kindof.build.naming.meanings import Meanings
from kindof.build.naming.synsets import NameSynsets
from kindof.core.arrays import expand
from kindof.lexicon.spelling import fold
from kindof.rankers.default.table import AnswerTable

# The part of the probability that goes to a labeller's everyday name. The fitted levels share the rest.
LABEL_SHARE = 0.7
LEAST_PROBABILITY = 0.03


def everyday_rows(meanings: Meanings, synsets: NameSynsets, basic: AnswerTable) -> pd.DataFrame:
    """A row for each `meaning` and each `name` for it at the basic level, with its `synset` and its probability `p`."""
    arrays, array = meanings.taxonomy.arrays, basic.store.array
    member, _ = expand(array("candidates.starts"), np.arange(len(arrays.member_word)))
    name = arrays.member_word[arrays.first_member[array("candidates")] + array("says")]
    fitted = pd.DataFrame({"meaning": member, "name": name, "synset": array("candidates"), "p": basic.probabilities()})

    own = meanings.own_labels
    own = own[(own["place"] == 0) | (meanings.synset[own["meaning"]] < 0)]
    said = [
        meanings.entries[entry].everyday if place == 0 else names[0]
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
