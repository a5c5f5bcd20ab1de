"""Chooses the kernel for an (outer, depth, inner) output, and divides it among work-groups."""

import math
import struct
from typing import NamedTuple, TypeAlias

from onehot_kernels._opencl.device import Device

Box: TypeAlias = tuple[int, int, int]

# A driver takes about a microsecond to start a group, and a spare few let it balance the cores.
_CPU_GROUPS_PER_CORE = 4
_CPU_MIN_GROUP_BYTES = 128 << 10
_CPU_MAX_GROUP_BYTES = 4 << 20
_CPU_MIN_RUN_BYTES = 4 << 10
# These two keep a slab within BLOCK and MAX_STAGED_SLAB of cpu.cl.
_CPU_LONG_LINE = 128
_CPU_SPARSE_BYTES = 128  # With this much output for each index, a blank tile streams faster.
_CPU_MAX_CLASSES = 255
_CPU_MAX_COLUMNS = 16384  # MAX_COLUMNS in cpu.cl.

_GPU_TILE_BYTES = 32 << 10
_GPU_RUN_BYTES = 4 << 10


class Grid(NamedTuple):
    kernel: str
    groups: int
    group_size: int
    arguments: tuple[bytes, ...]
    """Those that follow the ones that every kernel takes."""


def cpu_grid(device: Device, shape: Box, width: int) -> Grid:
    outer, depth, inner = shape
    elements = math.prod(shape)
    share = elements * width // (_CPU_GROUPS_PER_CORE * device.compute_units)
    stretch = min(max(share, _CPU_MIN_GROUP_BYTES), _CPU_MAX_GROUP_BYTES) // width
    streams = elements * width > min(device.cache_bytes, 32 << 20) * 5 // 8
    streaming = struct.pack("i", streams)
    if inner >= _CPU_LONG_LINE:
        classes = min(depth, _CPU_MAX_CLASSES)
        run = max(stretch // classes, _CPU_MIN_RUN_BYTES // width)
        columns = min(run // 64 * 64, _CPU_MAX_COLUMNS)
        step = max(stretch // (depth * inner), 1), classes, columns
        return Grid("compare", _tiles(shape, step), 1, (struct.pack("3q", *step), streaming))
    if depth <= _CPU_MAX_CLASSES and (depth * width < _CPU_SPARSE_BYTES or not streams):
        slabs = -(-stretch // (depth * inner))
        return Grid("slabs", -(-outer // slabs), 1, (struct.pack("q", slabs), streaming))
    return Grid("scatter", -(-elements // stretch), 1, (struct.pack("q", stretch), streaming))


def gpu_grid(device: Device, shape: Box, width: int) -> Grid:
    _, depth, inner = shape
    elements = _GPU_TILE_BYTES // width
    if depth * inner <= elements:
        step = elements // (depth * inner), depth, inner
    else:
        columns = min(inner, max(_GPU_RUN_BYTES // width, elements // depth))
        # Every tile of a column reads that column's index, so a tile spans many classes.
        step = 1, min(depth, max(elements // columns, 64)), columns
    group_size = device.group_size("tiles", width)
    return Grid("tiles", _tiles(shape, step), group_size, (struct.pack("3q", *step),))


def _tiles(shape: Box, step: Box) -> int:
    return math.prod(-(-size // length) for size, length in zip(shape, step, strict=True))
