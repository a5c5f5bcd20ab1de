"""Shape inference: a step of its own, which needs no data and no backend."""

from collections.abc import Iterable
from operator import index
from typing import SupportsIndex

import numpy as np

__all__ = ["output_shape"]


def output_shape(
    indices_shape: Iterable[SupportsIndex], depth: SupportsIndex, axis: SupportsIndex = -1
) -> tuple[int, ...]:
    """Return `indices_shape` with `depth` inserted at `axis`, which may count from the end.

    >>> output_shape((4, 512, 512), 21, axis=1)
    (4, 21, 512, 512)
    """
    sizes = tuple(as_integer(size, "a size in indices_shape", 0) for size in indices_shape)
    return insert_depth(sizes, as_integer(depth, "depth", 0), resolve_axis(axis, len(sizes)))


def insert_depth(sizes: tuple[int, ...], depth: int, axis: int) -> tuple[int, ...]:
    """`output_shape` for arguments that are already checked."""
    return (*sizes[:axis], depth, *sizes[axis:])


def resolve_axis(axis: SupportsIndex, rank: int) -> int:
    """Return the position in the output, from 0, of the axis added to indices of this rank."""
    position = as_integer(axis, "axis")
    if not -rank - 1 <= position <= rank:
        raise ValueError(
            f"axis {position} is outside [{-rank - 1}, {rank}], "
            f"the range for indices of rank {rank}"
        )
    return position % (rank + 1)


def as_integer(value: SupportsIndex, name: str, minimum: int | None = None) -> int:
    """Return `value` as an int. Booleans and whole floats are mistakes, not integers."""
    if type(value) is not int:
        try:
            if isinstance(value, bool | np.bool_):
                raise TypeError
            value = index(value)
        except TypeError:
            raise TypeError(f"{name} must be an integer, not {value!r}") from None
    if minimum is not None and value < minimum:
        raise ValueError(f"{name} must be at least {minimum}, not {value}")
    return value
