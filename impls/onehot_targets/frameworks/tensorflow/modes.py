"""TensorFlow's one-hot compiled by XLA."""

from collections.abc import Iterator

import numpy as np
import tensorflow as tf

from onehot_targets.call import Array, Call
from onehot_targets.frameworks.tensorflow.eager import traced
from onehot_targets.frameworks.tensorflow.operations import SPELLINGS
from onehot_targets.interface import Built, Compiling, Form, Refusal, stage


class Xla(Compiling):
    """With `jit_compile=True`, a function that XLA cannot compile is an error."""

    operations = tuple(SPELLINGS)

    def build(self, call: Call) -> Built:
        with stage("compile"):
            function = traced(call, jit_compile=True)
            concrete = function.get_concrete_function()

        def run(each: Call) -> Array:
            inputs = list(map(tf.constant, each.inputs))
            try:
                with stage("run"):
                    return np.asarray(concrete(*inputs).numpy())
            except Refusal:
                with stage("compile"):  # XLA compiles on a first run: see which of the two failed.
                    function.experimental_get_compiler_ir(*inputs)("optimized_hlo")
                raise

        return run

    def forms(self, call: Call) -> Iterator[Form]:
        indices = tf.constant(call.indices)
        concrete = traced(call, jit_compile=True).get_concrete_function()
        yield Form("tf.function(jit_compile=True)", lambda: concrete(indices))
