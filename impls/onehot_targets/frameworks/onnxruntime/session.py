"""ONNX Runtime's CPU provider."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from onnx import TensorProto

from onehot_targets.call import Array, Call, SiteForm, dtype_named
from onehot_targets.cores import usable_cores
from onehot_targets.frameworks.onnx.model import one_hot_model
from onehot_targets.frameworks.onnx.runtime import OnnxReader, inferred_shape
from onehot_targets.interface import Form, InferredShape, stage

_BFLOAT16 = "tensor(bfloat16)"


def _session(model: bytes | Path, options: Any = None) -> Any:
    with stage("load"):
        return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def _array(value: Any) -> Array:
    if value.data_type() != _BFLOAT16:
        return np.asarray(value.numpy())
    data = ctypes.string_at(value.data_ptr(), 2 * math.prod(value.shape()))
    return np.frombuffer(data, dtype_named("bfloat16")).reshape(value.shape())


class OnnxRuntime(OnnxReader):
    def load(self, model: bytes | Path) -> Any:
        return _session(model)

    def run(self, loaded: Any, inputs: Sequence[Array]) -> list[Array]:
        named = {x.name: array for x, array in zip(loaded.get_inputs(), inputs)}
        if all(output.type != _BFLOAT16 for output in loaded.get_outputs()):
            with stage("run"):
                return list(map(np.asarray, loaded.run(None, named)))
        # `run` has no NumPy type for bfloat16, so the bytes are read from where they lie.
        values = {k: onnxruntime.OrtValue.ortvalue_from_numpy(v.copy()) for k, v in named.items()}
        with stage("run"):
            outputs = loaded.run_with_ort_values(None, values)
        return list(map(_array, outputs))

    def infer_shape(self, call: Call) -> InferredShape:
        [output] = self.open(self.model(call)).get_outputs()
        name = output.type.removeprefix("tensor(").removesuffix(")").upper()
        # It gives an empty list for an unknown rank, and no one-hot is a scalar.
        return inferred_shape(output.shape or None, TensorProto.DataType.Value(name))

    def forms(self, call: Call) -> Iterator[Form]:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = len(usable_cores())  # It ignores affinity.
        session, inputs = _session(one_hot_model(call), options), {"indices": call.indices}
        yield Form("OneHot", lambda: session.run(["hot"], inputs)[0])

        out = np.empty(call.shape, call.dtype)
        binding = session.io_binding()
        binding.bind_cpu_input("indices", call.indices)
        binding.bind_output("hot", "cpu", 0, out.dtype, out.shape, out.ctypes.data)
        yield Form(
            "OneHot, into a bound buffer",
            lambda: session.run_with_iobinding(binding),
            fetch=lambda _: out,
            memory="reused",
        )


class Opset9(OnnxRuntime):
    operations = ()

    def model(self, call: Call) -> bytes:
        return one_hot_model(replace(call, site=SiteForm(opset=9)))
