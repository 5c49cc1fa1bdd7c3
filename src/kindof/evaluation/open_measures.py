"""The measures of the open protocol, in docs/protocol.md. Each is a percentage."""

import numpy as np
import pandas as pd

from kindof.core.arrays import Floats
from kindof.gold.tallies import OpenGold

MEASURES = ("top", "any", "mrr")
DEPTH = 15
"""How many of a system's answers MRR looks at."""
BINS = 10


def open_measures(said: pd.DataFrame, gold: OpenGold) -> pd.DataFrame:
    """Top, Any and MRR, in a row for each of the gold's words.

    `said` has a system's answers as `item` and folded `key`, each word's best first. A word that it lacks is a miss.
    """
    said = said[["item", "key"]].drop_duplicates()
    said = said.assign(rank=said.groupby("item").cumcount() + 1)
    hits = said[said["rank"] <= DEPTH].merge(gold.tallies[["item", "key", "favourite"]]).drop_duplicates("item")
    hits = hits.set_index("item")
    first = hits["rank"] == 1
    figures = pd.DataFrame({"top": first & hits["favourite"], "any": first, "mrr": 1 / hits["rank"]}, dtype=float)
    return 100 * figures.reindex(gold.words.index, fill_value=0.0)


def one_person(gold: OpenGold) -> pd.DataFrame:
    """Top for each respondent's first answer to a word, against the answers of the other respondents.

    Gives a row for each such answer, with its `item` and `top`. A word that one person alone answered has none.
    """
    ballots = gold.ballots[gold.ballots["participant"] != ""]
    ballots = ballots.assign(person=ballots.groupby(["item", "participant"], sort=False).ngroup())
    ballots = ballots[ballots.groupby("item")["person"].transform("nunique") > 1]
    tallies = gold.tallies.sort_values(["item", "votes"], ascending=[True, False])
    tallies = tallies.assign(place=tallies.groupby("item").cumcount()).rename(columns={"votes": "total"})
    own = ballots[["person", "item", "key", "votes"]].merge(tallies[["item", "key", "total", "place"]])
    own["others"] = (own["total"] - own["votes"]).round(9)
    first = own.drop_duplicates("person").set_index("person").sort_index()

    # The others' favourite is one of this person's answers, or else the most popular that this person did not give.
    own = own.sort_values(["person", "place"])
    unbroken = own["place"] == own.groupby("person").cumcount()
    not_given = pd.DataFrame({"item": first["item"], "place": unbroken.groupby(own["person"]).sum()})
    best_not_given = not_given.merge(tallies, how="left", on=["item", "place"])["total"].fillna(0).to_numpy()
    best = np.maximum(own.groupby("person")["others"].max().to_numpy(), best_not_given)
    return pd.DataFrame({"item": first["item"], "top": 100.0 * ((first["others"] == best) & (best > 0))})


def calibration_error(probability: Floats, hit: Floats, bins: int = BINS) -> float:
    """The expected calibration error, from 0 to 1: the mean gap between probability and hit rate, in equal bins."""
    bin_of = np.minimum((probability * bins + 1e-9).astype(int), bins - 1)
    return float(np.abs(np.bincount(bin_of, probability - hit)).sum() / len(probability))
