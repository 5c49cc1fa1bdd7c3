"""Sorting a list into named groups: read its items, divide a sample of them, name the groups, and place the rest."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from kindof.categories.attributes import at_or_above
from kindof.core.arrays import Ints
from kindof.core.errors import KindofError
from kindof.grouping.items import BATCH, Item, Traits, read_items
from kindof.grouping.likeness import Placer, likeness
from kindof.grouping.naming import Name, name_groups
from kindof.grouping.search import best_partition, renumbered
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.default.ranker import DefaultRanker

MAX_ITEMS = 1_000_000
MAX_GROUPS = 2000
UNKNOWN = "(unknown)"
SAMPLE, SAMPLE_PER_GROUP = 1000, 2
"""The search is over this many items, or this many for each group if that is more."""
FEWEST_SEARCHED = 4
"""Fewer items than this are no context for one another."""


def group_texts(taxonomy: Taxonomy, texts: Sequence[str], groups: int | None = None) -> dict[str, Name]:
    """The group of each text that has one, among at most `groups`. Order and repeats make no difference."""
    if groups is not None and groups not in range(1, MAX_GROUPS + 1):
        raise KindofError(f"the number of groups must be from 1 to {MAX_GROUPS:,}")
    ranker = DefaultRanker(taxonomy)
    identity: dict[str, str] = {}
    items = _distinct(read_items(ranker, texts), identity)
    sample = Traits(taxonomy, list(islice(items, max(SAMPLE, SAMPLE_PER_GROUP * (groups or 0)))))
    if not sample.items:
        return {}
    partition = _divide(sample, groups)
    names = name_groups(sample, partition, pairs=ranker.namer is not None)
    found = dict(_named(sample, partition, names))
    placer = None
    while batch := list(islice(items, BATCH)):
        placer = placer or Placer(sample, partition)
        traits = Traits(taxonomy, batch)
        found.update(_named(traits, placer(traits), names))
    return {text: found[thing] for text, thing in identity.items() if thing in found}


def _distinct(items: Iterator[Item], identity: dict[str, str]) -> Iterator[Item]:
    """The first item for each thing. As they pass, every text's identity is noted in `identity`."""
    seen = set()
    for item in items:
        identity[item.text] = item.identity
        if item.identity not in seen:
            seen.add(item.identity)
            yield item


def _divide(sample: Traits, groups: int | None) -> Ints:
    if groups is None and len(sample.items) < FEWEST_SEARCHED:
        return renumbered(np.array([item.names[0].word for item in sample.items]))
    return best_partition(likeness(sample), groups)


def _named(traits: Traits, group: Ints, names: dict[int, Name]) -> Iterator[tuple[str, Name]]:
    """Each item's identity with its group's name. In a wordnet with several roots, no group reaches across them."""
    synsets = [names[number].synset if number in names else 0 for number in group.tolist()]
    shared = traits.lies_under.multiply(at_or_above(traits.taxonomy)[synsets]).sum(axis=1)
    for item, number, ancestors in zip(traits.items, group.tolist(), shared, strict=True):
        if ancestors and number in names:
            yield item.identity, names[number]
