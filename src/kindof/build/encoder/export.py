"""From the fine-tuned network to an ONNX model that computes in 8 bits."""

import copy
import tempfile
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from kindof.build.encoder.network import Network

OPSET = 21
STEPS = 127


class ByteLinear(nn.Module):
    """A linear layer in bytes, which exists only to be exported.

    Each token is scaled by itself. onnxruntime's own dynamic quantisation scales a whole batch at once, so that a
    phrase's answer would depend on the phrases beside it.
    """

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        weight = layer.weight.detach()
        scale = weight.abs().amax(dim=1) / (STEPS // 2)
        # Seven bits, since on processors without VNNI the sum of two full products would overflow.
        self.weight_scale = nn.Buffer(scale)
        self.weight = nn.Buffer((weight / scale[:, None]).round().to(torch.int8).T.contiguous())
        self.bias = nn.Buffer(layer.bias.detach())
        self.step = nn.Buffer(torch.tensor(1 / STEPS))
        self.zero = nn.Buffer(torch.tensor(STEPS + 1, dtype=torch.uint8))

    def forward(self, inputs: Tensor) -> Tensor:
        size = inputs.abs().amax(dim=-1, keepdim=True)
        small = torch.onnx.ops.symbolic(
            "QuantizeLinear",
            [inputs / size, self.step, self.zero],
            dtype=torch.uint8,
            shape=inputs.shape,
            version=OPSET,
        )
        product = torch.onnx.ops.symbolic(
            "com.microsoft::MatMulIntegerToFloat",
            [small, self.weight, self.step, self.weight_scale, self.zero],
            dtype=torch.float32,
            shape=(*inputs.shape[:-1], len(self.bias)),
            version=1,
        )
        return product * size + self.bias


def to_onnx(network: Network) -> bytes:
    network = copy.deepcopy(network).eval()
    for module in list(network.modules()):
        for name, child in module.named_children():
            if isinstance(child, nn.Linear):
                setattr(module, name, ByteLinear(child))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "network.onnx")
        torch.onnx.export(
            network,
            (torch.ones(3, 5, dtype=torch.int64),),
            path,
            input_names=["tokens"],
            output_names=["meaning", "log_p"],
            dynamic_shapes=[{0: torch.export.Dim("texts"), 1: torch.export.Dim("tokens", max=512)}],
            opset_version=OPSET,
            verbose=False,
        )
        model = onnx.load(path)
    for part in [model.graph, *model.graph.node, *model.graph.value_info]:
        part.ClearField("metadata_props")  # Stack traces, with the paths of the machine that built it.
    return bytes(model.SerializeToString())
