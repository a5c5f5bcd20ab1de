"""Checks that the fixed model as a whole gives the original's outputs, on made-up valid inputs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from onehot_suite.engine.model_runs import DidNotRun, ModelRunner, Refused
from onehot_suite.models.analysis.propagating import analyse
from onehot_suite.models.analysis.ranges import Ranges
from onehot_suite.models.finding.finding import find_sites
from onehot_suite.models.graph import Model, Tensor
from onehot_suite.models.made_up import LEAST, CannotMakeUp, MadeUp
from onehot_suite.models.sites import Site
from onehot_suite.spec.numbers import is_float
from onehot_targets.call import Array

_TOLERANCE = 0.01
"""Of an output's largest value. New nodes change what is fused, and some runtimes use bfloat16."""


class NotCompared(Exception):
    """Nothing could be learnt of the fix, for the reason given."""


class Differs(Exception):
    """The fix has changed what the model does with valid inputs."""


@dataclass(frozen=True, eq=False)
class ModelCheck:
    model: Model
    made_up: MadeUp
    is_valid: bool
    """It is proved that they lead to valid indices alone."""

    @classmethod
    def of(cls, model: Model, sites: Sequence[Site], assumed: Mapping[Tensor, Ranges]) -> Self:
        made_up = MadeUp.of(model, sites, assumed)
        is_valid = all(
            site.is_in_range
            or site.is_range_check
            or (not site.depth.ranges.integer and site.index.ranges <= LEAST)
            for site in find_sites(model, analyse(model, made_up.held))
        )
        return cls(model, made_up, is_valid)

    def compare(self, fixed: Path, runner: ModelRunner) -> str:
        """Says what was seen, if that is no fault of the fix."""
        size, failures = self.model.size, []
        for inputs in self._inputs():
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

    def _inputs(self) -> Iterator[list[Array]]:
        try:
            yield from (list(feed.values()) for feed in self.made_up.feeds())
        except CannotMakeUp as reason:
            raise NotCompared(str(reason)) from None


def _are_close(before: Sequence[Array], after: Sequence[Array]) -> bool:
    return len(before) == len(after) and all(map(_is_close, before, after))


def _is_close(before: Array, after: Array) -> bool:
    if before.shape != after.shape or not is_float(before.dtype):
        return np.array_equal(before, after)
    x, y = before.astype(np.float64), after.astype(np.float64)
    largest = np.abs(x[np.isfinite(x)]).max(initial=0)
    return bool(np.allclose(x, y, rtol=0, atol=_TOLERANCE * largest, equal_nan=True))
