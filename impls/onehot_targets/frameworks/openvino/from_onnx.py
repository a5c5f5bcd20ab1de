"""OpenVINO reading an ONNX model."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import openvino

from onehot_targets.call import Array, Call
from onehot_targets.frameworks.onnx.runtime import OnnxReader
from onehot_targets.frameworks.openvino import plugin
from onehot_targets.interface import Form, InferredShape, Settings, stage


class OpenVinoOnnx(OnnxReader):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.core = openvino.Core()

    def load(self, model: bytes | Path) -> Any:
        return plugin.compiled(self.core, self._read(model))

    def run(self, loaded: Any, inputs: Sequence[Array]) -> list[Array]:
        return plugin.infer(loaded, inputs)

    def infer_shape(self, call: Call) -> InferredShape:
        return plugin.inferred_shape(self._read(self.model(call)))

    def forms(self, call: Call) -> Iterator[Form]:
        return plugin.timed_forms(self.core, self._read(self.model(call)), call)

    def _read(self, model: bytes | Path) -> Any:
        with stage("load"):
            return self.core.read_model(model)
