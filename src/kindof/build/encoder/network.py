"""MiniLM with a second output."""

import torch
from torch import Tensor, nn
from transformers import AutoModel

BASE = "sentence-transformers/all-MiniLM-L6-v2"
# Fewer steps than a byte allows, so that the wheel compresses better. Fine-tuning starts from the rounded table.
EMBEDDING_STEPS = 31


class ByteEmbedding(nn.Module):
    """A fixed table of word pieces, at a byte for each number."""

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        scale = weight.abs().amax(dim=1, keepdim=True) / EMBEDDING_STEPS
        self.scale = nn.Buffer(scale)
        self.table = nn.Buffer((weight / scale).round().to(torch.int8))

    def forward(self, tokens: Tensor) -> Tensor:
        return nn.functional.embedding(tokens, self.table).float() * nn.functional.embedding(tokens, self.scale)


class Network(nn.Module):
    """Takes texts of equal length, as tokens. Gives each a unit vector for its meaning, and log P of each name."""

    def __init__(self, names: int, base: str = BASE) -> None:
        super().__init__()
        self.body = AutoModel.from_pretrained(base, add_pooling_layer=False, attn_implementation="eager")
        self.body.set_input_embeddings(ByteEmbedding(self.body.get_input_embeddings().weight.detach()))
        width = self.body.config.hidden_size
        self.kind = nn.Linear(2 * width, width)
        self.names = nn.Linear(width, names)

    def forward(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        states = self.body.embeddings(tokens)
        for layer in self.body.encoder.layer:
            states = layer(states)
        mean = states.mean(dim=1)
        scores = self.names(self.kind(torch.cat([states[:, 0], mean], dim=1)))
        return nn.functional.normalize(mean), scores.log_softmax(dim=1)
