"""Ratios of times that were taken in the same rounds, with their intervals."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from onehot_suite.stored.timings import Process

_STUDENTS_T = (12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26)
"""For 95%, from one degree of freedom. The last also serves, a little widely, for any more."""
_PARTS_OF_A_LONE_PROCESS = 4


@dataclass(frozen=True)
class Ratio:
    """How many times as fast one thing is as another."""

    value: float
    repeats: Sequence[float]
    """The same ratio from each process alone."""

    @cached_property
    def interval(self) -> tuple[float, float]:
        """By Student's t. A bootstrap over three processes would miss one time in five."""
        logs = list(map(math.log, self.repeats))
        if len(set(logs)) == 1:
            return self.value, self.value
        t = _STUDENTS_T[: len(logs) - 1][-1]
        middle, margin = statistics.fmean(logs), t * statistics.stdev(logs) / math.sqrt(len(logs))
        low, high = math.exp(middle - margin), math.exp(middle + margin)
        return min(low, self.value), max(high, self.value)

    @property
    def is_level(self) -> bool:
        low, high = self.interval
        return low <= 1 <= high


def times_as_fast(own: Sequence[Process], other: Sequence[Process]) -> Ratio:
    """The median over the rounds.

    A process's own luck with its memory is in all of its rounds, so the interval comes from how far
    the processes differ. With only one, it comes from the quarters of its rounds.
    """
    groups = [
        [theirs / its for its, theirs in zip(a.turns, b.turns, strict=False)]
        for a, b in _pairs(own, other)
    ]
    rounds = [ratio for group in groups for ratio in group]
    if len(groups) == 1:
        size = math.ceil(len(rounds) / _PARTS_OF_A_LONE_PROCESS)
        groups = [rounds[start : start + size] for start in range(0, len(rounds), size)]
    return Ratio(statistics.median(rounds), list(map(statistics.median, groups)))


def geometric_mean(ratios: Sequence[Ratio]) -> Ratio:
    repeats = zip(*(ratio.repeats for ratio in ratios), strict=False)
    value = statistics.geometric_mean(ratio.value for ratio in ratios)
    return Ratio(value, list(map(statistics.geometric_mean, repeats)))


def _pairs(own: Sequence[Process], other: Sequence[Process]) -> list[tuple[Process, Process]]:
    """Those that shared their rounds, and then those that the memory did not hold together."""
    pairs = [(a, b) for a in own for b in other if a.series == b.series]
    shared = {process.series for process, _ in pairs}
    own, other = ([each for each in side if each.series not in shared] for side in (own, other))
    return pairs + list(zip(own, other, strict=False))
