"""Sets of numbers, as a few closed spans. Each operation gives at least every possible result."""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import Any, Self

import numpy as np

from onehot_suite.spec.numbers import is_float
from onehot_targets.call import Array

Span = tuple[float, float]
"""Both ends are included. They are Python integers wherever they are whole, so nothing rounds."""
DType = np.dtype[Any] | None

MAX_SPANS = 64
_SPAN = re.compile(r"([+-]?\d{1,20})(?:\s*\.\.\s*([+-]?\d{1,20}))?")


@dataclass(frozen=True, slots=True)
class Ranges:
    spans: tuple[Span, ...]
    """In order, and apart from each other."""
    whole: bool = True
    """It holds no fraction."""
    nan: bool = False

    @classmethod
    def of(cls, spans: Iterable[Span], *, whole: bool = True, nan: bool = False) -> Self:
        merged: list[Span] = []
        for low, high in sorted(spans):
            low, high = _end(low, math.ceil, whole), _end(high, math.floor, whole)
            if low > high:
                continue
            if merged and low <= merged[-1][1] + whole:
                merged[-1] = merged[-1][0], max(merged[-1][1], high)
            else:
                merged.append((low, high))
        return cls(_fewer(merged), whole, nan)

    @classmethod
    def between(cls, low: float, high: float) -> Self:
        return cls.of([(low, high)])

    @classmethod
    def of_array(cls, values: Array) -> Self:
        if values.dtype.kind == "c":
            return cls(ANY_NUMBER.spans, whole=False, nan=True)
        numbers = values[values == values]
        distinct = np.unique(numbers.astype(np.float64) if is_float(values.dtype) else numbers)
        whole = not is_float(values.dtype) or bool((distinct == np.trunc(distinct)).all())
        if distinct.size > MAX_SPANS**2:
            spans = [(distinct[0].item(), distinct[-1].item())]
        else:
            spans = [(each, each) for each in distinct.tolist()]
        return cls.of(spans, whole=whole, nan=numbers.size < values.size)

    @classmethod
    def parse(cls, text: str) -> Self:
        spans = []
        for part in text.split(","):
            if not (found := _SPAN.fullmatch(part.strip())):
                raise ValueError(f'expected whole numbers such as 0..149,-100; got "{part}"')
            spans.append((int(found[1]), int(found[2] or found[1])))
            if spans[-1][0] > spans[-1][1]:
                raise ValueError(f"{part.strip()} is empty: the smaller number comes first")
        return cls.of(spans)

    def __str__(self) -> str:
        spans = [str(low) if low == high else f"{low}..{high}" for low, high in self.spans]
        return ",".join([*spans, "nan"] if self.nan else spans)

    def __bool__(self) -> bool:
        return bool(self.spans) or self.nan

    def __contains__(self, number: float) -> bool:
        if number != number:
            return self.nan
        is_fraction = math.isfinite(number) and number != int(number)
        return not (is_fraction and self.whole) and any(a <= number <= b for a, b in self.spans)

    def __or__(self, other: "Ranges") -> "Ranges":
        whole, nan = self.whole and other.whole, self.nan or other.nan
        return Ranges.of(self.spans + other.spans, whole=whole, nan=nan)

    def __and__(self, other: "Ranges") -> "Ranges":
        spans = ((max(a, c), min(b, d)) for a, b in self.spans for c, d in other.spans)
        return Ranges.of(spans, whole=self.whole or other.whole, nan=self.nan and other.nan)

    def __le__(self, other: "Ranges") -> bool:
        inside = all(any(c <= a and b <= d for c, d in other.spans) for a, b in self.spans)
        return inside and self.nan <= other.nan and self.whole >= other.whole

    @property
    def low(self) -> float:
        return self.spans[0][0] if self.spans else math.inf

    @property
    def high(self) -> float:
        return self.spans[-1][1] if self.spans else -math.inf

    @property
    def is_finite(self) -> bool:
        return not self.nan and -math.inf < self.low and self.high < math.inf

    @property
    def single(self) -> float | None:
        return self.low if self.low == self.high and not self.nan else None

    @property
    def integer(self) -> int | None:
        """Its one number, if that is an integer."""
        return self.single if isinstance(self.single, int) else None

    def from_(self, low: float) -> "Ranges":
        return self & Ranges(((low, math.inf),), whole=False)

    def up_to(self, high: float) -> "Ranges":
        return self & Ranges(((-math.inf, high),), whole=False)

    def without(self, other: "Ranges") -> "Ranges":
        """Between fractions a span cannot be open, so there the ends of `other` stay."""
        ends = [(-math.inf, -math.inf), *other.spans, (math.inf, math.inf)]
        gaps = [(after, before) for (_, after), (before, _) in pairwise(ends)]
        if self.whole:
            gaps = [(_end(a, math.floor, True) + 1, _end(b, math.ceil, True) - 1) for a, b in gaps]
        return self & Ranges(tuple(gaps), whole=False, nan=True)

    def mapped(self, monotonic: Callable[[float], float], *, whole: bool) -> "Ranges":
        ends = ((monotonic(low), monotonic(high)) for low, high in self.spans)
        return Ranges.of(((min(pair), max(pair)) for pair in ends), whole=whole, nan=self.nan)

    def combined(self, other: "Ranges", operation: Callable[[Any, Any], float]) -> "Ranges":
        """`operation` must be monotonic in each argument, within any two spans."""
        corners = (
            [operation(x, y) for x in mine for y in theirs]
            for mine in self.spans
            for theirs in other.spans
        )
        spans = ((min(results), max(results)) for results in corners)
        return Ranges.of(spans, whole=self.whole and other.whole, nan=self.nan or other.nan)

    def stored_as(self, dtype: DType) -> "Ranges":
        """What becomes of these exact results in a type: integers wrap, and floats round."""
        every = of_type(dtype)
        if dtype is None or dtype.kind == "c":
            return every
        if is_float(dtype):
            spans = ((_rounded(a, dtype, -1), _rounded(b, dtype, 1)) for a, b in self.spans)
            return Ranges.of(spans, whole=self.whole, nan=self.nan)
        if self <= every:
            return self
        if not (self.is_finite and self.whole):
            return every
        count, wrapped = every.high - every.low + 1, []
        for low, high in self.spans:
            shift = (low - every.low) // count * count
            wrapped += [(low - shift, high - shift), (every.low, high - shift - count)]
        return Ranges.of(wrapped) & every


