"""The facts of a constant. A large weight is given up after a look at its first few elements."""

from dataclasses import replace

import numpy as np

from onehot_suite.models.analysis.facts import MAX_ITEMS, Count, Fact
from onehot_suite.models.analysis.ranges import Ranges, of_type
from onehot_suite.models.graph import Tensor
from onehot_targets.call import Array

_GLANCE = 256
_MAX_READ, _MAX_BYTES = 2**24, 2**18


def constant_fact(tensor: Tensor) -> Fact:
    assert tensor.read
    values = tensor.read()
    is_identity = _is_identity(values)
    if is_identity:
        ranges = Ranges.of_array(values[0, :2])
    elif values.size <= _GLANCE or (values.size <= _MAX_READ and _may_hold_indices(values)):
        ranges = Ranges.of_array(values)
    else:
        return Fact(of_type(tensor.dtype), (tensor,) if tensor.overridable else ())
    fact = Fact(ranges, count=_count_of(values, ranges), is_identity=is_identity)
    if tensor.overridable:  # Its form may still mark a site, but nothing is proved from it.
        count = fact.count and replace(fact.count, is_default=True)
        return replace(fact, ranges=of_type(tensor.dtype), origins=(tensor,), count=count)
    if values.ndim == 1 and values.size <= MAX_ITEMS and ranges.is_finite:
        return replace(fact, items=tuple(map(Fact.number, values.tolist())))
    return fact


def _may_hold_indices(values: Array) -> bool:
    """Labels, a range, or a fill. A large table of bytes is quantised."""
    ends = Ranges.of_array(values.flat[:_GLANCE]) | Ranges.of_array(values.flat[-_GLANCE:])
    is_quantised = values.itemsize == 1 and values.size > _MAX_BYTES
    return (ends.whole and not is_quantised) or ends.single is not None


def _count_of(values: Array, ranges: Ranges) -> Count | None:
    for axis, length in enumerate(values.shape, -values.ndim):
        has_the_numbers = length > 1 and ranges == Ranges.between(0, length - 1)
        if has_the_numbers and (np.moveaxis(values, axis, -1) == np.arange(length)).all():
            return Count(axis, Fact.number(length))
    return None


def _is_identity(values: Array) -> bool:
    if values.ndim != 2 or not values.shape[0] == values.shape[1] > 1:
        return False
    on, off = values[0, :2]
    return bool(on != off) and all(
        row[at] == on and np.count_nonzero(row == off) == row.size - 1
        for at, row in enumerate(values)
    )
