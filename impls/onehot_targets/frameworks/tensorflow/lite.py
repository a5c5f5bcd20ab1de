"""TensorFlow's one-hot converted to TFLite, with built-in operators only."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import tensorflow as tf

from onehot_targets.call import Array, Call
from onehot_targets.frameworks.litert.interpreter import run_interpreter
from onehot_targets.frameworks.tensorflow.eager import traced
from onehot_targets.frameworks.tensorflow.operations import SPELLINGS
from onehot_targets.frameworks.tensorflow.patterns import with_embedding_lookup
from onehot_targets.interface import Built, Runtime, stage


def converted(call: Call) -> bytes:
    with stage("convert"):
        function = traced(call)
        concrete = [function.get_concrete_function()]
        converter = tf.lite.TFLiteConverter.from_concrete_functions(concrete, function)
        model: bytes = converter.convert()
    if call.pattern == "EMBEDDING_LOOKUP":
        return with_embedding_lookup(model, call.shape[-1])
    return model


class Lite(Runtime):
    """On the interpreter that comes with TensorFlow."""

    operations = tuple(SPELLINGS)

    def interpreter(self, model: bytes) -> Any:
        return tf.lite.Interpreter(model_content=model)

    def build(self, call: Call) -> Built:
        return self.build_from(converted(call))

    def load(self, model: bytes | Path) -> Any:
        with stage("load"):
            loaded = self.interpreter(model if isinstance(model, bytes) else model.read_bytes())
            loaded.allocate_tensors()
        return loaded

    def run(self, loaded: Any, inputs: Sequence[Array]) -> list[Array]:
        return run_interpreter(loaded, inputs)
