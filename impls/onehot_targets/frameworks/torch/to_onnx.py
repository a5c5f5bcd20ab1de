"""PyTorch's two ONNX exporters."""

import inspect
import io

import torch

from onehot_targets.call import Call
from onehot_targets.frameworks.torch.module import dynamic_shapes, example, module
from onehot_targets.frameworks.torch.operations import SPELLINGS
from onehot_targets.interface import Exporter, Unsupported, stage

_HAS_TWO_EXPORTERS = "dynamo" in inspect.signature(torch.onnx.export).parameters


class Dynamo(Exporter):
    operations = tuple(SPELLINGS)

    def export(self, call: Call) -> bytes:
        if not _HAS_TWO_EXPORTERS:
            raise Unsupported("torch.onnx.export has no dynamo exporter in this release")
        with stage("convert"):
            options = {"dynamo": True, "verbose": False, "dynamic_shapes": dynamic_shapes(call)}
            program = torch.onnx.export(module(call), example(call), **options)
            return bytes(program.model_proto.SerializeToString())


class Legacy(Exporter):
    operations = tuple(SPELLINGS)

    def export(self, call: Call) -> bytes:
        file, choice = io.BytesIO(), {"dynamo": False} if _HAS_TWO_EXPORTERS else {}
        names, sizes = list(call.named_inputs), {axis: f"size{axis}" for axis in call.dynamic_axes}
        dynamic = {name: sizes for name, batched in zip(names, call.batched) if batched}
        axes = {"input_names": names, "dynamic_axes": dynamic}
        with stage("convert"):
            torch.onnx.export(module(call), example(call), file, **axes, **choice)
        return file.getvalue()
