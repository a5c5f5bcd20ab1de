"""Keras's lookups, scatters and loss."""

from typing import Any

import keras
import numpy as np

from onehot_targets.interface import Unsupported
from onehot_targets.operands import Operation
from onehot_targets.operations import Spelling


def _embedding(indices: Any, table: Any, depth: int) -> Any:
    return keras.layers.Embedding(*table.shape, weights=table)(indices)


def _take_along_axis(indices: Any, data: Any, depth: int) -> Any:
    return keras.ops.take_along_axis(data, indices[..., None], axis=-1)


def _scatter(indices: Any, updates: Any, depth: int) -> Any:
    if indices.ndim != 1:
        raise Unsupported("its scatter is written for a vector of indices")
    places = np.stack([np.arange(len(indices), dtype=indices.dtype), indices], axis=1)
    return keras.ops.scatter(places, updates, (len(indices), depth))


def _cross_entropy(labels: Any, logits: Any, depth: int) -> Any:
    return keras.ops.sparse_categorical_crossentropy(labels, logits, from_logits=True)


SPELLINGS: dict[Operation, Spelling] = {
    "embedding": _embedding,
    "index": lambda indices, table, depth: keras.ops.take(table, indices, axis=0),
    "take_along_axis": _take_along_axis,
    "scatter": _scatter,
    "index_add": lambda indices, updates, depth: keras.ops.segment_sum(updates, indices, depth),
    "cross_entropy": _cross_entropy,
}
