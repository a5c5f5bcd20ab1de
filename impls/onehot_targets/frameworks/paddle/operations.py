"""Paddle's lookups, scatters and loss."""

from typing import Any

import paddle
from paddle.nn import functional

from onehot_targets.operands import Operation
from onehot_targets.operations import Spelling


def _take_along_axis(indices: Any, data: Any, depth: int) -> Any:
    return paddle.take_along_axis(data, indices.unsqueeze(-1), -1)


def _scatter(indices: Any, updates: Any, depth: int) -> Any:
    zeros = paddle.zeros([*indices.shape, depth])
    return paddle.put_along_axis(zeros, indices.unsqueeze(-1), updates.unsqueeze(-1), -1)


def _index_add(indices: Any, updates: Any, depth: int) -> Any:
    return paddle.index_add(paddle.zeros([depth, updates.shape[-1]]), indices, 0, updates)


def _cross_entropy(labels: Any, logits: Any, depth: int) -> Any:
    return functional.cross_entropy(logits, labels, reduction="none")


SPELLINGS: dict[Operation, Spelling] = {
    "embedding": lambda indices, table, depth: functional.embedding(indices, table),
    "index": lambda indices, table, depth: table[indices],
    "take_along_axis": _take_along_axis,
    "scatter": _scatter,
    "index_add": _index_add,
    "cross_entropy": _cross_entropy,
}
