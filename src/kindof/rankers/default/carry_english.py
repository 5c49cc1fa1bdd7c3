"""Carrying the default ranker's scores to another English edition, by sense key."""

import numpy as np
import pandas as pd

from kindof.core.arrays import Floats, Ints, take
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.default.carried import Carried, shipped_rows
from kindof.rankers.default.table import AnswerTable

LEAST_CARRIED = 0.5
"""A noun counts as new unless its ancestors in this edition hold more than this much of its old probability."""
MISSING = -1


def by_sense_key(shipped: AnswerTable, taxonomy: Taxonomy, pairs: pd.DataFrame) -> Carried:
    """`pairs` are all those of `taxonomy`, at the table's level. Here *old* means: in the shipped table's wordnet."""
    source, arrays = shipped.taxonomy, taxonomy.arrays
    old_member = _same_members(source, taxonomy)
    old_synset = _same_synsets(old_member, source, taxonomy)
    # A new word for a known synset takes the scores of that synset's first lemma.
    old_first_lemma = take(source.arrays.first_member, old_synset, MISSING)[arrays.member_synset]
    stand_in = np.where(old_member == MISSING, old_first_lemma, old_member).astype(int)
    old_pairs = pd.DataFrame({"member": stand_in[pairs["member"]], "candidate": old_synset[pairs["candidate"]]})
    old_rows = old_pairs.merge(shipped_rows(shipped), how="left")

    rows = pairs.assign(probability=old_rows["probability"], say=_says(pairs, old_rows["word"], source, taxonomy))
    rows["known"] = rows.groupby("member")["probability"].transform("sum") > LEAST_CARRIED
    fitted = take(shipped.store.array("fitted"), source.arrays.words.get_indexer(arrays.words), 0) > 0
    return Carried(rows, _sense_weights(shipped, old_member, taxonomy), fitted)


def _same_members(source: Taxonomy, taxonomy: Taxonomy) -> Ints:
    """Each member's id in the source, or `MISSING`: by sense key, and failing that by word and gloss."""
    by_key = {source.key(member): member for member in range(len(source.lemmas))}
    by_gloss = {description: member for member, description in enumerate(_words_and_glosses(source))}
    found = []
    for member, description in enumerate(_words_and_glosses(taxonomy)):
        found.append(by_key.get(taxonomy.key(member), by_gloss.get(description, MISSING)))
    return np.array(found)


def _words_and_glosses(taxonomy: Taxonomy) -> list[tuple[str, str]]:
    words, glosses = taxonomy.words.all, taxonomy.glosses.all
    members = zip(taxonomy.member_word, taxonomy.member_synset, strict=True)
    return [(words[word], glosses[synset]) for word, synset in members]


def _same_synsets(old_member: Ints, source: Taxonomy, taxonomy: Taxonomy) -> Ints:
    """Each synset's id in the source, by the earliest of its members that is there; or `MISSING`."""
    known = np.flatnonzero(old_member != MISSING)
    synsets, earliest = np.unique(taxonomy.arrays.member_synset[known], return_index=True)
    old_synset = np.full(len(taxonomy), MISSING)
    old_synset[synsets] = source.arrays.member_synset[old_member[known[earliest]]]
    return old_synset


def _sense_weights(shipped: AnswerTable, old_member: Ints, taxonomy: Taxonomy) -> Floats:
    """A new sense weighs no more than the word's rarest old one, and less the later that it is listed."""
    weights = take(shipped.sense_weights(), old_member, np.nan)
    rarest = pd.Series(weights).groupby(taxonomy.arrays.member_word).transform("min").fillna(1).to_numpy()
    return np.where(np.isnan(weights), rarest / (1 + taxonomy.arrays.member_rank), weights)


def _says(pairs: pd.DataFrame, old_word: pd.Series, source: Taxonomy, taxonomy: Taxonomy) -> pd.Series:
    """For each pair, the place among its candidate's lemmas of the word to say.

    That is the word said before for this pair, or else most often for this candidate. The first lemma stands in for
    a word that the candidate no longer has, or that is the noun itself.
    """
    arrays = taxonomy.arrays
    new_word_ids = arrays.words.get_indexer(source.arrays.words)
    word = take(new_word_ids, old_word.fillna(MISSING).to_numpy(int), MISSING).astype(int)
    said = pd.DataFrame({"candidate": pairs["candidate"], "word": word})
    commonest_first = said[word != MISSING].value_counts().reset_index()
    usual = commonest_first.drop_duplicates("candidate").set_index("candidate")["word"]
    said["word"] = said["word"].where(word != MISSING, said["candidate"].map(usual)).fillna(MISSING).astype(int)
    lemmas = pd.DataFrame({"candidate": arrays.member_synset, "word": arrays.member_word, "say": arrays.member_place})
    is_itself = (said["word"] == pairs["word_id"]) & (pairs["distance"] > 0)
    return said.merge(lemmas, how="left")["say"].fillna(0).mask(is_itself, 0)
