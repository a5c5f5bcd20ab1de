"""Makes up valid inputs for a model, and changes the length of those that it has."""

import contextlib
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from onehot_suite.models.analysis.ranges import Ranges, of_type, with_fractions
from onehot_suite.models.graph import Length, Model, Tensor
from onehot_suite.models.sites import Site, unmoved
from onehot_suite.spec.numbers import is_float
from onehot_suite.text import quoted
from onehot_targets.call import Array

Feed = dict[Tensor, Array]
"""A value for each input of a model, in the model's order."""

LEAST = Ranges.between(0, 1)
"""These are classes at any depth that a made-up size gives."""
_SIZES = ((2, 2), (1, 32), (1, 1), (32, 32))
"""For a dynamic first axis, and for every other dynamic axis."""
_LARGEST_SIZE, _MAX_ELEMENTS = 1024, 2**28
_CACHE, _MASK = re.compile("past|cache|key_values", re.I), re.compile("mask", re.I)
_POSITIONS, _LENGTHS = re.compile("position", re.I), re.compile(r"len(gth)?s?$", re.I)
_COLUMN_PICKERS = ("Gather", "ai.onnx.ml.ArrayFeatureExtractor")


class CannotMakeUp(Exception):
    """For the reason given."""


@dataclass(frozen=True)
class _Guess:
    batch: int
    size: int
    past: int
    """The length of a decoder's cache."""
    flag: bool
    """The value of an input that is one truth value, which may choose a branch."""


@dataclass(frozen=True, eq=False)
class MadeUp:
    inputs: Sequence[Tensor]
    sites: Sequence[Site]
    held: Mapping[Tensor, Ranges]
    """What each input is given, and the sizes that some dimensions may have."""

    @classmethod
    def of(cls, model: Model, sites: Sequence[Site], wanted: Mapping[Tensor, Ranges]) -> Self:
        """Each input keeps to what is `wanted` of it, and to the classes of its sites if it can."""
        inputs = model.graphs[0].inputs
        held = {
            tensor: with_fractions(LEAST) if tensor.dtype and is_float(tensor.dtype) else LEAST
            for tensor in inputs
            if not tensor.is_text
        }
        labels: dict[Tensor, Ranges] = {}
        for site in sites:
            classes = site.classes if site.depth.ranges.integer else LEAST
            for tensor in filter(held.__contains__, site.index.origins):
                labels[tensor] = labels.get(tensor, of_type(tensor.dtype)) & classes or LEAST
        held |= labels
        for tensor in held.keys() & {origin for site in sites for origin in site.depth.origins}:
            held[tensor] = Ranges.between(LEAST.high + 2, LEAST.high + 2)
        held |= {
            tensor: held.get(tensor, ranges) & ranges or ranges
            for tensor, ranges in wanted.items()
            if tensor in held or isinstance(tensor, Length)
        }
        return cls(inputs, sites, held)

    def feeds(self, sizes: Sequence[int] = ()) -> Iterator[Feed]:
        """In several sizes, as a file does not say all that its dimensions must keep to.

        The depths of the sites come last, and then `sizes`, as an exporter may leave the number of
        classes open.
        """
        depths = sorted({site.depth.ranges.integer or 1 for site in self.sites})
        pairs = [*_SIZES, *((2, size) for size in (*depths, *sizes) if 2 < size <= _LARGEST_SIZE)]
        has_flag = any(each.dtype == bool and each.size == 1 for each in self.inputs)
        guesses = (
            _Guess(batch, size, past, flag)
            for batch, size in pairs
            for past in (min(size, self._longest[1]), 0)
            for flag in (True, False)[: 1 + has_flag]
        )
        seen = set()
        for guess in guesses:
            shapes = tuple(self._shape(tensor, guess) for tensor in self.inputs)
            is_small = all(math.prod(shape) <= _MAX_ELEMENTS for shape in shapes)
            if is_small and (shapes, guess.flag) not in seen:
                seen.add((shapes, guess.flag))
                yield self._feed(shapes, guess)
        if not seen:
            raise CannotMakeUp("an input is too large to make up")

    def _shape(self, tensor: Tensor, guess: _Guess) -> tuple[int, ...]:
        if tensor.shape is None or not (tensor.dtype or tensor.is_text):
            raise CannotMakeUp(f"input {quoted(tensor.name)} is no tensor with a known rank")
        return tuple(self._size(tensor, axis, guess) for axis in range(len(tensor.shape)))

    def _size(self, tensor: Tensor, axis: int, guess: _Guess) -> int:
        if isinstance(size := tensor.dimension(axis), int):
            return size
        terms = [term.strip() for term in _axis_name(tensor, axis).split("+")]
        if terms[1:] and all(term.isdecimal() or term in self._axes for term in terms):
            places = (self._axes[term] for term in terms if not term.isdecimal())
            fixed = sum(int(term) for term in terms if term.isdecimal())
            return fixed + sum(self._size(*place, guess) for place in places)
        if self._is_batch(tensor, axis):
            return guess.batch
        if _is_cache(tensor):
            return guess.past
        size = max(min(guess.size, self._longest[0]), 1)
        if _spans_the_cache(tensor, axis) and self._has_cache:
            tokens = next((each for each in self.inputs if _holds_tokens(each)), tensor)
            new = tokens.dimension(1)
            return guess.past + (new if isinstance(new, int) else size)
        return size

    def _is_batch(self, tensor: Tensor, axis: int) -> bool:
        """A name that is also on a later axis, as that of `cache_position` is, is no batch."""
        name = _axis_name(tensor, axis)
        return "batch" in name.lower() or (axis == 0 and name not in self._later_names)

    @cached_property
    def _axes(self) -> dict[str, tuple[Tensor, int]]:
        """By name, as another may be named for their sum."""
        axes = ((each, at) for each in reversed(self.inputs) for at in range(len(each.axis_names)))
        return {each.axis_names[at]: (each, at) for each, at in axes if each.axis_names[at]}

    @cached_property
    def _later_names(self) -> set[str]:
        return {name for each in self.inputs for name in each.axis_names[1:] if name}

    @cached_property
    def _has_cache(self) -> bool:
        return any(map(_is_cache, self.inputs))

    @cached_property
    def _longest(self) -> tuple[int, int]:
        """Of the new tokens, and of a cache."""
        longest = [_LARGEST_SIZE, _LARGEST_SIZE]
        for each, sizes in self.held.items():
            if isinstance(each, Length) and each.axis:
                longest[_is_cache(each.of)] = int(min(longest[_is_cache(each.of)], sizes.high))
        return longest[0], longest[1]

    def _feed(self, shapes: Sequence[tuple[int, ...]], guess: _Guess) -> Feed:
        random = np.random.default_rng(0)
        past = guess.past if self._has_cache else 0
        feed = {}
        for tensor, shape in zip(self.inputs, shapes, strict=True):
            if tensor.is_text:
                feed[tensor] = np.full(shape, "a", object)
                continue
            usual = _usual(tensor, shape, past, guess)
            values = _drawn(self.held[tensor], shape, random)
            if usual is not None and Ranges.of_array(usual) <= self._allowed(tensor):
                values = np.broadcast_to(usual, shape)
            feed[tensor] = np.array(values, tensor.dtype, order="C")
        for site in self.sites:
            _put_categories(site, feed)
        return {each: array.astype(str) if each.is_text else array for each, array in feed.items()}

    def _allowed(self, tensor: Tensor) -> Ranges:
        is_free = self.held[tensor] == LEAST and _LENGTHS.search(tensor.name)
        return of_type(tensor.dtype) if is_free else self.held[tensor]


