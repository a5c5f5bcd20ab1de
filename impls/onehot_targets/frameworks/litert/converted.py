"""TensorFlow's one-hot, converted to TFLite and run by LiteRT."""

from collections.abc import Iterator
from typing import Any

from ai_edge_litert.interpreter import Interpreter

from onehot_targets.addresses import array_at
from onehot_targets.call import Array, Call
from onehot_targets.cores import usable_cores
from onehot_targets.frameworks.tensorflow.lite import Lite, converted
from onehot_targets.interface import Form


class LiteRt(Lite):
    def interpreter(self, model: bytes) -> Any:
        return Interpreter(model_content=model, num_threads=len(usable_cores()))

    def forms(self, call: Call) -> Iterator[Form]:
        loaded = self.load(converted(call))
        [indices], [hot] = loaded.get_input_details(), loaded.get_output_details()
        loaded.set_tensor(indices["index"], call.indices)

        def copied() -> Any:
            loaded.invoke()
            return loaded.get_tensor(hot["index"])

        def in_arena(_: None) -> Array:
            # The interpreter refuses to run while one of its own views is alive.
            view = loaded.tensor(hot["index"])()
            return array_at(view.ctypes.data, view.shape, view.dtype)

        yield Form("invoke, and copy the output", copied)
        yield Form("invoke, into its own buffer", loaded.invoke, in_arena, "reused")
