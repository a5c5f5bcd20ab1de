"""What a contract asks of a call. This shares no code with `onehot_kernels`."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from onehot_suite.limits import IMPOSSIBLE_ELEMENTS
from onehot_suite.spec.contract import Contract
from onehot_suite.spec.numbers import distinct, is_float, widened
from onehot_targets.call import Array, Call

OFF, REFUSED, UNDEFINED, NAN = -1, -2, -3, -4
Kind = Literal["value", "error", "undefined"]
Asked = tuple[Call, Kind]
"""A call, and what the contract asks for on it."""
_FATE = {"off": OFF, "error": REFUSED, "nan": NAN, "clamp": UNDEFINED, "undefined": UNDEFINED}
"""For an index that has no class, not even a nearest one."""


@dataclass(frozen=True, eq=False)
class Expectation:
    kind: Kind
    reason: str
    call: Call
    """The call in plain form, with its depth inferred."""
    classes: Array | None = None
    """For each index its hot class, OFF, NAN, REFUSED or UNDEFINED. None if no shape is right."""

    def output(self) -> Array:
        """The whole output, with an off row for an index that is refused or undefined."""
        call = self.call
        assert self.classes is not None
        rows = np.full((self.classes.size, call.shape[call.position]), call.off_value, call.dtype)
        for row, hot in zip(rows, self.classes.flat, strict=True):
            if hot >= 0:
                row[hot] = call.on_value
            elif hot == NAN:
                row[:] = np.nan
        return np.moveaxis(rows.reshape(*self.classes.shape, rows.shape[1]), -1, call.position)


def hot_class(index: float, depth: int, contract: Contract) -> int:
    """The class that one index makes hot, or else OFF, NAN, REFUSED or UNDEFINED."""
    if isinstance(index, float):
        rule = contract.float_indices.rule
        if rule == "undefined" and not index.is_integer():
            return UNDEFINED
        if rule != "truncate" and not abs(index) < 2**63:
            return UNDEFINED
        if not math.isfinite(index):
            return _FATE[contract.out_of_range.rule]
        index = math.trunc(index)
    if contract.ignored_label and index == contract.ignored_label.rule:
        return OFF
    fate = contract.negative.rule if index < 0 else contract.out_of_range.rule
    if fate == "wrap":
        index, fate = index + depth, contract.out_of_range.rule
    if 0 <= index < depth or (fate == "clamp" and depth):
        return min(max(index, 0), depth - 1)
    return _FATE[fate]


def hot_classes(indices: Array, depth: int, contract: Contract) -> Array:
    flat = widened(indices).ravel()
    is_integer = flat.size > 0 and np.can_cast(flat.dtype, np.int64)
    if is_integer and (high := int(flat.max())) - (low := int(flat.min())) < flat.size // 64:
        found, places = list(range(low, high + 1)), flat.astype(np.int64) - low  # No sorting.
    else:
        found, places = (values := distinct(flat)).tolist(), np.searchsorted(values, flat)
    classes = np.array([hot_class(i, depth, contract) for i in found], np.int64)
    return classes[places].reshape(indices.shape)


def expect(call: Call, contract: Contract) -> Expectation:
    if call.output_shape:
        if fault := declared_shape_fault(call):
            return Expectation("error", fault, call)
        call = plain_form(call)
    if not call.has_legal_axis:
        return Expectation(contract.illegal_axis.rule, "the axis is illegal", call)
    if call.depth_shape == (0,):
        return Expectation("error", "the depth is an empty vector", call)
    if _is_past_max_rank(call, contract):
        assert contract.past_max_rank
        return Expectation(contract.past_max_rank.rule, "the rank is too high", call)
    if contract.column and call.indices.ndim > 1 and call.indices.shape[-1] == 1:
        call = replace(call, indices=call.indices[..., 0], axis=-1)
    depth = inferred_depth(call.indices) if call.depth is None else call.depth
    if depth is None:
        return Expectation(contract.nothing_to_infer.rule, "no depth can be inferred", call)
    call = replace(call, depth=depth)
    if depth < 0:
        return Expectation(contract.negative_depth.rule, "the depth is negative", call)
    if depth * max(call.indices.size, 1) >= IMPOSSIBLE_ELEMENTS:
        kind: Literal["error", "undefined"] = "error" if call.indices.size else "undefined"
        return Expectation(kind, "no memory holds an output of this shape", call)

    classes = hot_classes(call.indices, depth, contract)
    if not is_float(call.dtype):
        classes = np.where(classes == NAN, UNDEFINED, classes)
    rules = [
        ((classes == REFUSED).any(), "error", "an index is out of range"),
        (depth == 0, contract.zero_depth.rule, "the depth is 0"),
        (classes.ndim == 0, contract.scalar.rule, "the input is a scalar"),
        (classes.size == 0, contract.empty.rule, "the input is empty"),
        ((classes == UNDEFINED).any(), "undefined", "the contract has no rule for an index"),
    ]
    for kind in ("error", "undefined"):
        for applies, rule, reason in rules:
            if applies and rule == kind:
                return Expectation(kind, reason, call, classes)
    return Expectation("value", "", call, classes)


def _is_past_max_rank(call: Call, contract: Contract) -> bool:
    most = contract.signature.max_rank
    return bool(contract.past_max_rank) and most is not None and call.indices.ndim > most


def inferred_depth(indices: Array) -> int | None:
    if indices.size == 0 or not np.isfinite(indices).all():
        return None
    largest = int(indices.max().item())
    return largest + 1 if largest >= 0 else None


def declared_shape_fault(call: Call) -> str | None:
    """Why clDNN refuses this configuration, if it does."""
    assert call.output_shape is not None
    if call.axis > 3:
        return "the axis is above 3"
    if call.indices.shape[0] != 1:
        return "the input batch is not 1"
    if (
        call.output_shape[: call.axis] + call.output_shape[call.axis + 1 :]
        != call.indices.shape[1:]
    ):
        return "the output shape, less the one-hot axis, is not the input's (f, y, x)"
    return None


def plain_form(call: Call) -> Call:
    """The plain call that a valid call in clDNN's form stands for."""
    assert call.output_shape is not None
    depth = call.output_shape[call.axis]
    if not isinstance(call.layout, str):
        order = tuple(axis - 1 for axis in call.memory_order if axis)
        call = replace(call, layout=call.layout[1:], memory_order=order)
    return replace(call, indices=call.indices[0], depth=depth, output_shape=None)


