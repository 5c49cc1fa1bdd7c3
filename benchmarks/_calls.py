"""Times one call from Python, in a process of its own: python _calls.py CALL ROUNDS.json RESULT.json

The file holds several rounds of input. The first warms the process up; the median of the others is the result.
Only what a call needs is imported, so that the process's peak memory is that call's.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
TORCH_BATCH = 64
Call = Callable[[Any], Any]


def nltk() -> Call:
    import peer

    return lambda words: [peer.rank(word) for word in words]


def torch_minilm() -> Call:
    """The stock model on every core, in batches of texts of much the same length. It gives vectors, and no names."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    torch.set_num_threads(len(os.sched_getaffinity(0)))
    tokenizer, model = AutoTokenizer.from_pretrained(MINILM), AutoModel.from_pretrained(MINILM)

    @torch.inference_mode()
    def encode(texts: list[str]) -> None:
        tokens = sorted(tokenizer(texts)["input_ids"], key=len)
        for start in range(0, len(tokens), TORCH_BATCH):
            batch = tokenizer.pad({"input_ids": tokens[start : start + TORCH_BATCH]}, return_tensors="pt")
            mask = batch["attention_mask"].unsqueeze(-1)
            torch.nn.functional.normalize((model(**batch).last_hidden_state * mask).sum(1))

    return encode


def answers() -> Call:
    import kindof

    return lambda words: [each.answer for each in kindof.rank(words)]


def candidates() -> Call:
    import kindof

    return lambda words: [each.candidates for each in kindof.rank(words)]


def contexts() -> Call:
    import kindof

    def answer(uses: list[tuple[str, str]]) -> list[str | None]:
        words, sentences = zip(*uses, strict=True)
        return [each.answer for each in kindof.rank(words, context=sentences)]

    return answer


def loop_with_ranker() -> Call:
    import kindof

    return lambda words: [kindof.rank(word, ranker="SD").answer for word in words]


def loop_with_counts() -> Call:
    import kindof

    counts = Path(kindof.__file__).with_name("snapshots") / "counts.kindof"
    return lambda words: [kindof.rank(word, ranker="PMI", counts=counts).answer for word in words]


def main(name: str, rounds: str, result: str) -> None:
    call = globals()[name]()
    warming, *others = json.loads(Path(rounds).read_text())
    call(warming)
    seconds, cpu_seconds = [], []
    for each in others:
        start, cpu_start = time.perf_counter(), time.process_time()
        call(each)
        seconds.append(time.perf_counter() - start)
        cpu_seconds.append(time.process_time() - cpu_start)
    Path(result).write_text(json.dumps([median(seconds), median(cpu_seconds)]))


if __name__ == "__main__":
    main(*sys.argv[1:])
