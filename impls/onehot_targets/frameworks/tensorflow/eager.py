"""TensorFlow as it comes: `tf.one_hot` run eagerly."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import tensorflow as tf

from onehot_targets.call import Array, Call
from onehot_targets.frameworks.tensorflow import data
from onehot_targets.frameworks.tensorflow.operations import SPELLINGS
from onehot_targets.frameworks.tensorflow.patterns import by_other_operators, spelling_of
from onehot_targets.interface import Form, InferredShape, Target, stage
from onehot_targets.operations import bound
from onehot_targets.pipeline import Pipeline, PipelineOutput


def encoder(call: Call) -> Callable[..., Any]:
    """The operation, with everything bound but `call.inputs`."""
    if call.operation != "one_hot":
        return bound(call, spelling_of(call), np.array)
    if call.pattern != "OneHot":
        return lambda indices: by_other_operators(call, indices)
    # From arrays, as TensorFlow caches Python scalars and would give -0.0 for a later 0.0.
    others = () if call.defaults else (np.array(call.on_value), np.array(call.off_value), call.axis)
    if call.values_at == "run":
        return partial(_with_run_time_values, call)
    if call.depth_at == "run":
        return lambda indices, depth: tf.one_hot(indices, depth, *others)
    return lambda indices: tf.one_hot(indices, call.depth, *others)


def _with_run_time_values(call: Call, indices: Any, *others: Any) -> Any:
    depth = others[0] if call.depth_at == "run" else call.depth
    off, on = tf.unstack(others[-1])
    return tf.one_hot(indices, depth, on, off, call.axis)


def traced(call: Call, *, jit_compile: bool = False) -> Any:
    """The call as a graph function, which takes `call.inputs`."""
    declared = zip(call.declared_shapes, call.inputs)
    signature = [tf.TensorSpec(shape, x.dtype.name) for shape, x in declared]
    return tf.function(
        encoder(call), input_signature=signature, jit_compile=jit_compile, autograph=False
    )


class TensorFlow(Target):
    operations = tuple(SPELLINGS)

    def one_hot(self, call: Call) -> Array:
        with stage("run"):
            return np.asarray(encoder(call)(*map(tf.constant, call.inputs)).numpy())

    def infer_shape(self, call: Call) -> InferredShape:
        with stage("compile"):
            output = traced(call).get_concrete_function().structured_outputs
        return InferredShape(output.shape.as_list(), output.dtype.name)

    def pipeline(self, pipeline: Pipeline) -> PipelineOutput:
        return data.run(pipeline, encoder(pipeline.call))

    def forms(self, call: Call) -> Iterator[Form]:
        indices, axis = tf.constant(call.indices), call.axis
        depth, on, off = (tf.constant(np.array(x)) for x in _scalars(call))
        yield Form(
            "raw_ops.OneHot",
            lambda: tf.raw_ops.OneHot(
                indices=indices, depth=depth, on_value=on, off_value=off, axis=axis
            ),
        )


def _scalars(call: Call) -> tuple[Any, Any, Any]:
    return np.int32(call.shape[call.position]), call.on_value, call.off_value
