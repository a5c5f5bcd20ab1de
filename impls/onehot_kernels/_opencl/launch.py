"""Launches the kernels on one piece of a call."""

import math
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
import pyopencl as cl

from onehot_kernels._call import Array, Call, DType
from onehot_kernels._indices import NOWHERE, cut_toward_zero
from onehot_kernels._opencl.device import Device
from onehot_kernels._opencl.grid import Box, cpu_grid, gpu_grid

Memory: TypeAlias = "cl.Buffer | cl.SVM[Any]"

_BLOCK = 1 << 13  # Floats converted at a time, which bounds the temporaries.


@dataclass(frozen=True)
class Piece:
    """A box of the (outer, depth, inner) output whose elements, and indices, are contiguous."""

    indices: slice
    elements: slice
    first_class: int
    shape: Box


def pieces(shape: Box, width: int, index_width: int, max_bytes: int) -> Iterator[Piece]:
    """Cut an output so that no buffer is larger than `max_bytes`."""
    outer, depth, inner = shape
    max_elements, max_indices = max_bytes // width, max_bytes // index_width
    columns = min(inner, max_elements, max_indices)
    classes = min(depth, max_elements // inner) if columns == inner else 1
    whole_slabs = (classes, columns) == (depth, inner)
    slabs = min(max_elements // (depth * inner), max_indices // inner) if whole_slabs else 1

    for o in range(0, outer, slabs):
        for d in range(0, depth, classes):
            for i in range(0, inner, columns):
                size = min(slabs, outer - o), min(classes, depth - d), min(columns, inner - i)
                index, element = o * inner + i, (o * depth + d) * inner + i
                yield Piece(
                    indices=slice(index, index + size[0] * size[2]),
                    elements=slice(element, element + math.prod(size)),
                    first_class=d,
                    shape=size,
                )


def integer_indices(call: Call) -> Array:
    """Floats are cut on the host, as many devices lack fp16 or fp64."""
    if call.indices.dtype.kind in "iu":
        return call.indices
    indices, nowhere = call.indices.ravel(), min(call.depth + 1, NOWHERE)
    whole = np.empty(indices.size, np.min_scalar_type(-nowhere - 1))
    for start in range(0, indices.size, _BLOCK):
        whole[start : start + _BLOCK] = cut_toward_zero(indices[start : start + _BLOCK], nowhere)
    return whole


class Launch:
    """The kernels' arguments for one piece, ready to be enqueued on any buffers."""

    def __init__(self, device: Device, piece: Piece, width: int, decoding: tuple[int, ...]) -> None:
        self.piece, self._device, self._width = piece, device, width
        choose_grid = cpu_grid if device.takes_cpu_kernels else gpu_grid
        self._grid = choose_grid(device, piece.shape, width)
        # `Problem` in problem.cl.
        self._problem = struct.pack("7q", *piece.shape, piece.first_class, *decoding)

    def tuned(self, call: Call, indices: Memory, out: Memory) -> None:
        kernel, groups, group_size, more = self._grid
        arguments = indices, out, call.on, call.off, self._problem, *more
        self._device.launch(kernel, self._width, groups * group_size, group_size, *arguments)

    def baseline(self, call: Call, indices: Memory, out: Memory) -> None:
        count = self.piece.indices.stop - self.piece.indices.start
        arguments = indices, out, call.on, call.off, self._problem
        self._device.launch("baseline", self._width, count, None, *arguments)


def launches(device: Device, call: Call, index_type: DType) -> tuple[Launch, ...]:
    width, ignored = call.dtype.itemsize, call.overruled_index
    return _launches(device, call.shape, call.axis, width, index_type, call.wrap, ignored)


@lru_cache(maxsize=16)  # Working these out takes longer than a launch does.
def _launches(
    device: Device,
    shape: tuple[int, ...],
    axis: int,
    width: int,
    index_type: DType,
    wrap: bool,
    ignored: int | None,
) -> tuple[Launch, ...]:
    depth = shape[axis]
    box = math.prod(shape[:axis]), depth, math.prod(shape[axis + 1 :])
    decoding = (
        depth if wrap else 0,
        depth if ignored is None else ignored,
        -index_type.itemsize if index_type.kind == "i" else index_type.itemsize,
    )
    cut = pieces(box, width, index_type.itemsize, device.max_allocation)
    return tuple(Launch(device, piece, width, decoding) for piece in cut)
