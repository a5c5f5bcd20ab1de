"""A checked call: what the operator hands to a backend."""

import math
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
DType: TypeAlias = np.dtype[Any]


@dataclass(slots=True)
class Call:
    """Backends see the output as (outer, depth, inner), and the indices as (outer, inner)."""

    indices: Array
    """C-contiguous, aligned, in native byte order, and apart from the output in memory."""
    shape: tuple[int, ...]
    """Of the output."""
    axis: int
    dtype: DType
    on: bytes
    off: bytes
    wrap: bool
    """Whether a negative index counts from the end. Any index without a class is all off."""
    ignore_index: int | None = None

    @property
    def overruled_index(self) -> int | None:
        """`ignore_index`, if it would otherwise have a class. Any other is all off anyway."""
        index, depth = self.ignore_index, self.shape[self.axis]
        return index if index is not None and -depth * self.wrap <= index < depth else None

    @property
    def depth(self) -> int:
        return self.shape[self.axis]

    @property
    def inner(self) -> int:
        return math.prod(self.shape[self.axis + 1 :])
