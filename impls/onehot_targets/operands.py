"""The array that each operation takes beside its indices.

Every element names its own place, so a result shows which one was used.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Operation = Literal[
    "one_hot", "embedding", "index", "take_along_axis", "scatter", "index_add", "cross_entropy"
]
Shape = tuple[int, ...]
OPERAND_NAMES: dict[Operation, str] = {
    "embedding": "table",
    "index": "table",
    "take_along_axis": "data",
    "scatter": "updates",
    "index_add": "updates",
    "cross_entropy": "logits",
}
TABLE_WIDTH = 4
OPEN_WIDTH = 16
"""That of the updates of `index_add` where the number of indices is left open."""
_GUARD_ELEMENTS, _GUARD_VALUE = 2048, -0.5
_LOGIT_SPAN = 64
"""The exponential of a logit must stay far above the smallest float32."""


def guarded(values: NDArray[Any]) -> NDArray[Any]:
    """In float32, amid memory that is not zero. So a read outside it is not an empty row."""
    memory = np.full(values.size + 2 * _GUARD_ELEMENTS, _GUARD_VALUE, np.float32)
    memory[_GUARD_ELEMENTS:-_GUARD_ELEMENTS] = values.ravel()
    return memory[_GUARD_ELEMENTS:-_GUARD_ELEMENTS].reshape(values.shape)


def logit_step(depth: int) -> float:
    return min(1, _LOGIT_SPAN / depth)


def _numbered(*shape: int) -> NDArray[Any]:
    return np.arange(1, math.prod(shape) + 1).reshape(shape)


def _columns(shape: Shape, depth: int, is_open: bool) -> NDArray[Any]:
    """Each index adds to a column of its own."""
    width = OPEN_WIDTH if is_open else max(math.prod(shape), 1)
    return np.eye(math.prod(shape), width).reshape(*shape, width)


def _logits(shape: Shape, depth: int, is_open: bool) -> NDArray[Any]:
    """They fall in even steps, from a class that moves on with each label."""
    steps = (np.arange(depth) - (_numbered(*shape, 1) - 1)) % depth
    return np.asarray(steps * -logit_step(depth))


OPERANDS: dict[Operation, Callable[[Shape, int, bool], NDArray[Any]]] = {
    "embedding": lambda shape, depth, is_open: _numbered(depth, TABLE_WIDTH),
    "index": lambda shape, depth, is_open: _numbered(depth, TABLE_WIDTH),
    "take_along_axis": lambda shape, depth, is_open: _numbered(*shape, depth),
    "scatter": lambda shape, depth, is_open: _numbered(*shape),
    "index_add": _columns,
    "cross_entropy": _logits,
}
"""From the shape of the indices, the depth, and whether that shape is left open."""
