"""Finds the places in a model that compute a one-hot, in each form that exporters write."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from onehot_suite.models.analysis.columns import columns
from onehot_suite.models.analysis.facts import Bound, Fact
from onehot_suite.models.analysis.ranges import DType, Ranges
from onehot_suite.models.analysis.tensor_facts import TensorFacts
from onehot_suite.models.graph import Model, Node, Tensor, taking_apart
from onehot_targets.call import Pattern

_REACH = 8
_MOVES = ("Identity", "Reshape", "Flatten", "Squeeze", "Unsqueeze", "Transpose")


@dataclass(frozen=True, eq=False)
class Site:
    node: Node
    pattern: Pattern
    indices: Tensor
    index: Fact
    """Of the values that name a class."""
    depth: Fact
    axis: int
    """Where the classes lie in the output."""
    rank: int | None
    """That of the output."""
    depth_dtype: DType = None
    categories: tuple[int | bytes, ...] = ()
    """Those of a OneHotEncoder, which stand in place of 0 to depth - 1."""
    can_be_fed: bool = False
    """The classes that it compares with are only a default, so a caller may give any others."""
    overflows: bool = False
    """The classes that it compares with are counted in a type that may not hold them."""
    is_range_check: bool = False
    """It changes nothing, and is there to refuse an index. `fix` writes these."""

    def __post_init__(self) -> None:
        if self.rank is not None and not -self.rank <= self.axis < self.rank:
            raise ValueError("the axis is outside the rank")

    @property
    def classes(self) -> Ranges:
        """The indices that are valid at any depth that the site may have."""
        if self.pattern == "OneHotEncoder":
            return Ranges.of((each, each) for each in self.categories if isinstance(each, int))
        return Ranges.between(0, self.depth.ranges.low - 1)

    @property
    def has_own_categories(self) -> bool:
        return self.categories != tuple(range(len(self.categories)))

    @property
    def matches_classes(self) -> bool:
        """Whether an index is valid by being equal to a class, and not by lying in a range."""
        return self.has_own_categories or self.can_be_fed

    @property
    def has_text_categories(self) -> bool:
        return any(isinstance(category, bytes) for category in self.categories)

    @property
    def is_in_range(self) -> bool:
        if self.pattern == "OneHotEncoder":  # Past their limit, spans hold more than was put in.
            exact = sum(high - low + 1 for low, high in self.classes.spans) == len(
                set(self.categories)
            )
            return exact and self.index.ranges <= self.classes
        return self.index.indexes(self.depth)


def find_sites(model: Model, facts: TensorFacts) -> list[Site]:
    nodes = (node for graph in model.graphs for node in graph.walk() if node.operator in _FINDERS)
    sites = []
    for node in nodes:
        with taking_apart(node, model):
            sites.append(_FINDERS[node.operator](node, facts))
    return [_with_inferred_depth(site, facts) for site in sites if site]


def unmoved(tensor: Tensor, *others: str) -> Tensor:
    """The tensor whose elements these are, in another shape or after the `others` operators."""
    for _ in range(_REACH):
        if tensor.producer and tensor.producer.operator in (*_MOVES, *others):
            tensor = tensor.producer.operands[0]
    return tensor


def _with_inferred_depth(site: Site, facts: TensorFacts) -> Site:
    """Every index is below a depth that is the largest of them plus 1."""
    symbol = site.depth.equals
    total = unmoved(symbol).producer if isinstance(symbol, Tensor) else None
    if not total or total.operator != "Add" or site.pattern == "ScatterND":
        return site
    for largest, step in (total.operands, total.operands[::-1]):
        node = unmoved(largest).producer
        is_largest = (
            node
            and node.operator == "ReduceMax"
            and unmoved(node.operands[0]) is unmoved(site.indices)
        )
        if is_largest and facts(step).ranges.single == 1:
            return replace(site, index=replace(site.index, bound=Bound(symbol)))
    return site


def _one_hot(node: Node, facts: TensorFacts) -> Site:
    indices, depth = node.operands[:2]
    return Site(
        node,
        "OneHot",
        indices,
        facts(indices),
        _as_integer(facts(depth)),
        node.attributes.get("axis", -1),
        None if indices.rank is None else indices.rank + 1,
        depth.dtype,
    )


def _as_integer(depth: Fact) -> Fact:
    if depth.ranges.whole or not depth.ranges.is_finite:
        return depth
    return Fact(depth.ranges.mapped(int, whole=True))


def _equal(node: Node, facts: TensorFacts) -> Site | None:
    for indices, classes in (node.operands, node.operands[::-1]):
        count = facts(classes).count if facts(indices).origins else None
        if count and not _runs_along(indices, count.axis, count.length, facts):
            place = count.axis, node.outputs[0].rank
            site = Site(node, "Equal", indices, facts(indices), count.length, *place)
            return replace(site, can_be_fed=count.is_default, overflows=count.overflows)
    return None


def _runs_along(tensor: Tensor, axis: int, length: Fact, facts: TensorFacts) -> bool:
    """If so, it is compared with the range place by place, as in an accuracy."""
    for _ in range(_REACH):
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


def _gather(node: Node, facts: TensorFacts) -> Site | None:
    table, indices = node.operands
    if table.rank != 2 or not facts(indices).origins:
        return None
    depth = facts.size(table, node.attributes.get("axis", 0))
    is_oblong = table.read and table.dimension(0) != table.dimension(1)  # So it need not be read.
    if is_oblong or not facts(table).is_identity:
        return None
    is_nd = node.operator == "GatherND"
    if is_nd and (node.attributes.get("batch_dims") or facts.size(indices, -1).ranges.single != 1):
        return None
    axis = 0 if node.attributes.get("axis", 0) % 2 else -1
    pattern: Pattern = "GatherND" if is_nd else "Gather"
    return Site(node, pattern, indices, facts(indices), depth, axis, node.outputs[0].rank)


def _scatter(node: Node, facts: TensorFacts) -> Site | None:
    data, indices, updates = node.operands
    on, off = _fill(updates, facts), _fill(data, facts)
    if off is None or not (on is not None or _are_counts(updates)) or not facts(indices).origins:
        return None
    if node.operator != "ScatterND":
        axis = node.attributes.get("axis", 0)
        depth = facts.size(data, axis)
        site = Site(node, "ScatterElements", indices, facts(indices), depth, axis, data.rank)
        return replace(site, is_range_check=on == off and data.size == 1)
    coordinates = columns(indices, facts) or []
    varying = [at for at, column in enumerate(coordinates) if column.origins]
    if len(varying) != 1 or data.rank not in (None, len(coordinates)):
        return None
    [axis], rank = varying, len(coordinates)
    return Site(node, "ScatterND", indices, coordinates[axis], facts.size(data, axis), axis, rank)


def _fill(tensor: Tensor, facts: TensorFacts, reach: int = _REACH) -> float | None:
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
    for _ in range(_REACH):
        if not (node := updates.producer) or node.operator not in ("Compress", "Cast", "Unique"):
            return False
        if node.operator == "Unique":
            return updates in node.outputs[3:]
        updates = node.operands[0]
    return False


def _encoder(node: Node, facts: TensorFacts) -> Site:
    indices = node.operands[0]
    categories = tuple(
        node.attributes.get("cats_int64s") or node.attributes.get("cats_strings") or ()
    )
    rank = None if indices.rank is None else indices.rank + 1
    depth = Fact.number(len(categories))
    return Site(
        node, "OneHotEncoder", indices, facts(indices), depth, -1, rank, categories=categories
    )


_FINDERS: dict[str, Callable[[Node, TensorFacts], Site | None]] = {
    "OneHot": _one_hot,
    "Equal": _equal,
    **dict.fromkeys(("Gather", "GatherElements", "GatherND"), _gather),
    **dict.fromkeys(("Scatter", "ScatterElements", "ScatterND"), _scatter),
    "ai.onnx.ml.OneHotEncoder": _encoder,
}
