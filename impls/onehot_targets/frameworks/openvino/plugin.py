"""Compiles and runs a model on OpenVINO's CPU plug-in."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import openvino

from onehot_targets.call import Array, Call, dtype_named
from onehot_targets.interface import Form, InferredShape, stage

# Older releases have the operations only under `runtime`, which newer ones have removed.
api = openvino if hasattr(openvino, "opset1") else openvino.runtime


def tensor(array: Array) -> Any:
    if array.dtype.name != "bfloat16":
        return openvino.Tensor(array)
    bits = openvino.Tensor(openvino.Type.bf16, list(array.shape))  # It has no NumPy type for it.
    bits.data.view(np.uint16)[...] = array.view(np.uint16)
    return bits


def infer(request: Any, inputs: Sequence[Array]) -> list[Array]:
    with stage("run"):
        outputs = request.infer([tensor(x) if x.dtype.name == "bfloat16" else x for x in inputs])
    types = [output.element_type for output in request.output_tensors]
    return [_array(outputs[at], element_type) for at, element_type in enumerate(types)]


def _array(data: Array, element_type: Any) -> Array:
    return data.view(dtype_named("bfloat16")) if element_type == openvino.Type.bf16 else data


def timed_forms(core: Any, model: Any, call: Call) -> Iterator[Form]:
    """Each has a request of its own, as a request remembers where its output goes."""
    shape, dtype = call.shape, call.dtype
    copying, sharing, moving = requests = [compiled(core, model) for _ in range(3)]
    for request in requests:
        request.set_input_tensor(openvino.Tensor(call.indices))  # A copy, which it owns.

    def infer_into_new_array() -> Array:
        out = np.empty(shape, dtype)
        moving.set_output_tensor(openvino.Tensor(out, shared_memory=True))
        moving.infer(share_outputs=True)
        return out

    yield Form("OneHot, and copy the output", lambda: copying.infer()[0])
    yield Form("OneHot, into a new array", infer_into_new_array)
    yield Form(
        "OneHot, into its own buffer", lambda: sharing.infer(share_outputs=True)[0], memory="reused"
    )


def inferred_shape(model: Any) -> InferredShape:
    shape, kind = model.output().partial_shape, model.output().element_type
    name = {"bf16": "bfloat16", "string": "string"}.get(
        kind.get_type_name()
    ) or kind.to_dtype().name
    if shape.rank.is_dynamic:
        return InferredShape(None, name)
    return InferredShape([size.get_length() if size.is_static else None for size in shape], name)


def compiled(core: Any, model: Any) -> Any:
    with stage("compile"):
        return core.compile_model(model, "CPU").create_infer_request()
