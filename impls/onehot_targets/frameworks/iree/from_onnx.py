"""IREE importing an ONNX model, and compiling it for this CPU."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import iree.runtime
import numpy as np

from onehot_targets.call import Array, Call
from onehot_targets.frameworks.iree.compiling import compiled, imported
from onehot_targets.frameworks.iree.timed_forms import timed_forms
from onehot_targets.frameworks.onnx.runtime import OnnxReader
from onehot_targets.interface import Form, stage


class IreeOnnx(OnnxReader):
    def load(self, model: bytes | Path) -> Any:
        binary = compiled(imported(model))
        with stage("compile"):
            return iree.runtime.load_vm_flatbuffer(binary, driver="local-task")

    def run(self, loaded: Any, inputs: Sequence[Array]) -> list[Array]:
        with stage("run"):
            outputs = loaded["main"](*inputs)
            # A copy, as the view dies with the device's buffer.
            return [
                np.array(y.to_host())
                for y in (outputs if isinstance(outputs, tuple) else [outputs])
            ]

    def forms(self, call: Call) -> Iterator[Form]:
        return timed_forms(imported(self.model(call)), call)
