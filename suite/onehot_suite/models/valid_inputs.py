"""What the inputs of a model may hold, and how long they may be, for its sites to be safe.

All are first held to a few values that are safe. Then each in turn is widened, as far as the
analysis of the nodes between it and its sites still proves them safe.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from onehot_suite.models.analysis.facts import ANY_SIZE
from onehot_suite.models.analysis.propagating import analyse, analyse_again
from onehot_suite.models.analysis.ranges import Ranges, of_type
from onehot_suite.models.analysis.tensor_facts import TensorFacts
from onehot_suite.models.finding.finding import sites_at
from onehot_suite.models.flowing import Flow
from onehot_suite.models.graph import Length, Model, Node, Tensor
from onehot_suite.models.sites import Site, unmoved
from onehot_suite.models.source import held_by
from onehot_suite.spec.numbers import is_float

_USUAL_LABELS = (-1, -100, 255)
_SPARE_STEPS, _PASSES = 50_000, 10
"""The search may go through this many nodes, and this many times those of the model."""


@dataclass(frozen=True)
class ValidInputs:
    values: dict[Tensor, Ranges | None] = field(default_factory=dict)
    """For each input whose values reach a site. None where no range is proved safe."""
    lengths: dict[Length, Ranges | None] = field(default_factory=dict)
    """For each dynamic dimension with which the indices of a site grow, if the others are short."""
    together: dict[Length, Ranges | None] = field(default_factory=dict)
    """The lengths that are safe all at once, as those of a cache and of new tokens add up."""

    def narrowing(self, assumed: Mapping[Tensor, Ranges]) -> dict[Tensor, Ranges]:
        """What is assumed, held to the ranges that are valid all at once."""
        limits = (*self.values.items(), *self.together.items())
        return {**assumed, **{x: assumed.get(x, r) & r or r for x, r in limits if r}}


def valid_inputs(
    model: Model,
    facts: TensorFacts,
    reaching: Mapping[Site, Sequence[Tensor]],
    assumed: Mapping[Tensor, Ranges],
) -> ValidInputs:
    """`reaching` has the inputs and lengths of each site."""
    sites_of: dict[Tensor, list[Site]] = {}
    for site, tensors in reaching.items():
        for tensor in tensors:
            sites_of.setdefault(tensor, []).append(site)
    valid: dict[Tensor, Ranges | None] = {tensor: _every(tensor) for tensor in sites_of}
    limited = {
        tensor: sites
        for tensor, sites in sites_of.items()
        if valid[tensor] and (tensor in assumed or not all(site.is_in_range for site in sites))
    }
    alone: dict[Tensor, Ranges] = {}
    if limited:
        search = _Search(model, facts, limited, reaching, assumed)
        valid |= search.run()
        held = {t: held_by(t, search.held[t]) for t in limited if valid[t]}
        proved = analyse(model, {**assumed, **held})
        for tensor, sites in limited.items():
            if not all(site_again(site, proved).is_in_range for site in sites):
                valid[tensor] = None
        alone = {t: search.alone(t) for t in limited if isinstance(t, Length) and valid[t]}
    inputs = dict.fromkeys(tensor for tensors in model.inputs.values() for tensor in tensors)
    found = ValidInputs({each: valid[each] for each in inputs if each in valid})
    for length in filter(valid.__contains__, model.lengths.values()):
        most = min(_listed(site, length, facts) for site in sites_of[length])
        ranges = valid[length]
        found.together[length] = ranges and ranges.up_to(most)
        found.lengths[length] = ranges and (ranges | alone.get(length, ranges)).up_to(most)
    return found


def _every(tensor: Tensor) -> Ranges | None:
    """All that it may hold, and that can be assumed."""
    if isinstance(tensor, Length):
        return ANY_SIZE
    if not tensor.dtype or tensor.dtype.kind == "c":
        return None
    most = 65504 if tensor.dtype.name == "float16" else 2**63
    return Ranges.between(-most, most) if is_float(tensor.dtype) else of_type(tensor.dtype)


def _listed(site: Site, length: Length, facts: TensorFacts) -> float:
    """How many positions there are, if they are cut from a list. A longer input gets too few."""
    cut = unmoved(site.indices, "Cast", "Expand").producer
    if cut and cut.operator == "Slice" and (listed := cut.operands[0]).read and listed.size:
        ends = facts.items(cut.input(2)) or ()
        is_vector = listed.size in (listed.shape or ())
        if is_vector and any(
            end.equals == facts.size(length.of, length.axis).equals for end in ends
        ):
            return listed.size
    return ANY_SIZE.high


def site_again(site: Site, facts: TensorFacts) -> Site:
    same = (s for s in sites_at(site.node, facts) if (s.slot, s.column) == (site.slot, site.column))
    return next(same, site)


class _Search:
    def __init__(
        self,
        model: Model,
        facts: TensorFacts,
        sites_of: Mapping[Tensor, Sequence[Site]],
        reaching: Mapping[Site, Sequence[Tensor]],
        assumed: Mapping[Tensor, Ranges],
    ) -> None:
        self._model, self._facts, self._sites_of, self._assumed = model, facts, sites_of, assumed
        self._partners = {
            tensor: {other for site in sites for other in reaching[site] if other in sites_of}
            for tensor, sites in sites_of.items()
        }
        outermost = [node for graph in model.graphs for node in graph.nodes]
        self._order = {node: at for at, node in enumerate(outermost)}
        self._outermost = {inner: node for node in outermost for inner in _within(node)}
        self._flow, self._steps = Flow(model), _SPARE_STEPS + _PASSES * len(self._outermost)
        self._nodes: dict[Tensor, list[Node]] = {}
        self.held = {tensor: self._first(tensor) for tensor in sites_of}

    def run(self) -> dict[Tensor, Ranges | None]:
        tensors = sorted(self._sites_of, key=self._turn)
        for tensor in tensors:
            self._settle(tensor)
        widest: dict[Tensor, Ranges | None] = dict.fromkeys(tensors)
        for tensor in tensors:
            if self._is_safe(tensor, self.held[tensor]):
                found = self._widest(tensor)
                self.held[tensor] = found & self._assumed.get(tensor, found) or found
                # Index 0 is in any table, which says nothing of one whose size is open.
                is_open = any(site.depth.ranges.low < 1 for site in self._sites_of[tensor])
                widest[tensor] = None if is_open and found.from_(0).single is not None else found
        return widest

    def alone(self, length: Length) -> Ranges:
        """How long it may be if each other length is as short as it may be."""
        held, others = self.held, self._partners[length] - {length}
        if not (lengths := [each for each in others if isinstance(each, Length)]):
            return held[length]
        self.held = held | {each: held[each].up_to(held[each].low) for each in lengths}
        found = self._around(length, held[length])
        self.held = held
        return found

    def _turn(self, tensor: Tensor) -> tuple[bool, int]:
        """A mask that is summed along a length comes after it, or it would leave that no room."""
        is_summed = all(site.index.lengths for site in self._sites_of[tensor])
        return tensor not in self._assumed, 1 if isinstance(tensor, Length) else 2 * is_summed

    def _first(self, tensor: Tensor) -> Ranges:
        least, given = int(isinstance(tensor, Length)), self._assumed.get(tensor)
        start = int(given.from_(least).low) if given and given.from_(least) else least
        return Ranges.between(start, start)

    def _settle(self, tensor: Tensor) -> None:
        """Holds it to values at which the most of its sites are safe."""
        start, sites = int(self.held[tensor].low), self._with(tensor, self.held[tensor])
        shifts = [s.classes.low - s.index.ranges.low for s in sites if not s.is_in_range]
        shifted = [start + way * int(by) for by in shifts[:2] if abs(by) < 2**63 for way in (1, -1)]
        spans = [(start, start + 1), *((each, each) for each in (start, start + 1, *shifted))]
        every, most = _every(tensor), -1
        for ranges in (Ranges.between(*span) for span in spans[isinstance(tensor, Length) :]):
            if every and ranges <= every and most < len(sites):
                safe = sum(site.is_in_range for site in self._with(tensor, ranges))
                if safe > most:
                    most, self.held[tensor] = safe, ranges

    def _widest(self, tensor: Tensor) -> Ranges:
        found, every = self._around(tensor, self.held[tensor]), _every(tensor)
        for label in dict.fromkeys(self._labels(tensor)):
            point = Ranges.between(label, label)
            is_new = every and label in every and label not in found
            if is_new and self._is_safe(tensor, point):
                wider = found | self._around(tensor, point)
                found = wider if self._is_safe(tensor, wider) else found
        return found

    def _labels(self, tensor: Tensor) -> Iterator[int]:
        """Values that may be valid apart from the others."""
        yield from _USUAL_LABELS
        for site in self._sites_of[tensor]:
            yield from (int(low) for low, _ in site.classes.spans)
            yield from [] if site.ignored is None else [site.ignored]
        for node in self._nodes[tensor]:
            for operand in node.operands if node.operator == "Equal" else ():
                if (label := self._facts(operand).ranges.integer) is not None:
                    yield label

    def _around(self, tensor: Tensor, safe: Ranges) -> Ranges:
        """The first guess is that the indices move in step with the input."""
        sites, every = self._with(tensor, safe), _every(tensor)
        assert every
        low, high = int(safe.low), int(safe.high)
        up = high + min(site.classes.high - site.index.ranges.high for site in sites)
        down = low - min(site.index.ranges.low for site in sites)
        high = _edge(lambda n: self._is_safe(tensor, Ranges.between(low, n)), high, every.high, up)
        low = _edge(lambda n: self._is_safe(tensor, Ranges.between(n, high)), low, every.low, down)
        return Ranges.between(low, high)

    def _is_safe(self, tensor: Tensor, ranges: Ranges) -> bool:
        """Once the steps are spent, nothing is widened any more."""
        if self._steps < 0 and ranges != self.held[tensor]:
            return False
        return all(site.is_in_range for site in self._with(tensor, ranges))

    def _with(self, tensor: Tensor, ranges: Ranges) -> list[Site]:
        """Its sites, if it held these values."""
        if tensor not in self._nodes:
            self._nodes[tensor] = self._nodes_before(tensor)
        self._steps -= len(self._nodes[tensor])
        held = {each: self.held[each] for each in self._partners[tensor]} | {tensor: ranges}
        held = {each: held_by(each, values) for each, values in held.items()}
        facts = analyse_again(self._model, self._facts, held, self._nodes[tensor])
        return [site_again(site, facts) for site in self._sites_of[tensor]]

    def _nodes_before(self, tensor: Tensor) -> list[Node]:
        """Those between its sites and all that reaches them, in order."""
        partners, found = self._partners[tensor], set[Node]()
        has_length = any(isinstance(each, Length) for each in partners)
        waiting: list[Tensor] = []

        def add(node: Node) -> None:
            if node not in found:
                found.add(node)
                waiting.extend(operand for inner in _within(node) for operand in inner.operands)
                waiting.extend(output for body in node.bodies.values() for output in body.outputs)

        for site in self._sites_of[tensor]:
            waiting.extend([site.indices] if site.fixed_depth else site.node.operands)
            if self._outermost[site.node] is not site.node:
                add(self._outermost[site.node])
        while waiting:
            each = waiting.pop()
            if each.producer and (has_length or not partners.isdisjoint(self._flow.reaching(each))):
                add(self._outermost[each.producer])
        return sorted(found, key=self._order.__getitem__)


def _within(node: Node) -> list[Node]:
    return [node, *(inner for body in node.bodies.values() for inner in body.walk())]


def _edge(is_safe: Callable[[int], bool], good: int, limit: float, guess: float) -> int:
    """The last number on the way from `good` to `limit` that is safe."""
    bad = int(limit)
    if good == bad or is_safe(bad):
        return bad
    guesses = [int(guess), int(guess) + (1 if bad > good else -1)] if abs(guess) < 2**64 else []
    while abs(bad - good) > 1:
        between = (each for each in guesses if min(good, bad) < each < max(good, bad))
        step = max(1, min(abs(bad - good) // 2, abs(good) + 1))  # It doubles before it halves.
        tried = next(between, good + step if bad > good else good - step)
        good, bad = (tried, bad) if is_safe(tried) else (good, tried)
    return good
