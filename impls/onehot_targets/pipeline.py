"""A data pipeline, as an engine is asked to run it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from onehot_targets.call import Array, Call

StepName = Literal[
    "take", "skip", "repeat", "batch", "identity", "one_hot", "shard", "nonzero", "full-batches"
]
"""The last two are filters."""


@dataclass(frozen=True)
class Step:
    name: StepName
    count: int = 0
    """For `full-batches`, the size of a batch."""
    index: int = 0
    """Which of `count` shards is kept."""


@dataclass(frozen=True, eq=False)
class Pipeline:
    source: Literal["range", "list", "tfrecord"]
    call: Call
    """The source's labels as `indices`, with the arguments of the `one_hot` step."""
    steps: tuple[Step, ...]
    smoothing: float = 0.0
    """For an engine that takes the rate itself; `call` holds the same as on and off values."""
    optimize: bool | None = None
    """Switches tf.data's `noop_elimination`. None leaves the engine as it comes."""

    @property
    def labels(self) -> Array:
        return self.call.indices

    @property
    def encodes(self) -> bool:
        return any(step.name == "one_hot" for step in self.steps)


@dataclass(frozen=True)
class PipelineOutput:
    """What came out of a pipeline."""

    elements: list[Array]
    graph: tuple[StepName, ...] | None = None
    """The steps left in the graph, if the engine shows it. Every map reads as `identity`, and
    every filter as `nonzero`."""
    length: int | None = None
    """The number of elements that the engine gives as its length, if it does."""
