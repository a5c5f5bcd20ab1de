"""A target in a worker, as the judge and the benchmark see it: requests out, checked facts in."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import numpy as np
from pydantic import BaseModel, Field, InstanceOf, PositiveFloat, TypeAdapter, ValidationError

from onehot_suite.judge.caller import (
    BrokenProtocol,
    Declined,
    Keep,
    LaterOutput,
    Misused,
    NoMemory,
    Raised,
    Series,
    SuiteFault,
)
from onehot_suite.stored.timings import Process
from onehot_targets.call import Array, Call, Placement
from onehot_targets.interface import InferredShape, MisuseSymptom, OutputMemory
from onehot_targets.pipeline import Pipeline, PipelineOutput, StepName
from onehot_targets.worker.channel import Message
from onehot_targets.worker.messages import pack_call, pack_pipeline

Output = InstanceOf[np.ndarray]


class _Value(BaseModel):
    kind: Literal["value"]
    output: Output


class _LaterValue(BaseModel):
    kind: Literal["later-value"]
    output: Output
    overwrote: bool


class _Elements(BaseModel):
    kind: Literal["elements"]
    elements: list[Output]
    graph: tuple[StepName, ...] | None
    length: int | None


class _InferredShape(BaseModel):
    kind: Literal["inferred-shape"]
    shape: tuple[int | None, ...] | None
    dtype: str


class _Outputs(BaseModel):
    kind: Literal["outputs"]
    outputs: list[Output]


class PreparedForm(BaseModel):
    """A timed form that its worker keeps ready, and what its first calls measured."""

    kind: Literal["form"]
    number: int
    name: str
    memory: OutputMemory
    role: Literal["result", "baseline", "ceiling"]
    extra_steps: list[str]
    process: Process


class _Turn(BaseModel):
    kind: Literal["turn"]
    seconds: PositiveFloat


class FormOutput(BaseModel):
    kind: Literal["form-output"]
    output: Output
    dense: bool


class _Done(BaseModel):
    kind: Literal["done"]


class _Error(BaseModel):
    kind: Literal["error"]
    type: str
    bases: list[str]
    message: str
    stage: str


class _NotMade(BaseModel):
    kind: Literal["unsupported", "no-memory"]
    reason: str


class _Misuse(BaseModel):
    kind: Literal["misuse"]
    symptom: MisuseSymptom
    detail: str


class _Fault(BaseModel):
    kind: Literal["fault"]
    type: str
    message: str
    traceback: str


_Answer = _Value | _LaterValue | _Elements | _Outputs | _InferredShape
_TimingAnswer = PreparedForm | _Turn | FormOutput | _Done
_Reply = _Answer | _TimingAnswer | _Error | _NotMade | _Misuse | _Fault
_REPLY: TypeAdapter[_Reply] = TypeAdapter(Annotated[_Reply, Field(discriminator="kind")])
R = TypeVar("R")
_NO_REASON = "it gave no reason"


class RemoteTarget:
    def __init__(self, ask: Callable[[Message], Message]) -> None:
        self._ask = ask

    def one_hot(
        self,
        call: Call,
        output_bytes: int,
        *,
        keep: Keep = None,
        placement: Placement | None = None,
        series: Series = None,
    ) -> Array:
        how = {"placement": placement, "keep": keep, "series": series}
        try:
            reply = self._request("call", call=pack_call(call), output_bytes=output_bytes, **how)
        except Declined as declined:
            declined.call = call
            raise
        return _expect(_Value, reply).output

    def infer_shape(self, call: Call) -> InferredShape:
        reply = _expect(_InferredShape, self._request("infer_shape", call=pack_call(call)))
        return InferredShape(reply.shape, reply.dtype)

    def again(self, indices: Array, *, scribble: bool = False) -> LaterOutput:
        reply = _expect(_LaterValue, self._request("again", indices=indices, scribble=scribble))
        return LaterOutput(reply.output, reply.overwrote)

    def pipeline(self, pipeline: Pipeline, output_bytes: int) -> PipelineOutput:
        reply = self._request(
            "pipeline", pipeline=pack_pipeline(pipeline), output_bytes=output_bytes
        )
        elements = _expect(_Elements, reply)
        return PipelineOutput(elements.elements, elements.graph, elements.length)

    def model(self, path: Path, inputs: Sequence[Array] | None, model_bytes: int) -> list[Array]:
        reply = self._request("model", path=str(path), inputs=inputs, model_bytes=model_bytes)
        return _expect(_Outputs, reply).outputs

    def function(self, inputs: Sequence[Array], model_bytes: int) -> list[Array]:
        reply = self._request("function", inputs=inputs, model_bytes=model_bytes)
        return _expect(_Outputs, reply).outputs

    def prepare_forms(
        self, call: Call, output_bytes: int, skip: Sequence[int]
    ) -> Iterator[PreparedForm]:
        """They take the place of the last call's."""
        reply = self._request("time", call=pack_call(call), output_bytes=output_bytes, skip=skip)
        while not isinstance(reply, _Done):
            yield _expect(PreparedForm, reply)
            reply = self._request("time_next")

    def turn(self, form: int) -> float:
        return _expect(_Turn, self._request("turn", form=form)).seconds

    def form_output(self, form: int) -> FormOutput:
        return _expect(FormOutput, self._request("form_output", form=form))

    def keep_forms(self, forms: Sequence[int]) -> None:
        _expect(_Done, self._request("keep_forms", forms=forms))

    def _request(self, op: str, **arguments: Any) -> _Reply:
        try:
            reply = _REPLY.validate_python(self._ask({"op": op, **arguments}))
        except ValidationError as invalid:
            error = invalid.errors()[0]
            cause = f"{'.'.join(map(str, error['loc']))}: {error['msg']}"
            raise BrokenProtocol(cause) from None
        match reply:
            case _Error():
                raise Raised(reply.type, reply.message, reply.stage, reply.bases)
            case _NotMade():
                raise (Declined if reply.kind == "unsupported" else NoMemory)(
                    reply.reason or _NO_REASON
                )
            case _Misuse():
                raise Misused(reply.symptom, reply.detail)
            case _Fault():
                raise SuiteFault(reply.message, reply.type, reply.traceback)
        return reply


def _expect(kind: type[R], reply: _Reply) -> R:
    if not isinstance(reply, kind):
        raise BrokenProtocol(f'"{reply.kind}" answers another request')
    return reply
