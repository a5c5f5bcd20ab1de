"""Launches the kernels on one piece of a call."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pyopencl as cl

from onehot_kernels._call import Array, Call
from onehot_kernels._indices import NOWHERE, cut_toward_zero
from onehot_kernels._opencl.device import Device
from onehot_kernels._opencl.grid import cpu_grid, gpu_grid

Memory: TypeAlias = "cl.Buffer | cl.SVM[Any]"

_BLOCK = 1 << 13  # Floats converted at a time, which bounds the temporaries.


@dataclass(frozen=True)
class Piece:
    """A box of the (outer, depth, inner) output whose elements, and indices, are contiguous."""

    indices: slice
    elements: slice
    first_class: int
    shape: tuple[int, int, int]


def pieces(call: Call, index_width: int, max_bytes: int) -> Iterator[Piece]:
    """Cut a call so that no buffer is larger than `max_bytes`."""
    depth, inner = call.depth, call.inner
    outer = call.indices.size // inner
    max_elements, max_indices = max_bytes // call.dtype.itemsize, max_bytes // index_width
    columns = min(inner, max_elements, max_indices)
    classes = min(depth, max_elements // inner) if columns == inner else 1
    whole_slabs = (classes, columns) == (depth, inner)
    slabs = min(max_elements // (depth * inner), max_indices // inner) if whole_slabs else 1

    for o in range(0, outer, slabs):
        for d in range(0, depth, classes):
            for i in range(0, inner, columns):
                shape = min(slabs, outer - o), min(classes, depth - d), min(columns, inner - i)
                index, element = o * inner + i, (o * depth + d) * inner + i
                yield Piece(
                    indices=slice(index, index + shape[0] * shape[2]),
                    elements=slice(element, element + shape[0] * shape[1] * shape[2]),
                    first_class=d,
                    shape=shape,
                )


def integer_indices(call: Call) -> Array:
    """Return the indices, flat. Floats are cut on the host, as many devices lack fp16 or fp64."""
    indices = call.indices.ravel()
    if indices.dtype.kind in "iu":
        return indices
    nowhere = min(call.depth + 1, NOWHERE)
    whole = np.empty(indices.size, np.min_scalar_type(-nowhere - 1))
    for start in range(0, indices.size, _BLOCK):
        whole[start : start + _BLOCK] = cut_toward_zero(indices[start : start + _BLOCK], nowhere)
    return whole


class Launch:
    """The kernels' arguments for one piece, ready to be enqueued any number of times."""

    def __init__(
        self,
        device: Device,
        call: Call,
        piece: Piece,
        index_type: np.dtype[np.integer],
        indices: Memory,
        out: Memory,
    ) -> None:
        self._device, self._width = device, call.dtype.itemsize
        self._indices = piece.indices.stop - piece.indices.start
        choose_grid = cpu_grid if device.takes_cpu_kernels else gpu_grid
        self._grid = choose_grid(device, piece.shape, self._width)
        ignored = call.overruled_index
        # `Problem` and `CALL` in problem.cl.
        problem = struct.pack(
            "7q",
            *piece.shape,
            piece.first_class,
            call.depth if call.wrap else 0,
            call.depth if ignored is None else ignored,
            -index_type.itemsize if index_type.kind == "i" else index_type.itemsize,
        )
        self._call = indices, out, call.on, call.off, problem

    def tuned(self) -> None:
        kernel, groups, group_size, arguments = self._grid
        items = groups * group_size
        self._device.launch(kernel, self._width, items, group_size, *self._call, *arguments)

    def baseline(self) -> None:
        self._device.launch("baseline", self._width, self._indices, None, *self._call)
