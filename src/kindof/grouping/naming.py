"""A name for each group: one that is true of its items, is not true of the others, and that people would say."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from kindof.core.arrays import Bools, Floats, Ints, group_max
from kindof.grouping.items import Name
from kindof.grouping.search import members_of
from kindof.grouping.traits import Traits
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.default.manners import DEMEANING

VAGUE = frozenset([
    "abstraction", "artefact", "artifact", "being", "causal agent", "commodity", "consumer goods", "entity", "good",
    "goods", "instrumentality", "instrumentation", "item", "living thing", "matter", "merchandise", "natural object",
    "object", "organism", "physical entity", "physical object", "product", "psychological feature", "solid", "stuff",
    "thing", "unit", "whole",
])  # fmt: skip
"""Catch-alls: English names that tell a reader nothing of what a group holds."""
WIDEST_SHARE, SURELY_NARROW = 0.13, 1000
"""In any language a synset is a catch-all if it has above that share of the wordnet under it, and above that number."""
SURE = 0.25
"""A name that people give an item with this probability is wholly true of it."""
FAMILIAR, UNFAMILIAR = 0.04, 0.002
"""Added to the probability that people say a name, by whether the wordnet has met it in that sense in a corpus."""
NATURALNESS = 0.15
"""The power of that sum by which a name's worth is multiplied."""
BY_CHANCE, LEAST_PRECISION = 0.9, 0.01
"""That much of the precision that a name has by chance is taken off, down to this. Even a sole group needs a name."""
POOREST = 0.4
"""A group takes no name that suits it less than this share of what its best one does."""
PAIR_BELOW, PAIR_GAIN = 0.75, 0.3
"""A name that covers less than that share of its group is joined by a second, if that adds this share to its worth."""


class Options:
    """The names that some items might be grouped under: those that people give them, and ancestors that they share."""

    def __init__(self, traits: Traits) -> None:
        taxonomy = traits.taxonomy
        given = traits.names
        under = traits.lies_under.maximum(traits.names_under)
        shared = np.flatnonzero(np.bincount(under.indices) > 1)
        ancestors = [Name(taxonomy.label(synset), synset) for synset in shared.tolist()]
        offered = {*given, *(name for name in ancestors if name.text not in DEMEANING)}
        self.names = sorted(name for name in offered if not _is_catch_all(taxonomy, name))

        numbers = {name: number for number, name in enumerate(self.names)}
        column = np.array([numbers.get(name, -1) for name in given])
        kept, shape = column >= 0, (len(traits.items), len(self.names))
        self.said = sparse.csr_array((traits.probability[kept], (traits.item[kept], column[kept])), shape)
        """(item, name): the probability that people call the item so."""

        members = [_member(taxonomy, name) for name in self.names]
        # A phrase such as 'garden tool' has the synset of its head, but not all that lies under that is one.
        is_lemma = np.array([member is not None for member in members])
        synsets = np.array([name.synset for name in self.names], dtype=int)
        by_descent = under[:, synsets].multiply(is_lemma)
        # Synonyms are true of the same things. Else a rare one would seem the more precise.
        lemmas = np.flatnonzero(is_lemma)
        in_synset = sparse.csr_array((np.ones(len(lemmas)), (lemmas, synsets[lemmas])), (len(synsets), len(taxonomy)))
        by_naming = self.said.maximum(self.said @ in_synset @ in_synset.T)
        self.true = sparse.csr_array((by_naming / SURE).minimum(1).sqrt().maximum(by_descent))
        """(item, name): how far the name is true of the item, from 0 to 1."""
        self.true.eliminate_zeros()
        self.true_of = self.true.sum(axis=0)
        """By name: of how many items it is true."""
        is_familiar = [member is not None and taxonomy.tagged[member] > 0 for member in members]
        self._familiarity = np.where(is_familiar, FAMILIAR, UNFAMILIAR)

    def precision(self, names: Ints, inside: Floats, size: Ints | int) -> Floats:
        """A group's share of all the items that each name is true of, beyond its share of the list.

        The group has `size` items, and the names are true of `inside` of them. Among dogs, 'dog' has next to none.
        """
        return (inside / self.true_of[names] - BY_CHANCE * size / self.true.shape[0]).clip(min=LEAST_PRECISION)

    def naturalness(self, names: Ints, said: Floats) -> Floats:
        """From 0 to about 1, for names that people give a group's items with the mean probabilities `said`."""
        return (self._familiarity[names] + said) ** NATURALNESS


