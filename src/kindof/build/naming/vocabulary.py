"""Every name that can be an answer, and what the encoder makes of words and glosses."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from wordfreq import get_frequency_dict

from kindof.build.labels import CASED_LISTS, NAME_SHARES, Entry
from kindof.core.arrays import Floats, Ints
from kindof.lexicon.spelling import fold
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.default.encoder import Encoder

# Of the encoder's probabilities for a text, the largest are kept.
KEPT = 30


class Vocabulary:
    """Names by id. The first ids are the wordnet's words, so that a word's id is its name's; the labels' follow."""

    def __init__(self, taxonomy: Taxonomy, entries: Sequence[Entry]) -> None:
        spellings = Counter(name for entry in entries for meaning in entry.meanings for name in meaning)
        for entry in entries:
            # An encyclopedia gives every title a capital, so the wordnet's spelling is better.
            is_spelt_well = entry.list in CASED_LISTS or entry.key not in taxonomy.words.positions
            if entry.meanings and (entry.everyday or is_spelt_well):
                spellings[entry.everyday or entry.text] += 1
        usual: dict[str, str] = {}
        in_definitions = Counter(name for entry in entries for name in entry.definition)
        for name, _ in spellings.most_common() + in_definitions.most_common():
            usual.setdefault(fold(name), name)
        beyond = sorted(usual.keys() - taxonomy.words.positions.keys())
        self.keys = pd.Index([*taxonomy.words.all, *beyond], dtype="str")
        """Each name, folded."""
        self.labelled_spellings = usual
        """How the labellers wrote the names that they used."""

    def __len__(self) -> int:
        return len(self.keys)

    def ids(self, names: Iterable[str]) -> Ints:
        """-1 for what is no name."""
        return self.keys.get_indexer(pd.Index([fold(name) for name in names], dtype="str"))

    def places(self, labels: Sequence[Sequence[str]]) -> sparse.csr_array:
        """At (label, name): the name's place in that label, from 1."""
        rows = pd.DataFrame(
            [(row, place, name) for row, names in enumerate(labels) for place, name in enumerate(names, 1)],
            columns=["row", "place", "name"],
        )
        rows = rows.assign(name=self.ids(rows["name"])).drop_duplicates(["row", "name"]).astype(int)
        return sparse.csr_array((rows["place"], (rows["row"], rows["name"])), shape=(len(labels), len(self)))

    def read(self, encoder: Encoder, texts: Sequence[str]) -> tuple[Floats, sparse.csr_array]:
        """The encoder's vector for each text, and its probability at (text, name)."""
        name_ids = self.ids(encoder.names)
        kept = min(KEPT, len(name_ids))
        vectors = np.zeros((len(texts), encoder.store.meta["width"]), dtype=np.float32)
        names, p = np.zeros((len(texts), kept), dtype=int), np.zeros((len(texts), kept), dtype=np.float32)
        for batch in encoder.batches(texts):
            best = np.argpartition(-batch.log_p, kept - 1, axis=1)[:, :kept]
            vectors[batch.positions] = batch.vectors
            names[batch.positions] = name_ids[best]
            p[batch.positions] = np.exp(np.take_along_axis(batch.log_p, best, axis=1))
        text, place = np.nonzero(names >= 0)
        return vectors, sparse.csr_array((p[text, place], (text, names[text, place])), shape=(len(texts), len(self)))


def zipf_of(keys: Iterable[str], unlisted_rate: float = 1e-7) -> Floats:
    """For each folded word: log10 of its uses in a billion words. wordfreq lists no phrase."""
    rates = get_frequency_dict("en")
    return np.log10([rates.get(key, unlisted_rate) for key in keys]) + 9


def shares(places: sparse.csr_array) -> sparse.csr_array:
    """The same matrix, with each place turned into its share of the label."""
    values = np.array(NAME_SHARES)[places.data - 1]
    return sparse.csr_array((values, places.indices, places.indptr), places.shape, copy=True)


def cells(matrix: sparse.csr_array, rows: Ints, columns: Ints) -> Floats:
    """`matrix[rows, columns]`, with 0 where a row or a column is -1."""
    matrix.sort_indices()
    found, valid = np.zeros(len(rows), dtype=np.float32), (rows >= 0) & (columns >= 0)
    if valid.any():
        found[valid] = matrix[rows[valid], columns[valid]]
    return found


def largest(matrix: sparse.csr_array, count: int) -> sparse.csr_array:
    """The matrix with only the `count` largest values of each row."""
    listed = matrix.tocoo()
    order = np.lexsort((listed.col, -listed.data, listed.row))
    row = listed.row[order]
    kept = order[np.arange(len(row)) - np.searchsorted(row, row) < count]
    return sparse.csr_array((listed.data[kept], (listed.row[kept], listed.col[kept])), shape=matrix.shape)
