"""The default ranker on another wordnet: its scores are carried over, and inherited by the nouns that are new."""

from pathlib import Path

import numpy as np
import pandas as pd

from kindof.candidates.pairs import all_pairs, basic_pairs
from kindof.core.arrays import group_sum
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.default.carried import FLOOR
from kindof.rankers.default.carry_english import by_sense_key
from kindof.rankers.default.carry_languages import by_interlingual_id
from kindof.rankers.default.packing import write_table
from kindof.rankers.default.table import AnswerTable

MOST_STEPS_TO_RELATIVES = 3
"""A new noun's relatives are sought under its ancestors, up to this many links above it."""
UNRELATED_PARENT = 0.05
"""The score of a new noun's parent, where no relative has that candidate."""
DECAY = 0.5
"""Such a score shrinks by this factor for each link further from the parent."""


def carry_over(shipped: AnswerTable, taxonomy: Taxonomy, level: str, path: Path) -> None:
    """Write to `path` the table for `taxonomy` that answers to the `shipped` one of this level."""
    pairs = all_pairs(taxonomy) if level == "superordinate" else basic_pairs(taxonomy)
    carry = by_sense_key if taxonomy.is_english else by_interlingual_id
    carried = carry(shipped, taxonomy, pairs)
    rows = carried.rows
    scores = rows["probability"].where(rows["known"], _inherited(rows)).fillna(0).clip(lower=FLOOR).to_numpy()
    rows = rows.assign(probability=scores / group_sum(scores, rows["member"].to_numpy()))
    inherited = np.bincount(rows["member"], ~rows["known"], len(taxonomy.lemmas)) > 0
    write_table(path, taxonomy, rows, carried.sense_weights, carried.fitted, shipped.store.meta, inherited)


def _inherited(rows: pd.DataFrame) -> pd.Series:
    """A candidate's mean probability for the known nouns that share the nearest ancestor which has any.

    With no such relatives, or for a candidate that they lack, nearer is better.
    """
    near = rows[rows["distance"].between(1, MOST_STEPS_TO_RELATIVES)].rename(columns={"candidate": "under"})
    lies_under = near[["member", "under", "distance"]]
    above_new_nouns = near.loc[~near["known"], "under"]
    known = rows.loc[rows["known"], ["member", "candidate", "probability"]]
    relatives = known.merge(lies_under[lies_under["under"].isin(above_new_nouns)], on="member")
    means = relatives.groupby(["under", "candidate"], as_index=False)["probability"].mean()

    new = rows.loc[~rows["known"], ["member", "candidate"]].reset_index(names="row")
    offers = new.merge(lies_under, on="member").merge(means, on=["under", "candidate"])
    nearest = offers[offers["distance"] == offers.groupby("member")["distance"].transform("min")]
    by_distance = UNRELATED_PARENT * DECAY ** (rows["distance"] - 1).abs()
    return nearest.groupby("row")["probability"].mean().reindex(rows.index).fillna(by_distance)
