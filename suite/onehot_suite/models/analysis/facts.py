"""What is known of one tensor, for every input of the model."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from onehot_suite.models.analysis.ranges import NOTHING, Ranges, of_type
from onehot_suite.models.graph import Length, Tensor

Symbol = Hashable
"""Stands for one whole number that is known only at run time, such as a dynamic dimension."""

ANY_SIZE = Ranges.between(0, 2**31 - 1)
ANY_LENGTH = Tensor("a dynamic dimension")
"""The origin of a size that cannot be traced to a `Length`."""
MAX_ITEMS = 32
MAX_ORIGINS = 4


@dataclass(frozen=True, slots=True)
class Product:
    """A symbol for a number times other symbols, each to its power."""

    coefficient: int
    powers: frozenset[tuple[Symbol, int]]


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
    from, and then the first few lengths. It is empty if they follow from constants alone."""
    equals: Symbol = None
    bound: Bound | None = None
    items: "tuple[Fact, ...] | None" = None
    """Each element of a short vector, such as a shape."""
    count: Count | None = None
    is_identity: bool = False
    """It is a square matrix with one value on its diagonal and another elsewhere."""
    reaches: frozenset[Symbol] = frozenset()
    """It is a size that these were broadcast to, so it is no smaller unless all is empty."""

    @property
    def varies(self) -> bool:
        """Whether it depends on more than constants and shapes."""
        return bool(self.origins) and not _is_length(self.origins[0])

    @property
    def lengths(self) -> tuple[Tensor, ...]:
        return tuple(filter(_is_length, self.origins))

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
        return Fact(self.ranges, self.origins, self.equals, self.bound, reaches=self.reaches)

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
        is_integer = self.ranges.whole and not self.ranges.nan
        return is_integer and any(
            symbol is not None and self.is_below(symbol) and self.is_from_zero(symbol)
            for symbol in (depth.equals, *depth.reaches)
        )


def _is_length(origin: Tensor) -> bool:
    return origin is ANY_LENGTH or isinstance(origin, Length)


def origins_of(facts: Iterable[Fact]) -> tuple[Tensor, ...]:
    origins = tuple(dict.fromkeys(origin for fact in facts for origin in fact.origins))
    if len(origins) < 2:
        return origins
    values = [origin for origin in origins if not _is_length(origin)]
    return (*values[:MAX_ORIGINS], *list(filter(_is_length, origins))[:MAX_ORIGINS])


def position_in(size: Fact, tensor: Tensor) -> Fact:
    """Of a tensor that holds places along an axis of this size."""
    if size.ranges.single == 1:
        return Fact.number(0)
    bound = None if size.equals is None else Bound(size.equals, from_zero=True)
    ranges = Ranges.between(0, max(size.ranges.high - 1, 0)).stored_as(tensor.dtype)
    return Fact(ranges, (tensor, *size.lengths), bound=bound if ranges.low >= 0 else None)


def product_of(factors: Sequence[Fact], divisors: Sequence[Fact] = ()) -> Symbol:
    """The symbol for their product. None unless each is one number, and the divisors cancel."""
    coefficients, powers = [1, 1], Counter[Symbol]()
    for side, facts in enumerate((factors, divisors)):
        for fact in facts:
            number = fact.ranges.integer if fact.equals is None else None
            if number is None and fact.equals is None:
                return None
            own = fact.equals
            if not isinstance(own, Product):
                own = (
                    Product(1, frozenset([(own, 1)]))
                    if number is None
                    else Product(number, frozenset())
                )
            coefficients[side] *= own.coefficient
            powers.update({symbol: -power if side else power for symbol, power in own.powers})
    above, below = coefficients
    if not below or above % below or -powers or not (powers := +powers):
        return None
    if above == below and powers.total() == 1:
        return next(iter(powers))
    return Product(above // below, frozenset(powers.items()))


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
        for name in ("equals", "items", "count", "is_identity", "reaches")
        if all(getattr(fact, name) == getattr(first, name) for fact in facts)
    }
    ranges = reduce(Ranges.__or__, (fact.ranges for fact in facts))
    return Fact(ranges, origins_of(facts), bound=next(bounds, None), **shared)
