"""A pipeline case: a source of labels and the stages that they pass through."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from onehot_suite import limits
from onehot_suite.spec import numbers
from onehot_suite.spec.case import Labelled
from onehot_suite.spec.numbers import Nested
from onehot_suite.spec.record import Count, FieldError, Integer, Record
from onehot_targets.call import Array, dtype_named
from onehot_targets.operands import Operation
from onehot_targets.pipeline import Step


class _Choice(Record):
    """A mapping with exactly one key."""

    @property
    def chosen(self) -> tuple[Any, Any]:
        return next((key, value) for key, value in self if value is not None)

    @model_validator(mode="after")
    def _check_one_key(self) -> Self:
        if sum(value is not None for _, value in self) != 1:
            raise FieldError(f"give exactly one of: {', '.join(type(self).model_fields)}")
        return self


class Input(_Choice):
    range: tuple[Integer, Integer] | None = None
    """From the first number up to, but not including, the second."""
    list: tuple[Integer, ...] | None = None
    tfrecord: tuple[Integer, ...] | None = None
    """The labels of a TFRecord file that is written when the case runs."""

    @property
    def labels(self) -> Any:
        return range(*self.range) if self.range else self.chosen[1]


class Encoding(Record):
    depth: Annotated[Count, Field(ge=1)]
    smoothing: Annotated[float, Field(ge=0, le=1)] = 0
    """Off is smoothing / depth, and on is 1 - smoothing more than that."""


class Stage(_Choice):
    take: Integer | None = None
    """A negative count takes everything."""
    skip: Integer | None = None
    """A negative count skips everything."""
    repeat: Count | None = None
    batch: Annotated[Count, Field(ge=1)] | None = None
    map: Literal["identity"] | None = None
    one_hot: Encoding | None = None
    shard: tuple[Annotated[Count, Field(ge=1)], Count] | None = None
    """The number of shards, and the one that is kept."""
    filter: Literal["nonzero", "full-batches"] | None = None
    """Keeps the labels other than 0, or the batches that have their full size."""


class PipelineCase(Labelled):
    """A data pipeline."""

    input: Input
    stages: tuple[Stage, ...]
    optimize: bool | None = None
    """Switch tf.data's noop_elimination on or off, and check the graph that results."""
    contract: str = ""
    """Whose rules `expect` is written under. Without it, your `expect` binds every target."""
    expect: Nested = None
    """The elements in order, or `error`."""

    @property
    def operation(self) -> Operation:
        return "one_hot"

    def array(self) -> Array:
        return numbers.array(list(self.input.labels), dtype_named("int64"), "input")

    @property
    def encoding(self) -> Encoding | None:
        return next((stage.one_hot for stage in self.stages if stage.one_hot), None)

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(map(self._step, self.stages))

    def _step(self, stage: Stage) -> Step:
        name, value = stage.chosen
        if stage.shard:
            return Step(name, *stage.shard)
        if stage.filter == "full-batches":
            return Step(value, next((each.batch for each in self.stages if each.batch), 0))
        if isinstance(value, int):
            return Step(name, value)
        return Step(name if name == "one_hot" else value)

    @model_validator(mode="after")
    def _check(self) -> Self:
        names = [step.name for step in self.steps]
        for name in ("one_hot", "batch"):
            if names.count(name) > 1:
                raise FieldError(f"a pipeline has at most one {name} stage", "stages")
        for at, step in enumerate(self.steps):
            if step.name == "nonzero" and {"one_hot", "batch"} & set(names[:at]):
                raise FieldError("filter: nonzero takes single labels", "stages", at)
            if step.name == "full-batches" and "batch" not in names[:at]:
                raise FieldError("filter: full-batches must follow a batch stage", "stages", at)
            if step.name == "shard" and step.index >= step.count:
                raise FieldError("the shards are counted from 0", "stages", at)
        bounds = self.input.range
        count = bounds[1] - bounds[0] if bounds else len(self.input.labels)
        for stage in self.stages:
            count *= stage.repeat or 1
        if count > limits.PIPELINE_LABELS:
            raise FieldError(f"{count:,} labels are past the limit of {limits.PIPELINE_LABELS:,}")
        if self.encoding and count * self.encoding.depth * 8 > limits.OUTPUT_BYTES:
            raise FieldError(f"the output is past the limit of {limits.OUTPUT_BYTES >> 30} GiB")
        return self
