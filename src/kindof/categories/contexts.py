"""Category utility of a wordnet's synsets, each in a context population of its own.

A *set* is a row of a sparse matrix that has a column for each synset, and holds the weights of the synsets in the set.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from kindof.categories.attributes import at_or_above
from kindof.categories.measures import ratio
from kindof.core.arrays import Floats, Ints
from kindof.lexicon.taxonomy import Taxonomy


@dataclass(frozen=True)
class Comparison:
    """Categories beside their context populations, summed over yes-or-no attributes. Each part is (category,).

    With p for P(f | c) and q for P(f), both guessing-game measures need only these sums, however many the attributes.
    """

    p_c: Floats
    p: Floats
    q: Floats
    pp: Floats
    pq: Floats
    qq: Floats

    def cu_category(self) -> Floats:
        """CU(c, F). An attribute and its absence together score p² + (1 - p)², which is 1 + 2 (p² - p)."""
        return 2 * self.p_c * ((self.pp - self.p) - (self.qq - self.q))

    def cu_partition(self) -> Floats:
        """CU(C, F), which for such attributes is 2 P(c) / P(not c) × Σ (p - q)²."""
        return 2 * ratio(self.p_c, 1 - self.p_c) * (self.pp - 2 * self.pq + self.qq)


def compare(
    categories: sparse.csr_array, populations: sparse.csr_array, context: Ints, has: sparse.csr_array
) -> Comparison:
    """Each of the sets `categories` lies inside the row of `populations` that `context` gives for it.

    `has` is a one at (synset, attribute).
    """
    p, q = _proportions(categories, has), _proportions(populations, has)
    entries = p.tocoo()
    q.sort_indices()  # So that looking entries up is a binary search.
    products = entries.data * q[context[entries.row], entries.col] if entries.nnz else entries.data
    return Comparison(
        p_c=ratio(categories.sum(axis=1), populations.sum(axis=1)[context]),
        p=p.sum(axis=1),
        q=q.sum(axis=1)[context],
        pp=p.power(2).sum(axis=1),
        pq=np.bincount(entries.row, products, len(context)).astype(float),
        qq=q.power(2).sum(axis=1)[context],
    )


def use_weights(taxonomy: Taxonomy) -> Floats:
    """How frequent each synset is: one more than the times that its words were tagged with it in a corpus."""
    tagged = np.bincount(taxonomy.arrays.member_synset, taxonomy.arrays.member_tagged, len(taxonomy))
    return tagged.astype(float) + 1


def sets_below(taxonomy: Taxonomy, weights: Floats) -> sparse.csr_array:
    """For each synset, the set of itself and its descendants."""
    return at_or_above(taxonomy).T.tocsr() @ sparse.diags_array(weights, format="csr")


def first_parents(taxonomy: Taxonomy) -> Ints:
    """Each synset's first parent. A root stands for its own."""
    starts, parents = taxonomy.store.array("parents.starts"), taxonomy.store.array("parents")
    has_parent = np.diff(starts) > 0
    first = np.arange(len(taxonomy))
    first[has_parent] = parents[starts[:-1][has_parent]]
    return first


def _proportions(sets: sparse.csr_array, has: sparse.csr_array) -> sparse.csr_array:
    """(set, attribute): P(f | the set)."""
    size = sets.sum(axis=1)
    return sparse.diags_array(ratio(np.ones(len(size)), size), format="csr") @ (sets @ has)
