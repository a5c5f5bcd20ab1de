"""ONNX Runtime's CPU provider."""

import ctypes
from collections.abc import Iterator
from typing import Any

import ml_dtypes
import numpy as np
import onnxruntime
import psutil

from onehot_targets.interface import Array, Call, Form, Target, stage
from onehot_targets.onnx_model import one_hot_model


def _session(model: bytes, options: Any = None) -> Any:
    with stage("load"):
        return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def run_model(model: bytes, indices: Array) -> Array:
    """Run a model that has the indices as its one input."""
    session = _session(model)
    inputs = {x.name: indices for x in session.get_inputs()}
    if session.get_outputs()[0].type != "tensor(bfloat16)":
        with stage("run"):
            return np.asarray(session.run(None, inputs)[0])
    # `run` has no NumPy type for bfloat16, so the bytes are read from where they lie.
    values = {k: onnxruntime.OrtValue.ortvalue_from_numpy(v.copy()) for k, v in inputs.items()}
    with stage("run"):
        hot = session.run_with_ort_values(None, values)[0]
    data = ctypes.string_at(hot.data_ptr(), hot.tensor_size_in_bytes())
    return np.frombuffer(data, ml_dtypes.bfloat16).reshape(hot.shape())


class OnnxRuntime(Target):
    def one_hot(self, call: Call) -> Array:
        return run_model(one_hot_model(call), call.indices)

    def forms(self, call: Call) -> Iterator[Form]:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = len(psutil.Process().cpu_affinity())  # It ignores affinity.
        session, inputs = _session(one_hot_model(call), options), {"indices": call.indices}
        yield Form("session.run", lambda: session.run(["hot"], inputs)[0])

        out = np.empty(call.shape, call.dtype)
        binding = session.io_binding()
        binding.bind_cpu_input("indices", call.indices)
        binding.bind_output("hot", "cpu", 0, out.dtype, out.shape, out.ctypes.data)
        yield Form(
            "run_with_iobinding",
            lambda: session.run_with_iobinding(binding),
            fetch=lambda _: out,
            regime="reused",
        )
