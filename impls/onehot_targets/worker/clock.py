"""Times one function in short turns."""

from __future__ import annotations

import math
import statistics
import timeit
from collections.abc import Callable

_BATCH_SECONDS = 0.0005  # Long enough to hide the timer.
_WARM_UP_SECONDS = 0.004
_TURN_SECONDS = 0.003
_LONG_CALL_SECONDS = 0.02  # Cold caches and sleeping threads cost such a call next to nothing.


class Clock:
    def __init__(self, run: Callable[[], object]) -> None:
        self._timer = timeit.Timer(run)
        self._fastest = math.inf
        self.iterations = 1
        """The calls in a batch."""

    def turn(self) -> float:
        """The time of one call, once the caches and the threads are its own again."""
        samples = self._sample(_WARM_UP_SECONDS)
        if self._fastest < _LONG_CALL_SECONDS:
            samples = self._sample(_TURN_SECONDS)
        return float(f"{statistics.median(samples):.4g}")

    def _sample(self, seconds: float) -> list[float]:
        samples = []
        while seconds > 0:
            batch = self._timer.timeit(self.iterations)
            seconds -= batch
            samples.append(batch / self.iterations)
            self._fastest = min(self._fastest, samples[-1])
            if batch < _BATCH_SECONDS:
                self.iterations *= 2
        return samples
