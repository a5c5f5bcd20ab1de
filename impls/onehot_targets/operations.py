"""The operations that imply a one-hot: how each is called, and how its result is read."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from onehot_targets.call import Array, Call
from onehot_targets.operands import TABLE_WIDTH, logit_step

Spelling = Callable[[Any, Any, int], Any]
"""An operation in one framework's words. It takes the indices, the operand and the depth."""


def bound(call: Call, spelling: Spelling, as_weight: Callable[[Array], Any]) -> Callable[..., Any]:
    """The operation as a function of `call.inputs`."""
    depth = call.shape[-1]
    if call.has_weight:
        table = as_weight(call.operand)
        return lambda indices: spelling(indices, table, depth)
    return lambda indices, operand: spelling(indices, operand, depth)


def result_shapes(call: Call) -> list[tuple[int, ...]]:
    """Those that the operation's own result may have."""
    shape, depth = call.indices.shape, call.shape[-1]
    if call.operation == "take_along_axis":
        return [shape, (*shape, 1)]
    if call.operation == "scatter":
        return [(*shape, depth)]
    if call.operation == "index_add":
        return [(depth, call.operand.shape[-1])]
    return [shape] if call.operation == "cross_entropy" else [(*shape, TABLE_WIDTH)]


def implied_one_hot(call: Call, result: Array) -> Array:
    """1 at the row that each index used, all 0 if it used none, and NaN for anything else."""
    count, depth = call.indices.size, call.shape[-1]
    places, got = np.arange(count)[:, None], result.astype(np.float64)
    with np.errstate(invalid="ignore"):
        if call.operation == "scatter":
            hot = _if_binary(got.reshape(count, depth) / (places + 1))
        elif call.operation == "index_add":
            hot = _if_binary(got.T[:count])
        elif call.operation == "take_along_axis":
            got = got.reshape(count, 1)
            hot = _marked(got - 1 - places * depth, got == 0, depth)
        elif call.operation == "cross_entropy":
            got = got.reshape(count, 1)
            hot = _marked((_steps_down(got, depth) + places) % depth, got == 0, depth)
        else:
            got = got.reshape(count, TABLE_WIDTH)
            hot = _marked((got - 1 - np.arange(TABLE_WIDTH)) / TABLE_WIDTH, got == 0, depth)
    return hot.astype(result.dtype, copy=False).reshape(call.shape)


def _steps_down(losses: Array, depth: int) -> Array:
    """How many classes lie between the largest logit and the label's. NaN for no class's loss."""
    step = logit_step(depth)
    steps = (losses - np.log(np.exp(-step * np.arange(depth)).sum())) / step
    whole = steps.round()
    return np.where((abs(steps - whole) < 0.25) & (whole >= 0) & (whole < depth), whole, np.nan)


def _marked(rows: Array, is_zero: Array, depth: int) -> Array:
    """`rows` has, for each element of each index's result, the row that the element names."""
    row = rows[:, 0]
    is_named = (row == rows.T).all(0) & (row >= 0) & (row < depth) & (row % 1 == 0)
    hot = np.zeros((len(rows), depth), np.float32)
    hot[is_named, row[is_named].astype(int)] = 1
    hot[~is_named & ~is_zero.all(1)] = np.nan
    return hot


def _if_binary(hot: Array) -> Array:
    return np.where(((hot == 0) | (hot == 1)).all(1, keepdims=True), abs(hot), np.nan)
