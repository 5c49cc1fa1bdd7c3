"""The taxonomy as numpy arrays and sparse matrices."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from kindof.core.arrays import Floats, Ints

if TYPE_CHECKING:
    from kindof.lexicon.taxonomy import Taxonomy


def links(starts: Ints, values: Ints) -> sparse.csr_array:
    """A ragged array of synset ids as a square matrix of ones."""
    size = len(starts) - 1
    return sparse.csr_array((np.ones(len(values)), values, starts), shape=(size, size), copy=True)


def shortest_distances(parents: sparse.csr_array) -> sparse.csr_array:
    """The length of the shortest upward path from each synset to each ancestor: one product for each level."""
    distances, frontier, steps = parents.copy(), parents, 1
    while frontier.nnz:
        steps += 1
        reached = (frontier @ parents).astype(bool)
        frontier = (reached > distances.astype(bool)).astype(float)
        distances = distances + steps * frontier
    return distances


class Arrays:
    """Each array is indexed by synset id, unless its name says member or word."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        array = taxonomy.store.array
        self.supersense, self.proper = array("supersense"), array("proper").astype(bool)
        self.ancestor_starts, self.ancestor_ids = array("ancestors.starts"), array("ancestors")
        self.ancestor_distances = array("distances")
        self.first_member = array("first_member")
        self.member_word, self.member_synset = array("member_word"), array("member_synset")
        self.member_tagged = array("tagged")
        self.word_starts, self.word_members = array("senses.starts"), array("senses")
        self.label_word = self.member_word[self.first_member[:-1]]

    @cached_property
    def parents(self) -> sparse.csr_array:
        """A one at (child, parent)."""
        return links(self._taxonomy.store.array("parents.starts"), self._taxonomy.store.array("parents"))

    @cached_property
    def above(self) -> sparse.csr_array:
        """A one at (synset, proper ancestor)."""
        return links(self.ancestor_starts, self.ancestor_ids)

    @cached_property
    def children(self) -> Ints:
        return np.bincount(self.parents.indices, minlength=len(self.proper))

    @cached_property
    def descendants(self) -> Ints:
        return np.bincount(self.ancestor_ids, minlength=len(self.proper))

    @cached_property
    def depth(self) -> Ints:
        """Links on the shortest path to a root."""
        is_root = np.diff(self.ancestor_starts) == 0
        depth = np.where(is_root, 0, 255)
        owner = np.repeat(np.arange(len(depth)), np.diff(self.ancestor_starts))
        at_root = is_root[self.ancestor_ids]
        np.minimum.at(depth, owner[at_root], self.ancestor_distances[at_root].astype(int))
        return depth

    @cached_property
    def member_rank(self) -> Ints:
        """Which sense of its word each member is, from 0."""
        rank = np.zeros(len(self.member_word), dtype=int)
        rank[self.word_members] = np.arange(len(rank)) - np.repeat(self.word_starts[:-1], np.diff(self.word_starts))
        return rank

    @cached_property
    def member_place(self) -> Ints:
        """Which lemma of its synset each member is, from 0."""
        return np.arange(len(self.member_word)) - self.first_member[self.member_synset]

    @cached_property
    def supersense_names(self) -> NDArray[np.str_]:
        return np.array(self._taxonomy.supersenses)[self.supersense]

    @cached_property
    def word_first_sense(self) -> Ints:
        return self.member_synset[self.word_members[self.word_starts[:-1]]]

    @cached_property
    def words(self) -> pd.Index:
        return pd.Index(self._taxonomy.words.all, dtype="str")

    @cached_property
    def lemmas(self) -> pd.Index:
        return pd.Index(self._taxonomy.lemmas.all, dtype="str")

    @cached_property
    def names(self) -> pd.Index:
        return pd.Index(self._taxonomy.names.all, dtype="str")

    def cumulative(self, values: NDArray[Any]) -> Floats:
        """Each synset's value plus those of all its descendants, each counted once."""
        return values + self.above.T @ values
