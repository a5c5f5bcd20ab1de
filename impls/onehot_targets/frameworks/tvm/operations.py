"""Relax's own lookups, scatters and loss."""

from typing import Any

from tvm.relax import op

from onehot_targets.operands import Operation
from onehot_targets.operations import Spelling


def _take_along_axis(indices: Any, data: Any, depth: int) -> Any:
    return op.gather_elements(data, op.expand_dims(indices, -1), indices.ty.ndim)


def _scatter(indices: Any, updates: Any, depth: int) -> Any:
    zeros = op.zeros([*indices.ty.shape, depth], "float32")
    places, values = op.expand_dims(indices, -1), op.expand_dims(updates, -1)
    return op.scatter_elements(zeros, places, values, indices.ty.ndim)


def _index_add(indices: Any, updates: Any, depth: int) -> Any:
    zeros = op.zeros([depth, updates.ty.shape[indices.ty.ndim]], "float32")
    return op.scatter_nd(zeros, op.expand_dims(indices, -1), updates, "add")


def _cross_entropy(labels: Any, logits: Any, depth: int) -> Any:
    rank, logs = labels.ty.ndim, op.nn.log_softmax(logits)
    classes_second = op.permute_dims(logs, [0, rank, *range(1, rank)]) if rank > 1 else logs
    return op.nn.nll_loss(classes_second, labels, reduction="none")


SPELLINGS: dict[Operation, Spelling] = {
    "embedding": lambda indices, table, depth: op.take(table, indices, axis=0),
    "index": lambda indices, table, depth: op.index_tensor(table, [indices]),
    "take_along_axis": _take_along_axis,
    "scatter": _scatter,
    "index_add": _index_add,
    "cross_entropy": _cross_entropy,
}
