"""The facts that have been worked out so far, and the questions that rules ask of them."""

from dataclasses import replace

from onehot_suite.models.analysis.constants import constant_fact
from onehot_suite.models.analysis.facts import ANY_SIZE, Fact
from onehot_suite.models.graph import Node, Tensor


class TensorFacts:
    def __init__(self) -> None:
        self._facts: dict[Tensor, Fact] = {}
        self._named_by: dict[str, Tensor] = {}
        self._sizes: dict[str, Fact] = {}

    def __call__(self, tensor: Tensor) -> Fact:
        if tensor not in self._facts:
            self.set(tensor, constant_fact(tensor) if tensor.read else Fact.unknown(tensor))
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

    def size(self, tensor: Tensor, axis: int) -> Fact:
        dimension = tensor.dimension(axis)
        if isinstance(dimension, int):
            return Fact.number(dimension)
        count = self._facts[tensor].count if tensor in self._facts else None
        if count and not count.is_default and axis in (count.axis, count.axis + (tensor.rank or 0)):
            ranges = count.length.ranges.mapped(lambda limit: max(limit, 0), whole=True)
            return Fact(ranges & ANY_SIZE, equals=count.length.equals)
        if dimension is None:
            return Fact(ANY_SIZE, equals=(tensor, axis % tensor.rank if tensor.rank else axis))
        return self._sizes.get(dimension) or Fact(ANY_SIZE, equals=dimension)

    def learn_size(self, tensor: Tensor, axis: int, size: Fact) -> None:
        """For a dimension that the format's own inference could only give a new name."""
        name = tensor.dimension(axis)
        if isinstance(name, str) and self._named_by.setdefault(name, tensor) is tensor:
            if size.ranges <= ANY_SIZE and (size.ranges.integer or size.equals is not None):
                self._sizes[name] = Fact(size.ranges, equals=size.equals)
            else:  # In a loop, what held in the first pass may not hold in a later one.
                self._sizes.pop(name, None)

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
