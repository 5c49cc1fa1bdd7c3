"""Fine-tuning MiniLM to name a text's category, while its vectors stay as they were."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm
from transformers import AutoTokenizer

from kindof.build.encoder.export import to_onnx
from kindof.build.encoder.lessons import Lesson, category_names, lessons
from kindof.build.encoder.network import BASE, Network
from kindof.build.labels import UNTAUGHT, Entry
from kindof.core import store
from kindof.lexicon.spelling import fold
from kindof.lexicon.taxonomy import Taxonomy

EPOCHS = 5
BATCH = 160
MAX_TOKENS, MAX_TRAINING_TOKENS = 48, 24
BODY_RATE, HEAD_RATE = 3e-4, 2e-3
# The weight of keeping a text's vector, against that of naming its category.
KEEPING = 10.0
# Scores start as this many times the cosine between a text and a name.
SHARPNESS = 15.0


def build_encoder(entries: Sequence[Entry], taxonomy: Taxonomy, path: Path, epochs: int = EPOCHS) -> None:
    torch.manual_seed(0)
    entries = [entry for entry in entries if entry.list not in UNTAUGHT]
    names = category_names(entries)
    tokenizer = AutoTokenizer.from_pretrained(BASE).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TRAINING_TOKENS)
    network = Network(len(names)).eval()  # Without dropout, which is slow on a processor.
    _start_from_names(network, _vectors(network, [each.ids for each in tokenizer.encode_batch(names)]))
    taught = list(lessons(entries, names, taxonomy))
    tokens = [each.ids for each in tokenizer.encode_batch([lesson.text for lesson in taught])]
    _train(network, taught, tokens, {fold(name): at for at, name in enumerate(names)}, epochs)
    tokenizer.enable_truncation(MAX_TOKENS)
    model = np.frombuffer(to_onnx(network), dtype=np.uint8)
    meta = {"width": network.body.config.hidden_size, "sources": {BASE: "Apache 2.0"}}
    store.write(path, "encoder", meta, {"model": model, "names": names, "tokenizer": [tokenizer.to_str()]})


def _batches(positions: Iterable[int], tokens: Sequence[list[int]]) -> list[list[int]]:
    """Texts of equal length together."""
    by_length = defaultdict(list)
    for at in positions:
        by_length[len(tokens[at])].append(at)
    return [same[start : start + BATCH] for same in by_length.values() for start in range(0, len(same), BATCH)]


def _vectors(network: Network, tokens: Sequence[list[int]]) -> Tensor:
    vectors = torch.zeros(len(tokens), network.body.config.hidden_size)
    with torch.no_grad():
        for batch in _batches(range(len(tokens)), tokens):
            vectors[batch] = network(torch.tensor([tokens[at] for at in batch]))[0]
    return vectors


def _start_from_names(network: Network, name_vectors: Tensor) -> None:
    """Before any training, a text's likeliest name is the one nearest to it."""
    width = name_vectors.shape[1]
    usual_length = 6  # Of a mean of MiniLM's states.
    with torch.no_grad():
        network.kind.weight.copy_(torch.cat([torch.zeros(width, width), torch.eye(width)], dim=1))
        network.names.weight.copy_(name_vectors * SHARPNESS / usual_length)
        network.kind.bias.zero_()
        network.names.bias.zero_()


def _steps(taught: Sequence[Lesson], tokens: Sequence[list[int]], epochs: int) -> list[list[int]]:
    """The batch of each step."""
    random, steps = Random(0), []
    for _ in range(epochs):
        drawn = [at for at, lesson in enumerate(taught) for _ in range(int(lesson.times + random.random()))]
        random.shuffle(drawn)
        batches = _batches(drawn, tokens)
        random.shuffle(batches)
        steps += batches
    return steps


def _train(
    network: Network, taught: Sequence[Lesson], tokens: Sequence[list[int]], columns: dict[str, int], epochs: int
) -> None:
    before, steps = _vectors(network, tokens), _steps(taught, tokens, epochs)
    heads = [*network.kind.parameters(), *network.names.parameters()]
    optimiser = torch.optim.AdamW([{"params": network.body.parameters()}, {"params": heads}], fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [BODY_RATE, HEAD_RATE], len(steps), pct_start=0.06, anneal_strategy="linear", cycle_momentum=False
    )
    for batch in (bar := tqdm(steps, "Fine-tuning", mininterval=20)):
        target = np.zeros((len(batch), len(columns)), dtype=np.float32)
        for row, at in enumerate(batch):
            for name, share in taught[at].target.items():
                if name in columns:
                    target[row, columns[name]] = share
        vectors, log_p = network(torch.tensor([tokens[at] for at in batch]))
        naming = -(torch.from_numpy(target) * log_p).sum() / BATCH
        drift = (1 - (vectors * before[batch]).sum(dim=1)).sum() / BATCH
        (naming + KEEPING * drift).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        bar.set_postfix(naming=naming.item(), drift=drift.item(), refresh=False)
