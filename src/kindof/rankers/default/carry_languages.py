"""Carrying the default ranker's scores to another language, by interlingual id.

The constants were chosen on the training words of `jdm`.
"""

import numpy as np
import pandas as pd

from kindof.core.arrays import Floats, Ints, group_sum
from kindof.lexicon.alignment import UNSEEN, Alignment, english_synsets
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.default.carried import FLOOR, Carried, shipped_rows
from kindof.rankers.default.table import AnswerTable

FAMILIAR = 10_000
"""Uses in a billion words. People avoid a name that is rarer than this, however usual its English one is."""
FAMILIARITY_POWER = 0.25
HEAD_BONUS = 0.5
"""What is added to the score of a candidate that has a compound's own head among its words, as lit in lit superposé."""


def by_interlingual_id(shipped: AnswerTable, taxonomy: Taxonomy, pairs: pd.DataFrame) -> Carried:
    """`pairs` are all those of `taxonomy`, at the table's level."""
    arrays, frequencies = taxonomy.arrays, taxonomy.store.array("frequencies").astype(float)
    english = english_synsets([taxonomy.ili(synset) for synset in range(len(taxonomy))])
    members = pd.DataFrame({
        "word": arrays.words[arrays.member_word],
        "frequency": frequencies[arrays.member_word],
        "synset": arrays.member_synset,
        "english": english[arrays.member_synset],
    })  # fmt: skip
    alignment = Alignment(members)
    carried = _translated(shipped, alignment, pairs["member"].to_numpy(), english[pairs["candidate"]])
    familiarity = (frequencies[pairs["label_id"]].clip(max=FAMILIAR) + UNSEEN) ** FAMILIARITY_POWER
    scores = (carried + FLOOR) * familiarity
    scores /= group_sum(scores, pairs["member"].to_numpy())

    head_place = _head_places(taxonomy, pairs)
    rows = pairs.assign(
        probability=scores + np.where(head_place.notna(), HEAD_BONUS, 0),
        say=head_place.fillna(0),  # A synset's usual word was put first when the wordnet was compiled.
        known=group_sum(carried, pairs["member"].to_numpy()) > 0,
    )
    # The wordnet's own counts of its senses, where it has them, outweigh what English suggests.
    senses = alignment.sense_weights(shipped.sense_weights()) + arrays.member_tagged
    # A spelling may be two words, a lemma and the plural of another. The commoner word's senses then weigh more.
    uses = senses / group_sum(senses, arrays.member_word) * (frequencies[arrays.member_word] + UNSEEN)
    return Carried(rows, uses / uses.max(), np.zeros(len(taxonomy.words), dtype=bool))


def _translated(shipped: AnswerTable, alignment: Alignment, members: Ints, english_candidates: Ints) -> Floats:
    """Each candidate's mean probability for the English words of its member's sense. Likelier ones weigh more."""
    links = alignment.links[["member", "english_member", "strength"]]
    links = links.assign(share=links["strength"] / links.groupby("member")["strength"].transform("sum"))
    english = shipped_rows(shipped).rename(columns={"member": "english_member"})
    wanted = pd.DataFrame({"member": members, "candidate": english_candidates}).reset_index(names="row")
    found = wanted.merge(links, on="member").merge(english, on=["english_member", "candidate"])
    return np.bincount(found["row"], found["share"] * found["probability"], len(wanted)).astype(float)


def _head_places(taxonomy: Taxonomy, pairs: pd.DataFrame) -> pd.Series:
    """For each pair, the place among an ancestor's lemmas of the longest head of the noun; NaN if it has none."""
    arrays, known = taxonomy.arrays, taxonomy.words.positions
    found = [
        (word_id, known[head])
        for word_id, word in enumerate(taxonomy.words.all)
        for head in taxonomy.grammar.heads(word)
        if head != word and head in known
    ]
    heads = pd.DataFrame(found, columns=["word_id", "head"], dtype=int)
    lemmas = pd.DataFrame({"candidate": arrays.member_synset, "head": arrays.member_word, "place": arrays.member_place})
    above = pairs.loc[pairs["distance"] > 0, ["member", "word_id", "candidate"]].reset_index(names="row")
    # Only the nearest such ancestor, so that the word is not offered twice.
    nearest = above.merge(heads).merge(lemmas).sort_values("row", kind="stable").drop_duplicates("member")
    return nearest.set_index("row")["place"].reindex(pairs.index)
