"""Operators that move elements about, make tensors, or turn shapes and positions into values."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from onehot_suite.models.analysis import columns, conditions, dimensions, elementwise
from onehot_suite.models.analysis.facts import (
    ANY_LENGTH,
    ANY_SIZE,
    Bound,
    Count,
    Fact,
    either,
    origins_of,
    position_in,
)
from onehot_suite.models.analysis.ranges import Ranges, of_type
from onehot_suite.models.analysis.tensor_facts import TensorFacts
from onehot_suite.models.graph import Node, Tensor

Rule = Callable[[Node, TensorFacts], list[Fact]]
"""It gives a fact for each of the first outputs that it knows of."""


def _arg_extreme(node: Node, facts: TensorFacts) -> list[Fact]:
    axis = facts.integers(node, 1, "axis") if node.input(1) else [node.attributes.get("axis", 0)]
    size = facts.size(node.operands[0], axis[0]) if axis else Fact(ANY_SIZE)
    return [position_in(size, node.outputs[0])]


def _top_k(node: Node, facts: TensorFacts) -> list[Fact]:
    data = node.operands[0]
    size = facts.size(data, node.attributes.get("axis", -1))
    return [facts(data).values(), position_in(size, node.outputs[1])]


def _shape(node: Node, facts: TensorFacts) -> list[Fact]:
    data = node.operands[0]
    start, end = node.attributes.get("start", 0), node.attributes.get("end")
    if data.rank is None:
        return [Fact(ANY_SIZE, (ANY_LENGTH,))]
    return [Fact.vector([facts.size(data, axis) for axis in range(data.rank)[start:end]])]


def _size(node: Node, facts: TensorFacts) -> list[Fact]:
    data = node.operands[0]
    if data.rank is None:
        return [Fact(of_type(node.outputs[0].dtype).from_(0), (ANY_LENGTH,))]
    size = dimensions.product([facts.size(data, axis) for axis in range(data.rank)])
    return [replace(size, ranges=size.ranges & of_type(node.outputs[0].dtype))]


def _range(node: Node, facts: TensorFacts) -> list[Fact]:
    start, limit, step = map(facts, node.operands)
    dtype, origins = node.outputs[0].dtype, origins_of((start, limit, step))
    is_count = (start.ranges.single, step.ranges.single) == (0, 1)
    count = Count(-1, limit.values()) if is_count else None
    if not dtype or dtype.kind not in "iu":
        whole = is_count and limit.ranges.whole and limit.ranges.high <= 2**11
        ranges = Ranges.between(0, limit.ranges.high - 1) if whole else of_type(dtype)
        return [Fact(ranges, origins, count=count)]
    if step.ranges.high < 0:
        return [Fact(Ranges.between(limit.ranges.low + 1, start.ranges.high), origins)]
    if step.ranges.low <= 0:
        ends = start.ranges | limit.ranges
        return [Fact(Ranges.between(ends.low, ends.high), origins)]
    bound = None if limit.equals is None else Bound(limit.equals)
    ranges = Ranges.between(start.ranges.low, limit.ranges.high - 1)
    return [Fact(ranges, origins, bound=bound, count=count)]


def _constant_of_shape(node: Node, facts: TensorFacts) -> list[Fact]:
    if "value" not in node.attributes:
        return [Fact.number(0)]
    value = node.attributes["value"]
    return [] if value is None else [Fact(Ranges.of_array(value))]


def _eye_like(node: Node, facts: TensorFacts) -> list[Fact]:
    rows, columns = (facts.size(node.operands[0], axis) for axis in (0, 1))
    is_identity = rows.is_same_number(columns) and not node.attributes.get("k")
    return [Fact(Ranges.between(0, 1), is_identity=is_identity)]


def _resize(node: Node, facts: TensorFacts) -> list[Fact]:
    is_nearest = node.attributes.get("mode", b"nearest") == b"nearest"
    fills = node.attributes.get("coordinate_transformation_mode") == b"tf_crop_and_resize"
    return [facts(node.operands[0]).values()] if is_nearest and not fills else []


def _reshaped(node: Node, facts: TensorFacts) -> list[Fact]:
    data, output = node.operands[0], node.outputs[0]
    fact = facts(data)
    items = fact.items if output.rank == 1 else None
    return [replace(fact.values(), items=items, count=_reshaped_count(node, facts))]


def _reshaped_count(node: Node, facts: TensorFacts) -> Count | None:
    """A range that is not repeated goes to the one axis that is left with a size other than 1."""
    data, output = node.operands[0], node.outputs[0]
    if not (count := facts(data).count) or len(_long_axes(data, facts)) != 1:
        return None
    axes = _long_axes(output, facts)
    return replace(count, axis=axes[0]) if len(axes) == 1 else None


def _long_axes(tensor: Tensor, facts: TensorFacts) -> list[int]:
    axes = range(-(tensor.rank or 0), 0)
    return [axis for axis in axes if facts.size(tensor, axis).ranges.single != 1]


def _repeated(node: Node, facts: TensorFacts) -> list[Fact]:
    fact, output = facts(node.operands[0]), node.outputs[0]
    count = fact.count
    if count and node.operator == "Tile":
        repeats = facts.items(node.input(1))
        count = count if repeats and repeats[count.axis].ranges.single == 1 else None
    is_known = output.shape is not None and None not in output.shape
    is_same = is_known and output.shape == node.operands[0].shape
    return [fact if is_same else replace(fact.values(), count=count)]


def _transposed(node: Node, facts: TensorFacts) -> list[Fact]:
    fact, rank = facts(node.operands[0]), node.operands[0].rank or 0
    order = facts.integers(node, 1, "perm") or list(range(rank))[::-1]
    count = None
    if fact.count and (axis := rank + fact.count.axis) in order:
        count = replace(fact.count, axis=order.index(axis) - rank)
    return [replace(fact.values(), count=count, is_identity=fact.is_identity)]


def _gather(node: Node, facts: TensorFacts) -> list[Fact]:
    items, places = facts.items(node.input(0)), facts.integers(node, 1)
    shape = node.operands[0].producer
    if shape and shape.operator == "Shape" and not (items or shape.attributes) and places:
        return [Fact.vector([facts.size(shape.operands[0], axis) for axis in places])]
    if items and places and all(-len(items) <= place < len(items) for place in places):
        return [Fact.vector([items[place] for place in places])]
    found = _columns(node, facts, node.attributes.get("axis", 0)) if places else None
    if found and places and all(-len(found) <= place < len(found) for place in places):
        return [either([found[place] for place in places])]
    return _picked_by_indices(node, facts)


def _columns(node: Node, facts: TensorFacts, axis: object) -> list[Fact] | None:
    """Those of a node's data, if that is computed and may hold coordinates."""
    data = node.operands[0]
    own = columns.from_the_end(axis, data)
    is_integer = data.producer and data.dtype and data.dtype.kind in "iu"
    return columns.columns(data, facts, own) if own and is_integer else None


