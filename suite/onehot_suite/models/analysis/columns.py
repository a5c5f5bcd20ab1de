"""The facts of each place along a short axis, such as the columns of a table of coordinates."""

from dataclasses import replace

import numpy as np

from onehot_suite.models.analysis import conditions, elementwise
from onehot_suite.models.analysis.facts import Fact, position_in
from onehot_suite.models.analysis.ranges import Ranges
from onehot_suite.models.analysis.tensor_facts import TensorFacts
from onehot_suite.models.graph import Node, Tensor

_REACH = 12
_MAX_COLUMNS, _MAX_READ = 8, 2**20
_KEEP_THE_LAST_AXIS = ("Reshape", "Flatten", "Squeeze", "Unsqueeze")
_FOLLOWED = ("Slice", "Cast", "Compress", "Identity", "Unique", "Expand", *_KEEP_THE_LAST_AXIS)


def columns(
    tensor: Tensor, facts: TensorFacts, axis: int = -1, reach: int = _REACH
) -> list[Fact] | None:
    """The axis is counted from the end. None unless it is known to be short."""
    if tensor.rank is not None and tensor.rank < -axis:
        return None
    width = facts.size(tensor, axis).ranges.integer
    if width and width > _MAX_COLUMNS:
        return None
    found = _told_apart(tensor, facts, axis, reach) if reach and width != 1 else None
    if found and width in (None, len(found)):
        return found
    return [facts(tensor).values()] * width if width else None


def from_the_end(axis: object, tensor: Tensor) -> int | None:
    if not isinstance(axis, int) or (axis >= 0 and tensor.rank is None):
        return None
    return axis if axis < 0 else axis - (tensor.rank or 0)


def sliced(node: Node, facts: TensorFacts) -> tuple[int, slice] | None:
    """The axis and the part that is taken, for a Slice along one axis."""
    names = enumerate(("starts", "ends", "axes"), 1)
    starts, ends, axes = (facts.integers(node, at, name) for at, name in names)
    is_unstepped = not node.input(4) or facts.integers(node, 4) == [1]
    if not (starts and ends and axes and len(axes) == 1 and is_unstepped):
        return None
    axis = from_the_end(axes[0], node.operands[0])
    return (axis, slice(starts[0], ends[0])) if axis else None


def _told_apart(tensor: Tensor, facts: TensorFacts, axis: int, reach: int) -> list[Fact] | None:
    if tensor.read and not tensor.overridable and (tensor.size or 0) <= _MAX_READ:
        return [Fact(Ranges.of_array(part)) for part in np.moveaxis(tensor.read(), axis, 0)]
    if not (node := tensor.producer) or not node.operands:
        return None
    data, operator = node.operands[0], node.operator
    own_axis = from_the_end(node.attributes.get("axis"), tensor)
    if operator == "NonZero" and axis == -2 and data.rank:
        return [position_in(facts.size(data, each), tensor) for each in range(data.rank)]
    if operator == "NonMaxSuppression" and axis == -1:  # Each row is a batch, a class and a box.
        return [position_in(facts.size(node.operands[1], each), tensor) for each in range(3)]
    if operator == "Concat" and own_axis == axis and len(node.operands) <= _MAX_COLUMNS:
        if node.attributes.get("stacks"):
            return [facts(part).values() for part in node.operands]
        parts = [columns(part, facts, axis, reach // 2) for part in node.operands]
        return None if None in parts else [column for part in parts for column in part or ()]
    if operator == "Transpose" and data.rank:
        order = facts.integers(node, 1, "perm")
        if not order and node.input(1):
            return None
        source = (order or list(range(data.rank))[::-1])[axis] % data.rank
        return columns(data, facts, source - data.rank, reach - 1)
    if operator not in _FOLLOWED or (found := columns(data, facts, axis, reach - 1)) is None:
        return None
    if operator == "Slice" and (taken := sliced(node, facts)):
        return found[taken[1]] if taken[0] == axis else found
    if operator == "Cast":
        return [elementwise.cast(column, data.dtype, tensor.dtype) for column in found]
    picks_rows = node.attributes.get("axis") == 0 and data.rank == 2 and axis == -1
    if operator == "Compress" and picks_rows:
        return _filtered(found, node, facts)
    is_as_wide = facts.size(tensor, axis).ranges.integer == len(found)
    keeps = (
        operator == "Identity"
        or (operator == "Unique" and picks_rows and tensor is node.outputs[0])
        or (
            is_as_wide
            and (operator == "Expand" or (operator in _KEEP_THE_LAST_AXIS and axis == -1))
        )
    )
    return found if keeps else None


def _filtered(found: list[Fact], compress: Node, facts: TensorFacts) -> list[Fact]:
    """Rows are kept by a test of one of their own columns, as tf2onnx does for a bincount."""
    rows, condition = compress.operands
    found = list(found)
    for tested, fact in conditions.implied(condition, True, facts).items():
        squeeze = tested.producer
        cut = squeeze.operands[0].producer if squeeze and squeeze.operator == "Squeeze" else None
        is_column = cut and cut.operator == "Slice" and cut.operands[0] is rows
        taken = sliced(cut, facts) if cut and is_column else None
        if taken and taken[0] == -1 and len(places := range(len(found))[taken[1]]) == 1:
            old = found[places[0]]
            found[places[0]] = replace(old, ranges=old.ranges & fact.ranges, bound=fact.bound)
    return found