ANY_NUMBER = Ranges(((-math.inf, math.inf),), whole=False, nan=True)
NOTHING = Ranges(())


@cache
def of_type(dtype: DType) -> Ranges:
    if dtype is None or dtype.kind not in "biu":
        return ANY_NUMBER
    if dtype.kind == "b":
        return Ranges.between(0, 1)
    return Ranges.between(np.iinfo(dtype).min, np.iinfo(dtype).max)


def with_fractions(ranges: Ranges) -> Ranges:
    return replace(ranges, whole=False)


def _end(number: float, inwards: Callable[[float], int], whole: bool) -> float:
    return inwards(number) if math.isfinite(number) and (whole or number % 1 == 0) else number


def _fewer(spans: list[Span]) -> tuple[Span, ...]:
    """Past the limit, the narrowest gaps are filled."""
    if len(spans) <= MAX_SPANS:
        return tuple(spans)
    by_gap = sorted(range(1, len(spans)), key=lambda at: spans[at - 1][1] - spans[at][0])
    starts = [0, *sorted(by_gap[: MAX_SPANS - 1]), len(spans)]
    return tuple((spans[first][0], spans[after - 1][1]) for first, after in pairwise(starts))


def _rounded(number: float, dtype: np.dtype[Any], direction: int) -> float:
    """The nearest number of the type in that direction."""
    with np.errstate(all="ignore"):
        near = dtype.type(float(number))
        if (float(near) < number) if direction > 0 else (float(near) > number):
            near = np.nextafter(near, dtype.type(direction * math.inf))
    return float(near)
