"""OpenVINO's own OneHot operations, on its CPU plug-in."""

from collections.abc import Iterator
from typing import Any

import ml_dtypes
import numpy as np
import openvino
from openvino import opset1, opset16

from onehot_targets.interface import Array, Call, Form, Settings, Target, stage


def _bfloat16(array: Array) -> Any:
    """A tensor of a bfloat16 array, whose type the Python API does not know; None for any other."""
    if array.dtype != ml_dtypes.bfloat16:
        return None
    tensor = openvino.Tensor(openvino.Type.bf16, list(array.shape))
    tensor.data.view(np.uint16)[...] = array.view(np.uint16)
    return tensor


class OpenVino(Target):
    """OneHot-1."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.core = openvino.Core()

    def one_hot(self, call: Call) -> Array:
        request = self._request(call)
        with stage("run"):
            hot = request.infer([_bfloat16(call.indices) or call.indices])[0]
        is_bfloat16 = request.get_output_tensor().element_type == openvino.Type.bf16
        return np.asarray(hot.view(ml_dtypes.bfloat16) if is_bfloat16 else hot)

    def forms(self, call: Call) -> Iterator[Form]:
        request = self._request(call)
        request.set_input_tensor(openvino.Tensor(call.indices, shared_memory=True))
        yield Form("infer", lambda: request.infer()[0])

        def infer_into_new_array() -> Array:
            out = np.empty(shape, dtype)
            request.set_output_tensor(openvino.Tensor(out, shared_memory=True))
            request.infer(share_outputs=True)
            return out

        shape, dtype = call.shape, call.dtype
        yield Form(
            "infer(share_outputs=True)",
            lambda: request.infer(share_outputs=True)[0],
            regime="reused",
        )
        yield Form("infer into a new array", infer_into_new_array)

    def _request(self, call: Call) -> Any:
        model = self.model(call)
        with stage("compile"):
            return self.core.compile_model(model, "CPU").create_infer_request()

    def model(self, call: Call) -> Any:
        scalars = [np.array(x) for x in (np.int64(call.depth or 0), call.on_value, call.off_value)]
        element_type = openvino.Type.bf16 if _bfloat16(call.indices) else call.indices.dtype
        with stage("convert"):
            constants = [openvino.op.Constant(_bfloat16(x) or openvino.Tensor(x)) for x in scalars]
            indices = opset1.parameter(call.indices.shape, element_type)
            return openvino.Model([self.node(indices, *constants, call.axis)], [indices])

    def node(self, *arguments: Any) -> Any:
        return opset1.one_hot(*arguments)


class Normalizing(OpenVino):
    """OneHot-16, counting negative indices from the end."""

    def node(self, *arguments: Any) -> Any:
        return opset16.one_hot(*arguments, negative_indices_mode="normalize")
