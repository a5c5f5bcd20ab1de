"""What the suite asks of a target, and the ways in which a target can answer."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np

from onehot_targets.call import Array, Call
from onehot_targets.operands import Operation
from onehot_targets.pipeline import Pipeline, PipelineOutput

Stage = Literal["convert", "load", "compile", "run"]
Arrays = Literal["numpy", "torch", "tensorflow", "jax"]
OutputMemory = Literal["fresh", "reused", "device"]
MisuseSymptom = Literal[
    "overrun",
    "unwritten",
    "changed-input",
    "not-an-array",
    "shared-rows",
    "overwritten-result",
    "bad-status",
    "malformed-sparse",
    "wrong-shape",
    "wrong-dtype",
    "wrong-value",
]
Built = Callable[[Call], Any]
"""A function or a model that was made for one call, and runs calls like it."""
_KEPT_MODEL_BYTES = 2**24


@dataclass(frozen=True)
class Settings:
    """The range rules of the target's contract, and the device that the user asked for."""

    negative: str = "off"
    out_of_range: str = "off"
    device: Literal["cpu", "gpu"] = "cpu"
    arrays: Arrays = "numpy"
    """Whose tensors a user's function gets."""


@dataclass(frozen=True)
class InferredShape:
    """What a framework says of the output before it runs. None is a size that it leaves open."""

    shape: Sequence[int | None] | None
    dtype: str


@dataclass(frozen=True)
class Sparse:
    """A sparse output, as the framework gave it. Each row of `coordinates` has one of `values`."""

    coordinates: Array
    values: Array
    shape: tuple[int, ...]


@dataclass(frozen=True)
class Form:
    """One way to make a call under the clock, with its input already in place.

    A target's forms are all made first, and then run in any order, so each holds all that it needs.
    """

    name: str
    run: Callable[[], Any]
    """Returns only when the work is finished."""
    fetch: Callable[[Any], Array] = np.asarray
    memory: OutputMemory = "fresh"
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


class Misuse(Exception):
    """The target did what no contract allows, whatever its output holds."""

    def __init__(self, symptom: MisuseSymptom, detail: str) -> None:
        super().__init__(detail)
        self.symptom = symptom


@contextmanager
def stage(name: Stage) -> Iterator[None]:
    """Mark code whose exceptions are the framework's answer to the call."""
    try:
        yield
    except Unsupported:
        raise
    except Exception as error:
        raise Refusal(name, error) from error


class Target:
    """One way to run one-hot. An adapter never masks, clips, casts, reshapes or validates."""

    operations: Collection[Operation] = ()
    """Those that it has besides `one_hot`."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def one_hot(self, call: Call) -> Array:
        """Make the call, and give its own result. Framework code goes inside `with stage(...)`."""
        raise NotImplementedError

    def build(self, call: Call) -> Built:
        """For several calls in turn, which differ in their dynamic axes or run-time depth."""
        return self.one_hot

    def infer_shape(self, call: Call) -> InferredShape:
        """For a target whose manifest says that it `infers_shapes`."""
        raise NotImplementedError

    def pipeline(self, pipeline: Pipeline) -> PipelineOutput:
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


class Compiling(Target):
    """A target that builds a graph first, and then runs it."""

    def one_hot(self, call: Call) -> Array:
        result: Array = self.build(call)(call)
        return result

    def build(self, call: Call) -> Built:
        raise NotImplementedError

    def forms(self, call: Call) -> Iterator[Form]:
        built = self.build(call)
        yield Form("run", lambda: built(call))


class Runtime(Compiling):
    """A target that also runs model files, in the format that its manifest says it `reads`."""

    def load(self, model: bytes | Path) -> Any:
        """A path allows for external weights."""
        raise NotImplementedError

    def run(self, loaded: Any, inputs: Sequence[Array]) -> list[Array]:
        """Inputs and outputs are in the model's order."""
        raise NotImplementedError

    def open(self, model: bytes | Path) -> Any:
        """`load`, and whatever tells a refusal of this model from one of its format's version."""
        return self.load(model)

    def build_from(self, model: bytes) -> Built:
        loaded = self.open(model)
        return lambda call: self.run(loaded, call.inputs)[0]


class Exporter:
    """Writes a call as a model file, in the format that its manifest says it `exports`."""

    operations: Collection[Operation] = ()

    def export(self, call: Call) -> bytes:
        """The model takes `call.inputs`, so their values stay out of it."""
        raise NotImplementedError

    def exported(self, call: Call) -> bytes:
        """Calls that differ only in the values of their indices share one export."""
        fields = {**vars(call), "indices": (call.indices.dtype, call.indices.shape)}
        key = repr((fields, call.indices.strides, call.values.tobytes()))
        model = self._models.get(key) or self.export(call)
        if len(model) + sum(map(len, self._models.values())) <= _KEPT_MODEL_BYTES:
            self._models[key] = model
        return model

    @cached_property
    def _models(self) -> dict[str, bytes]:
        return {}


class Route(Compiling):
    """An exporter, and a runtime that reads what it writes."""

    def __init__(self, exporter: Exporter, runtime: Runtime) -> None:
        super().__init__(runtime.settings)
        self.exporter, self.runtime, self.operations = exporter, runtime, exporter.operations

    def build(self, call: Call) -> Built:
        return self.runtime.build_from(self.exporter.exported(call))
