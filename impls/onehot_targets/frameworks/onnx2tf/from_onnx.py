"""An ONNX model, converted by onnx2tf and run by the LiteRT that it comes with."""

from __future__ import annotations

import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import onnx2tf
from ai_edge_litert.interpreter import Interpreter

from onehot_targets.call import Array
from onehot_targets.frameworks.litert.interpreter import run_interpreter
from onehot_targets.frameworks.onnx.runtime import OnnxReader, input_names, with_shapes
from onehot_targets.interface import stage

_TOKEN = uuid.uuid4().hex


@contextmanager
def _empty_folder() -> Iterator[str]:
    """Under one name in each process, as onnx2tf compiles its schema anew for every name."""
    folder = Path(tempfile.gettempdir(), f"onnx2tf-{_TOKEN}-{os.getpid()}")
    folder.mkdir(0o700)
    try:
        yield str(folder)
    finally:
        shutil.rmtree(folder)


class Onnx2Tf(OnnxReader):
    def load(self, model: bytes | Path) -> Any:
        proto = with_shapes(model)
        # Without the list of names, it would turn every input of rank 3 to 5 to channels last.
        options = {"keep_shape_absolutely_input_names": input_names(proto), "non_verbose": True}
        with _empty_folder() as folder:
            (path := Path(folder, "model.onnx")).write_bytes(proto.SerializeToString())
            with stage("convert"):
                try:
                    onnx2tf.convert(
                        str(path), output_folder_path=folder, not_use_onnxsim=True, **options
                    )
                except SystemExit as stop:  # That is how it refuses some models.
                    raise RuntimeError(f"onnx2tf exited with status {stop.code}") from None
            converted = Path(folder, "model_float32.tflite").read_bytes()
        with stage("load"):
            loaded = Interpreter(model_content=converted)
            loaded.allocate_tensors()
        return loaded

    def run(self, loaded: Any, inputs: Sequence[Array]) -> list[Array]:
        return run_interpreter(loaded, inputs)
