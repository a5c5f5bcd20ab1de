"""MNN's expression API. `MNN.tools` sends telemetry on import, and must stay unimported."""

from collections.abc import Iterator

import numpy as np
from MNN import expr

from onehot_targets.call import Array, Call
from onehot_targets.cores import usable_cores
from onehot_targets.frameworks.mnn.operations import SPELLINGS
from onehot_targets.interface import Form, Target, Unsupported, stage
from onehot_targets.operations import bound


class Mnn(Target):
    operations = tuple(SPELLINGS)

    def one_hot(self, call: Call) -> Array:
        if call.operation != "one_hot":
            with stage("run"):
                result = bound(call, SPELLINGS[call.operation], np.asarray)(*call.inputs)
                return np.array(result.read())
        if call.dtype != np.float32:
            raise Unsupported("expr.one_hot has no argument for the output type")
        values = () if call.defaults else (float(call.on_value), float(call.off_value), call.axis)
        with stage("run"):
            hot = expr.one_hot(call.indices, call.depth, *values)
            return np.array(hot.read())  # The view dies with `hot`.

    def forms(self, call: Call) -> Iterator[Form]:
        if call.indices.dtype != np.int32 or call.dtype != np.float32:
            raise Unsupported("it has only int32 indices and float32 output")
        expr.set_thread_number(len(usable_cores()))
        indices = expr.const(call.indices, call.indices.shape, expr.NCHW, expr.int)
        arguments = (call.depth, float(call.on_value), float(call.off_value), call.axis)

        def run() -> object:
            hot = expr.one_hot(indices, *arguments)
            hot.read()  # Expressions are lazy.
            return hot

        yield Form("expr.one_hot", run, fetch=lambda hot: hot.read())
