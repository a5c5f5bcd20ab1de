"""A call as a module to export. It is exported on valid labels, as people do."""

from collections.abc import Callable
from typing import Any

import torch
from torch.nn.functional import one_hot

from onehot_targets.call import Call
from onehot_targets.frameworks.torch.eager import num_classes


class Model(torch.nn.Module):
    def __init__(self, call: Call) -> None:
        super().__init__()
        self.depth = num_classes(call)
        self.eval()

    def forward(self, indices: torch.Tensor) -> torch.Tensor:
        return one_hot(indices, self.depth)


class Wrapped(torch.nn.Module):
    """Any function of the indices, as exporters take only modules."""

    def __init__(self, function: Callable[[torch.Tensor], torch.Tensor]) -> None:
        super().__init__()
        self.function = function

    def forward(self, indices: torch.Tensor) -> torch.Tensor:
        return self.function(indices)


def example(call: Call) -> tuple[torch.Tensor]:
    """An open axis gets a size of its own above 1, or torch would take it to be fixed."""
    if not call.dynamic_axes:
        return (torch.zeros_like(torch.from_numpy(call.indices)),)
    shape = [axis + 2 if size is None else size for axis, size in enumerate(call.declared_shape)]
    return (torch.from_numpy(call.indices).new_zeros(shape),)


def dynamic_shapes(call: Call) -> Any:
    sizes = {axis: torch.export.Dim(f"size{axis}") for axis in call.dynamic_axes}
    return (sizes,) if sizes else None
