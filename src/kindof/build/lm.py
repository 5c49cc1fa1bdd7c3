"""The language models' scores as a snapshot, so that the ranker can be refitted without them."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import log_softmax

from kindof.build import states
from kindof.build.layout import Layout
from kindof.core import store
from kindof.core.arrays import Floats, Ints, expand, locate, starts_of, take
from kindof.lexicon.spelling import head

STEP = 0.1
CONTEXT_WORDS, CONTEXT_DIMENSIONS = 24_000, 128


def _keys(layout: Layout, asked: Ints, first_token: Ints, head_token: Ints) -> Ints:
    """Every (asked lemma, token) that the evidence reads, as sorted keys. `asked` goes by member, and may be -1."""
    readings, arrays = layout.readings, layout.arrays
    reading, pair = layout.rows_of(readings["member"].to_numpy())
    text = np.append(asked[layout.member], asked[readings["typed"].to_numpy()][reading]).astype(np.int64)
    text, candidate = np.divmod(
        pd.unique((text << 20 | np.append(layout.candidate, layout.candidate[pair]))[text >= 0]), 2**20
    )
    owner, lemma = expand(arrays.first_member, candidate)
    return np.sort(pd.unique(np.append(text[owner] << 20 | first_token[lemma], text[owner] << 20 | head_token[lemma])))


def _cosines(a: Floats, rows_a: Ints, b: Floats, rows_b: Ints) -> np.ndarray:
    """As bytes, in steps of 0.01 from -1."""
    chunks = [slice(start, start + 20_000) for start in range(0, len(rows_a), 20_000)]
    cosines = np.concatenate([np.einsum("ij,ij->i", a[rows_a[each]], b[rows_b[each]]) for each in chunks])
    return np.round(100 * (cosines + 1)).astype(np.uint8)


def _output_layer() -> tuple[Any, Floats]:
    from huggingface_hub import hf_hub_download
    from safetensors import safe_open
    from transformers import AutoTokenizer

    with safe_open(hf_hub_download(states.CAUSAL, "model.safetensors"), "pt") as weights:
        tied = weights.get_tensor("model.embed_tokens.weight").float().numpy()
    return AutoTokenizer.from_pretrained(states.CAUSAL), tied


def build_lm(layout: Layout, work: Path, path: Path) -> None:
    taxonomy, arrays = layout.taxonomy, layout.arrays
    words = states.embeddings(taxonomy.words.all, work)
    synsets = states.embeddings(states.synset_texts(taxonomy), work)
    batches = states.asked_lemmas(taxonomy)
    asked = pd.Index([lemma for batch in batches for lemma in batch]).get_indexer(arrays.lemmas)
    hidden = np.concatenate([states.causal_states(batch, work) for batch in batches])

    tokenizer, output = _output_layer()
    tokens = tokenizer([f" {lemma}" for lemma in taxonomy.lemmas], add_special_tokens=False).input_ids
    heads = tokenizer([f" {head(lemma)}" for lemma in taxonomy.lemmas], add_special_tokens=False).input_ids
    first_token, head_token = (np.array([each[0] for each in column]) for column in (tokens, heads))
    length = np.array(list(map(len, tokens)))
    keys = _keys(layout, asked, first_token, head_token)
    # Probabilities are taken among the tokens that begin some category's name.
    used, column = np.unique(keys & 2**20 - 1, return_inverse=True)
    meaning = np.zeros((len(output), words.shape[1]), dtype=np.float32)
    meaning[first_token[length == 1]] = words[arrays.member_word[length == 1]]
    output, meaning, bounds = output[used], meaning[used], starts_of(keys >> 20, len(hidden))
    costs, expected = np.zeros(len(keys)), np.zeros((len(hidden) + 1, words.shape[1]), dtype=np.float32)
    for start in range(0, len(hidden), 2000):
        end = min(start + 2000, len(hidden))
        log_p, part = (
            log_softmax(hidden[start:end].astype(np.float32) @ output.T, axis=1),
            slice(bounds[start], bounds[end]),
        )
        costs[part] = -log_p[(keys[part] >> 20) - start, column[part]]
        expected[start:end] = np.exp(log_p) @ meaning
    expected /= np.linalg.norm(expected, axis=1, keepdims=True) + 1e-9

    word, sense, label = (layout.pairs[name].to_numpy() for name in ("word_id", "sense", "label_id"))
    readings = layout.readings
    read_sense = arrays.member_synset[readings["member"]]
    columns = {
        "asked": asked.astype(np.int32),
        "first_token": first_token.astype(np.uint16),
        "head_token": head_token.astype(np.uint16),
        "length": length.astype(np.uint8),
        "costs": (costs / STEP).round().clip(max=255).astype(np.uint8),
        "word_label": _cosines(words, word, words, label),
        "word_candidate": _cosines(words, word, synsets, layout.candidate),
        "sense_label": _cosines(synsets, sense, words, label),
        "expected_label": _cosines(expected, asked[layout.member], words, label),
        "expected_candidate": _cosines(expected, asked[layout.member], synsets, layout.candidate),
        "word_sense": _cosines(words, readings["word"].to_numpy(), synsets, read_sense),
        "expected_sense": _cosines(expected, asked[readings["typed"]], synsets, read_sense),
        **_context_vectors(layout, work),
    }
    meta = {"taxonomy": taxonomy.store.digest, "sources": {states.CAUSAL: "Apache 2.0", states.ENCODER: "Apache 2.0"}}
    store.write(path, "lm", meta, columns)


def _context_vectors(layout: Layout, work: Path) -> dict[str, Any]:
    """The commonest words' embeddings, whitened down to their main components."""
    from wordfreq import top_n_list

    taxonomy = layout.taxonomy
    in_glosses = set(re.findall("[a-z]{2,}", " ".join([*taxonomy.glosses, *taxonomy.examples]).lower()))
    common = [word for word in top_n_list("en", 100_000) if word in in_glosses]
    words = sorted(
        [word for word in common if word[-1] != "s" or len(word) < 5 or word[:-1] not in in_glosses][:CONTEXT_WORDS]
    )
    vectors = states.embeddings(words, work)
    reduced = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)[0][:, :CONTEXT_DIMENSIONS]
    small = np.round(31 * reduced / np.abs(reduced).max(axis=1, keepdims=True)).astype(np.int8)
    return {"context_words": words, "context_vectors": small.view(np.uint8).ravel()}


class LanguageModels:
    """Reads the snapshot."""

    def __init__(self, layout: Layout, path: Path) -> None:
        self.file = file = store.Store(path, "lm")
        self.asked, self.length = file.array("asked").astype(np.int64), file.array("length")
        self.first_token, self.head_token = file.array("first_token"), file.array("head_token")
        self._keys = _keys(layout, self.asked, self.first_token, self.head_token)

    def log_p(self, members: Ints, tokens: Ints) -> Floats:
        """Of the model beginning its answer about each member's lemma with each token; NaN if it was not asked."""
        return take(self.file.array("costs"), locate(self._keys, self.asked[members] << 20 | tokens), np.nan) * -STEP

    def cosine(self, name: str) -> Floats:
        return self.file.array(name) / 100 - 1
