"""A sparse output as the dense one that it stands for, if it is well formed."""

import numpy as np

from onehot_targets.call import Array
from onehot_targets.interface import Misuse, Sparse, Unsupported


def densified(sparse: Sparse) -> Array:
    if fault := _fault(sparse):
        raise Misuse("malformed-sparse", f"its sparse output is malformed: {fault}")
    try:
        dense = np.zeros(sparse.shape, sparse.values.dtype)
    except (ValueError, MemoryError):
        raise Unsupported("its sparse output stands for an array that no memory holds") from None
    dense[tuple(sparse.coordinates.T)] = sparse.values
    return dense


def _fault(sparse: Sparse) -> str:
    coordinates = sparse.coordinates
    if coordinates.shape != (*sparse.values.shape, len(sparse.shape)):
        return "it has not one row of coordinates for each value"
    if ((coordinates < 0) | (coordinates >= sparse.shape)).any():
        return "an element lies outside its shape"
    steps = np.diff(coordinates.astype(np.int64), axis=0)
    if steps.size and (steps[np.arange(len(steps)), (steps != 0).argmax(1)] <= 0).any():
        return "its elements are repeated, or are not in row-major order"
    return ""
