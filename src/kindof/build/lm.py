"""The language models' scores as a snapshot, so that the ranker can be refitted without them."""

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
"""Log probabilities are stored as whole numbers of this."""
TOKEN_LIMIT = 2**20
"""More than there are tokens."""


def _key(text: Ints, token: Ints) -> Ints:
    """One sortable number for each (asked lemma, token)."""
    return text.astype(np.int64) * TOKEN_LIMIT + token


def _keys(layout: Layout, asked: Ints, first_token: Ints, head_token: Ints) -> Ints:
    """Every (asked lemma, token) that the evidence reads, as sorted keys. `asked` goes by member, and may be -1."""
    readings = layout.readings
    reading, pair = layout.rows_of(readings["member"].to_numpy())
    in_sense = pd.DataFrame({"text": asked[layout.member], "candidate": layout.candidate})
    bare = pd.DataFrame({"text": asked[readings["typed"]][reading], "candidate": layout.candidate[pair]})
    wanted = pd.concat([in_sense, bare]).query("text >= 0").drop_duplicates()
    owner, lemma = expand(layout.arrays.first_member, wanted["candidate"].to_numpy())
    text = wanted["text"].to_numpy()[owner]
    return np.sort(pd.unique(np.append(_key(text, first_token[lemma]), _key(text, head_token[lemma]))))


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
    text, token = np.divmod(keys, TOKEN_LIMIT)
    used, column = np.unique(token, return_inverse=True)
    meaning = np.zeros((len(output), words.shape[1]), dtype=np.float32)
    meaning[first_token[length == 1]] = words[arrays.member_word[length == 1]]
    output, meaning, bounds = output[used], meaning[used], starts_of(text, len(hidden))
    costs, expected = np.zeros(len(keys)), np.zeros((len(hidden) + 1, words.shape[1]), dtype=np.float32)
    for start in range(0, len(hidden), 2000):
        end = min(start + 2000, len(hidden))
        log_p, part = (
            log_softmax(hidden[start:end].astype(np.float32) @ output.T, axis=1),
            slice(bounds[start], bounds[end]),
        )
        costs[part] = -log_p[text[part] - start, column[part]]
        expected[start:end] = np.exp(log_p) @ meaning
    expected /= np.linalg.norm(expected, axis=1, keepdims=True) + 1e-9

    word, sense, label = (layout.pairs[name].to_numpy() for name in ("word_id", "sense", "label_id"))
    readings = layout.readings
    read_sense = arrays.member_synset[readings["member"]]
    columns: dict[str, Any] = {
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
    }
    meta = {"taxonomy": taxonomy.store.digest, "sources": {states.CAUSAL: "Apache 2.0", states.ENCODER: "Apache 2.0"}}
    store.write(path, "lm", meta, columns)


class LanguageModels:
    """Reads the snapshot."""

    def __init__(self, layout: Layout, path: Path) -> None:
        self.file = file = store.Store(path, "lm")
        self.asked, self.length = file.array("asked").astype(np.int64), file.array("length")
        self.first_token, self.head_token = file.array("first_token"), file.array("head_token")
        self._keys = _keys(layout, self.asked, self.first_token, self.head_token)

    def log_p(self, members: Ints, tokens: Ints) -> Floats:
        """Of the model beginning its answer about each member's lemma with each token; NaN if it was not asked."""
        return take(self.file.array("costs"), locate(self._keys, _key(self.asked[members], tokens)), np.nan) * -STEP

    def cosine(self, name: str) -> Floats:
        return self.file.array(name) / 100 - 1
