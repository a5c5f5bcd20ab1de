"""A call with one part changed, for shrinking it and for seeing what its failure needs."""

import math
from collections.abc import Callable

from onehot_suite.explore.calls import Fields
from onehot_targets.call import dtype_named

_MOST_INDICES = 2**20


def without(fields: Fields, *keys: str) -> Fields:
    return {key: value for key, value in fields.items() if key not in keys}


def output_bytes(fields: Fields) -> int:
    """In float32, if the call leaves the type to the target."""
    width = dtype_named(fields.get("dtype", "float32")).itemsize
    return math.prod(fields["shape"]) * depth_of(fields) * width


def depth_of(fields: Fields) -> int:
    """As it is given, or about as it would be inferred."""
    largest = max((label for label in labels_of(fields) if math.isfinite(label)), default=0)
    return max(int(largest) + 1 if fields["depth"] is None else fields["depth"], 1)


def labels_of(fields: Fields) -> list[float]:
    return [*fields["indices"].get("put", {}).values(), *fields["indices"]["cycle"]]


def with_shape(fields: Fields, shape: list[int]) -> Fields:
    """An index that was put past the new end goes to the last place."""
    indices, count = fields["indices"], math.prod(shape)
    if put := indices.get("put"):
        indices = indices | {"put": {min(place, count - 1): i for place, i in put.items()}}
    return fields | {"indices": indices, "shape": shape}


def with_size(fields: Fields, axis: int, size: int) -> Fields:
    shape = fields["shape"]
    return with_shape(fields, [*shape[:axis], size, *shape[axis + 1 :]])


def scaled(fields: Fields, factor: float) -> Fields:
    """Its longest axis takes the change."""
    shape = fields["shape"]
    if not shape:
        return fields
    return with_size(fields, shape.index(max(shape)), math.ceil(max(shape) * factor))


def as_large_as(fields: Fields, other: Fields) -> Fields | None:
    """With more indices if it needs them, as a failure may need the size. None if too many."""
    factor = output_bytes(other) / max(output_bytes(fields), 1)
    if factor <= 1:
        return fields
    return scaled(fields, factor) if math.prod(fields["shape"]) * factor <= _MOST_INDICES else None


def with_labels(fields: Fields, change: Callable[[float], float]) -> Fields:
    indices = fields["indices"] | {"cycle": list(map(change, fields["indices"]["cycle"]))}
    if put := indices.get("put"):
        indices["put"] = {place: change(label) for place, label in put.items()}
    return fields | {"indices": indices}


def with_depth(fields: Fields, depth: int) -> Fields:
    """An index near either end of the old range moves to that end, and a class stays a class."""
    old = depth_of(fields)

    def moved(label: float) -> float:
        if label > 1 and abs(label - old) <= 1:
            return label - old + depth
        if label < -1 and abs(label + old) <= 1:
            return label + old - depth
        return label % depth if 0 <= label < old else label

    return with_labels(fields, moved) | {"depth": fields["depth"] and depth}


def with_index_type(fields: Fields, name: str) -> Fields:
    """It is no valid case unless the type holds every index."""

    def converted(label: float) -> float:
        return int(label) if "float" not in name and float(label).is_integer() else label

    return with_labels(fields, converted) | {"index_dtype": name}
