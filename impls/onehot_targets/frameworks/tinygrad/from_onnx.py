"""tinygrad running an ONNX model."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tinygrad import Device, Tensor, dtypes
from tinygrad.nn.onnx import OnnxRunner

from onehot_targets.call import Array, Call, dtype_named
from onehot_targets.frameworks.onnx.runtime import OnnxReader
from onehot_targets.frameworks.tinygrad.tensor import check_size
from onehot_targets.interface import Unsupported, stage

_MAX_ADDED = 64
"""Its ScatterND passes over the whole output once for each index."""


def _placed(value: Any) -> Any:
    """A constant is on no device, and tinygrad would read it by way of one that needs clang."""
    is_nowhere = isinstance(value, Tensor) and value.device is None
    return value.clone(Device.DEFAULT) if is_nowhere else value


def _fetched(output: Any) -> Array:
    is_bfloat16 = output.dtype == dtypes.bfloat16  # `numpy` would widen it to float32.
    data: Array = _placed(output.bitcast(dtypes.uint16) if is_bfloat16 else output).numpy()
    return data.view(dtype_named("bfloat16")) if is_bfloat16 else data


class _Runner(OnnxRunner):  # type: ignore[misc]
    def _get_python_const(self, name: str, *rest: Any) -> Any:
        """Every input of every node comes through here."""
        self.graph_values[name] = _placed(self.graph_values[name])
        return super()._get_python_const(name, *rest)


class TinygradOnnx(OnnxReader):
    def model(self, call: Call) -> bytes:
        check_size(call)
        if call.operation == "index_add" and call.indices.size > _MAX_ADDED:
            raise Unsupported(f"its emulator takes too long to add over {_MAX_ADDED} rows")
        return super().model(call)

    def load(self, model: bytes | Path) -> Any:
        with stage("load"):
            return _Runner(model if isinstance(model, Path) else Tensor(model))

    def run(self, loaded: Any, inputs: Sequence[Array]) -> list[Array]:
        with stage("run"):
            return list(map(_fetched, loaded(dict(zip(loaded.graph_inputs, inputs))).values()))
