"""The facts that have been worked out so far, and the questions that rules ask of them."""

from collections import ChainMap
from collections.abc import MutableMapping
from dataclasses import replace

from onehot_suite.models.analysis.constants import constant_fact
from onehot_suite.models.analysis.facts import ANY_LENGTH, ANY_SIZE, Fact, Symbol
from onehot_suite.models.analysis.ranges import Ranges
from onehot_suite.models.graph import Length, Node, Tensor


class TensorFacts:
    def __init__(self, base: "TensorFacts | None" = None) -> None:
        """What is not set here is taken from `base`, which stays as it is."""
        self._base = base
        self._facts: MutableMapping[Tensor, Fact] = ChainMap({}, base._facts) if base else {}
        self._sizes: MutableMapping[Symbol, Fact] = ChainMap({}, base._sizes) if base else {}
        self._named_by: dict[str, Tensor] = base._named_by if base else {}

    def __call__(self, tensor: Tensor) -> Fact:
        if tensor not in self._facts:
            fact = constant_fact(tensor) if tensor.read else Fact.unknown(tensor)
            (self._base or self).set(tensor, fact)
        return self._facts[tensor]

    def set(self, tensor: Tensor, fact: Fact) -> None:
        """One whole number is its own symbol, so that it can serve as a depth."""
        ranges = fact.ranges
        is_integer = ranges.whole and not ranges.nan
        if tensor.size == 1 and fact.equals is None and is_integer and ranges.single is None:
            fact = replace(fact, equals=tensor, items=None)
        self._facts[tensor] = fact
        for dimension in tensor.shape or ():
            if isinstance(dimension, str):
                self._named_by.setdefault(dimension, tensor)

    def hold(self, given: Tensor, ranges: Ranges) -> None:
        """For an input, or a `Length`."""
        if isinstance(given, Length):
            symbol = _symbol(given.of, given.axis)
            self._sizes[symbol] = Fact(ranges, (given,), equals=symbol)
        else:
            self.set(given, Fact(ranges, (given,)))

    def size(self, tensor: Tensor, axis: int) -> Fact:
        dimension = tensor.dimension(axis)
        if isinstance(dimension, int):
            return Fact.number(dimension)
        count = self._facts[tensor].count if tensor in self._facts else None
        if count and not count.is_default and axis in (count.axis, count.axis + (tensor.rank or 0)):
            ranges = count.length.ranges.mapped(lambda limit: max(limit, 0), whole=True)
            return _as_size(replace(count.length, ranges=ranges), None)
        symbol = _symbol(tensor, axis)
        return self._sizes.get(symbol) or Fact(ANY_SIZE, (ANY_LENGTH,), equals=symbol)

    def is_open(self, tensor: Tensor, axis: int) -> bool:
        """Whether the format's own inference could at most give this dimension a new name."""
        name = tensor.dimension(axis)
        if isinstance(name, str):
            return self._named_by.setdefault(name, tensor) is tensor
        return name is None and tensor.rank is not None

    def learn_size(self, tensor: Tensor, axis: int, size: Fact) -> None:
        """In a loop, it takes the place of what held in an earlier pass."""
        if self.is_open(tensor, axis):
            symbol, is_size = _symbol(tensor, axis), size.ranges.low >= 0 and size.ranges & ANY_SIZE
            self._sizes[symbol] = _as_size(size if is_size else Fact(ANY_SIZE), symbol)

    def items(self, tensor: Tensor | None) -> tuple[Fact, ...] | None:
        """The elements of a scalar or a short vector."""
        if tensor is None:
            return None
        fact = self(tensor)
        return (fact.values(),) if tensor.size == 1 and (tensor.rank or 0) <= 1 else fact.items

    def integers(self, node: Node, position: int, name: str = "") -> list[int] | None:
        """An argument that is an input, or in an older opset an attribute."""
        if name in node.attributes:
            value = node.attributes[name]
            return value if isinstance(value, list) else [value]
        items = self.items(node.input(position))
        numbers = [item.ranges.integer for item in items or ()]
        known = [number for number in numbers if number is not None]
        return known if items is not None and len(known) == len(numbers) else None


def _symbol(tensor: Tensor, axis: int) -> Symbol:
    return tensor.dimension(axis) or (tensor, axis % tensor.rank if tensor.rank else axis)


def _as_size(size: Fact, symbol: Symbol) -> Fact:
    ranges = size.ranges & ANY_SIZE
    lengths = size.lengths or (() if ranges.integer is not None else (ANY_LENGTH,))
    equals = symbol if size.equals is None else size.equals
    return Fact(ranges, lengths, equals, reaches=size.reaches)
