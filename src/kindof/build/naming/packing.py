"""Writing the file that `NameTable` reads."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from kindof.build.naming.entries import Entries
from kindof.build.naming.meanings import Meanings
from kindof.build.naming.synsets import NameSynsets
from kindof.core import index, store
from kindof.core.arrays import Bools, Ints, starts_of
from kindof.core.files import replacing
from kindof.rankers.default.names import MOST_CANDIDATES, First, NameTable

LEAST_PROBABILITY = 0.002


def write_names(
    path: Path,
    meanings: Meanings,
    entries: Entries,
    synsets: NameSynsets,
    levels: Mapping[str, pd.DataFrame],
    fitted: Bools,
    meta: Mapping[str, Any],
) -> None:
    """`levels` has, for each level, rows of `meaning`, `name`, `synset` and `p`. `fitted` goes by entry."""
    levels = {level: _best(rows) for level, rows in levels.items()}
    encoder_names = meanings.vocabulary.ids(meanings.encoder.names)
    broad = synsets.broad[synsets.broad >= 0]
    uses = np.bincount(np.concatenate([encoder_names[1:], broad, *(rows["name"] for rows in levels.values())]))
    # With the commonest names first, most ids are small, and the wheel compresses better.
    used = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]
    usual = pd.DataFrame({"name": used, "synset": synsets.usual[used]})
    categories = pd.concat([usual, *(rows[["name", "synset"]] for rows in levels.values())]).drop_duplicates()
    names, is_category = pd.Index(used), np.bincount(meanings.places.indices, minlength=len(meanings.vocabulary)) > 1
    own_name = meanings.vocabulary.keys.get_indexer(entries.keys)

    lemmas = pd.MultiIndex.from_arrays([meanings.taxonomy.arrays.member_word, meanings.taxonomy.arrays.member_synset])
    listed = entries.meanings
    starts = starts_of(listed["entry"].to_numpy(), len(entries.keys))
    several = np.diff(starts) > 1
    first = listed["meaning"].to_numpy(np.int32)[starts[:-1]]
    forms = sorted(entries.forms)
    columns: dict[str, Any] = {
        "names": [synsets.spellings[name] for name in used],
        "encoder_names": names.get_indexer(pd.Index(encoder_names)).astype(np.int32),
        "broad": names.get_indexer(pd.Index(synsets.broad[used])).astype(np.int32),
        "category_name": names.get_indexer(pd.Index(categories["name"])).astype(np.int32),
        "category_synset": categories["synset"].to_numpy(np.int32),
        "category_is_lemma": pd.MultiIndex.from_frame(categories).isin(lemmas).astype(np.uint8),
        "new_words": meanings.texts[len(meanings.taxonomy.lemmas) :],
        "forms": forms,
        "forms.slots": index.slots(forms),
        "form_entry": np.array([entries.forms[form] for form in forms], dtype=np.int32),
        "common": sorted(entries.keys[entries.labelled]),
        "meanings": listed["meaning"].to_numpy(np.int32),
        "meanings.starts": starts.astype(np.int32),
        "priors": np.ceil(listed["prior"].to_numpy() * 2000).astype(np.uint16),
        "entry_ranking": np.where(several, len(meanings) + np.cumsum(several) - 1, first).astype(np.int32),
        "entry_name": names.get_indexer(pd.Index(np.where(is_category[own_name], own_name, -1))).astype(np.int32),
        "entry_zipf": np.round(10 * entries.zipf).astype(np.uint8),
        "labelled": entries.labelled.astype(np.uint8),
        "fitted": fitted.astype(np.uint8),
    }
    category_ids = pd.MultiIndex.from_frame(categories)
    for level, rows in levels.items():
        category = category_ids.get_indexer(pd.MultiIndex.from_frame(rows[["name", "synset"]]))
        columns[f"{level}.categories"] = category.astype(np.int32)
        columns[f"{level}.categories.starts"] = starts_of(rows["meaning"].to_numpy(), len(meanings)).astype(np.int32)
        columns[f"{level}.thousandths"] = np.ceil(1000 * rows["p"].to_numpy()).astype(np.uint16)
        columns |= {f"{level}.first_{field}": np.zeros(0, np.int32) for field in First._fields}
    meta = {**meta, "taxonomy": meanings.taxonomy.store.digest, "encoder": meanings.encoder.store.digest}

    # A bare word's ranking comes from the code that serves a word in context, so the two cannot disagree.
    with replacing(path) as draft:
        store.write(draft, "names", meta, columns)
        for level in levels:
            _add_bare_answers(columns, NameTable(draft, meanings.taxonomy), level, meanings.synset)
        store.write(draft, "names", meta, columns)


def _best(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows.sort_values(["meaning", "p"], ascending=[True, False], kind="stable")
    rows = rows[(rows["p"] >= LEAST_PROBABILITY) | ~rows.duplicated("meaning")]
    return rows.groupby("meaning").head(MOST_CANDIDATES)


def _add_bare_answers(columns: dict[str, Any], table: NameTable, level: str, sense_of: Ints) -> None:
    """Adds the rankings of the entries with several meanings, and every entry's first answer."""
    taken, pooled = [], []
    for entry in range(len(table.entry_ranking)):
        meaning, *others = meanings = table.meanings[entry]
        if others:
            meaning, chances = table.levels[level].pool(meanings, table.priors(entry))
            pooled.append(chances)
        taken.append(meaning)
    added = {
        "categories": [category for chances in pooled for category, _ in chances],
        "thousandths": [thousandths for chances in pooled for _, thousandths in chances],
        "categories.starts": len(columns[f"{level}.categories"]) + np.cumsum(list(map(len, pooled))),
    }
    for name, values in added.items():
        column = columns[f"{level}.{name}"]
        columns[f"{level}.{name}"] = np.append(column, values).astype(column.dtype)
    row = columns[f"{level}.categories.starts"][columns["entry_ranking"]]
    category = columns[f"{level}.categories"][row]
    first = {
        "category": category,
        "name": columns["category_name"][category],
        "synset": columns["category_synset"][category],
        "thousandths": columns[f"{level}.thousandths"][row],
        "sense": sense_of[taken].astype(np.int32),
    }
    columns |= {f"{level}.first_{field}": values for field, values in first.items()}
