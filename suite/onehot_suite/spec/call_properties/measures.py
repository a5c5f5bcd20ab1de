"""The numbers from which the properties of a call are worked out."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

from onehot_suite.spec.numbers import distinct, is_float
from onehot_targets.call import STRING, Call


class Measures:
    """Each is worked out when it is first needed, as the indices may be millions."""

    def __init__(self, call: Call) -> None:
        self.call, self.shape, self.rank = call, call.indices.shape, call.indices.ndim
        self.index_type = call.indices.dtype
        self.has_floats = is_float(self.index_type)
        self.position = call.position if call.has_legal_axis else None

    @cached_property
    def distinct(self) -> list[Any]:
        """The distinct indices, as Python numbers."""
        return list(distinct(self.call.indices).tolist())

    @cached_property
    def indices(self) -> list[int]:
        """The distinct finite indices, cut toward zero."""
        return [int(index) for index in self.distinct if math.isfinite(index)]

    @cached_property
    def narrowed(self) -> list[int]:
        """The low 32 bits of those indices that int32 cannot hold."""
        return [low for index in self.indices if (low := in_32_bits(index)) != index]

    @cached_property
    def depth(self) -> int:
        """As it is given, or else as it would be inferred."""
        return max(self.indices, default=0) + 1 if self.call.depth is None else self.call.depth

    @cached_property
    def narrowed_depth(self) -> int | None:
        """The low 32 bits of the depth, if int32 cannot hold it."""
        return None if in_32_bits(self.depth) == self.depth else in_32_bits(self.depth)

    @cached_property
    def values(self) -> list[Any]:
        """The real and imaginary parts of on and off, each only if the output holds it."""
        call = self.call
        if call.dtype == STRING or not call.indices.size:
            return []
        held = [call.on_value.item()] if any(map(self.is_class, self.indices)) else []
        if self.depth > 1 or (self.depth == 1 and self.indices != [0]):
            held.append(call.off_value.item())
        return [part for value in held for part in (value.real, value.imag)]

    def is_class(self, index: float) -> bool:
        return 0 <= index < self.depth

    def wraps(self, index: int) -> bool:
        return -self.depth <= index < 0

    def has_value_between(self, low: float, high: float) -> bool:
        """In magnitude, with neither end included."""
        return any(low < abs(value) < high for value in self.values)


Test = Callable[[Measures], bool]


def in_32_bits(number: int) -> int:
    return (number + 2**31) % 2**32 - 2**31
