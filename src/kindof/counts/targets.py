"""What `count` looks for: a wordnet's terms, their forms and their pairs. It is worked out once, and cached."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from kindof.candidates.pairs import all_pairs
from kindof.core import store
from kindof.core.arrays import Ints
from kindof.counts.phrases import Trie
from kindof.counts.tokens import tokenise
from kindof.lexicon.editions import cache_path
from kindof.lexicon.taxonomy import Taxonomy

# Raise this when the same wordnet would give other forms, tokens or pairs, so that cached ones are made again.
_REVISION = 2
_TRIE_ARRAYS = ("edge_nodes", "edge_tokens", "terms", "term_starts")


@dataclass(frozen=True)
class Targets:
    terms: list[str]
    """Every noun lemma, folded and sorted."""
    labels: Ints
    """The ids of the terms that each term is paired with, term after term."""
    label_starts: Ints
    tokens: pa.Array
    """The tokens of all the forms. A token's id is its position here."""
    trie: Trie
    """The forms of the terms."""


def identity(taxonomies: Sequence[Taxonomy]) -> list[object]:
    """What the targets of these wordnets depend on."""
    return [_REVISION, *([taxonomy.edition, taxonomy.store.digest] for taxonomy in taxonomies)]


def open_targets(taxonomies: Sequence[Taxonomy]) -> Targets:
    """The targets of all these wordnets together."""
    try:
        path = cache_path("targets", identity(taxonomies))
    except OSError:  # Counting needs no cache, so it goes on where there is no folder to keep one in.
        return _build(taxonomies)
    if path.exists():
        return _load(path)
    targets = _build(taxonomies)
    with suppress(OSError):
        _save(targets, path)
    return targets


def _build(taxonomies: Sequence[Taxonomy]) -> Targets:
    terms = sorted(chain.from_iterable(taxonomy.words for taxonomy in taxonomies))
    index = pd.Index(terms, dtype="str").unique()
    term_ids: list[Ints] = [index.get_indexer(taxonomy.arrays.words) for taxonomy in taxonomies]
    pairs = _pairs(taxonomies, term_ids, len(index))
    forms, form_terms = _forms(taxonomies, term_ids)
    tokens, starts = tokenise(pa.array(forms, pa.large_string()), taxonomies[0].fold)
    encoded = tokens.dictionary_encode()
    # The empty string goes first, to take the id `NO_TOKEN`.
    vocabulary = pa.concat_arrays([pa.array([""], pa.large_string()), encoded.dictionary])
    trie = Trie.build(np.asarray(encoded.indices) + 1, starts, np.array(form_terms), len(vocabulary))
    return Targets(index.tolist(), pairs.indices, pairs.indptr, vocabulary, trie)


def _pairs(taxonomies: Sequence[Taxonomy], term_ids: list[Ints], size: int) -> sparse.csr_array:
    """True at (word, label) for the pairs of every wordnet. `term_ids` turns each one's word ids into term ids."""
    words, labels = [], []
    for taxonomy, ids in zip(taxonomies, term_ids, strict=True):
        pairs = all_pairs(taxonomy)
        words.append(ids[pairs["word_id"]])
        labels.append(ids[pairs["label_id"]])
    word, label = np.concatenate(words, dtype=np.int32), np.concatenate(labels, dtype=np.int32)
    return sparse.csr_array((np.ones(len(word), dtype=bool), (word, label)), shape=(size, size))


def _forms(taxonomies: Sequence[Taxonomy], term_ids: list[Ints]) -> tuple[list[str], list[int]]:
    """Every form, and its term. The first wordnet that has a term gives its forms."""
    forms, terms = [], []
    done: set[int] = set()
    for taxonomy, ids in zip(taxonomies, term_ids, strict=True):
        for word, term in enumerate(ids.tolist()):
            if term not in done:
                for form in taxonomy.forms(word):
                    forms.append(form.rstrip("."))  # An abbreviation counts with or without its last full stop.
                    terms.append(term)
        done.update(ids.tolist())
    return forms, terms


def _save(targets: Targets, path: Path) -> None:
    arrays = {"labels": targets.labels, "labels.starts": targets.label_starts}
    arrays |= {f"trie.{name}": getattr(targets.trie, name) for name in _TRIE_ARRAYS}
    columns = {name: array.astype(np.int32) for name, array in arrays.items()}
    store.write(path, "targets", {}, {"terms": targets.terms, "tokens": targets.tokens.to_pylist(), **columns})


def _load(path: Path) -> Targets:
    file = store.Store(path, "targets")
    tokens = pa.array(file.strings("tokens").all, pa.large_string())
    trie = Trie(len(tokens), *(file.array(f"trie.{name}") for name in _TRIE_ARRAYS))
    return Targets(file.strings("terms").all, file.array("labels"), file.array("labels.starts"), tokens, trie)
