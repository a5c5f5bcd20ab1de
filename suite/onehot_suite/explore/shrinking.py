"""Shrinks a failing call by steps that suit one-hot.

An attempt can cost a compilation or a new worker, so this takes tens of them where a general
shrinker takes hundreds.
"""

import math
from collections.abc import Callable, Iterator
from typing import TypeVar

from onehot_suite.explore.calls import Fields
from onehot_suite.explore.variations import (
    as_large_as,
    depth_of,
    labels_of,
    with_depth,
    with_index_type,
    with_shape,
    with_size,
    without,
)

T = TypeVar("T")

_PLAIN: Fields = {"indices": {"cycle": [0]}, "shape": [1], "index_dtype": "int64", "depth": 3}
_GROUPS = (("depth",), ("dtype", "on_value", "off_value", "native"))
_LAYOUT = ("layout", "memory_order")
_OPTIONAL = (
    *(_LAYOUT, ("memory_order",), ("native",), ("dynamic_axes",)),
    *(("depth_at", "depth_shape"), ("depth_shape",), ("table_at",), ("defaults",), ("axis",)),
    *(("dtype", "on_value", "off_value"), ("on_value",), ("off_value",)),
)
_INDEX_TYPES = ("int64", "int32", "uint8", "float32")
_DEPTHS = (3, 1, 10, 33, 129, 257, 300, 2049, 65537)
_VECTOR = 64
"""Sizes shrink by multiples of this first, as a fault may need what is left over."""


def shrink(fields: Fields, still_fails: Callable[[Fields], bool]) -> Fields:
    tried = {repr(sorted(fields.items()))}

    def attempt(candidate: Fields | None) -> bool:
        nonlocal fields
        if candidate is None or (key := repr(sorted(candidate.items()))) in tried:
            return False
        tried.add(key)
        if failed := still_fails(candidate):
            fields = candidate
        return failed

    def shorten(axis: int, stride: int, most_strides: int) -> None:
        """By bisection, which starts with the shortest."""
        size = fields["shape"][axis]
        failing, passing = 0, (trying := min((size - 1) // stride, most_strides)) + 1
        while passing - failing > 1:
            if attempt(with_size(fields, axis, size - trying * stride)):
                failing = trying
            else:
                passing = trying
            trying = (failing + passing) // 2

    before = None
    while fields is not before:
        before = fields
        for step in (_at_a_stroke, _fewer_arguments, _fewer_axes, _plainer_labels, _plainer_types):
            while any(map(attempt, step(fields))):
                pass
        for axis, size in enumerate(fields["shape"]):
            shorten(axis, _VECTOR, size)
            shorten(axis, 1, _VECTOR)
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


def _at_a_stroke(fields: Fields) -> Iterator[Fields]:
    if neighbour := fields.get("neighbour"):  # Either call may be wrong by itself.
        yield without(fields, "neighbour")
        yield without(fields | neighbour, "neighbour", "keep_results")
        yield fields | {"neighbour": without(neighbour, "keep_results")}
    for group in _GROUPS:
        yield _PLAIN | {key: fields[key] for key in ("operation", *group) if key in fields}
    if math.prod(fields["shape"]) > 1:
        alone = without(fields, *_LAYOUT, "axis", "dynamic_axes") | {"shape": [1]}
        yield from (alone | {"indices": {"cycle": [label]}} for label in _oddest(fields)[:4])
        yield from (with_shape(fields, [min(n, most) for n in fields["shape"]]) for most in (2, 5))


def _fewer_arguments(fields: Fields) -> Iterator[Fields | None]:
    for keys in _OPTIONAL:
        yield without(fields, *keys)
    if fields["depth"] is None:
        yield fields | {"depth": depth_of(fields)}
    layouts = fields.get("layout", "dense")
    for axis in range(len(layouts)) if isinstance(layouts, list) else ():
        yield fields | {"layout": [*layouts[:axis], "dense", *layouts[axis + 1 :]]}


def _plainer_labels(fields: Fields) -> Iterator[Fields]:
    indices, cycle = fields["indices"], fields["indices"]["cycle"]
    if len(labels_of(fields)) > 1:
        kept = {key: indices[key] for key in ("same_along",) if key in indices}
        cycles: list[list[float]] = [
            [0],
            [1],
            [0, 1, 1],
            *([label] for label in _oddest(fields)[:4]),
        ]
        shorter = (each for each in cycles if len(each) < len(labels_of(fields)))
        yield from (fields | {"indices": kept | {"cycle": each}} for each in shorter)
    for key in ("put", "repeat", "same_along"):
        yield fields | {"indices": without(indices, key)}
    half = len(cycle) // 2
    cycles = [cycle[:half], cycle[half:]] if half else []
    cycles += [[*cycle[:n], *cycle[n + 1 :]] for n in range(len(cycle)) if 2 < len(cycle) <= 6]
    for place in range(len(cycle)) if len(cycle) <= 4 else ():
        cycles += [
            [*cycle[:place], i, *cycle[place + 1 :]] for i in _before(cycle[place], (0, 1, -1))
        ]
    yield from (fields | {"indices": indices | {"cycle": each}} for each in cycles)


def _plainer_types(fields: Fields) -> Iterator[Fields | None]:
    """And a plainer depth and values. What shrinks the output is tried at the old size too."""
    for name in _before(fields["index_dtype"], _INDEX_TYPES):
        yield with_index_type(fields, name)
    for key, plainest in (("on_value", (3,)), ("off_value", (2, -1))):
        yield from (
            fields | {key: x} for x in (_before(fields[key], plainest) if key in fields else ())
        )
    smaller = [fields | {"dtype": "float32"}] if "dtype" in fields else []
    for depth in _before(fields["depth"], _DEPTHS):
        if depth <= max(abs(fields["depth"] or depth_of(fields)), 3):
            smaller += [with_depth(fields, depth), fields | {"depth": depth}]
    yield from smaller
    yield from (as_large_as(each, fields) for each in smaller)


def _fewer_axes(fields: Fields) -> Iterator[Fields]:
    shape, rank = fields["shape"], len(fields["shape"])
    position = fields.get("axis", -1) % (rank + 1)
    if not shape:
        yield fields | {"shape": [1]}
    for axis in range(rank - 1):  # It is merged with the next.
        merged = with_shape(
            fields, [*shape[:axis], shape[axis] * shape[axis + 1], *shape[axis + 2 :]]
        )
        if fields.get("axis", -1) in range(-rank - 1, rank + 1) and "axis" in fields:
            merged["axis"] = position - (position > axis)
        gone = axis if shape[axis] == 1 else axis + 1
        if isinstance(layouts := fields.get("layout"), list):
            merged["layout"] = [*layouts[:gone], *layouts[gone + 1 :]]
        if order := fields.get("memory_order"):
            merged["memory_order"] = [each - (each > gone) for each in order if each != gone]
        yield merged


def _oddest(fields: Fields) -> list[float]:
    """The distinct indices: those that are no class, and then the largest classes."""
    depth, labels = depth_of(fields), dict.fromkeys(labels_of(fields))
    return sorted(
        labels, key=lambda i: (0 <= i < depth and i == int(i), -i if 0 <= i < depth else 0)
    )


def _before(value: object, simplest_first: tuple[T, ...]) -> list[T]:
    """Those that are simpler than `value`."""
    end = simplest_first.index(value) if value in simplest_first else None
    return list(simplest_first[:end])
