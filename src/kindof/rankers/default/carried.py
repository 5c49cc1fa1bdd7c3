"""What is shared by the two ways of carrying the default ranker's scores to another wordnet."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from kindof.core.arrays import Bools, Floats
from kindof.rankers.default.table import AnswerTable

FLOOR = 1e-4
"""The least probability that a candidate has."""


class Carried(NamedTuple):
    """What the shipped table says of another wordnet."""

    rows: pd.DataFrame
    """Its pairs, with `probability`, `say`, and whether the shipped table has enough for the noun to be `known`."""
    sense_weights: Floats
    """By member."""
    fitted: Bools
    """By word: whether the ranker was fitted on it."""


def shipped_rows(shipped: AnswerTable) -> pd.DataFrame:
    """Each `member`, `candidate` and `probability` of a table, and the id of the `word` that it is said with."""
    array, arrays = shipped.store.array, shipped.taxonomy.arrays
    return pd.DataFrame({
        "member": np.repeat(np.arange(len(arrays.member_word)), np.diff(array("candidates.starts"))),
        "candidate": array("candidates"),
        "probability": shipped.probabilities(),
        "word": arrays.member_word[arrays.first_member[array("candidates")] + array("says")],
    })  # fmt: skip
