"""Items as sparse tables: what they are called, and what they lie under."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from kindof.core.arrays import group_sum
from kindof.grouping.items import Item, Name
from kindof.lexicon.taxonomy import Taxonomy

FLATTENING = 0.5
"""Probabilities are raised to this power: a thing's second and third names say much about it too."""
LEAST_PROBABILITY = 0.001


class Traits:
    """Each table has a row for each of the `items`."""

    def __init__(self, taxonomy: Taxonomy, items: Sequence[Item]) -> None:
        self.taxonomy, self.items = taxonomy, items
        # By name given, item after item.
        self.names: list[Name] = [name for item in items for name in item.names]
        self.item = np.repeat(np.arange(len(items)), [len(item.names) for item in items])
        self.probability = np.array([probability for item in items for probability in item.probabilities])
        weight = (self.probability + LEAST_PROBABILITY) ** FLATTENING
        self._share = weight / group_sum(weight, self.item)

    def called(self, words: dict[str, int]) -> sparse.csr_array:
        """(item, word): that word's share of the item's names. `words` numbers the words that are wanted."""
        column = np.array([words.get(name.text, -1) for name in self.names])
        wanted, shape = column >= 0, (len(self.items), len(words))
        return sparse.csr_array((self._share[wanted], (self.item[wanted], column[wanted])), shape)

    @cached_property
    def names_under(self) -> sparse.csr_array:
        """(item, synset): the share of the item's names that lie at or under the synset."""
        synset, shape = [name.synset for name in self.names], (len(self.items), len(self.taxonomy))
        named = sparse.csr_array((self._share, (self.item, synset)), shape)
        return named + named @ self.taxonomy.arrays.above

    @cached_property
    def lies_under(self) -> sparse.csr_array:
        """(item, synset): 1 if the item lies at or under the synset. With no sense, it lies at its first name."""
        return self.at_or_above([item.names[0].synset if item.sense is None else item.sense for item in self.items])

    def at_or_above(self, synsets: Sequence[int]) -> sparse.csr_array:
        """(item, synset): 1 at the synset that is given for each item, and at its ancestors."""
        shape = len(self.items), len(self.taxonomy)
        itself = sparse.csr_array((np.ones(len(synsets)), (np.arange(len(synsets)), synsets)), shape)
        return itself + itself @ self.taxonomy.arrays.above
