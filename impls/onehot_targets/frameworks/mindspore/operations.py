"""MindSpore's lookups, scatters and loss."""

from typing import Any

from mindspore import Parameter, nn, ops

from onehot_targets.operands import Operation
from onehot_targets.operations import Spelling


def _embedding(indices: Any, table: Any, depth: int) -> Any:
    """`ops.embedding` runs only on Ascend."""
    return nn.Embedding(*table.shape, embedding_table=table)(indices)


def _take_along_axis(indices: Any, data: Any, depth: int) -> Any:
    return ops.gather_elements(data, -1, indices.unsqueeze(-1))


def _scatter(indices: Any, updates: Any, depth: int) -> Any:
    zeros = ops.zeros((*indices.shape, depth), updates.dtype)
    return ops.scatter(zeros, -1, indices.unsqueeze(-1), updates.unsqueeze(-1))


def _index_add(indices: Any, updates: Any, depth: int) -> Any:
    zeros = Parameter(ops.zeros((depth, updates.shape[-1]), updates.dtype))
    return ops.index_add(zeros, indices, updates, 0)


def _cross_entropy(labels: Any, logits: Any, depth: int) -> Any:
    classes_second = logits.movedim(-1, 1) if labels.ndim > 1 else logits
    return ops.cross_entropy(classes_second, labels, reduction="none")


SPELLINGS: dict[Operation, Spelling] = {
    "embedding": _embedding,
    "index": lambda indices, table, depth: table[indices],
    "take_along_axis": _take_along_axis,
    "scatter": _scatter,
    "index_add": _index_add,
    "cross_entropy": _cross_entropy,
}
