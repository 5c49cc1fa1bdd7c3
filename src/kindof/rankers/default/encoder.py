"""The small model that reads any text: all-MiniLM-L6-v2, fine-tuned on the model-labelled lexicon."""

import os
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from kindof.core.arrays import Floats
from kindof.core.files import SNAPSHOTS
from kindof.core.store import Store

BATCH_TOKENS = 768
THREADS = min(os.cpu_count() or 1, 8)
"""Batches that are encoded at once. That uses the cores better than sharing out the work of one batch."""


class Encoded(NamedTuple):
    positions: list[int]
    """Which of the texts these are."""
    vectors: Floats
    """A unit vector for each. Texts that mean much the same have a high cosine, as under MiniLM itself."""
    log_p: Floats
    """For each text and each of `Encoder.names`: the log probability that the text is said to be a kind of that."""
    tokens: int
    """The number of word pieces in each, with the two that mark its ends."""


class Encoder:
    """Safe to share between threads. A text's result does not depend on the texts beside it."""

    def __init__(self, path: Path) -> None:
        self.store = store = Store(path, "encoder")
        self.names = store.strings("names")
        """The categories that it can give. The first is empty, and stands for what is not a thing."""
        self._tokenizer = Tokenizer.from_str(store.strings("tokenizer")[0])
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        options.intra_op_num_threads = 1
        # On a processor, the fused layer takes three times as long as its two parts.
        self._session = onnxruntime.InferenceSession(
            bytes(store.view("model")), options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
        )

    def batches(self, texts: Sequence[str]) -> Iterator[Encoded]:
        """Each text once. Other threads encode the next few batches while the caller works on this one."""
        # Half of a surrogate pair, which a command line may hold, is not text to the tokenizer.
        valid = [text.encode(errors="replace").decode() for text in texts]
        tokens = [each.ids for each in self._tokenizer.encode_batch_fast(valid)]
        with ThreadPoolExecutor(THREADS) as threads:
            ahead: deque[Future[Encoded]] = deque()
            for positions in _of_equal_length(tokens):
                ahead.append(threads.submit(self._encode, positions, tokens))
                if len(ahead) > 2 * THREADS:
                    yield ahead.popleft().result()
            for batch in ahead:
                yield batch.result()

    def _encode(self, positions: list[int], tokens: list[list[int]]) -> Encoded:
        batch = np.array([tokens[at] for at in positions], np.int64)
        vectors, log_p = self._session.run(None, {"tokens": batch})
        return Encoded(positions, vectors, log_p, batch.shape[1])

    def vectors(self, texts: Sequence[str]) -> Floats:
        """A row for each text: the unit vector of its meaning."""
        found = np.zeros((len(texts), self.store.meta["width"]), dtype=np.float32)
        for batch in self.batches(texts):
            found[batch.positions] = batch.vectors
        return found


def product(rows: Floats, weights: Floats) -> Floats:
    """`rows @ weights`, for use between batches. BLAS would leave its threads spinning on the encoder's cores."""
    return np.einsum("ij,j...->i...", rows, weights)


def _of_equal_length(tokens: list[list[int]]) -> Iterator[list[int]]:
    """The positions of the texts, in batches of one length each, so that no work goes on padding."""
    by_length = defaultdict(list)
    for position, ids in enumerate(tokens):
        by_length[len(ids)].append(position)
    for length, positions in by_length.items():
        size = BATCH_TOKENS // length
        for start in range(0, len(positions), size):
            yield positions[start : start + size]


@cache
def shipped_encoder() -> Encoder:
    return Encoder(SNAPSHOTS / "encoder.kindof")
