"""OpenVINO's own operations, on its CPU plug-in."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import openvino

from onehot_targets.call import Array, Call
from onehot_targets.frameworks.openvino import plugin
from onehot_targets.frameworks.openvino.operations import SPELLINGS
from onehot_targets.frameworks.openvino.plugin import api
from onehot_targets.interface import (
    Built,
    Compiling,
    Form,
    InferredShape,
    Settings,
    Unsupported,
    stage,
)
from onehot_targets.operations import bound


def _constant(array: Array) -> Any:
    return api.op.Constant(plugin.tensor(array))


def _parameter(array: Array, shape: tuple[int | None, ...]) -> Any:
    name = array.dtype.name
    element_type = openvino.Type.bf16 if name == "bfloat16" else np.dtype(name)
    return api.opset1.parameter([-1 if size is None else size for size in shape], element_type)


class OpenVino(Compiling):
    """OneHot-1, and the other operations."""

    operations = tuple(SPELLINGS)

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.core = openvino.Core()

    def build(self, call: Call) -> Built:
        request = plugin.compiled(self.core, self._model(call))
        return lambda each: plugin.infer(request, each.inputs)[0]

    def infer_shape(self, call: Call) -> InferredShape:
        return plugin.inferred_shape(self._model(call))

    def forms(self, call: Call) -> Iterator[Form]:
        return plugin.timed_forms(self.core, self._model(call), call)

    def _model(self, call: Call) -> Any:
        with stage("convert"):
            inputs = list(map(_parameter, call.inputs, call.declared_shapes))
            if call.operation != "one_hot":
                function = bound(call, SPELLINGS[call.operation], _constant)
                return openvino.Model([function(*inputs)], inputs)
            depth = inputs[1] if call.depth_at == "run" else _constant(call.depth_tensor)
            if call.values_at == "run":
                off, on = (api.opset1.gather(inputs[-1], at, 0) for at in range(2))
            else:
                off, on = _constant(np.array(call.off_value)), _constant(np.array(call.on_value))
            return openvino.Model([self.node(inputs[0], depth, on, off, call.axis)], inputs)

    def node(self, *arguments: Any) -> Any:
        return api.opset1.one_hot(*arguments)


class Normalizing(OpenVino):
    """OneHot-16, counting negative indices from the end."""

    operations = ()

    def build(self, call: Call) -> Built:
        # Opset 16 began with no OneHot, and then held that of opset 1.
        operation = getattr(getattr(api, "opset16", None), "one_hot", api.opset1.one_hot)
        if operation is api.opset1.one_hot:
            raise Unsupported("this release has no OneHot-16")
        return super().build(call)

    def node(self, *arguments: Any) -> Any:
        return api.opset16.one_hot(*arguments, negative_indices_mode="normalize")
