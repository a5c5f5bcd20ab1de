"""Some runtimes cut an int64 to 32 bits, or compute with integers as floats, which can change an
index that is in range.

Operators may be fused and share one type, so all the values on the way to a site are held to the
narrowest of the operators on that way.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from onehot_suite.models.analysis.propagating import analyse
from onehot_suite.models.analysis.ranges import Ranges, of_type
from onehot_suite.models.analysis.tensor_facts import TensorFacts
from onehot_suite.models.arithmetic import REDUCTIONS, WIDTHS, Step
from onehot_suite.models.flowing import carriers, receivers
from onehot_suite.models.graph import Length, Model, Node, Tensor
from onehot_suite.models.sites import Site
from onehot_suite.models.source import held_by
from onehot_suite.spec.case import Case
from onehot_suite.stored.results import Result

INT32 = of_type(np.dtype(np.int32))
SMALL = Ranges.between(-(2 ** WIDTHS[0]), 2 ** WIDTHS[0] - 1)
"""Any type that a runtime may compute in holds these."""
_GROWING = ("Add", "Sub", "Mul", "Pow", "BitShift", "Cast", "CastLike")
_PICKING = ("Gather", "GatherND", "GatherElements", "Slice", "Reshape", "Expand", "Tile")
_MAX_STEPS = 16
"""Past these, operators that differ only in their constants are measured as one."""
_PROBE = {
    "id": "high-bits",
    "about": "2^32 + 1 equals class 1 only on a runtime that keeps 32 bits of an int64.",
    "operation": "one_hot",
    "indices": [0, 2**32 + 1],
    "depth": 2,
    "dtype": "bool",
    "site": {"pattern": "Equal", "zeros": True},
}
PROBE = Case.model_validate(_PROBE)
"""It is measured, as a release may change it."""


def narrows(result: Result | None) -> bool | None:
    """By a runtime's result for `PROBE`. None if that does not tell."""
    outcome = result and result.outcome
    answer = outcome.behaviour if outcome and outcome.kind == "value" else ""
    return {"all off": False, "class 1": True}.get(answer)


@dataclass(frozen=True)
class Value:
    """Integers on the way to a site."""

    tensor: Tensor
    span: Ranges
    """What it may hold, widened to the next of the `WIDTHS`."""
    is_known: bool
    """If not, its range is a guess that says little of its size, and is taken to fit 32 bits."""
    lengths: tuple[Tensor, ...]


@dataclass(frozen=True)
class Way:
    """From the inputs to a tensor."""

    values: tuple[Value, ...] = ()
    """The inputs, and each value that is wider than all before it."""
    steps: Mapping[Step, Node] = field(default_factory=dict)

    @property
    def has_64_bits(self) -> bool:
        return any(each.tensor.dtype in (np.int64, np.uint64) for each in self.values)

    def beyond(self, limit: Ranges) -> list[Value]:
        wide = (each for each in self.values if not each.span <= limit)
        return [each for each in wide if each.is_known or INT32 & limit != INT32]


