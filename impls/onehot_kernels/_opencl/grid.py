"""Chooses the kernel for an (outer, depth, inner) output, and divides it among work-groups."""

import math
import struct
from typing import NamedTuple, TypeAlias

from onehot_kernels._opencl.device import Device

Box: TypeAlias = tuple[int, int, int]

_CPU_GROUP_BYTES = 256 << 10
_CPU_LONG_LINE = 128
_CPU_MAX_CLASSES = 255
_CPU_MAX_COLUMNS = 8192  # MAX_COLUMNS in cpu.cl.
_CPU_MAX_ROW = 128  # MAX_ROW in cpu.cl.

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
    elements, stretch = math.prod(shape), _CPU_GROUP_BYTES // width
    if inner == 1 and depth * width <= _CPU_MAX_ROW:
        rows = stretch // depth
        return Grid("rows", -(-outer // rows), 1, (struct.pack("q", rows),))
    streaming = struct.pack("i", elements * width > min(device.cache_bytes, 32 << 20) // 2)
    if inner < _CPU_LONG_LINE:
        return Grid("scatter", -(-elements // stretch), 1, (struct.pack("q", stretch), streaming))
    step = max(stretch // (depth * inner), 1), min(depth, _CPU_MAX_CLASSES), _CPU_MAX_COLUMNS
    return Grid("compare", _tiles(shape, step), 1, (struct.pack("3q", *step), streaming))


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
