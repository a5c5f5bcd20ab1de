"""Operators that work element by element: from the facts of the inputs to that of the output."""

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

from onehot_suite.models.analysis.facts import (
    Bound,
    Fact,
    either,
    origins_of,
    product_of,
    symbols_of,
)
from onehot_suite.models.analysis.ranges import NOTHING, DType, Ranges, of_type, with_fractions
from onehot_suite.models.graph import Node
from onehot_suite.spec.numbers import is_float

Rule = Callable[[Node, Sequence[Fact]], Fact]
"""It is given a fact for each input that the node has."""
EXACT_UP_TO = {"bfloat16": 2**8, "float16": 2**11, "float32": 2**24, "float64": 2**53}
"""Each of these types holds every integer up to this size."""
_ZERO, _BIT = Fact.number(0), Fact(Ranges.between(0, 1))


def apply(node: Node, operands: Sequence[Fact]) -> Fact:
    return replace(RULES[node.operator](node, operands), origins=origins_of(operands))


def cast(fact: Fact, source: DType, target: DType) -> Fact:
    ranges = fact.ranges
    if source is None or target is None or "c" in (source.kind, target.kind):
        return Fact(of_type(target), count=fact.count, is_identity=fact.is_identity)
    if target.kind == "b":
        maybe = ((0, 0 in ranges), (1, ranges.single != 0 and bool(ranges)))
        ranges = Ranges.of((bit, bit) for bit, possible in maybe if possible)
    elif is_float(source) and not is_float(target):
        ranges = ranges.mapped(_rounding(math.trunc), whole=True)
        ranges = ranges if ranges <= of_type(target) else of_type(target)  # Or it is undefined.
    else:
        ranges = ranges.stored_as(target)
    items = fact.items and tuple(cast(item, source, target) for item in fact.items)
    if is_lossless(fact, source, target):
        return replace(fact, items=items)
    count = fact.count
    # No dimension is long enough to trouble a type of 32 bits.
    if count and not count.is_default and (target.itemsize < 4 or count.length.ranges.single):
        count = replace(count, overflows=True)
    return Fact(ranges, fact.origins, items=items, count=count, is_identity=fact.is_identity)


def is_lossless(fact: Fact, source: DType, target: DType) -> bool:
    if source is None or target is None or "c" in (source.kind, target.kind):
        return False
    if source == target:
        return True
    if not is_float(target):
        return fact.ranges <= of_type(target)
    return fact.ranges <= Ranges.between(-EXACT_UP_TO[target.name], EXACT_UP_TO[target.name])


def _cast(node: Node, operands: Sequence[Fact]) -> Fact:
    return cast(operands[0], node.operands[0].dtype, node.outputs[0].dtype)


def _arithmetic(operation: Callable[[Any, Any], float]) -> Rule:
    def rule(node: Node, operands: Sequence[Fact]) -> Fact:
        (x, y), dtype = operands, node.outputs[0].dtype
        if not (x.ranges.is_finite and y.ranges.is_finite):
            return Fact(of_type(dtype))
        exact = _finite(x.ranges, y.ranges, operation)
        stored = exact.stored_as(dtype)
        if stored != exact or not dtype or is_float(dtype):
            return Fact(stored)
        if operation is operator.mul:
            return Fact(stored, equals=product_of(operands))
        if operation is operator.add and x.ranges.single is not None:
            x, y = y, x
        step = y.ranges.single and operation(0, y.ranges.single)
        if x.equals is not None and step and step < 0:  # As in depth - 1.
            return Fact(stored, bound=Bound(x.equals, from_zero=step == -1))
        return Fact(stored)

    return rule


def _finite(x: Ranges, y: Ranges, operation: Callable[[Any, Any], float]) -> Ranges:
    try:
        return x.combined(y, operation)
    except OverflowError:  # Past the largest float64.
        return of_type(None)


def _divide(node: Node, operands: Sequence[Fact]) -> Fact:
    (x, y), dtype = (fact.ranges for fact in operands), node.outputs[0].dtype
    if 0 in y or not (x.is_finite and y.is_finite and dtype):
        return Fact(of_type(dtype))
    if is_float(dtype):
        return Fact(_finite(with_fractions(x), y, operator.truediv).stored_as(dtype))
    # Formats and runtimes differ on which way a negative quotient rounds.
    down, to_zero = x.combined(y, operator.floordiv), x.combined(y, _truncated_quotient)
    return Fact((down | to_zero).stored_as(dtype))


def _truncated_quotient(x: int, y: int) -> int:
    return abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1)


def remainder(x: Fact, y: Fact, dtype: DType, *, sign_of_dividend: bool) -> Fact:
    if not (x.ranges.is_finite and y.ranges.is_finite and dtype):
        return Fact(of_type(dtype))
    is_natural = x.ranges.low >= 0 or not sign_of_dividend
    bound = Bound(y.equals, is_natural) if y.equals is not None and not is_float(dtype) else None
    if 0 in y.ranges:
        return Fact(of_type(dtype), bound=bound)
    if x.ranges.low >= 0 and x.ranges.high < y.ranges.low:
        return Fact(x.ranges, bound=bound)
    whole = x.ranges.whole and y.ranges.whole
    most = max(-y.ranges.low, y.ranges.high) - whole
    if sign_of_dividend:
        span = max(-most, min(x.ranges.low, 0)), min(most, max(x.ranges.high, 0))
    else:
        span = min(y.ranges.low + whole, 0), max(y.ranges.high - whole, 0)
    return Fact(Ranges.of([span], whole=whole).stored_as(dtype), bound=bound)


