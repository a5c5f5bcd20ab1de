"""PyTorch's lookups, scatters and loss."""

from typing import Any

import torch
from torch.nn import functional

from onehot_targets.operands import Operation
from onehot_targets.operations import Spelling


def _scatter(indices: Any, updates: Any, depth: int) -> Any:
    zeros = updates.new_zeros(*indices.shape, depth)
    return zeros.scatter(-1, indices.unsqueeze(-1), updates.unsqueeze(-1))


def _index_add(indices: Any, updates: Any, depth: int) -> Any:
    return torch.index_add(updates.new_zeros(depth, updates.shape[-1]), 0, indices, updates)


def _cross_entropy(labels: Any, logits: Any, depth: int) -> Any:
    classes_second = logits.movedim(labels.dim(), 1) if labels.dim() > 1 else logits
    return functional.cross_entropy(classes_second, labels, reduction="none")


SPELLINGS: dict[Operation, Spelling] = {
    "embedding": lambda indices, table, depth: functional.embedding(indices, table),
    "index": lambda indices, table, depth: table[indices],
    "take_along_axis": lambda indices, data, depth: torch.gather(data, -1, indices.unsqueeze(-1)),
    "scatter": _scatter,
    "index_add": _index_add,
    "cross_entropy": _cross_entropy,
}
