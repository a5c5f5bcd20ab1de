"""A correct one-hot kernel, made of steps that a mutant can replace one at a time."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

INT64 = np.iinfo(np.int64)
NO_CLASS = -1
TOO_MANY_ELEMENTS = 2**44


class Grid(NamedTuple):
    """The output seen as three axes. A line is `inner` elements and a slab is `depth` lines."""

    outer: int
    depth: int
    inner: int

    @property
    def size(self):
        return self.outer * self.depth * self.inner


def is_float(dtype):
    return dtype.kind == "f" or dtype.name == "bfloat16"


def load(indices):
    return indices.reshape(-1)


def resolve_axis(axis, rank):
    if not -rank - 1 <= axis <= rank:
        raise ValueError(f"axis {axis} is illegal for indices of rank {rank}")
    return axis % (rank + 1)


def infer_depth(flat):
    if flat.size == 0:
        raise ValueError("no depth can be inferred from empty indices")
    if is_float(flat.dtype):
        flat = flat.astype(np.float64)
    if not np.isfinite(flat).all():
        raise ValueError("no depth can be inferred from indices that are not finite")
    largest = int(flat.max())
    if largest < 0:
        raise ValueError("no depth can be inferred from negative indices")
    return largest + 1


def check_depth(depth):
    if depth < 0:
        raise ValueError(f"depth {depth} is negative")
    return depth


def plan(shape, depth, axis):
    if math.prod(shape) * depth >= TOO_MANY_ELEMENTS:
        raise ValueError("the output is too large")
    return Grid(math.prod(shape[:axis]), depth, math.prod(shape[axis:]))


def decode(flat):
    """Return int64 numbers. What int64 cannot hold becomes a number that no depth reaches."""
    if is_float(flat.dtype):
        wide = flat.astype(np.float64)
        return np.where(np.abs(wide) < 2.0**63, wide, INT64.min).astype(np.int64)
    if flat.dtype == np.uint64:
        flat = np.minimum(flat, np.uint64(INT64.max))
    return flat.astype(np.int64)


def classify(numbers, depth):
    return np.where((numbers >= 0) & (numbers < depth), numbers, NO_CLASS)


def convert(on, off):
    return on, off


def locate(classes, grid):
    """Return the offset in the output of each on value."""
    positions = np.flatnonzero(classes != NO_CLASS)
    slabs, columns = np.divmod(positions, grid.inner)
    return (slabs * grid.depth + classes[positions]) * grid.inner + columns


def fill(grid, off):
    return np.full(grid.size, off, off.dtype)


def scatter(out, offsets, on):
    # A mutant's stray store is lost, as it would be in memory that nobody looks at.
    out[offsets[(offsets >= 0) & (offsets < out.size)]] = on


def output_shape(shape, depth, axis):
    return (*shape[:axis], depth, *shape[axis:])


def finish(out, grid, on, off):
    """Do nothing: this is where a mutant does to `out` what a faulty store loop would have."""


@dataclass(frozen=True)
class Kernel:
    load: Callable = load
    resolve_axis: Callable = resolve_axis
    infer_depth: Callable = infer_depth
    check_depth: Callable = check_depth
    plan: Callable = plan
    decode: Callable = decode
    classify: Callable = classify
    convert: Callable = convert
    locate: Callable = locate
    fill: Callable = fill
    scatter: Callable = scatter
    finish: Callable = finish
    output_shape: Callable = output_shape

    # A warning that a test run turns into an error would pass for a caught mutant.
    @np.errstate(all="ignore")
    def __call__(self, indices, depth, axis, on_value, off_value, dtype):
        flat = self.load(indices)
        axis = self.resolve_axis(axis, indices.ndim)
        depth = self.check_depth(self.infer_depth(flat) if depth is None else int(depth))
        grid = self.plan(indices.shape, depth, axis)
        on, off = self.convert(np.array(on_value, dtype), np.array(off_value, dtype))
        out = self.fill(grid, off)
        if out.size:
            classes = self.classify(self.decode(flat), depth)
            self.scatter(out, self.locate(classes, grid), on)
            self.finish(out, grid, on, off)
        return out.reshape(self.output_shape(indices.shape, depth, axis))
