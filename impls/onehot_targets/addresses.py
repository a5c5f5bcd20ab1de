"""A view of a framework's buffer that the framework does not know of."""

from __future__ import annotations

import ctypes
import math
from typing import Any

import numpy as np

from onehot_targets.call import Array


def array_at(address: int, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
    """It is writable, and does not keep the buffer alive."""
    data = (ctypes.c_byte * (math.prod(shape) * dtype.itemsize)).from_address(address)
    return np.frombuffer(memoryview(data), dtype).reshape(shape)
