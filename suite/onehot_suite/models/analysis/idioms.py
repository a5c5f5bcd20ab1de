"""An elementwise operator, read together with the few before it where they form a choice or a %."""

from collections.abc import Iterator
from itertools import permutations

import numpy as np

from onehot_suite.models.analysis import conditions, elementwise
from onehot_suite.models.analysis.facts import ANY_SIZE, Bound, Fact, either, product_of
from onehot_suite.models.analysis.ranges import Ranges, of_type
from onehot_suite.models.analysis.tensor_facts import TensorFacts
from onehot_suite.models.graph import Node, Tensor

_BIT = Ranges.between(0, 1)


def fact_of(node: Node, facts: TensorFacts) -> Fact:
    inputs = node.operands
    operands = [facts(tensor) for tensor in inputs]
    if node.operator == "Where":
        operands[1:] = (
            conditions.chosen(inputs[0], holds, tensor, facts)
            for holds, tensor in zip((True, False), inputs[1:], strict=True)
        )
    plain = elementwise.apply(node, operands)
    read = {"Mul": _masked, "Add": _summed, "Sub": _remainders}.get(node.operator)
    if not (choices := read and read(node, facts)):
        return plain
    fact = either(choices)
    return Fact(fact.ranges & plain.ranges, plain.origins, bound=fact.bound)


def _masks(product: Node | None, facts: TensorFacts) -> Iterator[tuple[Tensor, Tensor]]:
    """A factor that is 0 or 1, with the other."""
    if product and product.operator == "Mul":
        for mask, kept in (product.operands, product.operands[::-1]):
            if facts(mask).ranges <= _BIT and facts(kept).ranges.is_finite:
                yield mask, kept


def _masked(product: Node, facts: TensorFacts) -> list[Fact]:
    """As in labels * (labels != 255)."""
    for mask, kept in _masks(product, facts):
        return [conditions.chosen(mask, True, kept, facts), Fact.number(0)]
    return []


def _summed(total: Node, facts: TensorFacts) -> list[Fact]:
    return _blended(total, facts) or _flattened(total, facts)


def _flattened(total: Node, facts: TensorFacts) -> list[Fact]:
    """torch's legacy exporter writes x[i, j] as one lookup, at i * columns + j."""
    for term, column in (total.operands, total.operands[::-1]):
        product = term.producer
        if not (product and product.operator == "Mul" and term.dtype == np.int64):
            continue
        for row, columns in permutations(map(facts, product.operands)):
            rows = row.bound and Fact(ANY_SIZE, equals=row.bound.symbol)
            rows = rows or Fact.number(row.ranges.high + 1)
            fits = row.ranges <= ANY_SIZE and columns.ranges <= ANY_SIZE
            if fits and facts(column).indexes(columns) and (size := product_of([rows, columns])):
                return [Fact(of_type(term.dtype).from_(0), bound=Bound(size, from_zero=True))]
    return []


def _blended(total: Node, facts: TensorFacts) -> list[Fact]:
    """tf2onnx writes where(c, x, y) as c * x + (not c) * y."""
    first, second = (list(_masks(term.producer, facts)) for term in total.operands)
    for pair in ((x, y) for x in first for y in second):
        if conditions.are_opposite(pair[0][0], pair[1][0], facts):
            return [conditions.chosen(mask, True, kept, facts) for mask, kept in pair]
    return []


def _remainders(difference: Node, facts: TensorFacts) -> list[Fact]:
    """Some exporters write an integer x % y as x - x / y * y. Its sign depends on the rounding."""
    x, subtracted = difference.operands
    product = subtracted.producer
    if not (x.dtype and x.dtype.kind in "iu" and product and product.operator == "Mul"):
        return []
    for factor, y in (product.operands, product.operands[::-1]):
        quotient = factor.producer
        if quotient and quotient.operator == "Div" and quotient.operands == [x, y]:
            return [
                elementwise.remainder(facts(x), facts(y), x.dtype, sign_of_dividend=truncates)
                for truncates in (True, False)
            ]
    return []
