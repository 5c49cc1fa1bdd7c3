"""A causal language model's state after each of many short continuations of one prompt."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


class Continuer:
    """Reads the prompt once. The continuations then go through together as a tree, so a shared start costs once."""

    def __init__(self, name: str, prompt: str) -> None:
        import torch
        from transformers import AutoModelForCausalLM, AutoTokenizer

        self.tokenizer: Any = AutoTokenizer.from_pretrained(name)
        self.model: Any = AutoModelForCausalLM.from_pretrained(name, dtype=torch.bfloat16).eval()
        self.prompt = self.tokenizer(prompt, return_tensors="pt").input_ids
        with torch.inference_mode():
            self.cache = self.model.model(self.prompt, use_cache=True).past_key_values

    def states(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """The last layer's state at the end of each text."""
        import torch

        nodes: dict[tuple[int, ...], int] = {}
        ends = []
        for tokens in self.tokenizer(list(texts), add_special_tokens=False).input_ids:
            for length in range(1, len(tokens) + 1):
                nodes.setdefault(tuple(tokens[:length]), len(nodes))
            ends.append(nodes[tuple(tokens)])
        start = self.prompt.shape[1]
        mask = np.full((len(nodes), start + len(nodes)), -np.inf, dtype=np.float32)
        mask[:, :start] = 0
        for path, node in nodes.items():
            mask[node, [start + nodes[path[:length]] for length in range(1, len(path) + 1)]] = 0
        with torch.inference_mode():
            states = self.model.model(
                torch.tensor([[path[-1] for path in nodes]]),
                position_ids=torch.tensor([[start + len(path) - 1 for path in nodes]]),
                attention_mask=torch.from_numpy(mask).bfloat16()[None, None],
                cache=self.cache,
            ).last_hidden_state[0, ends]
            self.cache.crop(-len(nodes))
        return np.asarray(states.float())
