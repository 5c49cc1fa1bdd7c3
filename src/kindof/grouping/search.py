"""Dividing items into groups, given only how alike each two of them are.

A *partition* gives each item the number of its group, from 0 and without gaps. The search has three steps:

1. Build a tree by joining the two closest groups again and again, and cut it where there are as many as are wanted.
2. Move each item to the group that it is most like, which mends the early joins that turned out badly.
3. Of the partitions found so, keep the one with the best silhouette.
"""

from math import ceil, sqrt

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from kindof.core.arrays import Floats, Ints

LINKAGES = ("ward", "average")
"""Two meanings of 'closest'. Ward's suits groups of like size; the average distance lets one be far the largest."""
MOST_ROUNDS = 15
MOST_PER_ROOT, ALWAYS_TRIED = 1.5, 12
"""Left to choose, the search tries up to that many groups times the root of the number of items, or this many."""
ALONE = 0.15
"""The silhouette of an item that is alone, when the search chooses the number: a looser group is better split up."""
TINY = 1e-9


def best_partition(likeness: Floats, groups: int | None) -> Ints:
    """A partition into at most `groups` groups, or into as many as suit. `likeness` is a table of cosines."""
    items = len(likeness)
    if items == 1:
        return np.zeros(1, dtype=int)
    distance = (1 - likeness).clip(min=0)
    np.fill_diagonal(distance, 0)
    # The straight-line distance between unit vectors, which Ward's linkage needs, goes as the root of 1 - cosine.
    pairs = squareform(np.sqrt(distance), checks=False)
    trees = [linkage(pairs, method) for method in LINKAGES]
    most = max(ceil(MOST_PER_ROOT * sqrt(items)), ALWAYS_TRIED)
    counts, alone = ([groups], 0.0) if groups else (list(range(2, most + 1)), ALONE)
    cuts = [renumbered(fcluster(tree, count, "maxclust")) for tree in trees for count in counts]
    return settled(likeness, max(cuts, key=lambda partition: silhouette(distance, partition, alone)))


def renumbered(groups: Ints) -> Ints:
    """The same groups as a partition."""
    return np.unique(groups, return_inverse=True)[1]


def members_of(partition: Ints) -> sparse.csr_array:
    """(group, item): 1 if the item is in the group."""
    return sparse.csr_array((np.ones(len(partition), dtype=np.float32), (partition, np.arange(len(partition)))))


def settled(likeness: Floats, partition: Ints) -> Ints:
    """Move every item to the group whose mean it has the highest cosine with, until none moves: spherical k-means."""
    for _ in range(MOST_ROUNDS):
        members = members_of(partition)
        with_sum = members @ likeness
        length_of_sum = np.sqrt(members.multiply(with_sum).sum(axis=1).clip(min=TINY))
        moved = renumbered(np.argmax(with_sum / length_of_sum[:, None], axis=0))
        if np.array_equal(moved, partition):
            break
        partition = moved
    return partition


def silhouette(distance: Floats, partition: Ints, alone: float = 0.0) -> float:
    """From -1 to 1: how much nearer items are to their own group than to the next (Rousseeuw 1987).

    An item that is alone in its group counts as `alone`. With one group the result is 0.
    """
    sizes, items = np.bincount(partition), np.arange(len(partition))
    if len(sizes) == 1:
        return 0.0
    total = members_of(partition) @ distance
    companions = sizes[partition] - 1
    to_own = total[partition, items] / companions.clip(min=1)
    total[partition, items] = np.inf
    to_next = (total / sizes[:, None]).min(axis=0)
    each = (to_next - to_own) / np.maximum(to_own, to_next).clip(min=TINY)
    return float(np.where(companions > 0, each, alone).mean())