def _picked_by_indices(node: Node, facts: TensorFacts) -> list[Fact]:
    operands = [facts(tensor) for tensor in node.operands]
    if node.operator == "GatherND" and (mask := _mask_of(node)):
        operands[0] = conditions.chosen(mask, True, node.operands[0], facts)
    return [replace(operands[0].values(), origins=origins_of(operands))]


def _slice(node: Node, facts: TensorFacts) -> list[Fact]:
    data = node.operands[0]
    starts, ends = facts.integers(node, 1, "starts"), facts.integers(node, 2, "ends")
    is_plain = not node.input(4) or facts.integers(node, 4) == [1]
    if (items := facts.items(data)) and starts and ends and is_plain:
        return [Fact.vector(items[starts[0] : ends[0]])]
    taken = columns.sliced(node, facts)
    if taken and (found := _columns(node, facts, taken[0])) and found[taken[1]]:
        return [either(found[taken[1]])]
    bounds = (facts.items(node.input(at)) or () for at in (1, 2))
    is_square = all(len(pair) == 2 and pair[0].is_same_number(pair[1]) for pair in bounds)
    is_unstepped = not node.input(4) or facts.integers(node, 4) == [1, 1]
    is_identity = facts(data).is_identity and is_square and is_unstepped
    return [replace(_part(node, facts), is_identity=is_identity)]


def _part(node: Node, facts: TensorFacts) -> Fact:
    """Positions that are cut from a list, or added to it, depend on where that is done."""
    data = facts(node.operands[0]).values()
    return data if data.varies else replace(data, origins=origins_of(map(facts, node.operands)))


def _split(node: Node, facts: TensorFacts) -> list[Fact]:
    found = _columns(node, facts, node.attributes.get("axis", 0))
    is_one_each = found and len(found) == len(node.outputs)
    is_even = not (node.input(1) or "split" in node.attributes)
    if found and is_one_each and (is_even or set(facts.integers(node, 1, "split") or ()) == {1}):
        return found
    return [_part(node, facts)] * len(node.outputs)


def _summed(node: Node, facts: TensorFacts) -> list[Fact]:
    """A running or a total sum of whole numbers, as of a mask for positions or for a length."""
    data, dtype = node.operands[0], node.outputs[0].dtype
    if data.read or not (dtype and (terms := facts(data).ranges).whole and terms.is_finite):
        return []
    axes = facts.integers(node, 1, "axes") or (range(data.rank) if data.rank else None)
    count = dimensions.product([facts.size(data, axis) for axis in axes]) if axes else None
    if not count or node.attributes.get("noop_with_empty_axes"):
        return []
    least = int(node.operator == "CumSum" and not node.attributes.get("exclusive"))
    counts = Ranges.between(least, max(count.ranges.high, 1))
    total = Ranges.between(terms.low, terms.high).combined(counts, lambda x, y: x * y)
    is_exact = elementwise.is_lossless(Fact(total), np.dtype(np.int64), dtype)
    if not (is_exact and total <= of_type(dtype)):
        total = of_type(dtype)
    return [Fact(total, origins_of((facts(data), count)))]


