"""A call as a module to export. It is exported on valid labels, as people do."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch.nn.functional import one_hot

from onehot_targets.call import Call
from onehot_targets.frameworks.torch.eager import num_classes
from onehot_targets.frameworks.torch.operations import SPELLINGS


def module(call: Call) -> torch.nn.Module:
    if call.operation == "one_hot":
        return OneHot(call).eval()
    return (WithWeight if call.has_weight else WithOperand)(call).eval()


class OneHot(torch.nn.Module):
    def __init__(self, call: Call) -> None:
        super().__init__()
        self.depth = num_classes(call)

    def forward(self, indices: torch.Tensor) -> torch.Tensor:
        return one_hot(indices, self.depth)


class WithWeight(torch.nn.Module):
    def __init__(self, call: Call) -> None:
        super().__init__()
        self.spelling = SPELLINGS[call.operation]
        self.table = torch.nn.Parameter(torch.tensor(call.operand), requires_grad=False)

    def forward(self, indices: torch.Tensor) -> Any:
        return self.spelling(indices, self.table, self.table.shape[0])


class WithOperand(torch.nn.Module):
    def __init__(self, call: Call) -> None:
        super().__init__()
        self.spelling, self.depth = SPELLINGS[call.operation], num_classes(call)

    def forward(self, indices: torch.Tensor, operand: torch.Tensor) -> Any:
        return self.spelling(indices, operand, self.depth)


class Wrapped(torch.nn.Module):
    """Any function of the indices, as exporters take only modules."""

    def __init__(self, function: Callable[[torch.Tensor], torch.Tensor]) -> None:
        super().__init__()
        self.function = function

    def forward(self, indices: torch.Tensor) -> torch.Tensor:
        return self.function(indices)


def example(call: Call) -> tuple[torch.Tensor, ...]:
    """An open axis gets a size of its own above 1, or torch would take it to be fixed."""
    shape = [axis + 2 if size is None else size for axis, size in enumerate(call.declared_shape)]
    indices = torch.from_numpy(call.indices)
    labels = indices.new_zeros(shape) if call.dynamic_axes else torch.zeros_like(indices)
    others = replace(call, indices=np.zeros(shape, call.indices.dtype)).inputs[1:]
    return (labels, *map(torch.tensor, others))


def dynamic_shapes(call: Call) -> Any:
    sizes = {axis: torch.export.Dim(f"size{axis}") for axis in call.dynamic_axes}
    return tuple(sizes if batched else None for batched in call.batched) if sizes else None
