"""tinygrad's lookups, scatter and loss. It has no index_add."""

from typing import Any

from tinygrad import Tensor, nn

from onehot_targets.operands import Operation
from onehot_targets.operations import Spelling


def _embedding(indices: Any, table: Any, depth: int) -> Any:
    layer = nn.Embedding(*table.shape)
    layer.weight = table
    return layer(indices)


def _scatter(indices: Any, updates: Any, depth: int) -> Any:
    zeros = Tensor.zeros(*indices.shape, depth)
    return zeros.scatter(-1, indices.unsqueeze(-1), updates.unsqueeze(-1))


def _cross_entropy(labels: Any, logits: Any, depth: int) -> Any:
    return logits.sparse_categorical_crossentropy(labels, reduction="none")


SPELLINGS: dict[Operation, Spelling] = {
    "embedding": _embedding,
    "index": lambda indices, table, depth: table[indices],
    "take_along_axis": lambda indices, data, depth: data.gather(-1, indices.unsqueeze(-1)),
    "scatter": _scatter,
    "cross_entropy": _cross_entropy,
}
