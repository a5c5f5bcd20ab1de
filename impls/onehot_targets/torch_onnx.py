"""PyTorch's two ONNX exporters, with the exported model run in ONNX Runtime."""

import io

import torch
from torch.nn.functional import one_hot

from onehot_targets.interface import Array, Call, Target, stage
from onehot_targets.onnx_runtime import run_model
from onehot_targets.torch_eager import num_classes


class _Model(torch.nn.Module):
    def __init__(self, depth: int) -> None:
        super().__init__()
        self.depth = depth

    def forward(self, indices: torch.Tensor) -> torch.Tensor:
        return one_hot(indices, self.depth)


class _Route(Target):
    """Exports on valid labels, as people do; the case's own labels arrive at run time."""

    def one_hot(self, call: Call) -> Array:
        model = _Model(num_classes(call)).eval()
        with stage("convert"):
            exported = self.export(model, torch.zeros_like(torch.from_numpy(call.indices)))
        return run_model(exported, call.indices)

    def export(self, model: torch.nn.Module, example: torch.Tensor) -> bytes:
        raise NotImplementedError


class Dynamo(_Route):
    def export(self, model: torch.nn.Module, example: torch.Tensor) -> bytes:
        program = torch.onnx.export(model, (example,), dynamo=True, verbose=False)
        assert program is not None
        return bytes(program.model_proto.SerializeToString())


class Legacy(_Route):
    def export(self, model: torch.nn.Module, example: torch.Tensor) -> bytes:
        file = io.BytesIO()
        torch.onnx.export(model, (example,), file, dynamo=False)
        return file.getvalue()
