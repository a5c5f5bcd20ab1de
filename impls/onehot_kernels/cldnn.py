"""clDNN's form of one-hot, where the caller declares the output shape and the depth follows."""

import json
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from onehot_kernels._call import Array
from onehot_kernels._operator import Backend, one_hot
from onehot_kernels.shape import as_integer

__all__ = ["OneHot"]

_RANK = 4
_TYPES = ("int8", "uint8", "int32", "int64")


@dataclass(frozen=True)
class OneHot:
    """A one-hot primitive on tensors in (b, f, y, x) order.

    The input is (1, f, y, x), and the output is (f, y, x) with the depth inserted at `axis`.
    `input` names the primitive that feeds this one.
    """

    input_shape: tuple[int, ...]
    output_shape: tuple[int, ...]
    axis: int
    input: str = "input"

    def __post_init__(self) -> None:
        for name in ("input_shape", "output_shape"):
            shape = tuple(as_integer(size, f"a size in {name}", 0) for size in getattr(self, name))
            if len(shape) != _RANK:
                raise ValueError(f"{name} must have four sizes (b, f, y, x), not {shape}")
            object.__setattr__(self, name, shape)
        object.__setattr__(self, "axis", as_integer(self.axis, "the one-hot axis", 0))

        if self.axis >= _RANK:
            raise ValueError(f"the one-hot axis must be at most 3, not {self.axis}")
        if self.input_shape[0] != 1:
            raise ValueError(f"the input batch must be 1, not {self.input_shape[0]}")
        rest = self.output_shape[: self.axis] + self.output_shape[self.axis + 1 :]
        if rest != self.input_shape[1:]:
            raise ValueError(
                f"the output shape {self.output_shape} less axis {self.axis} is {rest}, "
                f"which is not the input's (f, y, x) of {self.input_shape[1:]}"
            )

    @property
    def depth(self) -> int:
        """The output's size on the one-hot axis."""
        return self.output_shape[self.axis]

    def to_json(self) -> str:
        """Describe the primitive: its input, its output shape and its axis."""
        return json.dumps(
            {"input": self.input, "output_shape": self.output_shape, "axis": self.axis}
        )

    def __call__(self, indices: ArrayLike, *, backend: Backend = "cpp") -> Array:
        """Return ones and zeros in the type of `indices`. An index without a class is all zeros."""
        array = np.asarray(indices)
        if array.dtype.name not in _TYPES:
            raise TypeError(f"indices must be one of {', '.join(_TYPES)}, not {array.dtype}")
        if array.shape != self.input_shape:
            raise ValueError(
                f"indices have shape {array.shape}, not the declared {self.input_shape}"
            )
        return one_hot(array[0], self.depth, axis=self.axis, dtype=array.dtype, backend=backend)
