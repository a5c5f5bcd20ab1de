"""How the judge makes a call, and the facts that come back in place of a value."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, Protocol

from onehot_suite.stored.results import CallRecord
from onehot_targets.call import Array, Call, Placement
from onehot_targets.interface import InferredShape, MisuseSymptom
from onehot_targets.pipeline import Pipeline, PipelineOutput

Series = Literal["first", "later", None]
"""A later call of a series is made on the function or model that was built for the first."""
Keep = Literal["call", "result", None]
"""A kept call can be made again. A kept result is watched until a call's result is not kept."""


@dataclass(frozen=True, eq=False)
class ExtraCall:
    """A call that the suite makes beside the case's own, to check something about it."""

    purpose: (
        Literal["control", "plain-values", "refilled", "scribbled", "announced"]
        | Literal["later", "neighbour"]
        | Placement
    )
    call: Call

    @property
    def is_of_the_case(self) -> bool:
        """The case itself asks for it, after its first."""
        return self.purpose in ("later", "neighbour")


class NoValue(Exception):
    """What a target did instead of returning a value."""

    during: ExtraCall | None = None


class Raised(NoValue):
    """The framework raised an exception. `bases` are the built-in types that it derives from."""

    def __init__(self, type_name: str, message: str, stage: str, bases: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.type_name, self.stage, self.bases = type_name, stage, bases


class Declined(NoValue):
    """The target said that it does not support a call."""

    call: Call | None = None


class Misused(NoValue):
    def __init__(self, symptom: MisuseSymptom, detail: str) -> None:
        super().__init__(detail)
        self.symptom = symptom


class Died(NoValue):
    calls: Sequence[CallRecord] = ()
    """Those of the case that was running, if it has several."""

    def __init__(self, kind: Literal["crash", "timeout"], cause: str, printed: str) -> None:
        super().__init__(cause)
        self.kind, self.cause, self.printed = kind, cause, printed


class NoMemory(Exception):
    """The machine is too small for the call, which says nothing of the target."""


class SuiteFault(Exception):
    """The suite, an adapter or the protocol went wrong, so nothing is known of the target."""

    def __init__(self, message: str, type_name: str = "SuiteFault", traceback: str = "") -> None:
        super().__init__(message)
        self.type_name, self.traceback = type_name, traceback


class BrokenProtocol(SuiteFault):
    def __init__(self, how: str) -> None:
        super().__init__(f"the worker broke the protocol: {how}")


@contextmanager
def during(extra: ExtraCall) -> Iterator[None]:
    """So that a failure is reported with the arguments of the call that failed."""
    try:
        yield
    except NoValue as failure:
        failure.during = extra
        raise


@dataclass(frozen=True, eq=False)
class LaterOutput:
    output: Array
    overwrote: bool
    """It changed an earlier output of the kept call, or shares memory with one."""


class Caller(Protocol):
    """Each method may raise a `NoValue`, `NoMemory` or `SuiteFault`.

    `output_bytes` sets the limit on the call's memory.
    """

    def one_hot(
        self,
        call: Call,
        output_bytes: int,
        *,
        keep: Keep = None,
        placement: Placement | None = None,
        series: Series = None,
    ) -> Array: ...

    def infer_shape(self, call: Call) -> InferredShape: ...

    def again(self, indices: Array, *, scribble: bool = False) -> LaterOutput:
        """Repeat the call that was kept, with these indices written over its own.

        With `scribble`, its earlier outputs are written over first, as a caller may do.
        """

    def pipeline(self, pipeline: Pipeline, output_bytes: int) -> PipelineOutput: ...
