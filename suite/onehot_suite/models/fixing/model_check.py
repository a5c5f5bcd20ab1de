"""Checks that the fixed model as a whole gives the original's outputs, on made-up valid inputs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from onehot_suite.engine.model_runs import DidNotRun, ModelRunner, Refused
from onehot_suite.models.analysis.propagating import analyse
from onehot_suite.models.analysis.ranges import Ranges, of_type, with_fractions
from onehot_suite.models.graph import Model, Tensor
from onehot_suite.models.sites import Site, find_sites
from onehot_suite.spec.numbers import is_float
from onehot_targets.call import Array

_DYNAMIC_SIZES = (2, 32, 1)
"""Each is tried in turn for every dynamic dimension, and then the depths, until the model runs."""
_MAX_ELEMENTS = 2**28
_TOLERANCE = 0.01
"""Of an output's largest value. New nodes change what is fused, and some runtimes use bfloat16."""


class NotCompared(Exception):
    """Nothing could be learnt of the fix, for the reason given."""


class Differs(Exception):
    """The fix has changed what the model does with valid inputs."""


@dataclass(frozen=True, eq=False)
class ModelCheck:
    model: Model
    held: Mapping[Tensor, Ranges]
    """What each input is given."""
    depths: list[int]
    """Those of the sites, as an exporter may leave the number of classes open elsewhere."""
    is_valid: bool
    """It is proved that they lead to valid indices alone."""

    @classmethod
    def of(cls, model: Model, sites: Sequence[Site], assumed: Mapping[Tensor, Ranges]) -> Self:
        least = Ranges.between(0, _DYNAMIC_SIZES[0] - 1)
        held = {
            tensor: with_fractions(least) if tensor.dtype and is_float(tensor.dtype) else least
            for tensor in model.graphs[0].inputs
        }
        labels: dict[Tensor, Ranges] = {}
        for site in sites:
            classes = site.classes if site.depth.ranges.integer else least
            for tensor in held.keys() & site.index.origins:
                labels[tensor] = labels.get(tensor, of_type(tensor.dtype)) & classes or least
        held |= labels
        for tensor in held.keys() & {origin for site in sites for origin in site.depth.origins}:
            held[tensor] = Ranges.between(least.high + 2, least.high + 2)
        held |= {
            tensor: held[tensor] & ranges or ranges
            for tensor, ranges in assumed.items()
            if tensor in held
        }
        is_valid = all(
            site.is_in_range
            or site.is_range_check
            or (not site.depth.ranges.integer and site.index.ranges <= least)
            for site in find_sites(model, analyse(model, held))
        )
        depths = sorted({depth for site in sites if (depth := site.depth.ranges.integer)})
        return cls(model, held, depths, is_valid)

    def compare(self, fixed: Path, runner: ModelRunner) -> str:
        """Says what was seen, if that is no fault of the fix."""
        size, failures = self.model.size, []
        for inputs in map(self._inputs, dict.fromkeys([*_DYNAMIC_SIZES, *self.depths])):
            try:
                before = runner.run(self.model.path, inputs, size)
            except DidNotRun:
                before = None
            try:
                after = runner.run(fixed, inputs, size)
            except DidNotRun as failure:
                if before is not None and (self.is_valid or not isinstance(failure, Refused)):
                    cause = f"it runs the original, but not the fixed model: {failure}"
                    raise Differs(cause) from None
                failures.append(str(failure))
                continue
            if before is None:
                return "The whole model runs, which the original does not."
            if _are_close(before, after):
                return "The whole model gives the original's outputs on valid indices."
            if not self.is_valid:
                return "The whole model runs. Its own nodes may give an index out of range."
            if not _are_close(before, runner.run(self.model.path, inputs, size)):
                return "The whole model runs. Its outputs are random, as the original's are."
            raise Differs("the fixed model gives other outputs than the original, on valid indices")
        raise NotCompared(f"it does not run there on made-up inputs: {failures[0]}")

    def _inputs(self, dynamic_size: int) -> list[Array]:
        random = np.random.default_rng(0)
        return [_made_up(tensor, held, dynamic_size, random) for tensor, held in self.held.items()]


def _made_up(tensor: Tensor, held: Ranges, dynamic_size: int, random: np.random.Generator) -> Array:
    if tensor.dtype is None or tensor.shape is None:
        raise NotCompared("an input is no tensor of numbers with a known rank")
    shape = [size if isinstance(size, int) else dynamic_size for size in tensor.shape]
    if np.prod(shape, dtype=float) > _MAX_ELEMENTS:
        raise NotCompared("an input is too large to make up")
    low, high = held.spans[0]
    if held.whole:
        wide = np.uint64 if high >= 2**63 else np.int64
        return np.asarray(
            random.integers(int(low), int(high), shape, wide, endpoint=True), tensor.dtype
        )
    return np.asarray(random.uniform(low, high, shape), tensor.dtype)


def _are_close(before: Sequence[Array], after: Sequence[Array]) -> bool:
    return len(before) == len(after) and all(map(_is_close, before, after))


def _is_close(before: Array, after: Array) -> bool:
    if before.shape != after.shape or not is_float(before.dtype):
        return np.array_equal(before, after)
    x, y = before.astype(np.float64), after.astype(np.float64)
    largest = np.abs(x[np.isfinite(x)]).max(initial=0)
    return bool(np.allclose(x, y, rtol=0, atol=_TOLERANCE * largest, equal_nan=True))
