"""Properties that any kernel may trip over, each with the phrase that heads a group of failures."""

import math

import numpy as np

from onehot_suite.spec.call_properties.measures import Measures, Test, in_32_bits


def _classes_collide(m: Measures) -> bool:
    if not m.has_floats:
        span = 2 ** (8 * m.index_type.itemsize)
        return any((i + span if i < span else i % span) < m.depth for i in m.indices)
    with np.errstate(over="ignore"):
        return any(
            m.is_class(near) and float(m.index_type.type(float(near))) == index
            for index in m.distinct
            if math.isfinite(index)
            for near in (int(index) - 1, int(index) + 1)
        )


def _value_past_32_bits(m: Measures) -> bool:
    with np.errstate(over="ignore"):
        return any(
            (in_32_bits(value) if isinstance(value, int) else float(np.float32(value))) != value
            for value in m.values
            if not math.isnan(value)
        )


EDGE_CASES: dict[str, tuple[str, Test]] = {
    "illegal-axis": ("the axis is outside [-rank - 1, rank]", lambda m: m.position is None),
    "inner-axis": ("the axis is legal, and not the last", lambda m: m.position in range(m.rank)),
    "scalar": ("the indices have rank 0", lambda m: m.rank == 0),
    "empty": ("there are no indices", lambda m: 0 in m.shape),
    "inferred-depth": ("the depth is left to the target", lambda m: m.call.depth is None),
    "no-classes": ("the depth is 0 or less", lambda m: m.depth <= 0),
    "negative-index": ("an index is -1 or less", lambda m: any(i < 0 for i in m.indices)),
    "wrapping-index": (
        "an index is from minus the depth to -1, which ONNX counts from the end",
        lambda m: any(map(m.wraps, m.indices)),
    ),
    "index-below-minus-depth": (
        "an index is less than minus the depth",
        lambda m: any(i < -m.depth for i in m.indices),
    ),
    "index-past-depth": (
        "an index is the depth or more",
        lambda m: any(i >= m.depth for i in m.indices),
    ),
    "index-past-32-bits": ("int32 cannot hold an index", lambda m: bool(m.narrowed)),
    "fraction-of-a-class": (
        "a float index is no whole number, and cut toward zero is from minus the depth to a class",
        lambda m: any(-m.depth - 1 < i < m.depth and i != int(i) for i in m.distinct),
    ),
    "classes-collide": (
        "counted in the index type, some class equals an index that is not its own",
        _classes_collide,
    ),
    "inverted-values": ("on is 0 and off is 1", lambda m: m.call.values.tolist() == [1, 0]),
    "run-time-depth": ("the depth is an input of the graph", lambda m: m.call.depth_at == "run"),
    "run-time-values": (
        "on and off are an input of the graph",
        lambda m: m.call.values_at == "run",
    ),
    "run-time-table": ("the table is an input of the graph", lambda m: m.call.table_at == "run"),
    "depth-vector": (
        "the depth is a vector, of one element or none",
        lambda m: bool(m.call.depth_shape),
    ),
    "dynamic-shape": (
        "the size of an axis is left open when the graph is built",
        lambda m: bool(m.call.dynamic_axes),
    ),
    "default-values": ("on, off and the type are left out", lambda m: m.call.defaults),
    "minus-zero-value": (
        "the output holds -0.0",
        lambda m: any(value == 0 and math.copysign(1, value) < 0 for value in m.values),
    ),
    "infinite-value": ("the output holds an infinity", lambda m: any(map(math.isinf, m.values))),
    "nan-value": ("the output holds NaN", lambda m: any(map(math.isnan, m.values))),
    "subnormal-value": (
        "the output holds a number below the smallest normal float32",
        lambda m: m.has_value_between(0, 2.0**-126),
    ),
    "value-past-32-bits": (
        "the output holds an integer that int32 cannot hold, or a float that float32 cannot",
        _value_past_32_bits,
    ),
    "other-values": ("on and off are not 1 and 0", lambda m: not m.call.has_plain_values),
}

DETAILS: dict[str, tuple[str, Test]] = {
    "last-axis": ("the axis is the last", lambda m: m.position == m.rank),
    "first-axis": ("the axis is the first", lambda m: m.position == 0),
    "axis-below-minus-one": ("the axis is below -1", lambda m: m.call.axis < -1),
    "axis-from-front": ("the axis is not negative", lambda m: m.call.axis >= 0),
    "other-off-value": ("off is not 0", lambda m: any(m.call.off_value.tobytes())),
    "other-on-value": ("on is not 1", lambda m: m.call.on_value.item() != 1),
    "index-at-depth": ("an index equals the depth", lambda m: m.depth in m.indices),
    "last-class": ("an index is the last class", lambda m: m.depth - 1 in m.indices),
    "zero-index": ("an index is 0", lambda m: 0 in m.indices),
    "negative-depth": ("the depth is negative", lambda m: m.depth < 0),
}
"""These only narrow a group down, so a search does not tell its findings apart by them."""
