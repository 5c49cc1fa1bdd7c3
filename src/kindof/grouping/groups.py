"""Sorting a list into named groups: read its items, divide a sample of them, name the groups, and place the rest."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from kindof.core.arrays import Ints
from kindof.core.errors import KindofError
from kindof.grouping.items import BATCH, Item, Name, read_items
from kindof.grouping.likeness import Placer, likeness
from kindof.grouping.naming import name_groups
from kindof.grouping.search import best_partition, renumbered
from kindof.grouping.traits import Traits
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.default.ranker import DefaultRanker

MAX_ITEMS = 1_000_000
MAX_GROUPS = 2000
UNKNOWN = "(unknown)"
SAMPLE = 500
"""The search is over this many items, unless the groups asked for need more."""
AMPLE_PER_GROUP, AMPLE_SAMPLE, LEAST_PER_GROUP = 25, 1000, 2
FEWEST_SEARCHED = 4
"""Fewer items than this are no context for one another."""


def group_texts(taxonomy: Taxonomy, texts: Sequence[str], groups: int | None = None) -> dict[str, Name]:
    """The group of each text that has one, among at most `groups`. Order and repeats make no difference."""
    if groups is not None and groups not in range(1, MAX_GROUPS + 1):
        raise KindofError(f"the number of groups must be from 1 to {MAX_GROUPS:,}")
    ranker = DefaultRanker(taxonomy)
    identity: dict[str, int | str] = {}
    items = _distinct(read_items(ranker, texts), identity)
    sample = Traits(taxonomy, list(islice(items, _sample_size(groups or 0))))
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


def _sample_size(groups: int) -> int:
    """An ample number of items for each group while that is cheap, and never fewer than the least."""
    return max(SAMPLE, min(AMPLE_PER_GROUP * groups, AMPLE_SAMPLE), LEAST_PER_GROUP * groups)


def _distinct(items: Iterator[Item], identity: dict[str, int | str]) -> Iterator[Item]:
    """The first item for each thing. As they pass, every text's identity is noted in `identity`."""
    seen = set()
    for item in items:
        identity[item.text] = item.identity
        if item.identity not in seen:
            seen.add(item.identity)
            yield item


def _divide(sample: Traits, groups: int | None) -> Ints:
    if groups is None and len(sample.items) < FEWEST_SEARCHED:
        return renumbered(np.array([item.names[0].text for item in sample.items]))
    return best_partition(likeness(sample), groups)


def _named(traits: Traits, group: Ints, names: dict[int, Name]) -> Iterator[tuple[int | str, Name]]:
    """Each item's identity with its group's name. In a wordnet with several roots, no group reaches across them."""
    synsets = [names[number].synset if number in names else 0 for number in group.tolist()]
    shared = traits.lies_under.multiply(traits.at_or_above(synsets)).sum(axis=1)
    for item, number, ancestors in zip(traits.items, group.tolist(), shared, strict=True):
        if ancestors and number in names:
            yield item.identity, names[number]
