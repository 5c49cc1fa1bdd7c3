"""Yes-or-no attributes that every noun of a wordnet has: the words of its gloss, and its parts."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from kindof.lexicon.graph import links
from kindof.lexicon.taxonomy import Taxonomy

FUNCTION_WORDS = """about after also among and any are been being between but can during each especially etc for from
has have having her his into its like more most not often one other out over several some someone something such than
that the their them they this through two under used usually various very was were when where which who whose with
without you your""".split()  # noqa: SIM905


def at_or_above(taxonomy: Taxonomy) -> sparse.csr_array:
    """A one at (synset, itself or an ancestor)."""
    return taxonomy.arrays.above + sparse.eye_array(len(taxonomy), format="csr")


def gloss_words(taxonomy: Taxonomy) -> sparse.csr_array:
    """A one at (synset, content word of its gloss)."""
    split = pc.split_pattern_regex(pc.utf8_lower(pa.array(taxonomy.glosses.all)), "[^a-z]+")
    words = split.flatten()
    content = pc.and_not(pc.greater(pc.utf8_length(words), 2), pc.is_in(words, pa.array(FUNCTION_WORDS)))
    word = np.asarray(words.filter(content).dictionary_encode().indices)
    synset = np.asarray(pc.list_parent_indices(split).filter(content))
    shape = len(taxonomy), word.max(initial=0) + 1
    return sparse.csr_array((np.ones(len(word)), (synset, word)), shape=shape).sign()


def attributes(taxonomy: Taxonomy) -> sparse.csr_array:
    """A one at (synset, attribute). A synset has its ancestors' parts as well as its own."""
    parts = links(taxonomy.store.array("parts.starts"), taxonomy.store.array("parts"))
    return sparse.hstack([gloss_words(taxonomy), (at_or_above(taxonomy) @ parts).sign()], format="csr")
