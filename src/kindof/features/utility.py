"""Category utility as extractors."""

from functools import lru_cache

import numpy as np
import pandas as pd
from scipy import sparse

from kindof.categories.attributes import at_or_above, attributes
from kindof.categories.contexts import compare, first_parents, sets_below, use_weights
from kindof.categories.measures import cu_partition_binary
from kindof.core.arrays import Floats
from kindof.counts.resources import Resources
from kindof.features.base import Extractor, feature
from kindof.features.paper import DIGITS
from kindof.features.requirements import english_glosses
from kindof.lexicon.lookup import find_words
from kindof.lexicon.taxonomy import Taxonomy

CONCRETE = ("animal", "artifact", "food", "plant", "object", "substance")


@lru_cache(maxsize=2)
def wordnet_utility(taxonomy: Taxonomy) -> Floats:
    """By synset id: its CU(C, F) among all synsets."""
    return cu_partition_binary(at_or_above(taxonomy).T.tocsr(), attributes(taxonomy)).round(DIGITS)


@feature(reads_glosses=True, requires=english_glosses)
def CU(pairs: pd.DataFrame, resources: Resources) -> Floats:
    """The guessing-game CU(C, F) of the candidate among all synsets, with gloss words and parts as attributes."""
    return wordnet_utility(resources.taxonomy)[pairs["candidate"]]


@lru_cache(maxsize=2)
def utility_in_parent(taxonomy: Taxonomy) -> Floats:
    """By synset id: its CU(C, F) among all that lies at or below its first parent."""
    below = sets_below(taxonomy, use_weights(taxonomy))
    return compare(below, below, first_parents(taxonomy), attributes(taxonomy)).cu_partition().round(DIGITS)


@feature(reads_glosses=True, requires=english_glosses)
def CU_parent(pairs: pd.DataFrame, resources: Resources) -> Floats:
    """The same as CU, with the candidate's parent as the context population, and synsets weighted by their use."""
    return utility_in_parent(resources.taxonomy)[pairs["candidate"]]


def mcrae_utility(norms: pd.DataFrame) -> Extractor:
    """The same measure among McRae's concepts, with the non-taxonomic features that people listed."""
    norms = norms[norms["BR_Label"] != "taxonomic"]

    @feature
    def CU_mcrae(pairs: pd.DataFrame, resources: Resources) -> Floats:
        concept, concepts = norms["Concept"].factorize()
        has = sparse.csr_array((np.ones(len(norms)), (concept, norms["Feature"].factorize()[0]))).sign()
        senses = np.array([_concrete_sense(resources.taxonomy, name) for name in concepts])
        members = at_or_above(resources.taxonomy)[senses[senses >= 0]].T.tocsr()
        return cu_partition_binary(members, has[senses >= 0]).round(DIGITS)[pairs["candidate"]]

    return CU_mcrae


def _concrete_sense(taxonomy: Taxonomy, concept: str) -> int:
    """Chosen without the votes: a concrete sense, one that fits the hint in 'bat_(animal)' if any, else the first."""
    word, _, hint = concept.replace("_", " ").rstrip(")").partition(" (")
    senses = [taxonomy.member_synset[member] for at in find_words(taxonomy, word) for member in taxonomy.senses[at]]

    def fit(synset: int) -> tuple[bool, bool]:
        about = " ".join([taxonomy.glosses[synset], *map(taxonomy.label, taxonomy.ancestors[synset])])
        return taxonomy.supersenses[taxonomy.supersense[synset]] in CONCRETE, hint in about

    return max(senses, key=fit, default=-1)
