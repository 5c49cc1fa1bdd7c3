"""The six scoring functions of Ciaramita et al. (2005), under their own names.

Results are rounded, so that scores which are equal on paper tie on every processor.
"""

import numpy as np
import pandas as pd
from scipy.special import entr

from kindof.core.arrays import Floats
from kindof.counts.resources import Resources
from kindof.features.base import feature
from kindof.features.requirements import cooccurrences, frequencies

DIGITS = 9


@feature
def L(pairs: pd.DataFrame, resources: Resources) -> pd.Series:
    """The label's length in characters, negated."""
    return -pairs["label"].str.len()


@feature
def H(pairs: pd.DataFrame, resources: Resources) -> Floats:
    """The entropy, in bits, of the candidate's children under their Brown counts."""
    child, parent = resources.taxonomy.arrays.parents.nonzero()
    counts = resources.synset_counts[child]
    share = counts / np.bincount(parent, counts)[parent]
    return (np.bincount(parent, entr(share)) / np.log(2)).round(DIGITS)[pairs["candidate"]]


@feature(requires=frequencies)
def FR(pairs: pd.DataFrame, resources: Resources) -> Floats:
    """The label's frequency. One that was never counted gets the median of those that were."""
    frequency = resources.frequency(pairs["label_id"])
    if (unknown := np.isnan(frequency)).any():
        frequency[unknown] = 0 if unknown.all() else np.median(frequency[~unknown])
    return frequency


@feature(requires=cooccurrences)
def LR(pairs: pd.DataFrame, resources: Resources) -> Floats:
    """The likelihood ratio -2 log(L(independent) / L(dependent)). A pair never counted shows nothing, and gets 0."""
    word, label, both = resources.contingency(pairs)
    g, seen = np.zeros(len(pairs)), np.flatnonzero((word > 0) & (label > 0) & (both >= 0))
    g[seen] = g_statistic(word[seen], label[seen], both[seen], resources.counts.contexts).round(DIGITS)
    return g


@feature(requires=cooccurrences)
def PMI(pairs: pd.DataFrame, resources: Resources) -> Floats:
    """Pointwise mutual information in bits, with 0.5 added to the observed and the expected count.

    A pair never counted is taken as independent, and gets 0.
    """
    word, label, both = resources.contingency(pairs)
    return np.nan_to_num(np.log2((both + 0.5) / (word * label / resources.counts.contexts + 0.5))).round(DIGITS)


@feature
def SD(pairs: pd.DataFrame, resources: Resources) -> pd.Series:
    """The length of the shortest path from the noun's sense up to the candidate, negated."""
    return -pairs["distance"]


def g_statistic(word: Floats, label: Floats, both: Floats, total: int) -> Floats:
    """2 Σ observed × log(observed / expected), over the four cells of the table of contexts."""
    both = np.clip(both, word + label - total, np.minimum(word, label))
    surplus = both - word * label / total
    g = np.zeros_like(both)
    for observed, sign in (both, 1), (word - both, -1), (label - both, -1), (total - word - label + both, 1):
        # log1p keeps the last cell exact when the total is in the trillions.
        ratio = np.divide(sign * surplus, observed - sign * surplus, out=np.zeros_like(g), where=observed > 0)
        g += observed * np.log1p(ratio)
    return (2 * g).clip(min=0)


SIX = (L, H, FR, LR, PMI, SD)
