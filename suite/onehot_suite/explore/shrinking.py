"""Shrinks a failing call by steps that suit one-hot.

An attempt can cost a compilation or a new worker, so this takes tens of them where a general
shrinker takes hundreds.
"""

import math
from collections.abc import Callable, Iterator
from typing import TypeVar

from onehot_suite.explore.drawing import Fields

T = TypeVar("T")

_PLAIN: Fields = {"indices": [0], "shape": [1], "index_dtype": "int64", "depth": 3}
_GROUPS = (
    ("depth",),
    ("indices", "shape", "index_dtype", "depth"),
    ("dtype", "on_value", "off_value", "native"),
)
_OPTIONAL = (
    ("layout",),
    ("native",),
    ("dynamic_axes",),
    ("depth_at", "depth_shape"),
    ("depth_shape",),
    ("defaults",),
    ("axis",),
    ("dtype", "on_value", "off_value"),
    ("on_value",),
    ("off_value",),
)
_INDEX_TYPES = ("int64", "int32", "uint8", "float32")
_DEPTHS = (3, 1, 129, 257, 300, 2049, 65537)


def shrink(fields: Fields, still_fails: Callable[[Fields], bool]) -> Fields:
    tried = {repr(sorted(fields.items()))}
    while True:
        for candidate in _simpler(fields):
            key = repr(sorted(candidate.items()))
            if key not in tried:
                tried.add(key)
                if still_fails(candidate):
                    fields = candidate
                    break
        else:
            return fields


def fewest(calls: list[T], still_fails: Callable[[list[T]], bool]) -> list[T]:
    """Drops ever shorter runs of the calls before the last."""
    size = len(calls) // 2
    while size:
        start = 0
        while start < len(calls) - 1:
            fewer = calls[:start] + calls[min(start + size, len(calls) - 1) :]
            if still_fails(fewer):
                calls = fewer
            else:
                start += size
        size //= 2
    return calls


def _simpler(fields: Fields) -> Iterator[Fields]:
    """The longest steps come first."""
    for group in _GROUPS:
        yield _PLAIN | {key: fields[key] for key in group if key in fields}
    for keys in _OPTIONAL:
        yield {key: value for key, value in fields.items() if key not in keys}
    yield from _fewer_indices(fields)
    for name in _before(fields["index_dtype"], _INDEX_TYPES):
        whole = all(math.isfinite(i) and i == int(i) for i in fields["indices"])
        if name == "float32" or whole:
            kind = float if name == "float32" else int
            yield fields | {"index_dtype": name, "indices": list(map(kind, fields["indices"]))}
    if fields.get("dtype", "float32") != "float32":
        yield fields | {"dtype": "float32"}
    indices = fields["indices"]
    for place in range(min(len(indices), 8)):
        for index in _before(indices[place], (0, 1, -1)):
            yield fields | {"indices": [*indices[:place], index, *indices[place + 1 :]]}
    for depth in _before(fields["depth"], _DEPTHS):
        if fields["depth"] is None or depth <= max(abs(fields["depth"]), 3):
            yield fields | {"depth": depth}
            yield fields | {"depth": depth, "indices": [_kept(i, fields, depth) for i in indices]}


def _fewer_indices(fields: Fields) -> Iterator[Fields]:
    indices, shape = fields["indices"], fields["shape"]
    axes = [{}, {"axis": 0}] if "axis" in fields else [{}]
    if len(indices) > 1:
        distinct = sorted(dict.fromkeys(indices), key=lambda i: 0 <= i < (fields["depth"] or 0))
        parts = [[index] for index in distinct[:3]]
        half = len(indices) // 2
        for part in (*parts, indices[:half], indices[half:]):
            yield from (fields | axis | {"indices": part, "shape": [len(part)]} for axis in axes)
    if len(shape) != 1:
        yield from (fields | axis | {"shape": [len(indices)]} for axis in axes)
    for dimension, size in enumerate(shape if len(shape) > 1 else ()):
        halved = [(size + 1) // 2] if size > 1 else []
        smaller = [*shape[:dimension], *halved, *shape[dimension + 1 :]]
        if size:
            yield fields | {"indices": indices[: math.prod(smaller)], "shape": smaller}


def _before(value: object, simplest_first: tuple[T, ...]) -> list[T]:
    """Those that are simpler than `value`."""
    end = simplest_first.index(value) if value in simplest_first else None
    return list(simplest_first[:end])


def _kept(index: float, fields: Fields, depth: int) -> float:
    """An index near either end of the old range, moved to that end of the new one."""
    old = fields["depth"] or 0
    if abs(index - old) <= 1:
        return index - old + depth
    return index + old - depth if abs(index + old) <= 1 else index
