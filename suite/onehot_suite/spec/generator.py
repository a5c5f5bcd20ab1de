"""Indices that are too many to write out."""

import math
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, ValidationInfo, field_validator, model_validator

from onehot_suite.spec import numbers
from onehot_suite.spec.numbers import Number
from onehot_suite.spec.record import Count, FieldError, Integer, Record
from onehot_targets.call import Array


class Generator(Record):
    """Give one of `random`, `cycle` and `file`."""

    random: tuple[Integer, Integer] | None = None
    """Uniform integers from the first number up to, but not including, the second."""
    seed: Annotated[Count, Field(lt=2**32)] = 0
    ignore_label: Integer = -100
    ignore_share: Annotated[float, Field(ge=0, le=1)] = 0
    """The share of the random indices that `ignore_label` replaces."""
    cycle: Annotated[tuple[Number, ...], Field(min_length=1)] | None = None
    """These indices, over and over."""
    repeat: Annotated[Count, Field(ge=1)] = 1
    """How often each of them stands in a row."""
    same_along: tuple[Count, ...] = ()
    """Axes along which the indices do not change."""
    put: dict[Integer, Number] = {}
    """Single indices to put among the generated ones, by their place. -1 is the last."""
    file: Path | None = None
    """A .npy file, relative to the case file."""

    @field_validator("file")
    @classmethod
    def _beside_case_file(cls, file: Path | None, info: ValidationInfo) -> Path | None:
        return file and Path((info.context or {}).get("folder", ""), file)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if [self.random, self.cycle, self.file].count(None) != 2:
            raise FieldError("give exactly one of random, cycle and file")
        if self.random and self.random[0] >= self.random[1]:
            raise FieldError(f"the range {list(self.random)} is empty", "random")
        if self.file and (self.put or self.same_along):
            key = "put" if self.put else "same_along"
            raise FieldError("the indices of a file are taken as they are", key)
        if self.repeat > 1 and not self.cycle:
            raise FieldError("only the indices of a cycle are repeated", "repeat")
        return self

    def stored(self) -> Array:
        """The array in `file`, mapped rather than read."""
        assert self.file is not None
        try:
            stored = np.lib.format.open_memmap(self.file, mode="r")
        except (OSError, ValueError) as error:
            raise FieldError(f"cannot read {self.file} as .npy: {error}", "indices") from None
        if stored.dtype.name not in numbers.INDEX_TYPES:
            raise FieldError(f"{self.file} holds {stored.dtype}, not indices", "indices")
        return np.asarray(stored)

    def extremes(self) -> list[Any]:
        """Values that the index type must hold."""
        ends = [self.random[0], self.random[1] - 1] if self.random else list(self.cycle or ())
        ignored = [self.ignore_label] if self.random and self.ignore_share else []
        return [*ends, *ignored, *self.put.values()]

    def generate(self, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
        if self.file:
            return self.stored().astype(dtype, order="C").reshape(shape)
        drawn = self.drawn_shape(shape)
        indices = self._draw(math.prod(drawn), dtype)
        for place, index in self.put.items():
            indices[place] = numbers.scalar(index, dtype)
        indices = indices.reshape(drawn)
        return np.broadcast_to(indices, shape).copy() if self.same_along else indices

    def drawn_shape(self, shape: tuple[int, ...]) -> list[int]:
        return [min(n, 1) if axis in self.same_along else n for axis, n in enumerate(shape)]

    def _draw(self, count: int, dtype: np.dtype[Any]) -> Array:
        if self.cycle:
            once = numbers.array(list(self.cycle), dtype, "indices")
            run = min(self.repeat, max(count, 1))
            once = once[: count // run + 1].repeat(run)
            return np.tile(once, count // once.size + 1)[:count]
        assert self.random is not None
        stream = np.random.RandomState(self.seed)  # Its stream is the same in every NumPy.
        indices = stream.randint(self.random[0], self.random[1], count, np.int64)
        if self.ignore_share:
            indices[stream.random_sample(count) < self.ignore_share] = self.ignore_label
        return indices.astype(dtype)
