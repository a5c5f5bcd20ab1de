"""One-hots: the operators that are one, and the lookups and scatters that make one."""

from dataclasses import replace

from onehot_suite.models.analysis.facts import Fact
from onehot_suite.models.analysis.ranges import Ranges
from onehot_suite.models.analysis.tensor_facts import TensorFacts
from onehot_suite.models.finding.lookups import Finder
from onehot_suite.models.graph import Node, Tensor
from onehot_suite.models.sites import REACH, Site


def as_one_hot(site: Site, facts: TensorFacts) -> Site:
    """Marks a lookup in an identity, and a scatter of a constant or a count into a fill."""
    if not (table := site.table):
        return site
    if site.pattern in ("Gather", "GatherND") and table.rank == 2 and site.width == 1:
        is_oblong = table.read and table.dimension(0) != table.dimension(1)  # It need not be read.
        is_plain = not (is_oblong or site.node.attributes.get("batch_dims"))
        return replace(site, is_one_hot=is_plain and facts(table).is_identity)
    if not site.is_scatter or (site.column is not None and table.rank not in (None, site.width)):
        return site
    updates = site.node.operands[2]
    on, off = _fill(updates, facts), _fill(table, facts)
    if off is None or not (on is not None or _are_counts(updates)):
        return site
    rank = table.rank if site.column is None else site.width
    is_range_check = site.column is None and on == off and table.size == 1
    return replace(site, is_one_hot=True, rank=rank, is_range_check=is_range_check)


def _site(node: Node, indices: Tensor, facts: TensorFacts, depth: Fact, axis: int) -> Site:
    pattern, slot = node.operator.rpartition(".")[2], node.inputs.index(indices)
    rank = None if indices.rank is None else indices.rank + 1
    rank = node.outputs[0].rank if pattern == "Equal" else rank
    return Site(
        node, pattern, indices, facts(indices), depth, axis, rank, None, slot, is_one_hot=True
    )


def _one_hot(node: Node, facts: TensorFacts) -> list[Site]:
    indices, depth = node.operands[:2]
    site = _site(node, indices, facts, _as_integer(facts(depth)), node.attributes.get("axis", -1))
    return [replace(site, depth_dtype=depth.dtype)]


def _as_integer(depth: Fact) -> Fact:
    if depth.ranges.whole or not depth.ranges.is_finite:
        return depth
    return Fact(depth.ranges.mapped(int, whole=True), depth.origins)


def _equal(node: Node, facts: TensorFacts) -> list[Site]:
    for indices, classes in (node.operands, node.operands[::-1]):
        count = facts(classes).count if facts(indices).varies else None
        if count and not _runs_along(indices, count.axis, count.length, facts):
            site = _site(node, indices, facts, count.length, count.axis)
            return [replace(site, can_be_fed=count.is_default, overflows=count.overflows)]
    return []


def _runs_along(tensor: Tensor, axis: int, length: Fact, facts: TensorFacts) -> bool:
    """If so, it is compared with the range place by place, as in an accuracy."""
    for _ in range(REACH):
        if tensor.rank is not None and tensor.rank < -axis:
            return False
        size = facts.size(tensor, axis)
        both_dynamic = isinstance(tensor.dimension(axis), str) and length.ranges.single is None
        may_match = size.ranges.low > 1 or size.is_same_number(length) or both_dynamic
        if size.ranges.single == 1 or not may_match:
            return False
        if not (
            tensor.producer and tensor.producer.operator in ("Expand", "Tile", "Cast", "Identity")
        ):
            break
        tensor = tensor.producer.operands[0]
    return True


def _fill(tensor: Tensor, facts: TensorFacts, reach: int = REACH) -> float | None:
    """The one value that it holds, if only by default."""
    if tensor.overridable and tensor.read:
        return Ranges.of_array(tensor.read()).single
    value, node = facts(tensor).ranges.single, tensor.producer
    if value is None and reach and node and node.operator in ("Concat", "Slice"):
        parts = node.operands if node.operator == "Concat" else node.operands[:1]
        fills = {_fill(part, facts, reach // 2) for part in parts}
        return fills.pop() if len(fills) == 1 else None
    is_product = value is None and node and node.operator == "Mul"
    if is_product and node and any(facts(each).ranges.single == 0 for each in node.operands):
        return 0
    return value


def _are_counts(updates: Tensor) -> bool:
    """Of how often each index occurs."""
    for _ in range(REACH):
        if not (node := updates.producer) or node.operator not in ("Compress", "Cast", "Unique"):
            return False
        if node.operator == "Unique":
            return updates in node.outputs[3:]
        updates = node.operands[0]
    return False


def _encoder(node: Node, facts: TensorFacts) -> list[Site]:
    listed = node.attributes.get("cats_int64s") or node.attributes.get("cats_strings") or ()
    site = _site(node, node.operands[0], facts, Fact.number(len(listed)), -1)
    return [replace(site, categories=tuple(listed))]


FINDERS: dict[str, Finder] = {
    "OneHot": _one_hot,
    "Equal": _equal,
    "ai.onnx.ml.OneHotEncoder": _encoder,
}
