"""What lies above a meaning, as names. A label has only three, so these fill its ranking and settle close calls."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from kindof.build.naming.evidence import NameEvidence
from kindof.build.naming.meanings import Meanings
from kindof.build.naming.synsets import NameSynsets
from kindof.build.ranker import Ranker
from kindof.core.arrays import Floats, take

# The part of a meaning's probability that goes by the ranker of ancestors. People name concrete things by use and
# setting, where WordNet helps little. Each is the most that costs nothing in cross-validation on spoken answers.
CONCRETE_SHARE, OTHER_SHARE = 0.1, 0.4
# A broad name's probability, as a part of the best name's.
BROAD_SHARE = 0.15


class Ancestry(NamedTuple):
    """Row for row with the evidence for names."""

    p: Floats
    """The probability that the ranker of ancestors gives the name."""
    held_out: Floats
    """The same, from a fit without the word."""
    share: Floats
    """How much that counts."""


def ancestry(evidence: NameEvidence, ranker: Ranker) -> Ancestry:
    pair = ranker.layout.wordings["pair"].to_numpy()

    def by_name(given_sense: Floats) -> Floats:
        return take(given_sense[pair] * ranker.wording_p, evidence.ancestor, 0)

    is_concrete = evidence.meanings.is_concrete[evidence.meaning]
    share = np.where(is_concrete, CONCRETE_SHARE, OTHER_SHARE) * (evidence.synset >= 0)
    return Ancestry(by_name(ranker.given_sense), by_name(ranker.given_sense_held_out), share)


def with_broad_names(rows: pd.DataFrame, meanings: Meanings, synsets: NameSynsets) -> pd.DataFrame:
    """A meaning that WordNet lacks has no ancestors, so the broad name above its best name stands in for them.

    `rows` have `meaning`, `name`, `synset` and `p`.
    """
    outside = rows[meanings.synset[rows["meaning"]] < 0]
    best = outside.loc[outside.groupby("meaning")["p"].idxmax()]
    name = synsets.broad[best["name"]]
    is_new = (name >= 0) & (name != meanings.vocabulary.ids(meanings.texts)[best["meaning"]])
    broad = best.assign(name=name, synset=synsets.usual[name], p=best["p"] * BROAD_SHARE)[is_new]
    both = pd.concat([rows, broad])
    return both.groupby(["meaning", "name"], as_index=False).agg(synset=("synset", "first"), p=("p", "max"))
