"""The sizes of a node's output that the format's own inference leaves open."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce

from onehot_suite.models.analysis import columns, elementwise
from onehot_suite.models.analysis.facts import ANY_SIZE, Fact, either, origins_of, product_of
from onehot_suite.models.analysis.ranges import Ranges
from onehot_suite.models.analysis.tensor_facts import TensorFacts
from onehot_suite.models.graph import Node, Tensor

Rule = Callable[[Node, TensorFacts, int], Fact | None]
"""It gives the size of the output along an axis, which is counted from the end."""
_ANY = Fact(ANY_SIZE)
_SAME_SHAPE = ("SOFTMAX", "LOG_SOFTMAX", "LOGISTIC", "TANH", "GELU", "QUANTIZE", "DEQUANTIZE")


def learn(node: Node, facts: TensorFacts) -> None:
    if rule := _RULES.get(node.operator):
        output = node.outputs[0]
        for axis in range(-(output.rank or 0), 0):
            if facts.is_open(output, axis):
                facts.learn_size(output, axis, rule(node, facts, axis) or _ANY)


def product(sizes: Sequence[Fact], divisors: Sequence[Fact] = ()) -> Fact:
    """The product of some sizes, divided by that of others."""
    symbol, left = product_of(sizes, divisors), list(sizes)
    below = Ranges.between(1, 1)
    for divisor in divisors:
        if same := next((size for size in left if size.is_same_number(divisor)), None):
            left.remove(same)
        else:
            below = below.combined(divisor.ranges.from_(1) or ANY_SIZE.from_(1), operator.mul)
    above = reduce(lambda x, y: x.combined(y.ranges, operator.mul), left, Ranges.between(1, 1))
    return Fact(above.combined(below, operator.floordiv), origins_of(left), equals=symbol)


def _sizes(tensor: Tensor, facts: TensorFacts) -> list[Fact]:
    return [facts.size(tensor, axis) for axis in range(tensor.rank or 0)]


def _given(shape: Tensor | None, node: Node, facts: TensorFacts) -> Sequence[Fact]:
    sizes = facts.items(shape) or ()
    return sizes if len(sizes) == node.outputs[0].rank else ()


def _widest(sizes: list[Fact]) -> Fact:
    """What broadcasting makes of them."""
    sizes = [size for size in sizes if size.ranges.single != 1] or sizes
    if certain := [size for size in sizes if size.ranges.low > 1 or len(sizes) == 1]:
        return certain[0]
    reached = {symbol for size in sizes for symbol in (size.equals, *size.reaches)} - {None}
    return replace(either(sizes), reaches=frozenset(reached))


def _broadcast(node: Node, facts: TensorFacts, axis: int) -> Fact:
    operands = node.operands[:1] if node.operator in ("CastLike", "CumSum") else node.operands
    return _widest([facts.size(x, axis) for x in operands if x.rank is None or x.rank >= -axis])


def _expand(node: Node, facts: TensorFacts, axis: int) -> Fact | None:
    data, given = node.operands[0], facts.items(node.input(1))
    if given is None or data.rank is None:
        return None
    sizes = [each[axis] for each in (_sizes(data, facts), given) if len(each) >= -axis]
    return _widest(sizes) if all(size.ranges.low >= 0 for size in sizes) else None


def _constant_of_shape(node: Node, facts: TensorFacts, axis: int) -> Fact | None:
    """A size below 0 is an error."""
    sizes = _given(node.input(0), node, facts)
    return replace(sizes[axis], ranges=sizes[axis].ranges & ANY_SIZE) if sizes else None


def _resize(node: Node, facts: TensorFacts, axis: int) -> Fact | None:
    stretches = node.attributes.get("keep_aspect_ratio_policy", b"stretch") == b"stretch"
    sizes = _given(node.input(3), node, facts)
    return sizes[axis] if sizes and stretches and "axes" not in node.attributes else None


def _reshape(node: Node, facts: TensorFacts, axis: int) -> Fact | None:
    data, sizes = node.operands[0], list(_given(node.input(1), node, facts))
    for at, size in enumerate(sizes):  # 0 stands for the input's size, unless all is empty.
        if size.ranges.single == 0 and not (size.origins or node.attributes.get("allowzero")):
            sizes[at] = facts.size(data, at)
        elif size.varies and 0 in size.ranges and not node.attributes.get("allowzero"):
            sizes[at] = _ANY
    if not sizes or sizes[axis].ranges.single != -1:
        return sizes[axis] if sizes else None
    del sizes[axis]
    return product(_sizes(data, facts), sizes) if data.rank is not None else None


def _flatten(node: Node, facts: TensorFacts, axis: int) -> Fact | None:
    sizes, at = _sizes(node.operands[0], facts), node.attributes.get("axis", 1)
    return product(sizes[at:] if axis == -1 else sizes[:at]) if sizes else None


def _squeezed(node: Node, facts: TensorFacts, axis: int) -> Fact | None:
    """The dimensions other than 1 keep their order."""
    data, output = node.operands[0], node.outputs[0]
    before, after = (
        [at for at in range(-(x.rank or 0), 0) if x.dimension(at) != 1] for x in (data, output)
    )
    return facts.size(data, before[after.index(axis)]) if len(before) == len(after) else None


def _gather(node: Node, facts: TensorFacts, axis: int) -> Fact | None:
    table, indices = node.operands
    if not table.rank or indices.rank is None:
        return None
    sizes, at = _sizes(table, facts), node.attributes.get("axis", 0) % table.rank
    sizes[at : at + 1] = _sizes(indices, facts)
    return sizes[axis] if len(sizes) == node.outputs[0].rank else None


def _concat(node: Node, facts: TensorFacts, axis: int) -> Fact | None:
    own = columns.from_the_end(node.attributes.get("axis"), node.outputs[0])
    if own is None or node.attributes.get("stacks"):
        return None
    sizes = [facts.size(part, axis) for part in node.operands]
    if own != axis:
        return sizes[0]
    total = reduce(lambda x, y: x.combined(y, operator.add), (size.ranges for size in sizes))
    return Fact(total, origins_of(sizes))


def _slice(node: Node, facts: TensorFacts, axis: int) -> Fact | None:
    data = node.operands[0]
    if data.rank != node.outputs[0].rank:
        return None
    size, axes = facts.size(data, axis), facts.integers(node, 3, "axes")
    starts, ends = facts.items(node.input(1)), facts.items(node.input(2))
    shorter = Fact(Ranges.between(0, size.ranges.high), size.origins)
    if not (axes and starts and ends) or facts.integers(node, 4) not in (None, [1] * len(axes)):
        return shorter
    own = [columns.from_the_end(each, data) for each in axes]
    if axis not in own:
        return size
    start, end = starts[own.index(axis)], ends[own.index(axis)]
    if end.ranges.low < 0 or (node.input(4) and facts.integers(node, 4) is None):
        return shorter
    if start.ranges.single == 0 and end.ranges.low >= size.ranges.high:
        return size
    if start.ranges.single == 0 and end.ranges.high <= size.ranges.low:
        return end
    return Fact(shorter.ranges.up_to(end.ranges.high), origins_of((size, end)))


_RULES: dict[str, Rule] = {
    **dict.fromkeys((*elementwise.RULES, "Pow", "CumSum"), _broadcast),
    **dict.fromkeys((f"tflite.{name}" for name in _SAME_SHAPE), _broadcast),
    **dict.fromkeys(("Squeeze", "Unsqueeze"), _squeezed),
    "Expand": _expand,
    "ConstantOfShape": _constant_of_shape,
    "Resize": _resize,
    "Reshape": _reshape,
    "Flatten": _flatten,
    "Gather": _gather,
    "Concat": _concat,
    "Slice": _slice,
}
