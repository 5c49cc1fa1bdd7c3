"""Writing the file that `AnswerTable` reads."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from kindof.core import store
from kindof.core.arrays import Bools, Floats, starts_of
from kindof.core.files import replacing
from kindof.lexicon.lookup import find_words, word_senses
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
    size, words = len(taxonomy.lemmas), len(taxonomy.words)
    columns = {
        "candidates": rows["candidate"].to_numpy(np.int32),
        "candidates.starts": starts_of(rows["member"].to_numpy(), size).astype(np.int32),
        "costs": costs(rows["probability"].to_numpy()),
        "says": rows["say"].to_numpy(np.uint8),
        "sense_costs": costs(sense_weights),
        "inherited": np.zeros(size, np.uint8) if inherited is None else inherited.astype(np.uint8),
        "fitted": fitted.astype(np.uint8),
        **{f"best_{name}": np.full(words, -1, np.int32) for name in ("sense", "synset", "said")},
        "best_thousandths": np.zeros(words, np.uint16),
    }
    meta = {**meta, "taxonomy": taxonomy.store.digest}
    # The bare-word answers come from the code that serves all others, so the two cannot disagree.
    with replacing(path) as draft:
        store.write(draft, "answers", meta, columns)
        table, best = AnswerTable(draft, taxonomy), np.ones(words)
        for at, word in enumerate(taxonomy.words):
            members = word_senses(taxonomy, find_words(taxonomy, word))
            member, ranked = table.choose(members, table.priors(members))
            if ranked:
                row, best[at] = ranked[0]
                columns["best_sense"][at], columns["best_said"][at] = taxonomy.member_synset[member], table.say(row)
                columns["best_synset"][at] = table.candidates.values[row]
        del table
        store.write(draft, "answers", meta, columns | {"best_thousandths": np.round(best * 1000).astype(np.uint16)})
