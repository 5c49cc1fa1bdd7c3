"""How alike the items of a list are. The list is the context: what all its items share counts for nothing."""

import numpy as np
from scipy import sparse

from kindof.core.arrays import Floats, Ints
from kindof.grouping.items import Item
from kindof.grouping.traits import Traits
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.default.senses import member_by_id

DESCRIBING_NAMES = 3
DESCRIPTION_WEIGHT = 8
"""How much the encoder's reading of an item counts, where each of its three sparse tables counts 1."""
IMAGINED_ITEMS = 4
"""The list's mean counts so many zero vectors too. Otherwise, in a short list, two odd ones out would seem alike."""
NEIGHBOURS_POWER = 0.3
"""An item's number of neighbours is the number of items to this power: 4 among 100, and 8 among 1,000."""
DOUBLINGS = 3
"""A walk from neighbour to neighbour takes 2 to this power steps."""
WALK_SHARE = 0.4
"""How much of two items' likeness comes from such walks."""
RIDGE = 0.5
TINY = 1e-6


def likeness(traits: Traits) -> Floats:
    """(item, item): 1 for the same thing, and about 0 for two that are as alike as any two of the list."""
    tables = _tables(traits, _numbered(traits))
    total, weight = sum(_centred((table @ table.T).toarray()) for table in tables), len(tables)
    if traits.taxonomy.is_english:
        from kindof.rankers.default.encoder import shipped_encoder

        vectors = shipped_encoder().vectors([_description(traits.taxonomy, item) for item in traits.items])
        total = total + DESCRIPTION_WEIGHT * _centred(vectors @ vectors.T)
        weight += DESCRIPTION_WEIGHT
    direct = np.asarray(total / weight, dtype=np.float32)
    return (1 - WALK_SHARE) * direct + WALK_SHARE * _through_neighbours(direct)


def _description(taxonomy: Taxonomy, item: Item) -> str:
    """Such as 'crane, bird, wading bird, animal'. The names tell the encoder which sense is meant."""
    word = item.text
    if item.sense is not None and (member := member_by_id(taxonomy, word)) is not None:
        word = taxonomy.lemmas[member]
    return ", ".join([word, *(name.text for name in item.names[:DESCRIBING_NAMES])])


def _numbered(traits: Traits) -> dict[str, int]:
    """A number for each word that the items are called by."""
    return {word: number for number, word in enumerate(dict.fromkeys(name.text for name in traits.names))}


def _tables(traits: Traits, words: dict[str, int]) -> list[sparse.csr_array]:
    """The items' names, their names' ancestors and their own ancestors, in rows of length 1."""
    tables = traits.called(words), traits.names_under, traits.lies_under
    return [sparse.diags_array((table.power(2).sum(axis=1) + TINY) ** -0.5) @ table for table in tables]


def _cosines(products: Floats) -> Floats:
    """The cosines between vectors, from their dot products."""
    length = np.sqrt(products.diagonal().clip(min=TINY))
    return products / length / length[:, None]


def _centred(products: Floats) -> Floats:
    """The cosines between vectors once their mean is taken off, from their dot products."""
    count = len(products) + IMAGINED_ITEMS
    with_mean = products.sum(axis=0) / count
    return _cosines(products - with_mean - with_mean[:, None] + with_mean.sum() / count)


def _through_neighbours(direct: Floats) -> Floats:
    """Two items are alike if short walks from neighbour to neighbour lead from them to the same places.

    This is the likeness of diffusion maps (Coifman and Lafon 2006). It holds a wide category together: a pug is not
    much like a wolfhound, but there are dogs all the way between them.
    """
    nearest = min(round(len(direct) ** NEIGHBOURS_POWER) + 1, len(direct))  # Each item is its own nearest.
    least = np.partition(direct, -nearest, axis=1)[:, [-nearest]].clip(min=0)
    links = np.where(direct >= least, direct, 0)
    links = links + links.T
    scale = np.sqrt(links.sum(axis=1) + TINY)
    walks = links / scale / scale[:, None]
    for _ in range(DOUBLINGS):
        walks = walks @ walks
    return _cosines(walks)


class Placer:
    """Puts more items in the groups that a sample has, by ridge regression on the sparse tables. It needs no encoder.

    `group` is the number of each sampled item's group.
    """

    def __init__(self, sample: Traits, group: Ints) -> None:
        self._words = _numbered(sample)
        rows = sparse.hstack(_tables(sample, self._words), format="csr")
        self._columns = np.unique(rows.indices)
        rows = rows[:, self._columns]
        belongs = np.eye(group.max() + 1)[group]
        self._weights = rows.T @ np.linalg.solve((rows @ rows.T).toarray() + RIDGE * np.eye(len(group)), belongs)

    def __call__(self, traits: Traits) -> Ints:
        """The number of each item's group."""
        rows = sparse.hstack(_tables(traits, self._words), format="csr")[:, self._columns]
        return np.argmax(rows @ self._weights, axis=1)
