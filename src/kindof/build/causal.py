"""A causal language model's state after each of many short continuations of one prompt."""

import warnings
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray


class Continuer:
    """Reads the prompt once. The continuations then go through together as a tree, so a shared start costs once."""

    def __init__(self, name: str, prompt: str) -> None:
        import torch
        from transformers import AutoModelForCausalLM, AutoTokenizer

        self.tokenizer: Any = AutoTokenizer.from_pretrained(name)
        self.model: Any = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32).eval()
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
                attention_mask=torch.from_numpy(mask)[None, None],
                cache=self.cache,
            ).last_hidden_state[0, ends]
            self.cache.crop(-len(nodes))
        return np.asarray(states)

    def quantise(self, samples: Sequence[str]) -> None:
        """Run the layers in 8 bits, about twice as fast.

        A few input channels are far larger than the rest, so their size is first moved into the weights
        (SmoothQuant, Xiao et al. 2023), as measured on `samples`; and each token is scaled by itself.
        """
        import torch

        layers = {name: layer for name, layer in self.model.model.named_modules() if isinstance(layer, torch.nn.Linear)}
        peaks = {}
        hooks = [
            layer.register_forward_pre_hook(lambda layer, inputs: peaks.update({layer: inputs[0].abs().amax((0, 1))}))
            for layer in layers.values()
        ]
        self.states(samples)
        for hook in hooks:
            hook.remove()
        with torch.no_grad(), warnings.catch_warnings(action="ignore"):
            for layer in layers.values():
                smooth = (peaks[layer].clamp(min=1e-4) / layer.weight.abs().amax(0).clamp(min=1e-4)).sqrt()
                weight = layer.weight * smooth
                scales = (weight.abs().amax(1) / 127).clamp(min=1e-9)
                small = torch.quantize_per_channel(weight, scales, torch.zeros(len(weight)).long(), 0, torch.qint8)
                layer.forward = partial(_int8_linear, torch.ops.quantized.linear_prepack(small, None), 1 / smooth)
                del layer.weight


def _int8_linear(packed: Any, smooth: Any, inputs: Any) -> Any:
    import torch

    inputs = inputs * smooth
    size = inputs.abs().amax(-1, keepdim=True).clamp(min=1e-9)
    return torch.ops.quantized.linear_dynamic(inputs.div_(size), packed, True).mul_(size)