def _with_vector(call: Call, indices: Array) -> Call:
    layout = call.layout if isinstance(call.layout, str) else "dense"
    return replace(call, indices=indices, axis=-1, layout=layout, memory_order=())


def without_faults(call: Call, contract: Contract) -> Call:
    """The same call with whatever makes it an error taken out."""
    if call.output_shape:
        indices = np.zeros((1, *call.indices.shape[1:]), call.indices.dtype)
        return replace(call, indices=indices, axis=3, output_shape=(*indices.shape[1:], 3))
    if not call.has_legal_axis:
        call = replace(call, axis=-1)
    if call.depth_shape == (0,):
        call = replace(call, depth_shape=(1,))
    if _is_past_max_rank(call, contract):
        call = _with_vector(call, call.indices.ravel())
    if (call.indices.ndim == 0 and contract.scalar.rule == "undefined") or (
        call.indices.size == 0 and contract.empty.rule == "undefined"
    ):  # The target is free to refuse these, so they would prove nothing.
        call = _with_vector(call, np.zeros(1, call.indices.dtype))
    expected = expect(call, contract)
    if expected.classes is None or expected.call.depth == 0:
        call = replace(call, depth=3)
        expected = expect(call, contract)
    assert expected.classes is not None
    indices = call.indices.copy()
    indices[expected.classes.reshape(indices.shape) < OFF] = 0
    return replace(call, indices=indices)