def resized(feed: Feed, length: Length, size: int) -> Feed:
    """Its elements are repeated or cut off. The dimensions that go with it change as much."""
    before, name = feed[length.of].shape[length.axis], _axis_name(length.of, length.axis)
    changed = dict(feed)
    for tensor, array in feed.items():
        for axis, old in enumerate(array.shape):
            is_named = bool(name) and _axis_name(tensor, axis) == name
            is_alike = (axis, old) == (length.axis, before)
            is_mask = length.axis > 0 and _spans_the_cache(tensor, axis)
            if not isinstance(tensor.dimension(axis), int) and (is_named or is_alike or is_mask):
                new = max(old + size - before, 0)
                shape = (*array.shape[:axis], new, *array.shape[axis + 1 :])
                taken = changed[tensor].take(range(new), axis, mode="wrap") if old else None
                changed[tensor] = np.zeros(shape, array.dtype) if taken is None else taken
    return changed


def _axis_name(tensor: Tensor, axis: int) -> str:
    return tensor.axis_names[axis] if axis < len(tensor.axis_names) else ""


def _is_cache(tensor: Tensor) -> bool:
    return bool(_CACHE.search(tensor.name)) and (tensor.rank or 0) > 2


def _holds_tokens(tensor: Tensor) -> bool:
    is_integer = tensor.dtype is not None and tensor.dtype.kind in "iu"
    return is_integer and tensor.rank == 2 and not _MASK.search(tensor.name)


def _spans_the_cache(tensor: Tensor, axis: int) -> bool:
    """A decoder's mask is as long as its cache and its new tokens together."""
    is_mask = _MASK.search(tensor.name) and "encoder" not in tensor.name
    return bool(is_mask) and 0 < axis == (tensor.rank or 0) - 1


def _usual(tensor: Tensor, shape: tuple[int, ...], past: int, guess: _Guess) -> Array | None:
    """What an input of this name or type holds in most models."""
    if tensor.dtype == bool and tensor.size == 1:
        return np.array(guess.flag)
    if _MASK.search(tensor.name):
        return np.array(1)
    if _POSITIONS.search(tensor.name) and shape:
        return past + np.arange(shape[-1])
    return np.array(guess.size) if _LENGTHS.search(tensor.name) and len(shape) < 2 else None


def _drawn(held: Ranges, shape: tuple[int, ...], random: np.random.Generator) -> Array:
    low, high = (held.from_(0) or held).spans[0]  # A negative one may be a label to ignore.
    if not held.whole:
        return np.asarray(random.uniform(low, high, shape))
    wide = np.uint64 if high >= 2**63 else np.int64
    return np.asarray(random.integers(int(low), int(high), shape, wide, endpoint=True))


def _keys(site: Site) -> tuple[Any, ...]:
    """Those of a LabelEncoder or a CategoryMapper."""
    kinds = ("strings", "tensor") if site.indices.is_text else ("int64s", "floats", "tensor")
    names = (f"{prefix}_{kind}" for prefix in ("keys", "cats", "classes") for kind in kinds)
    listed = (site.node.attributes.get(name) for name in names)
    keys = next((each for each in listed if isinstance(each, list | np.ndarray)), ())
    return tuple(
        each.decode(errors="replace") if isinstance(each, bytes) else each for each in keys
    )


def _put_categories(site: Site, feed: Feed) -> None:
    """An encoder has categories of its own for each column of an input."""
    if not (names := site.texts or site.categories or _keys(site)):
        return
    given = unmoved(site.indices, "Cast")
    columns: Any = ...
    node = given.producer
    if node and node.operator in _COLUMN_PICKERS and (read := node.operands[1].read):
        given, columns = unmoved(node.operands[0], "Cast"), (..., read())
    if given in feed:
        with contextlib.suppress(IndexError, ValueError):  # It picks along another axis.
            feed[given][columns] = np.resize(np.array(names), feed[given][columns].shape)
