"""TensorFlow's lookups, scatters and loss."""

from typing import Any

import tensorflow as tf

from onehot_targets.interface import Unsupported
from onehot_targets.operands import Operation
from onehot_targets.operations import Spelling


def _take_along_axis(indices: Any, data: Any, depth: int) -> Any:
    rank = indices.shape.rank
    return tf.gather(data, tf.expand_dims(indices, -1), axis=rank, batch_dims=rank)


def _scatter(indices: Any, updates: Any, depth: int) -> Any:
    if indices.shape.rank != 1:
        raise Unsupported("its scatter is written for a vector of indices")
    count = tf.shape(indices)[0]
    places = tf.stack([tf.cast(tf.range(count), indices.dtype), indices], axis=1)
    return tf.tensor_scatter_nd_update(tf.zeros([count, depth]), places, updates)


def _cross_entropy(labels: Any, logits: Any, depth: int) -> Any:
    return tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits)


SPELLINGS: dict[Operation, Spelling] = {
    "embedding": lambda indices, table, depth: tf.nn.embedding_lookup(table, indices),
    "index": lambda indices, table, depth: tf.gather_nd(table, tf.expand_dims(indices, -1)),
    "take_along_axis": _take_along_axis,
    "scatter": _scatter,
    "index_add": lambda ids, updates, depth: tf.math.unsorted_segment_sum(updates, ids, depth),
    "cross_entropy": _cross_entropy,
}
