"""Writes classifier.onnx: a small text classifier, with an embedding of BERT's 30,522 tokens."""

import numpy as np
import torch
from torch import nn


class Classifier(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.words, self.head = nn.Embedding(30522, 16), nn.Linear(16, 2)

    def forward(self, input_ids: torch.Tensor) -> torch.Tensor:
        scores: torch.Tensor = self.head(self.words(input_ids).mean(1))
        return scores


torch.manual_seed(0)
model = Classifier().eval()


def predict(input_ids: np.ndarray) -> np.ndarray:
    """The model as it was written, for `scan --against`."""
    with torch.no_grad():
        return np.asarray(model(torch.from_numpy(input_ids)))


if __name__ == "__main__":
    tokens = torch.tensor([[101, 7592, 102], [101, 2088, 102]])
    axes = {"input_ids": {0: "batch", 1: "tokens"}}
    torch.onnx.export(model, (tokens,), "classifier.onnx", dynamic_shapes=axes, verbose=False)
