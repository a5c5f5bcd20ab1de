"""PyTorch as it comes: `one_hot` run eagerly, and pipelines on its `DataLoader`."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
from torch.nn.functional import one_hot
from torch.utils.data import ConcatDataset, DataLoader, Subset

from onehot_targets.call import Array, Call
from onehot_targets.frameworks.torch.operations import SPELLINGS
from onehot_targets.frameworks.torch.timed_forms import eager_forms
from onehot_targets.interface import Form, InferredShape, Settings, Target, Unsupported, stage
from onehot_targets.operations import bound
from onehot_targets.pipeline import Pipeline, PipelineOutput, Step


def num_classes(call: Call) -> int:
    return -1 if call.depth is None else call.depth


class Torch(Target):
    """`torch.nn.functional.one_hot`."""

    operations = tuple(SPELLINGS)

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.where = torch.device("cuda" if settings.device == "gpu" else "cpu")
        torch.zeros(1, device=self.where)  # A missing GPU fails here, not on every case.

    def one_hot(self, call: Call) -> Array:
        with stage("run"):
            return np.asarray(self.function(call)(*self.arguments(call)).cpu())

    def function(self, call: Call) -> Callable[..., torch.Tensor]:
        """It takes `arguments`."""
        if call.operation != "one_hot":
            return bound(call, SPELLINGS[call.operation], self.tensor)
        depth = num_classes(call)
        return one_hot if call.depth_at == "run" else lambda indices: one_hot(indices, depth)

    def arguments(self, call: Call) -> list[Any]:
        if call.depth_at == "run":
            return [self.tensor(call.indices), num_classes(call)]
        return list(map(self.tensor, call.inputs))

    def tensor(self, array: Array) -> torch.Tensor:
        return torch.from_numpy(array).to(self.where)

    def infer_shape(self, call: Call) -> InferredShape:
        if call.depth is None:
            raise Unsupported("a meta tensor has no values to infer a depth from")
        with stage("compile"):
            hot = one_hot(self.tensor(call.indices).to("meta"), call.depth)
        return InferredShape(tuple(hot.shape), str(hot.dtype).removeprefix("torch."))

    def forms(self, call: Call) -> Iterator[Form]:
        return eager_forms(call, self.tensor(call.indices))

    def pipeline(self, pipeline: Pipeline) -> PipelineOutput:
        if any(step.name in ("take", "skip") and step.count < 0 for step in pipeline.steps):
            raise Unsupported("a Subset has no negative count")
        with stage("run"):
            data: Any = torch.from_numpy(pipeline.labels)
            for step in pipeline.steps:
                data = _apply(step, data, num_classes(pipeline.call))
            loader = DataLoader(data, batch_size=None)
            return PipelineOutput([np.asarray(element) for element in loader], length=len(loader))

    def device(self) -> str:
        return torch.cuda.get_device_name() if self.where.type == "cuda" else "cpu"

    def is_usable(self) -> bool:
        try:
            torch.zeros(1, device=self.where).item()
        except RuntimeError:
            return False
        return True


def _apply(step: Step, data: Any, depth: int) -> Any:
    if step.name == "take":
        return Subset(data, range(len(data))[: step.count])
    if step.name == "skip":
        return Subset(data, range(len(data))[step.count :])
    if step.name == "shard":
        return Subset(data, range(len(data))[step.index :: step.count])
    if step.name == "nonzero":
        return Subset(data, [at for at in range(len(data)) if data[at]])
    if step.name == "full-batches":
        return Subset(data, [at for at in range(len(data)) if len(data[at]) == step.count])
    if step.name == "repeat":
        return ConcatDataset([data] * step.count or [Subset(data, [])])
    if step.name == "batch":
        return list(DataLoader(data, batch_size=step.count))

    def mapped(labels: Any) -> Any:
        return one_hot(labels, depth) if step.name == "one_hot" else labels

    return list(DataLoader(data, batch_size=None, collate_fn=mapped))
