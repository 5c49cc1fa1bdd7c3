"""The table of pairs: a row for each (noun, candidate superordinate)."""

import numpy as np
import pandas as pd

from kindof.core.arrays import Ints, expand
from kindof.lexicon.taxonomy import Taxonomy


def make_pairs(taxonomy: Taxonomy, members: Ints) -> pd.DataFrame:
    """The candidates of each noun, nearest first. A noun is a member: one word in one sense.

    Candidates are all proper ancestors. Of two with one label the nearer stays, and one labelled with the
    word itself is dropped. `noun` is the position in `members`; `sense` and `candidate` are synset ids.
    """
    arrays = taxonomy.arrays
    members = np.asarray(members, dtype=np.int64)
    noun, at = expand(arrays.ancestor_starts, arrays.member_synset[members])
    label_id = arrays.label_word[arrays.ancestor_ids[at]]
    noun_and_label = np.ravel_multi_index((noun, label_id), (len(members) + 1, len(taxonomy.words)))
    keep = ~pd.Series(noun_and_label).duplicated().to_numpy()
    keep &= label_id != arrays.member_word[members[noun]]
    noun, at = noun[keep], at[keep]
    return pair_table(taxonomy, noun, members[noun], arrays.ancestor_ids[at], arrays.ancestor_distances[at])


def pair_table(taxonomy: Taxonomy, noun: Ints, member: Ints, candidate: Ints, distance: Ints) -> pd.DataFrame:
    """The table that extractors are given, from these four of its columns."""
    arrays = taxonomy.arrays
    columns = {
        "word": arrays.lemmas.array.take(member),
        "sense": arrays.member_synset[member].astype(np.int64),
        "candidate": candidate.astype(np.int64),
        "label": arrays.lemmas.array.take(arrays.first_member[candidate]),
        "distance": distance.astype(np.int64),
        "noun": noun,
        "member": member,
        "word_id": arrays.member_word[member].astype(np.int64),
        "label_id": arrays.label_word[candidate].astype(np.int64),
    }
    return pd.DataFrame(columns, copy=False)


def all_pairs(taxonomy: Taxonomy) -> pd.DataFrame:
    """The pairs of every word in every sense."""
    return make_pairs(taxonomy, np.arange(len(taxonomy.lemmas)))


def basic_pairs(taxonomy: Taxonomy) -> pd.DataFrame:
    """The same, with each sense as a candidate for itself, at distance 0."""
    members = np.arange(len(taxonomy.lemmas))
    own = pair_table(taxonomy, members, members, taxonomy.arrays.member_synset, np.zeros_like(members))
    return pd.concat([own, all_pairs(taxonomy)]).sort_values("member", kind="stable", ignore_index=True)
