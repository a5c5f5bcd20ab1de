"""What is known of one tensor, for every input of the model."""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from onehot_suite.models.analysis.ranges import NOTHING, Ranges, of_type
from onehot_suite.models.graph import Tensor

Symbol = Hashable
"""Stands for one whole number that is known only at run time, such as a dynamic dimension."""

ANY_SIZE = Ranges.between(0, 2**31 - 1)
MAX_ITEMS = 32
_MAX_ORIGINS = 4


@dataclass(frozen=True, slots=True)
class Bound:
    """Every value is below the symbol's, provided that the symbol is 1 or more."""

    symbol: Symbol
    from_zero: bool = False
    """On the same proviso, no value is negative."""


@dataclass(frozen=True, slots=True)
class Count:
    """The tensor is 0, 1, 2 and so on along one axis, and repeats that along any other."""

    axis: int
    """Counted from the end, so broadcasting leaves it alone."""
    length: "Fact"
    is_default: bool = False
    """It is so unless a caller feeds other values."""
    overflows: bool = False
    """It may be too long for a type that it was cast to, so that two classes become one."""


@dataclass(frozen=True, slots=True)
class Fact:
    ranges: Ranges
    origins: tuple[Tensor, ...] = ()
    """The first few inputs, or outputs of operators that are not understood, that its values come
    from. It is empty if they follow from constants and shapes alone."""
    equals: Symbol = None
    bound: Bound | None = None
    items: "tuple[Fact, ...] | None" = None
    """Each element of a short vector, such as a shape."""
    count: Count | None = None
    is_identity: bool = False
    """It is a square matrix with one value on its diagonal and another elsewhere."""

    @classmethod
    def number(cls, value: float) -> "Fact":
        return cls(Ranges.of([(value, value)], whole=not math.isfinite(value) or value % 1 == 0))

    @classmethod
    def vector(cls, items: Sequence["Fact"]) -> "Fact":
        return replace(
            either(items).values(), items=tuple(items) if len(items) <= MAX_ITEMS else None
        )

    @classmethod
    def unknown(cls, tensor: Tensor) -> "Fact":
        return cls(of_type(tensor.dtype), (tensor,))

    def values(self) -> "Fact":
        """What still holds once the elements are picked from, repeated or put in another order."""
        return Fact(self.ranges, self.origins, self.equals, self.bound)

    def is_below(self, symbol: Symbol) -> bool:
        return self.ranges.high <= 0 or (self.bound is not None and self.bound.symbol == symbol)

    def is_from_zero(self, symbol: Symbol) -> bool:
        return self.ranges.low >= 0 or self.bound == Bound(symbol, from_zero=True)

    def is_same_number(self, other: "Fact") -> bool:
        if self.ranges.single is not None:
            return self.ranges.single == other.ranges.single
        return self.equals is not None and self.equals == other.equals

    def indexes(self, depth: "Fact") -> bool:
        """Whether every value is a whole number from 0 to depth - 1."""
        if self.ranges <= Ranges.between(0, depth.ranges.low - 1):
            return True
        symbol = depth.equals
        is_integer = self.ranges.whole and not self.ranges.nan
        return (
            is_integer
            and symbol is not None
            and self.is_below(symbol)
            and self.is_from_zero(symbol)
        )


def origins_of(facts: Iterable[Fact]) -> tuple[Tensor, ...]:
    return tuple(dict.fromkeys(origin for fact in facts for origin in fact.origins))[:_MAX_ORIGINS]


def symbols_of(facts: Iterable[Fact]) -> list[Symbol]:
    return [fact.bound.symbol for fact in facts if fact.bound]


def either(facts: Sequence[Fact]) -> Fact:
    """Of a tensor that may be any one of these."""
    if not facts:
        return Fact(NOTHING)
    first = facts[0]
    bounds = (
        Bound(symbol, all(fact.is_from_zero(symbol) for fact in facts))
        for symbol in symbols_of(facts)
        if all(fact.is_below(symbol) for fact in facts)
    )
    shared = {
        name: getattr(first, name)
        for name in ("equals", "items", "count", "is_identity")
        if all(getattr(fact, name) == getattr(first, name) for fact in facts)
    }
    ranges = reduce(Ranges.__or__, (fact.ranges for fact in facts))
    return Fact(ranges, origins_of(facts), bound=next(bounds, None), **shared)
