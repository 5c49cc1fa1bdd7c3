import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from kindof.categories import measures
from kindof.categories.attributes import attributes
from kindof.categories.contexts import compare
from kindof.features.utility import utility_in_parent


def census(inside, population, has):
    """The dense census of weighted sets, with each attribute's absence as a value too."""
    values = np.hstack([has, 1 - has])
    return measures.Census(inside[None, :] @ values, population @ values, np.tile(np.arange(has.shape[1]), 2))


@given(st.integers(0, 1000))
def test_the_sums_give_what_the_dense_measures_do(seed):
    random = np.random.default_rng(seed)
    has = random.integers(2, size=(8, 3)).astype(float)
    populations = random.integers(4, size=(2, 8)).astype(float)
    context = random.integers(2, size=5)
    categories = populations[context] * random.integers(2, size=(5, 8))
    found = compare(sparse.csr_array(categories), sparse.csr_array(populations), context, sparse.csr_array(has))
    dense = [census(inside, populations[at], has) for inside, at in zip(categories, context, strict=True)]
    assert found.cu_category() == pytest.approx([measures.cu_category(each)[0] for each in dense], abs=1e-9)
    assert found.cu_partition() == pytest.approx([measures.cu_partition(each)[0] for each in dense], abs=1e-9)


def test_snake_among_diapsids(taxonomy):
    snake, diapsid = map(taxonomy.arrays.names.get_loc, ["snake.n.01", "diapsid.n.01"])
    under = taxonomy.arrays.above[:, [diapsid]].nonzero()[0].tolist()
    synsets = [diapsid, *under]
    weights = np.array([1 + sum(taxonomy.tagged[member] for member in taxonomy.members(each)) for each in synsets])
    inside = weights * [each == snake or snake in taxonomy.ancestors[each] for each in synsets]
    has = attributes(taxonomy)[synsets]
    expected = measures.cu_partition(census(inside, weights, has[:, np.unique(has.indices)].toarray()))
    assert utility_in_parent(taxonomy)[snake] == pytest.approx(expected[0], abs=1e-6)
    assert expected[0] > 0
