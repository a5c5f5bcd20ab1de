"""Properties that mark out one framework's fault, and would fit a group only by chance."""

import math

import ml_dtypes
import numpy as np

from onehot_suite.spec.call_properties.measures import Measures, Test, in_32_bits
from onehot_suite.spec.numbers import is_float, widened
from onehot_targets.call import Array

_LARGEST_BFLOAT16 = float(ml_dtypes.finfo(ml_dtypes.bfloat16).max)


def _offsets(m: Measures) -> Array:
    """Where each index points in a flat output with the classes last, if nothing checks it."""
    starts = np.arange(m.call.indices.size, dtype=np.float64) * m.depth
    return starts + m.call.indices.ravel().astype(np.float64)


def _classes(indices: Array, depth: int, *, wrap_first: bool) -> Array:
    """The class of each float index, or -1. A negative one wraps before or after it is cut."""
    with np.errstate(all="ignore"):
        indices = indices if wrap_first else np.trunc(indices.astype(np.float64))
        negative = indices.astype(np.float64) <= -(2.0**-126)  # A subnormal counts as 0.
        indices = np.where(negative, indices + indices.dtype.type(depth), indices)
        classes = np.trunc(indices.astype(np.float64))
        return np.where((classes >= 0) & (classes < depth), classes, -1)


