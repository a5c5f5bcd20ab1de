"""The lookups and the scatter of MNN's expression API, which has none of the other operations."""

from typing import Any

import numpy as np
from MNN import expr

from onehot_targets.interface import Unsupported
from onehot_targets.operands import Operation
from onehot_targets.operations import Spelling


def _scatter(indices: Any, updates: Any, depth: int) -> Any:
    if indices.ndim != 1:
        raise Unsupported("its scatter is written for a vector of indices")
    places = np.stack([np.arange(len(indices), dtype=indices.dtype), indices], axis=1)
    return expr.scatter_nd(places, updates, [len(indices), depth])


SPELLINGS: dict[Operation, Spelling] = {
    "embedding": lambda indices, table, depth: expr.gather(table, indices),
    "index": lambda indices, table, depth: expr.gather_nd(table, indices[..., None]),
    "scatter": _scatter,
}
