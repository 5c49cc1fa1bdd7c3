"""Settling senses by the list, in the wordnets for which `read_column` cannot."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from kindof.categories.attributes import at_or_above
from kindof.core.arrays import Floats, Ints, group_sum, softmax
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.base import Query, Ranking
from kindof.rankers.default.ranker import DefaultRanker

ROUNDS = 4
PRIOR_WEIGHT = 0.3
LEAST_PRIOR, LEAST_CROWDING = 0.001, 1e-9
IMAGINED_DESCENDANTS = 100
"""Added to every synset's, or one neighbour under a tiny synset would decide everything."""


def rank_together(ranker: DefaultRanker, texts: Sequence[str]) -> list[Ranking]:
    """Each text's ranking in the sense under whose ancestors the other texts crowd, beyond what chance would give."""
    rankings = ranker.rank([Query(text) for text in texts])
    rows = [(at, sense.name, sense.probability) for at, ranking in enumerate(rankings) for sense in ranking.senses]
    senses = pd.DataFrame(rows, columns=["text", "name", "prior"])
    if senses["text"].nunique() < 2:
        return rankings
    text, synset = senses["text"].to_numpy(), ranker.taxonomy.arrays.names.get_indexer(pd.Index(senses["name"]))
    senses["settled"] = _settled(ranker.taxonomy, text, synset, senses["prior"].to_numpy())
    best = senses.loc[senses.groupby("text")["settled"].idxmax()]
    changed = {at: name for at, name in zip(best["text"], best["name"], strict=True) if name != rankings[at].sense}
    for at, ranking in zip(changed, ranker.rank([Query(texts[at], name) for at, name in changed.items()]), strict=True):
        if ranking.candidates:
            rankings[at] = ranking
    return rankings


def _settled(taxonomy: Taxonomy, text: Ints, synset: Ints, prior: Floats) -> Floats:
    """The probability of each sense, given the others. The arguments have a value for each sense of each text."""
    # A link joins a sense to one of the synsets at or above it.
    sense, above = at_or_above(taxonomy)[synset].nonzero()
    chance = (taxonomy.arrays.descendants[above] + IMAGINED_DESCENDANTS) / (len(taxonomy) + IMAGINED_DESCENDANTS)
    text_and_above = pd.MultiIndex.from_arrays([text[sense], above]).factorize()[0]
    log_prior = np.log(prior + LEAST_PRIOR)
    probability = softmax(log_prior, text)
    for _ in range(ROUNDS):
        others = group_sum(probability[sense], above) - group_sum(probability[sense], text_and_above)
        crowding = np.bincount(sense, others.clip(min=0) / chance) / np.bincount(sense)
        probability = softmax(PRIOR_WEIGHT * log_prior + np.log(crowding + LEAST_CROWDING), text)
    return probability
