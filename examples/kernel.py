"""A kernel in Python: `onehot-suite run --target examples/kernel.py:one_hot@tensorflow`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def one_hot(
    indices: NDArray[Any], depth: int, axis: int, on_value: Any, off_value: Any, dtype: Any
) -> NDArray[Any]:
    if depth < 0:
        raise ValueError(f"depth {depth} is negative")
    output = np.full((*indices.shape, depth), off_value, dtype)
    valid = (indices >= 0) & (indices < depth)
    if valid.any():
        output.reshape(-1, depth)[valid.ravel(), indices[valid].astype(np.int64)] = on_value
    return np.moveaxis(output, -1, axis)
