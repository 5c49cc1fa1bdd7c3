"""Running the two language models over WordNet, in chunks that are kept so that a run resumes."""

import hashlib
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from kindof.build.causal import Continuer
from kindof.core.files import replacing
from kindof.lexicon.taxonomy import Taxonomy

CAUSAL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
# Model-labelled. None of these words is a test word or is in any gold standard.
EXAMPLES = {
    "haddock": "fish",
    "remorse": "feeling",
    "Lisbon": "city",
    "podiatrist": "doctor",
    "rickets": "disease",
    "gerbil": "rodent",
    "larceny": "crime",
    "botany": "science",
    "petunia": "flower",
    "Brahms": "composer",
    "lacrosse": "sport",
    "elegy": "poem",
    "grocer": "merchant",
    "thrift": "virtue",
    "cobalt": "metal",
    "awl": "tool",
    "carafe": "container",
    "tureen": "dish",
    "head cold": "illness",
    "swindle": "fraud",
    "kneecap": "bone",
    "fathom": "unit",
    "sloop": "boat",
    "wing chair": "chair",
}
PROMPT = "What kind of thing is each of these?\n\n" + "".join(f" {word}: {kind}\n" for word, kind in EXAMPLES.items())


def asked_lemmas(taxonomy: Taxonomy) -> list[list[str]]:
    """The lemmas put to the causal model, in two batches. Any other takes its evidence from its synonyms.

    First those that wordfreq lists or SemCor tags; then the first lemma of each synset that still has none of its own.
    """
    from wordfreq import get_frequency_dict

    arrays, listed = taxonomy.arrays, get_frequency_dict("en")
    common = arrays.words.isin(list(listed))[arrays.member_word] | (arrays.member_tagged > 0)
    unambiguous = np.diff(arrays.word_starts)[arrays.member_word] == 1
    covered = np.bincount(arrays.member_synset, common & unambiguous) > 0
    first = set(arrays.lemmas[common])
    return [sorted(first), sorted(set(arrays.lemmas[arrays.first_member[:-1][~covered]]) - first)]


@cache
def _continuer() -> Continuer:
    return Continuer(CAUSAL, PROMPT)


def _ask(lemmas: Sequence[str]) -> NDArray[Any]:
    return _continuer().states([f" {lemma}:" for lemma in lemmas])


@cache
def _encoder() -> tuple[Any, Any]:
    from transformers import AutoModel, AutoTokenizer

    return AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER).eval()


def _encode(texts: Sequence[str]) -> NDArray[Any]:
    import torch

    tokenizer, model = _encoder()
    batch = tokenizer(list(texts), padding=True, truncation=True, max_length=40, return_tensors="pt")
    with torch.inference_mode():
        pooled = (model(**batch).last_hidden_state * batch.attention_mask[..., None]).sum(1)
    return np.asarray(torch.nn.functional.normalize(pooled))


def _save(function: Callable[[Sequence[str]], NDArray[Any]], texts: Sequence[str], path: Path) -> None:
    import torch

    torch.set_num_threads(1)
    with replacing(path) as scratch:
        np.save(scratch, function(texts).astype(np.float16))


def _run(
    function: Callable[[Sequence[str]], NDArray[Any]], model: str, texts: Sequence[str], size: int, work: Path
) -> NDArray[np.float16]:
    work.mkdir(parents=True, exist_ok=True)
    chunks = [texts[start : start + size] for start in range(0, len(texts), size)]
    paths = [work / f"{hashlib.sha256(repr((model, chunk)).encode()).hexdigest()[:20]}.npy" for chunk in chunks]
    if todo := [(chunk, path) for chunk, path in zip(chunks, paths, strict=True) if not path.exists()]:
        with ProcessPoolExecutor(min(os.cpu_count() or 1, 4), get_context("spawn")) as pool:
            list(tqdm(pool.map(partial(_save, function), *zip(*todo, strict=True)), total=len(todo), mininterval=10))
    return np.concatenate([np.load(path) for path in paths])


def causal_states(lemmas: Sequence[str], work: Path) -> NDArray[np.float16]:
    """The causal model's state as it is about to say what kind of thing each lemma is."""
    return _run(_ask, CAUSAL + PROMPT, lemmas, 128, work)


def embeddings(texts: Sequence[str], work: Path) -> NDArray[np.float32]:
    """A unit vector for each text."""
    order = np.argsort([len(text) for text in texts], kind="stable")
    return _run(_encode, ENCODER, [texts[at] for at in order], 256, work)[np.argsort(order)].astype(np.float32)


def synset_texts(taxonomy: Taxonomy) -> list[str]:
    return [f"{taxonomy.label(synset)}: {gloss}" for synset, gloss in enumerate(taxonomy.glosses)]