def _is_catch_all(taxonomy: Taxonomy, name: Name) -> bool:
    if taxonomy.is_english and name.text in VAGUE:
        return True
    return bool(taxonomy.arrays.descendants[name.synset] > max(WIDEST_SHARE * len(taxonomy), SURELY_NARROW))


def _member(taxonomy: Taxonomy, name: Name) -> int | None:
    """The member of a name's synset that is spelt as the name is, if there is one."""
    members = taxonomy.members(name.synset)
    return next((member for member in members if taxonomy.lemmas[member].lower() == name.text.lower()), None)


class Taken:
    """Which group has each word, and each synset."""

    def __init__(self) -> None:
        self._by_word: dict[str, int] = {}
        self._by_synset: dict[int, int] = {}

    def holder(self, name: Name) -> int | None:
        return self._by_word.get(name.text.lower(), self._by_synset.get(name.synset))

    def give(self, name: Name, group: int) -> None:
        self._by_word[name.text.lower()] = self._by_synset[name.synset] = group


def name_groups(traits: Traits, partition: Ints, *, pairs: bool) -> dict[int, Name]:
    """The name of each group. With `pairs`, a mixed group may have one such as 'fruit and vegetable'.

    The names of most worth are given out first, and no word or synset is given twice. A group that finds its good
    names taken joins the group that took its best one. A group that only catch-alls are true of has no name.
    """
    options, taken = Options(traits), Taken()
    offers = _offers(options, partition)
    firsts = {}
    for offer in offers:
        if offer.group not in firsts and taken.holder(options.names[offer.name]) is None:
            taken.give(options.names[offer.name], offer.group)
            firsts[offer.group] = offer

    names = {}
    for group, offer in firsts.items():
        names[group] = first = options.names[offer.name]
        for second in _second_names(options, partition == group, offer) if pairs else []:
            if taken.holder(second) is None and not _overlap(traits.taxonomy, first, second):
                taken.give(second, group)
                names[group] = Name(f"{first.text} and {second.text}", first.synset)
                break

    for offer in offers:
        if offer.group not in names and (holder := taken.holder(options.names[offer.name])) is not None:
            names[offer.group] = names[holder]
    return names


class Offer(NamedTuple):
    group: int
    name: int
    """Its place in `Options.names`."""
    worth: float


def _offers(options: Options, partition: Ints) -> list[Offer]:
    """The good names for all groups, in order of worth, which is coverage × naturalness × precision.

    A name's *coverage* is the share of the group that it is true of.
    """
    if not options.names:
        return []
    members = members_of(partition)
    inside = (members @ options.true).tocoo()
    group, name, size = inside.row, inside.col, np.bincount(partition)[inside.row]
    said = (members @ options.said)[group, name]
    suits = inside.data / size * options.naturalness(name, said / size)
    worth = suits * options.precision(name, inside.data, size)
    order = np.lexsort((group, name, -worth))
    # An item by itself takes its best name, or joins the group that has it.
    is_good = suits >= np.where(size > 1, POOREST, 1) * group_max(suits, group)
    good = order[is_good[order]]
    return list(map(Offer, group[good].tolist(), name[good].tolist(), worth[good].tolist()))


def _second_names(options: Options, is_member: Bools, first: Offer) -> list[Name]:
    """The names worth adding to a group's `first`, for the items that it leaves out. The best comes first."""
    true, size = options.true[is_member], is_member.sum()
    covered = true[:, [first.name]].toarray()
    if covered.mean() >= PAIR_BELOW:
        return []
    others = np.unique(true.indices)
    also = true[:, others].toarray()
    added, repeated = (also - covered).clip(min=0).sum(axis=0), np.minimum(also, covered).sum(axis=0)
    said = options.said[is_member].sum(axis=0)[others]
    precision = options.precision(others, also.sum(axis=0), size)
    worth = (added - repeated) / size * options.naturalness(others, said / size) * precision
    order = np.argsort(-worth, kind="stable")
    return [options.names[others[at]] for at in order if worth[at] > PAIR_GAIN * first.worth]


def _overlap(taxonomy: Taxonomy, one: Name, other: Name) -> bool:
    """Whether two names would read badly together, as 'fruit and food' or 'cat and wild cat' would."""

    def words(name: Name) -> set[str]:
        return {*name.text.split(), *map(taxonomy.label, taxonomy.ancestors[name.synset])}

    return one.text in words(other) or other.text in words(one)