class Ways:
    def __init__(self, model: Model, facts: TensorFacts) -> None:
        self._facts, self._opset = facts, model.opset or 1
        self._inputs = {tensor for tensors in model.inputs.values() for tensor in tensors}
        self._ways: dict[Tensor, Way] = {}
        self._steps: set[Step] = set()
        for tensor in self._inputs:
            self._extend([tensor], Way())
        for graph in model.graphs:
            self._follow(graph.nodes)

    def to(self, site: Site) -> Way:
        return self._ways.get(site.indices, Way()) if site.index.varies else Way()

    def _follow(self, nodes: list[Node], *, is_inner: bool = False) -> None:
        for node in nodes:
            way = self._joined(x for x in carriers(node) if self._has_a_say(x, node))
            for body in node.bodies.values():
                carried = body.inputs[2 * (node.operator == "Loop") :]
                for _ in range(1 if node.operator == "If" or is_inner else 2):
                    self._extend(carried, way)  # What a loop's body gives comes round.
                    self._follow(body.nodes, is_inner=is_inner or node.operator != "If")
                    way = self._joined(body.outputs, way)
            if step := self._step(node):
                tables = [x for x in node.operands if x.read and x.size != 1]
                values = (*way.values, *filter(None, map(self._value, tables)))
                way = Way(values, {step: node, **way.steps})
            self._extend(receivers(node), way)

    def _has_a_say(self, operand: Tensor, node: Node) -> bool:
        """A counter or a size that only picks elements is not computed together with them."""
        if operand is node.operands[0] or node.operator not in _PICKING:
            return True
        return any(x.tensor in self._inputs for x in self._ways.get(operand, Way()).values)

    def _step(self, node: Node) -> Step | None:
        if not any(self._facts(x).varies for x in node.outputs[:1]):
            return None
        if node.operator in REDUCTIONS and self._facts(node.operands[0]).ranges <= SMALL:
            return None  # A count, which is as small as a length.
        step = Step.of(node, self._opset, with_constants=True)
        if step and step not in self._steps and len(self._steps) >= _MAX_STEPS:
            step = Step.of(node, self._opset, with_constants=False)
        self._steps.update([step] if step else [])
        return step

    def _joined(self, tensors: Iterable[Tensor], *others: Way) -> Way:
        ways = [*others, *(self._ways[x] for x in tensors if x in self._ways)]
        if len(ways) == 1:
            return ways[0]
        values = {each.tensor: each for way in ways for each in way.values}
        return Way((*values.values(),), {s: n for way in ways for s, n in way.steps.items()})

    def _extend(self, tensors: list[Tensor], way: Way) -> None:
        for tensor in tensors:
            new = (
                self._value(tensor) if _is_integer(tensor) and self._facts(tensor).varies else None
            )
            if new and not any(
                new.span <= old.span and old.is_known >= new.is_known for old in way.values
            ):
                self._ways[tensor] = Way((*way.values, new), way.steps)
            elif way.values or way.steps:
                self._ways[tensor] = way

    def _value(self, tensor: Tensor) -> Value | None:
        fact = self._facts(tensor)
        if not _is_integer(tensor) or (fact.ranges <= SMALL and tensor not in self._inputs):
            return None
        low = max(n for n in (0, *(-(2**n) for n in (*WIDTHS, 64))) if n <= fact.ranges.low)
        high = min(2**n - 1 for n in (*WIDTHS, 64) if 2**n > fact.ranges.high)
        return Value(tensor, Ranges.between(low, high), self._is_known(tensor), fact.lengths)

    def _is_known(self, tensor: Tensor) -> bool:
        node = tensor.producer
        if not node or node.operator not in _GROWING:
            return tensor in self._inputs or bool(tensor.read)
        # The range of what is not understood is that of its type, and says nothing of its size.
        operands = [(self._facts(each).ranges, each.dtype) for each in node.operands]
        is_unbounded = (held == of_type(dtype) and not held <= INT32 for held, dtype in operands)
        fact = self._facts(tensor)
        return set(fact.origins) <= self._inputs.union(fact.lengths) or not any(is_unbounded)


def _is_integer(tensor: Tensor) -> bool:
    return bool(tensor.dtype and tensor.dtype.kind in "iu" and tensor.dtype.itemsize > 1)


@dataclass(frozen=True)
class Fit:
    """What some inputs must hold for all the values on the way to a site to keep to a limit."""

    ranges: Mapping[Tensor, Ranges] = field(default_factory=dict)
    obstacles: Sequence[Value] = ()
    """If only a single value does, or none: those that pass the limit however small inputs are."""


class Fitter:
    """Narrows what is `held` of some `inputs`, all to the same number of bits."""

    def __init__(self, model: Model, held: Mapping[Tensor, Ranges], inputs: set[Tensor]) -> None:
        self._model, self._held, self._inputs = model, held, inputs
        self._ways = cache(self._ways_within)

    def fit(self, site: Site, limit: Ranges, inputs: Iterable[Tensor]) -> Fit:
        def beyond(low: float, high: float) -> list[Value]:
            return self._ways(Ranges.between(low, high)).to(site).beyond(limit)

        def most(fails: Callable[[int], object]) -> int:
            return bisect_left(range(64), True, key=lambda bits: bool(fails(bits))) - 1

        low, high, obstacles = limit.low, limit.high, list[Value]()
        if not limit or beyond(low, high):
            high = 2 ** max(most(lambda bits: beyond(0, 2**bits - 1)), 0) - 1
            low = -int(2 ** most(lambda bits: beyond(-(2**bits), high))) if high else 0
            obstacles = beyond(0, 1)
        window = Ranges.between(low, high)
        return Fit({each: self._within(each, window) for each in inputs}, obstacles)

    def _within(self, tensor: Tensor, window: Ranges) -> Ranges:
        every = INT32.from_(0) if isinstance(tensor, Length) else of_type(tensor.dtype)
        held = self._held.get(tensor, every)
        nearest = held.from_(0).low if held.from_(0) else held.high
        return held & window or Ranges.between(nearest, nearest)

    def _ways_within(self, window: Ranges) -> Ways:
        held = {**self._held, **{each: self._within(each, window) for each in self._inputs}}
        return Ways(self._model, analyse(self._model, {x: held_by(x, r) for x, r in held.items()}))


def fitting(fits: Iterable[Fit], assumed: Mapping[Tensor, Ranges]) -> dict[Tensor, Ranges]:
    """What is assumed, narrowed by each fit that leaves a choice of values."""
    held = dict(assumed)
    for tensor, ranges in (pair for f in fits if not f.obstacles for pair in f.ranges.items()):
        held[tensor] = held.get(tensor, ranges) & ranges or ranges
    return held
