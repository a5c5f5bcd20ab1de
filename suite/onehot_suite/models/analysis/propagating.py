"""Carries facts through a model, from its inputs to every tensor, through branches and loops."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from onehot_suite.models.analysis import conditions, dimensions, elementwise, idioms, structural
from onehot_suite.models.analysis.facts import (
    ANY_LENGTH,
    ANY_SIZE,
    Bound,
    Fact,
    either,
    origins_of,
    symbols_of,
)
from onehot_suite.models.analysis.ranges import Ranges, of_type
from onehot_suite.models.analysis.tensor_facts import TensorFacts
from onehot_suite.models.graph import Graph, Model, Node, Tensor, taking_apart

_IMPURE = re.compile(r"Random|Bernoulli|tflite\.(RANDOM|MULTINOMIAL|CUSTOM|UNKNOWN)|(?!tflite).*\.")
"""Operators whose outputs may not follow from their inputs."""
_EXACT_PASSES, _PASSES = 2, 5
_LOOPS_FOLLOWED = 2
"""A loop inside more loops than this gets one pass, in which it may carry any value."""


def analyse(model: Model, assumed: Mapping[Tensor, Ranges]) -> TensorFacts:
    facts = TensorFacts()
    lengths: dict[Tensor, Ranges] = dict.fromkeys(model.lengths.values(), ANY_SIZE)
    inputs = {x: of_type(x.dtype) for graph in model.graphs for x in graph.inputs}
    for given, ranges in {**lengths, **inputs, **assumed}.items():
        facts.hold(given, ranges)
    for graph in model.graphs:
        _Propagation(model, facts).follow(graph.nodes)
    return facts


def analyse_again(
    model: Model, base: TensorFacts, held: Mapping[Tensor, Ranges], nodes: Sequence[Node]
) -> TensorFacts:
    """With other values for some inputs, through some of the nodes."""
    facts = TensorFacts(base)
    for given, ranges in held.items():
        facts.hold(given, ranges)
    _Propagation(model, facts).follow(nodes)
    return facts


class _Propagation:
    def __init__(self, model: Model, facts: TensorFacts) -> None:
        self.facts = facts
        self._model = model
        self._loops = 0

    def run(self, graph: Graph, inputs: Sequence[Fact]) -> list[Fact]:
        for tensor, fact in zip(graph.inputs, inputs, strict=True):
            self.facts.set(tensor, fact)
        self.follow(graph.nodes)
        return [self.facts(tensor) for tensor in graph.outputs]

    def follow(self, nodes: Sequence[Node]) -> None:
        for node in nodes:
            with taking_apart(node, self._model):
                dimensions.learn(node, self.facts)
                known = self._outputs(node)
            for at, tensor in enumerate(node.outputs):
                self.facts.set(
                    tensor, known[at] if at < len(known) else self._unknown(node, tensor)
                )

    def _unknown(self, node: Node, tensor: Tensor) -> Fact:
        """Constants are not asked, so the weights of a MatMul or a Conv are never read."""
        operands = [each for each in node.operands if not each.read]
        computed = list(map(self.facts, operands))
        is_pure = node.operands and not (node.bodies or _IMPURE.match(node.operator))
        if not is_pure or any(fact.varies for fact in computed):
            return Fact.unknown(tensor)
        # A sum of ones grows with their number.
        sizes = [self.facts.size(x, axis) for x in operands for axis in range(x.rank or 0)]
        sizes += [Fact(ANY_SIZE, (ANY_LENGTH,)) for x in operands if x.rank is None]
        return _steered(Fact(of_type(tensor.dtype), origins_of(computed)), computed + sizes, tensor)

    def _outputs(self, node: Node) -> list[Fact]:
        if node.operator in elementwise.RULES:
            return [idioms.fact_of(node, self.facts)]
        if node.operator in structural.RULES:
            return structural.RULES[node.operator](node, self.facts)
        if node.operator == "If":
            condition, *arguments = map(self.facts, node.operands)
            branches = [self.run(body, arguments) for body in node.bodies.values()]
            return [_branched(choices, condition) for choices in zip(*branches, strict=True)]
        if node.operator == "Loop":
            return self._loop(node)
        if node.operator == "Scan" and node.input(0):  # In opset 8 it had another form.
            return self._scan(node)
        if node.operator == "tflite.WHILE":
            return self._while(node)
        for body in node.bodies.values():
            self.run(body, list(map(Fact.unknown, body.inputs)))
        return []

    def _loop(self, node: Node) -> list[Fact]:
        body = node.bodies["body"]
        trips = self.facts(limit) if (limit := node.input(0)) else Fact.unknown(body.inputs[0])
        counter = Fact(
            Ranges.between(0, max(trips.ranges.high - 1, 0)),
            (body.inputs[0], *trips.lengths),
            bound=None if trips.equals is None else Bound(trips.equals, from_zero=True),
        )
        going = Fact.unknown(body.inputs[1])
        carried = [self.facts(tensor) for tensor in filter(None, node.inputs[2:])]
        ending = [tensor for tensor in node.inputs[:2] if tensor]
        ending += [] if _is_handed_on(body.inputs[1], body.outputs[0]) else body.outputs[:1]
        return self._iterate(
            body, [counter, going], carried, [], lambda: list(map(self.facts, ending)), skipped=1
        )

    def _scan(self, node: Node) -> list[Fact]:
        inputs = [self.facts(tensor) for tensor in node.operands]
        states = len(inputs) - node.attributes["num_scan_inputs"]
        slices = [fact.values() for fact in inputs[states:]]
        axis = node.attributes.get("scan_input_axes", [0])[0]
        trips = self.facts.size(node.operands[states], axis)
        return self._iterate(node.bodies["body"], [], inputs[:states], slices, lambda: [trips])

    def _while(self, node: Node) -> list[Fact]:
        carried = [self.facts(tensor) for tensor in node.operands]
        body, test = node.bodies["body"], node.bodies["condition"]
        return self._iterate(
            body, [], carried, [], lambda: [self.facts(test.outputs[0])], test=test
        )

    def _iterate(
        self,
        body: Graph,
        before: list[Fact],
        carried: list[Fact],
        after: list[Fact],
        ending: Callable[[], list[Fact]],
        skipped: int = 0,
        test: Graph | None = None,
    ) -> list[Fact]:
        """Runs the body until what it carries holds for every iteration.

        The body takes `before`, `carried` and `after`. It gives `skipped` outputs, the carried
        ones, and any that are stacked. `test` says whether it runs again, and `ending` gives
        the facts of all that decides how often it runs.
        """
        tensors, first = body.inputs[len(before) : len(before) + len(carried)], carried
        results = body.outputs[skipped:]

        def run(carried: list[Fact]) -> list[Fact]:
            given = self.run(body, [*before, *self._passing(test, carried), *after])[skipped:]
            pairs = zip(given, tensors, strict=False)
            return [_steered(fact, ending(), x) for fact, x in pairs] + given[len(tensors) :]

        def joined(earlier: list[Fact], outputs: list[Fact]) -> list[Fact]:
            parts = zip(earlier, outputs, tensors, results, strict=False)
            return [old if _is_handed_on(x, y) else _carried(old, new) for old, new, x, y in parts]

        self._loops += 1
        is_followed = self._loops <= _LOOPS_FOLLOWED
        for done in range(0 if is_followed else _PASSES, _PASSES + 1):
            if done == _PASSES:
                anything = list(map(Fact.unknown, tensors))
                carried = joined(first, anything)
            outputs = run(carried)
            wider = joined(carried, outputs)
            if wider == carried or done == _PASSES:
                break
            carried = (
                wider if done < _EXACT_PASSES else list(map(_widened, carried, wider, tensors))
            )
        if is_followed and done > _EXACT_PASSES:  # Take back what widening added needlessly.
            outputs = run(carried := joined(first, outputs))
        self._loops -= 1
        return carried + [Fact(fact.ranges, fact.origins) for fact in outputs[len(carried) :]]

    def _passing(self, test: Graph | None, carried: list[Fact]) -> list[Fact]:
        if test is None:
            return carried
        self.run(test, carried)
        narrowed = conditions.implied(test.outputs[0], True, self.facts)
        return [narrowed.get(tensor) or self.facts(tensor) for tensor in test.inputs]


def _steered(fact: Fact, causes: Sequence[Fact], tensor: Tensor) -> Fact:
    """Of a tensor that depends on `causes` in a way that is not understood."""
    if fact.varies or not any(cause.origins for cause in causes):
        return fact
    origin = tensor if any(cause.varies for cause in causes) else ANY_LENGTH
    return replace(fact, origins=origins_of([Fact(fact.ranges, (origin,)), fact]))


def _branched(choices: Sequence[Fact], condition: Fact) -> Fact:
    """A choice between constants depends on what its condition does."""
    fact = either(choices)
    is_chosen = not fact.origins and any(each.ranges != fact.ranges for each in choices)
    return replace(fact, origins=condition.origins) if is_chosen else fact


def _carried(old: Fact, new: Fact) -> Fact:
    """A symbol of the body has another value in the next iteration, so no new one is taken up."""
    fact = either([old, new])
    return fact if symbols_of([fact]) == symbols_of([old]) else replace(fact, bound=None)


def _is_handed_on(given: Tensor, output: Tensor) -> bool:
    while output.producer and output.producer.operator == "Identity":
        output = output.producer.operands[0]
    return output is given


def _widened(old: Fact, new: Fact, tensor: Tensor) -> Fact:
    """An end that is still moving goes to that of the type."""
    if new.ranges == old.ranges:
        return new
    low = new.ranges.low if new.ranges.low == old.ranges.low else -math.inf
    high = new.ranges.high if new.ranges.high == old.ranges.high else math.inf
    span = Ranges.of([(low, high)], whole=new.ranges.whole, nan=new.ranges.nan)
    return replace(new, ranges=span & of_type(tensor.dtype))
