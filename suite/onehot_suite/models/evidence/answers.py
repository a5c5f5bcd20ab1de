"""What a whole model gives for a probe, and how far apart two such answers are."""

import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, Self

import numpy as np

from onehot_suite.engine.model_runs import Crashed, DidNotRun, Refused
from onehot_suite.models.evidence.probing import Probe, Prober
from onehot_suite.spec.numbers import is_float
from onehot_targets.call import Array

SAME, APART = 3, 10
"""Distances, in units of noise. What lies between them proves nothing."""
_KEPT_BYTES = 2**27
_BFLOAT16_STEP = 2**-7
_COARSE = 1e-4


@dataclass(frozen=True, eq=False)
class Answer:
    kind: Literal["a result", "an error", "a crash", "no answer"]
    outputs: Sequence[Array] = ()
    message: str = ""

    @property
    def is_result(self) -> bool:
        return self.kind == "a result"


@dataclass(eq=False)
class Asker:
    """Asks a runtime or the source, and remembers as many answers as fit."""

    run: Callable[[list[Array]], list[Array]]
    prober: Prober
    _kept: dict[Probe | None, Answer] = field(default_factory=dict)
    _bytes: int = 0
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def __call__(self, probe: Probe | None) -> Answer:
        """None stands for the valid inputs."""
        if probe in self._kept:
            return self._kept[probe]
        answer = self.afresh(probe)
        if answer.kind == "a crash":  # It may have been due to damage from an earlier probe.
            answer = self.afresh(probe)
        self._bytes += sum(output.nbytes for output in answer.outputs)
        if probe is None or not answer.outputs or self._bytes <= _KEPT_BYTES:
            self._kept[probe] = answer
        return answer

    def afresh(self, probe: Probe | None) -> Answer:
        inputs = list(self.prober.feed(probe).values())
        try:
            with self._lock:  # A copy, as each message that is kept holds a file open.
                return Answer("a result", [np.array(output) for output in self.run(inputs)])
        except Refused as failure:
            return Answer("an error", message=str(failure))
        except DidNotRun as failure:
            return Answer(
                "a crash" if isinstance(failure, Crashed) else "no answer", (), str(failure)
            )


@dataclass(frozen=True)
class Noise:
    """For each output, the error to be expected of it, and the size of its values."""

    errors: Sequence[float]
    scales: Sequence[float]

    @classmethod
    def of(
        cls, example: tuple[Answer, Answer], others: Sequence[tuple[Answer, Answer]] = ()
    ) -> Self:
        """From pairs of answers to valid inputs, which should be the same.

        The error of a single number is often small by chance, so others than the example count. The
        worst of them does not, as it may be a real difference.
        """
        errors, scales = [], []
        for at, outputs in enumerate(zip(example[0].outputs, example[1].outputs, strict=False)):
            pairs = [(a.outputs[at], b.outputs[at]) for a, b in others if _both_have(at, a, b)]
            scales.append(max(_scale(first) for first, _ in (outputs, *pairs)))
            seen = sorted(filter(math.isfinite, (_error(*pair) for pair in pairs)))[:-1]
            rounding = 2 * max(map(_step, outputs)) * scales[-1]
            errors.append(max(_error(*outputs), *seen, rounding))
        return cls(errors, scales)

    @property
    def is_coarse(self) -> bool:
        return self.exceeds(_COARSE)

    def exceeds(self, share: float) -> bool:
        """That share of the size of an output."""
        return any(e > share * scale for e, scale in zip(self.errors, self.scales, strict=True))

    def distance(self, first: Answer, second: Answer) -> float:
        if min(len(first.outputs), len(second.outputs)) < len(self.errors):
            return math.inf
        distances = [0.0]
        for a, b, expected in zip(first.outputs, second.outputs, self.errors, strict=False):
            unit = max(expected, 2 * max(_step(a), _step(b)) * _scale(a))
            error = _error(a, b)
            distances.append(error / unit if unit else math.inf if error else 0)
        return max(distances)


def _both_have(at: int, *answers: Answer) -> bool:
    return all(at < len(answer.outputs) for answer in answers)


def _is_number(array: Array) -> bool:
    return array.dtype.kind in "biu" or is_float(array.dtype)


def _scale(array: Array) -> float:
    numbers = array.astype(np.float64) if _is_number(array) else np.zeros(0)
    return float(np.abs(numbers[np.isfinite(numbers)]).max(initial=0))


def _step(array: Array) -> float:
    """From 1 to the next number of its type."""
    if array.dtype.kind == "f":
        return float(np.finfo(array.dtype).eps)
    return _BFLOAT16_STEP if is_float(array.dtype) else 0


def _error(first: Array, second: Array) -> float:
    """An axis of size 1 is no difference, as exporters add and drop those."""
    first, second = first.squeeze(), second.squeeze()
    if first.shape != second.shape:
        return math.inf
    if not (_is_number(first) and _is_number(second)):
        return 0 if np.array_equal(first, second) else math.inf
    a, b = first.astype(np.float64), second.astype(np.float64)
    with np.errstate(all="ignore"):
        gaps = np.where((a == b) | (np.isnan(a) & np.isnan(b)), 0, np.abs(a - b))
    return float(np.nan_to_num(gaps, nan=math.inf, posinf=math.inf).max(initial=0))
