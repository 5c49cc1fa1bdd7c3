"""Writing the file that `AnswerTable` reads."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from kindof.core import store
from kindof.core.arrays import Bools, Floats, starts_of
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.default.table import AnswerTable


def costs(probabilities: Any) -> np.ndarray:
    return (-np.log(np.clip(probabilities, 1e-25, 1)) / AnswerTable.UNIT).round().astype(np.uint16)


def write_table(
    path: Path,
    taxonomy: Taxonomy,
    rows: pd.DataFrame,
    sense_weights: Floats,
    fitted: Bools,
    meta: dict[str, Any],
    inherited: Bools | None = None,
) -> None:
    """`rows` is sorted by `member`, and has `candidate`, `probability` and `say`, the place of a lemma in its synset.

    `sense_weights` and `inherited` go by member, and `fitted` by word.
    """
    size = len(taxonomy.lemmas)
    columns = {
        "candidates": rows["candidate"].to_numpy(np.int32),
        "candidates.starts": starts_of(rows["member"].to_numpy(), size).astype(np.int32),
        "costs": costs(rows["probability"].to_numpy()),
        "says": rows["say"].to_numpy(np.uint8),
        "sense_costs": costs(sense_weights),
        "inherited": np.zeros(size, np.uint8) if inherited is None else inherited.astype(np.uint8),
        "fitted": fitted.astype(np.uint8),
    }
    store.write(path, "answers", {**meta, "taxonomy": taxonomy.store.digest}, columns)
