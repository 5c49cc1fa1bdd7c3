"""Sorting a list of nouns into a few natural categories, with the list as the context population."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from kindof.categories.attributes import at_or_above
from kindof.core.arrays import Floats, Ints, expand, group_max, softmax
from kindof.core.errors import KindofError
from kindof.lexicon.lookup import UnknownNounError, find
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.default.table import open_table

MAX_ITEMS = 1_000_000
MAX_GROUPS = 2000
UNKNOWN = "(unknown)"
_UNCOVERED = -1000.0


@dataclass(frozen=True)
class Weights:
    """Set on the ImageNet classes with an even index."""

    naturalness: float = 0.06
    basic: float = 0.3
    floor: float = 0.03
    prior: float = 0.3
    opening: float = 0.1


def group_nouns(
    taxonomy: Taxonomy,
    texts: Sequence[str],
    groups: int | None = None,
    weights: Weights = Weights(),
) -> dict[str, tuple[str, int]]:
    """The name and synset of the group of each text that has one. Order and repeats make no difference."""
    if groups is not None and not 0 < groups <= MAX_GROUPS:
        raise KindofError(f"the number of groups must be from 1 to {MAX_GROUPS:,}")
    senses = {}
    for text in dict.fromkeys(texts):
        try:
            senses[text] = tuple(find(taxonomy, text, heads=True).members)
        except UnknownNounError:
            continue
    if not senses:
        return {}
    distinct = sorted(set(senses.values()))
    members = settle_senses(taxonomy, distinct, weights)
    options = _options(taxonomy, members, weights)
    opening = 0 if groups else weights.opening * np.sqrt(len(members))
    chosen = options.iloc[_assign(options, groups or MAX_GROUPS, opening)]
    names = _names(taxonomy, chosen)
    found = {
        distinct[item]: (names[synset], synset) for item, synset in zip(chosen["item"], chosen["synset"], strict=True)
    }
    return {text: found[each] for text, each in senses.items() if each in found}


def settle_senses(taxonomy: Taxonomy, senses: Sequence[Sequence[int]], weights: Weights) -> Ints:
    """One member for each item: a sense gains where the other items crowd under its ancestors more than chance."""
    arrays = taxonomy.arrays
    member, item = np.concatenate(senses), np.repeat(np.arange(len(senses)), list(map(len, senses)))
    prior = np.log(open_table(taxonomy, "superordinate").sense_weights(member))
    sense, above = at_or_above(taxonomy)[arrays.member_synset[member]].nonzero()
    chance = (arrays.descendants[above] + 100) / (len(taxonomy) + 100)
    own = pd.factorize(item[sense] * len(taxonomy) + above)[0]
    p = softmax(prior, item)
    for _ in range(4 * (len(senses) > 1)):
        others = np.bincount(above, p[sense])[above] - np.bincount(own, p[sense])[own]
        crowding = np.bincount(sense, others.clip(min=0) / (len(senses) - 1) / chance) / np.bincount(sense)
        p = softmax(weights.prior * prior + np.log(crowding + 1e-9), item)
    return member[pd.Series(p).groupby(item).idxmax()]


def _options(taxonomy: Taxonomy, members: Ints, weights: Weights) -> pd.DataFrame:
    """For each item and each synset at or above it, the worth of putting it there, and the lemma to say it with.

    That is its likeness to the others there, plus naturalness × log P, where P is how likely a person is to name it so.
    """
    inside = at_or_above(taxonomy)[taxonomy.arrays.member_synset[members]]
    item, synset = inside.nonzero()
    options = pd.DataFrame({"item": item, "synset": synset, "likeness": _likeness(inside, item, synset)})
    named = []
    for level, share in ("superordinate", 1 - weights.basic), ("basic", weights.basic):
        table = open_table(taxonomy, level)
        array = table.store.array
        owner, row = expand(array("candidates.starts"), members)
        columns = {"item": owner, "synset": array("candidates")[row], "say": array("says")[row]}
        named.append(pd.DataFrame({**columns, "p": share * table.probabilities(row)}))
    people = pd.concat(named).groupby(["item", "synset"], as_index=False).agg(p=("p", "sum"), say=("say", "first"))
    options = options.merge(people, how="left").fillna(0).sort_values(["item", "synset"], ignore_index=True)
    worth = (options["likeness"] + weights.naturalness * np.log(options["p"] + weights.floor)).to_numpy()
    return options.assign(worth=(worth - group_max(worth, options["item"].to_numpy())).round(9))


def _likeness(inside: sparse.csr_array, item: Ints, synset: Ints) -> Floats:
    """Each item's mean cosine with the others under a synset, in how their ancestors depart from the list's average.

    Summed over a partition this is the guessing-game category utility, but for the scaling and for leaving out each
    item's match with itself. A category that holds the whole list gains nothing, so among dogs 'dog' loses.
    """
    vectors = sparse.diags_array(inside.sum(axis=1) ** -0.5) @ inside
    mean = vectors.mean(axis=0)
    along, square = vectors @ mean, mean @ mean
    scale = (1 - 2 * along + square).clip(min=1e-6) ** -0.5
    # The mean is taken off after the products, which keeps the matrices sparse.
    sums, weight = inside.T.tocsr() @ (sparse.diags_array(scale) @ vectors), inside.T @ scale
    sums.sort_indices()
    row, at = expand(vectors.indptr, item)
    shared = np.bincount(row, vectors.data[at] * sums[synset[row], vectors.indices[at]])
    total = scale[item] * (shared - (sums @ mean)[synset] + weight[synset] * (square - along[item]))
    return (total - 1) / inside.sum(axis=0)[synset]


def _assign(options: pd.DataFrame, most: int, opening: float) -> Ints:
    """The row of `options` that each item takes: open the best group while one helps, then swap while that helps."""
    item, worth = options["item"].to_numpy(), options["worth"].to_numpy()
    group = pd.factorize(options["synset"], sort=True)[0]
    is_open = np.zeros(group.max() + 1, dtype=bool)
    starts = np.searchsorted(item, np.arange(item.max() + 1))

    def best(offered: Floats) -> Floats:
        return np.maximum.reduceat(offered, starts)

    while True:
        offered = np.where(is_open[group], worth, _UNCOVERED)
        now = best(offered)
        taken = np.flatnonzero((offered == now[item]) & is_open[group])
        taken = taken[np.unique(item[taken], return_index=True)[1]]
        is_open[:] = False
        is_open[group[taken]] = True
        gains = np.bincount(group, (worth - now[item]).clip(min=0))
        if is_open.sum() < most and gains.max() > opening + 1e-9:
            is_open[gains.argmax()] = True
            continue
        offered[taken] = _UNCOVERED
        second, holder = best(offered), np.zeros(len(now), dtype=int)
        holder[item[taken]] = group[taken]
        losses = np.where(is_open, np.bincount(holder, now - second, len(is_open)), np.inf)
        # What a new group would win back for the items of the group that it replaces.
        back = np.minimum(worth, now[item]) - second[item]
        regained = sparse.coo_array((back[back > 0], (group[back > 0], holder[item][back > 0])), (len(is_open),) * 2)
        regained.sum_duplicates()
        new, old = np.append(regained.row, gains.argmax()), np.append(regained.col, losses.argmin())
        swaps = np.where(is_open[new], -np.inf, gains[new] - losses[old] + np.append(regained.data, 0))
        if losses.min() < opening - 1e-9:
            is_open[losses.argmin()] = False
        elif swaps.max() > 1e-6:
            is_open[[new[swaps.argmax()], old[swaps.argmax()]]] = True, False
        else:
            return taken


def _names(taxonomy: Taxonomy, chosen: pd.DataFrame) -> dict[int, str]:
    """The word that most of a group's items would be called by; with its synset, if two groups would share it."""
    votes = chosen.groupby(["synset", "say"])["p"].sum()
    names = {
        synset: taxonomy.lemmas[taxonomy.first_member[synset] + int(say)]
        for synset, say in votes.groupby("synset").idxmax()
    }
    shared = pd.Series(names).duplicated(keep=False)
    return {synset: f"{name} ({taxonomy.names[synset]})" if shared[synset] else name for synset, name in names.items()}