def _mod(node: Node, operands: Sequence[Fact]) -> Fact:
    x, y = operands
    return remainder(
        x, y, node.outputs[0].dtype, sign_of_dividend=bool(node.attributes.get("fmod"))
    )


def _extreme(x: Fact, y: Fact, pick: Callable[[Any, Any], float]) -> Fact:
    ranges = x.ranges.combined(y.ranges, pick)
    if ranges.nan:  # Some runtimes give the NaN, and some the other number.
        ranges |= (x.ranges if y.ranges.nan else NOTHING) | (y.ranges if x.ranges.nan else NOTHING)
        return Fact(ranges)
    below, from_zero = (any, all) if pick is min else (all, any)
    bounds = (
        Bound(symbol, from_zero(fact.is_from_zero(symbol) for fact in (x, y)))
        for symbol in symbols_of((x, y))
        if below(fact.is_below(symbol) for fact in (x, y))
    )
    return Fact(ranges, bound=next(bounds, None))


def _extremes(pick: Callable[[Any, Any], float]) -> Rule:
    return lambda _, operands: reduce(lambda x, y: _extreme(x, y, pick), operands).values()


def _clip(node: Node, operands: Sequence[Fact]) -> Fact:
    given = iter(operands)
    fact = next(given).values()
    for position, name, pick in ((1, "min", max), (2, "max", min)):
        if node.input(position):
            fact = _extreme(fact, next(given), pick)
        elif name in node.attributes:
            fact = _extreme(fact, Fact.number(node.attributes[name]), pick)
    return fact


def _absolute(node: Node, operands: Sequence[Fact]) -> Fact:
    x = operands[0].ranges
    both = x.from_(0) | x.up_to(0).mapped(operator.neg, whole=x.whole)
    return Fact(replace(both, nan=x.nan).stored_as(node.outputs[0].dtype))


def _negate(node: Node, operands: Sequence[Fact]) -> Fact:
    x = operands[0].ranges
    return Fact(x.mapped(operator.neg, whole=x.whole).stored_as(node.outputs[0].dtype))


def _rounding(function: Callable[[float], int]) -> Callable[[float], float]:
    return lambda number: function(number) if math.isfinite(number) else number


def _round(*ways: Callable[[float], int]) -> Rule:
    def rule(_: Node, operands: Sequence[Fact]) -> Fact:
        results = (operands[0].ranges.mapped(_rounding(way), whole=True) for way in ways)
        return Fact(reduce(Ranges.__or__, results))

    return rule


def _bitwise_and(node: Node, operands: Sequence[Fact]) -> Fact:
    """As in hashed & 1023."""
    masks = [fact.ranges.high for fact in operands if fact.ranges.low >= 0]
    return Fact(Ranges.between(0, min(masks)) if masks else of_type(node.outputs[0].dtype))


def _where(_: Node, operands: Sequence[Fact]) -> Fact:
    condition, *choices = operands
    taken = [fact for truth, fact in zip((1, 0), choices, strict=True) if truth in condition.ranges]
    uniform = all(fact.ranges.single is not None for fact in choices)
    return replace(either(taken).values(), is_identity=condition.is_identity and uniform)


def _equal(_: Node, operands: Sequence[Fact]) -> Fact:
    x, y = operands
    truths = [] if x.is_same_number(y) else [0]
    if (x.ranges & y.ranges).spans:
        truths.append(1)
    is_identity = bool(
        x.count
        and y.count
        and {x.count.axis, y.count.axis} == {-1, -2}
        and x.count.length.is_same_number(y.count.length)
    )
    return Fact(Ranges.of((bit, bit) for bit in truths), is_identity=is_identity)


RULES: dict[str, Rule] = {
    "Cast": _cast,
    "CastLike": _cast,
    "Add": _arithmetic(operator.add),
    "Sub": _arithmetic(operator.sub),
    "Mul": _arithmetic(operator.mul),
    "Div": _divide,
    "Mod": _mod,
    "Min": _extremes(min),
    "Max": _extremes(max),
    "Clip": _clip,
    "Relu": lambda _, operands: _extreme(operands[0], _ZERO, max),
    "Abs": _absolute,
    "Neg": _negate,
    "Floor": _round(math.floor),
    "Ceil": _round(math.ceil),
    "Round": _round(math.floor, math.ceil),
    "BitwiseAnd": _bitwise_and,
    "Where": _where,
    "Equal": _equal,
    **dict.fromkeys(("Less", "LessOrEqual", "Greater", "GreaterOrEqual"), lambda *_: _BIT),
    **dict.fromkeys(("And", "Or", "Not"), lambda *_: _BIT),
}
