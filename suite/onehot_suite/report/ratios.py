"""Ratios of times that were taken in the same rounds, with their intervals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from onehot_suite.stored.timings import Process

_RESAMPLES = 1000
_PERCENTILES = 2.5, 97.5


@dataclass(frozen=True, eq=False)
class Ratio:
    """How many times as fast one thing is as another."""

    value: float
    resampled: NDArray[np.float64]
    """What a bootstrap makes of it."""

    @property
    def interval(self) -> tuple[float, float]:
        low, high = np.percentile(self.resampled, _PERCENTILES)
        return min(float(low), self.value), max(float(high), self.value)

    @property
    def is_level(self) -> bool:
        low, high = self.interval
        return low <= 1 <= high


def times_as_fast(own: Sequence[Process], other: Sequence[Process]) -> Ratio:
    """The median over the rounds.

    A process's own luck with its memory is in all of its rounds, so the bootstrap draws processes
    first, and then rounds within each.
    """
    pairs = [(a, b) for a in own for b in other if a.series == b.series]
    pairs = pairs or list(zip(own, other, strict=False))  # There was no memory for both at once.
    rounds = min(len(process.turns) for pair in pairs for process in pair)
    ratios = np.array([np.divide(b.turns[:rounds], a.turns[:rounds]) for a, b in pairs])
    draw = np.random.default_rng(0).integers
    processes = draw(len(pairs), size=(_RESAMPLES, len(pairs), 1))
    drawn = ratios[processes, draw(rounds, size=(_RESAMPLES, len(pairs), rounds))]
    return Ratio(float(np.median(ratios)), np.median(drawn, axis=(1, 2)))


def geometric_mean(ratios: Sequence[Ratio]) -> Ratio:
    resampled = np.exp(np.log([ratio.resampled for ratio in ratios]).mean(axis=0))
    return Ratio(float(np.exp(np.log([ratio.value for ratio in ratios]).mean())), resampled)