def _dequantized(node: Node, facts: TensorFacts) -> list[Fact]:
    """Only a square weight is read, as it may be an identity."""
    table = node.operands[0]
    is_square = table.read and table.rank == 2 and table.dimension(0) == table.dimension(1)
    is_identity = is_square and node.operands[1].size == 1 and facts(table).is_identity
    return [Fact(of_type(node.outputs[0].dtype), is_identity=True)] if is_identity else []


def _concat(node: Node, facts: TensorFacts) -> list[Fact]:
    parts = [facts.items(tensor) for tensor in node.operands]
    if node.outputs[0].rank == 1 and None not in parts:
        return [Fact.vector([item for part in parts for item in part or ()])]
    return [either([facts(tensor) for tensor in node.operands]).values()]


def _pad(node: Node, facts: TensorFacts) -> list[Fact]:
    padding = (
        facts(value) if (value := node.input(2)) else Fact.number(node.attributes.get("value", 0))
    )
    return [either([_part(node, facts), padding]).values()]


def _picked(node: Node, facts: TensorFacts) -> list[Fact]:
    return [facts(node.operands[0]).values()]


def _reduced(node: Node, facts: TensorFacts) -> list[Fact]:
    """Over no elements, these give the extreme of the type."""
    data = node.operands[0]
    sizes = (facts.size(data, axis) for axis in range(-(data.rank or 0), 0))
    has_elements = data.size or (data.rank and all(size.ranges.low > 0 for size in sizes))
    return _picked(node, facts) if has_elements else []


def _scatter(node: Node, facts: TensorFacts) -> list[Fact]:
    if node.attributes.get("reduction", b"none") not in (b"none", b"min", b"max"):
        return []
    data, indices, updates = map(facts, node.operands)
    if mask := _mask_of(node):
        data = conditions.chosen(mask, False, node.operands[0], facts)
    return [replace(either([data, updates]).values(), origins=origins_of((data, indices, updates)))]


def _mask_of(node: Node) -> Tensor | None:
    """That of x[mask] or x[mask] = value, which take every element at which it holds."""
    data, indices = node.operands[:2]
    transpose = indices.producer
    if not node.operator.endswith("ND") or node.attributes.get("batch_dims"):
        return None
    if node.attributes.get("reduction", b"none") != b"none":
        return None
    if (
        not transpose
        or transpose.operator != "Transpose"
        or transpose.attributes.get("perm") == [0, 1]
    ):
        return None
    places = transpose.operands[0].producer
    mask = places.operands[0] if places and places.operator == "NonZero" else None
    lines_up = (
        mask and mask.shape is not None and None not in mask.shape and mask.shape == data.shape
    )
    return mask if lines_up else None


def _one_hot(node: Node, facts: TensorFacts) -> list[Fact]:
    indices, depth, *values = map(facts, node.operands)
    facts.learn_size(node.outputs[0], node.attributes.get("axis", -1), depth)
    is_identity = bool(
        indices.count and node.operands[0].rank == 1 and indices.count.length.is_same_number(depth)
    )
    origins = origins_of((indices, *values))
    return [Fact(either(values).ranges, origins, is_identity=is_identity)]


def _non_zero(node: Node, facts: TensorFacts) -> list[Fact]:
    """Before there was Range, exporters counted with the places of a vector of ones."""
    data = node.operands[0]
    if not data.rank:
        return []
    if data.rank > 1:
        sizes = (facts.size(data, axis) for axis in range(data.rank))
        return [either([position_in(size, node.outputs[0]) for size in sizes])]
    size = facts.size(data, 0)
    if 0 in facts(data).ranges:
        return [position_in(size, node.outputs[0])]
    return [
        replace(position_in(size, node.outputs[0]), origins=size.origins, count=Count(-1, size))
    ]


RULES: dict[str, Rule] = {
    "Identity": lambda node, facts: [facts(node.operands[0])],
    **dict.fromkeys(("ArgMax", "ArgMin"), _arg_extreme),
    "TopK": _top_k,
    "Multinomial": lambda node, facts: [
        position_in(facts.size(node.operands[0], 1), node.outputs[0])
    ],
    "NonZero": _non_zero,
    "Shape": _shape,
    "Range": _range,
    "ConstantOfShape": _constant_of_shape,
    "EyeLike": _eye_like,
    "OneHot": _one_hot,
    "Resize": _resize,
    **dict.fromkeys(("Reshape", "Flatten", "Squeeze", "Unsqueeze"), _reshaped),
    **dict.fromkeys(("Expand", "Tile"), _repeated),
    "Transpose": _transposed,
    "Gather": _gather,
    **dict.fromkeys(("GatherElements", "GatherND", "Compress"), _picked_by_indices),
    "Slice": _slice,
    "Concat": _concat,
    "Pad": _pad,
    "Split": _split,
    "Size": _size,
    "DequantizeLinear": _dequantized,
    **dict.fromkeys(("CumSum", "ReduceSum"), _summed),
    **dict.fromkeys(("Unique", "ReverseSequence", "DepthToSpace", "SpaceToDepth"), _picked),
    **dict.fromkeys(("ReduceMax", "ReduceMin"), _reduced),
    **dict.fromkeys(("Scatter", "ScatterElements", "ScatterND"), _scatter),
}
