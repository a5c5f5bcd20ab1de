"""tract running an ONNX model."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import tract

from onehot_targets.call import Array, Call
from onehot_targets.frameworks.onnx.runtime import OnnxReader, as_file
from onehot_targets.interface import Form, stage


class Tract(OnnxReader):
    def load(self, model: bytes | Path) -> Any:
        with as_file(model) as path, stage("load"):
            return tract.onnx().load(path).into_model().into_runnable()

    def run(self, loaded: Any, inputs: Sequence[Array]) -> list[Array]:
        with stage("run"):
            return [output.to_numpy() for output in loaded.run(list(inputs))]

    def forms(self, call: Call) -> Iterator[Form]:
        state = self.load(self.model(call)).spawn_state()  # Or each run would make one.
        inputs = [tract.Tensor.from_numpy(call.indices)]
        yield Form("OneHot", lambda: state.run(inputs)[0], fetch=lambda hot: hot.to_numpy())
