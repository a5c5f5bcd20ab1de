"""JAX's lookups and scatters, and optax's loss."""

from typing import Any

import jax.numpy as jnp

from onehot_targets.interface import Unsupported
from onehot_targets.operands import Operation
from onehot_targets.operations import Spelling


def _take_along_axis(indices: Any, data: Any, depth: int) -> Any:
    return jnp.take_along_axis(data, indices[..., None], axis=-1)


def _scatter(indices: Any, updates: Any, depth: int) -> Any:
    places = (*jnp.indices(indices.shape, sparse=True), indices)
    return jnp.zeros((*indices.shape, depth)).at[places].set(updates)


def _index_add(indices: Any, updates: Any, depth: int) -> Any:
    return jnp.zeros((depth, updates.shape[-1])).at[indices].add(updates)


def _cross_entropy(labels: Any, logits: Any, depth: int) -> Any:
    try:
        import optax
    except ImportError:
        raise Unsupported("its loss is optax's, which its environment lacks") from None
    return optax.softmax_cross_entropy_with_integer_labels(logits, labels)


SPELLINGS: dict[Operation, Spelling] = {
    "embedding": lambda indices, table, depth: jnp.take(table, indices, axis=0),
    "index": lambda indices, table, depth: table[indices],
    "take_along_axis": _take_along_axis,
    "scatter": _scatter,
    "index_add": _index_add,
    "cross_entropy": _cross_entropy,
}