def _index_marks_another_row(m: Measures) -> bool:
    """For some negative index, row * depth + index is an off element in the row of a valid one."""
    offsets, negative = _offsets(m), widened(m.call.indices).ravel() < 0
    strays = np.setdiff1d(offsets[negative & (offsets >= 0)], offsets[~negative])
    return bool((~negative[(strays // max(m.depth, 1)).astype(np.int64)]).any())


def _bad_indices_reach_other_rows(m: Measures) -> bool:
    """Some index is outside [-depth, depth - 1], and each such one points into the flat output."""
    indices = m.call.indices.ravel().astype(np.float64)
    offsets = (_offsets(m) + m.depth * (indices < 0))[(indices < -m.depth) | (indices >= m.depth)]
    return offsets.size > 0 and bool(((offsets >= 0) & (offsets < indices.size * m.depth)).all())


def _index_out_of_range_in_32_bits(m: Measures) -> bool:
    """As an int32, an index is outside [-depth, depth - 1]. A float saturates, and NaN is 0."""
    indices = np.nan_to_num(m.distinct).clip(-(2**31), 2**31 - 1) if m.has_floats else m.distinct
    return any(not -m.depth <= in_32_bits(int(index)) < m.depth for index in indices)


def _wraps_otherwise_as_a_float(m: Measures) -> bool:
    """A float index gets another row if the depth is added before it is cut, and not after."""
    before, after = (_classes(m.call.indices, m.depth, wrap_first=w) for w in (True, False))
    return bool((before != after).any())


def _differs_read_as_float32(m: Measures) -> bool:
    """A float64 index gets another row if the memory of the indices is read as float32."""
    indices = np.ascontiguousarray(m.call.indices, np.float64).ravel()
    misread = _classes(indices.view(np.float32)[: indices.size], m.depth, wrap_first=True)
    right = _classes(indices, m.depth, wrap_first=False)
    return bool((misread != right)[abs(indices) < 2**63].any())


def _classes_descend_after_axis(m: Measures) -> bool:
    """Clipped to the classes, the indices fall somewhere along the dimensions after the axis."""
    if m.position is None or 0 in m.shape or m.depth < 2:
        return False
    with np.errstate(invalid="ignore"):
        classes = m.call.indices.astype(np.int64).clip(0, m.depth - 1)
    return bool((np.diff(classes.reshape(-1, math.prod(m.shape[m.position :]))) < 0).any())


def _row_repeats_in_a_sequence(m: Measures) -> bool:
    """Two indices at one place of the first axis add to the same row."""
    if m.call.operation != "index_add" or m.rank < 2:
        return False
    sequences = (each.ravel().tolist() for each in m.call.indices)
    classes = ([i % m.depth for i in each if -m.depth <= i < m.depth] for each in sequences)
    return any(len(set(each)) < len(each) for each in classes)


def _moved_in_bfloat16(m: Measures) -> bool:
    """Rounded to bfloat16, a float index is cut to another whole number, at or near a class."""
    near = np.array([i for i in m.distinct if abs(i) < 2 * m.depth], np.float64)
    rounded = near.astype(ml_dtypes.bfloat16).astype(np.float64)
    return m.has_floats and bool((np.trunc(rounded) != np.trunc(near)).any())


def _is_just_above_minus_one(m: Measures) -> bool:
    """Added to the depth in its own type, a negative fraction rounds to the last class."""
    with np.errstate(over="ignore"):
        sums = (float(m.index_type.type(i + m.depth)) for i in m.distinct if -1 < i < 0)
        return m.depth - 1 in sums


def _both_zeros(m: Measures) -> bool:
    """One of on and off is 0.0 and the other -0.0, and the output holds off."""
    if not is_float(m.call.dtype) or m.call.values.tolist() != [0, 0]:
        return False
    on_sign = math.copysign(1, m.call.on_value.item())
    return any(math.copysign(1, value) != on_sign for value in m.values[::2])


SPECIFIC: dict[str, Test] = {
    "high-rank": lambda m: m.rank >= 5,
    "vector": lambda m: m.call.indices.squeeze().ndim <= 1,
    "column": lambda m: m.rank > 1 and m.shape[-1] == 1,
    "unit-dimension": lambda m: m.rank > 1 and 1 in m.shape,
    "empty-before-axis": lambda m: m.position is not None and 0 in m.shape[: m.position],
    "open-last-dimension": lambda m: m.rank > 1 and m.call.declared_shape[-1] is None,
    "axis-legal-in-32-bits": lambda m: (
        m.position is None and -m.rank - 1 <= in_32_bits(m.call.axis) <= m.rank
    ),
    # It is made on a function or model that has been called before.
    "later-call": lambda m: m.call.is_later,
    "empty-depth": lambda m: m.call.depth_shape == (0,),
    "depth-past-32-bits": lambda m: m.narrowed_depth is not None,
    "depth-valid-in-32-bits": lambda m: m.narrowed_depth is not None and m.narrowed_depth >= 0,
    "depth-zero-in-32-bits": lambda m: m.narrowed_depth == 0,
    "indices-fit-depth-in-32-bits": lambda m: (
        m.narrowed_depth is not None and all(0 <= i < m.narrowed_depth for i in m.indices)
    ),
    "depth-past-index-type": lambda m: not m.has_floats and m.depth > np.iinfo(m.index_type).max,
    "thousand-elements": lambda m: m.depth * math.prod(m.shape) >= 1024,
    "bytes-past-int64": lambda m: m.depth * math.prod(m.shape) * m.call.dtype.itemsize >= 2**63,
    "index-before-output": lambda m: bool((_offsets(m) < 0).any()),
    "index-marks-another-row": _index_marks_another_row,
    "bad-indices-reach-other-rows": _bad_indices_reach_other_rows,
    "index-is-class-in-32-bits": lambda m: any(map(m.is_class, m.narrowed)),
    "index-wraps-in-32-bits": lambda m: any(map(m.wraps, m.narrowed)),
    "index-turns-negative-in-32-bits": lambda m: any(in_32_bits(i) < 0 < i for i in m.indices),
    "index-out-of-range-in-32-bits": _index_out_of_range_in_32_bits,
    # Counted from the end, a negative index is a class that its integer type cannot hold.
    "wraps-past-index-type": lambda m: (
        m.index_type.kind == "i"
        and any(i < 0 and i + m.depth > np.iinfo(m.index_type).max for i in m.indices)
    ),
    "classes-descend-after-axis": _classes_descend_after_axis,
    "row-repeats-in-a-sequence": _row_repeats_in_a_sequence,
    "class-rounded-in-float32": lambda m: any(
        m.is_class(i) and int(np.float32(i)) != i for i in m.indices
    ),
    "index-moved-in-bfloat16": _moved_in_bfloat16,
    "just-above-minus-one": _is_just_above_minus_one,
    "repeated-index": lambda m: len(m.distinct) < m.call.indices.size,
    "float-index": lambda m: m.has_floats,
    # A float index is exactly a class other than 0.
    "whole-nonzero-class": lambda m: (
        m.has_floats and any(0 < i < m.depth and i.is_integer() for i in m.distinct)
    ),
    "wraps-otherwise-as-a-float": lambda m: m.has_floats and _wraps_otherwise_as_a_float(m),
    "differs-read-as-float32": lambda m: (
        m.index_type.name == "float64" and _differs_read_as_float32(m)
    ),
    "value-past-bfloat16": lambda m: m.has_value_between(_LARGEST_BFLOAT16, math.inf),
    "value-below-float16": lambda m: m.has_value_between(0, 2.0**-14),
    "value-past-int64": lambda m: m.call.dtype.kind == "u" and max(m.call.values.tolist()) >= 2**63,
    "same-values": lambda m: m.call.values[:1].tobytes() == m.call.values[1:].tobytes(),
    "both-zeros": _both_zeros,
}
