"""What the suite asks of a target, and the ways in which a target can answer."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from onehot_targets.pipeline import Flow, Pipeline

Array = NDArray[Any]
Stage = Literal["convert", "load", "compile", "run"]
Regime = Literal["fresh", "reused", "device"]


@dataclass(frozen=True, eq=False)
class Call:
    """One call of one-hot. Both values are NumPy scalars of `dtype`."""

    indices: Array
    depth: int | None
    axis: int
    on_value: Any
    off_value: Any
    dtype: np.dtype[Any]
    output_shape: tuple[int, ...] | None = None
    """Set in clDNN's form of the call, where it stands for the depth."""

    @property
    def has_plain_values(self) -> bool:
        """Whether on is 1 and off is 0, bit for bit."""
        values = np.array([self.off_value, self.on_value], self.dtype)
        return values.tobytes() == np.array([0, 1], self.dtype).tobytes()

    @property
    def has_legal_axis(self) -> bool:
        return -self.indices.ndim - 1 <= self.axis <= self.indices.ndim

    @property
    def position(self) -> int:
        """Where a legal axis lies in the output, counted from the front."""
        return self.axis % (self.indices.ndim + 1)

    @property
    def shape(self) -> tuple[int, ...]:
        """The output's shape, for a call with a legal axis and a given depth."""
        assert self.depth is not None
        dims = self.indices.shape
        return (*dims[: self.position], self.depth, *dims[self.position :])


@dataclass(frozen=True)
class Settings:
    """The range rules of the target's contract, and the device that the user asked for."""

    negative: str = "off"
    out_of_range: str = "off"
    device: Literal["cpu", "gpu"] = "cpu"


@dataclass(frozen=True)
class Form:
    """One way to make a call under the clock, with its input already in place."""

    name: str
    run: Callable[[], Any]
    """Returns only when the work is finished."""
    fetch: Callable[[Any], Array] = np.asarray
    regime: Regime = "fresh"
    role: Literal["result", "baseline", "ceiling"] = "result"
    """A ceiling is a bare fill, so it is the one role whose output is not verified."""
    extra_steps: tuple[str, ...] = ()
    """What it takes, beyond the framework's one-hot, to give the workload's output."""


class Refusal(Exception):
    """The framework raised. Any other exception is a fault of the suite, and never passes."""

    def __init__(self, stage: Stage, cause: BaseException) -> None:
        super().__init__(str(cause))
        self.stage = stage
        self.cause = cause


class Unsupported(Exception):
    """The target has no way to take this call."""


class Misconduct(Exception):
    """The target did something that no contract allows, whatever its output holds."""

    def __init__(self, symptom: Literal["overrun", "unwritten", "changed-input"], detail: str):
        super().__init__(detail)
        self.symptom = symptom


@contextmanager
def stage(name: Stage) -> Iterator[None]:
    """Mark code whose exceptions are the framework's answer to the call."""
    try:
        yield
    except Exception as error:
        raise Refusal(name, error) from error


class Target:
    """One way to run one-hot. An adapter never masks, clips, casts, reshapes or validates."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def one_hot(self, call: Call) -> Array:
        """Make the call. Framework code goes inside `with stage(...)`."""
        raise NotImplementedError

    def pipeline(self, pipeline: Pipeline) -> Flow:
        """Run a pipeline on the framework's own dataset engine."""
        raise Unsupported("it has no dataset engine")

    def forms(self, call: Call) -> Iterator[Form]:
        """The ways to time `call`; a report shows the fastest. By default, `one_hot` itself."""
        yield Form("one_hot", lambda: self.one_hot(call))

    def device(self) -> str:
        return "cpu"

    def is_usable(self) -> bool:
        """False once an error has spoiled the process, as a failed CUDA assertion does."""
        return True
