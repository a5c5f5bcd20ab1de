"""Keras's one-hots, on the backend that KERAS_BACKEND names."""

import math
from typing import Any

import keras
import numpy as np

from onehot_targets.call import Array, Call
from onehot_targets.frameworks.keras.operations import SPELLINGS
from onehot_targets.interface import Built, InferredShape, Sparse, Target, Unsupported, stage
from onehot_targets.operations import bound

_MAX_DENSE_ELEMENTS = 2**40


class Keras(Target):
    """`keras.ops.one_hot`, and the other operations."""

    operations = tuple(SPELLINGS)

    def one_hot(self, call: Call) -> Array:
        if call.operation != "one_hot":
            with stage("run"):
                given = bound(call, SPELLINGS[call.operation], np.asarray)(*call.inputs)
                return np.asarray(keras.ops.convert_to_numpy(given))
        with stage("run"):
            hot: Any = self.encode(call, call.indices)
            if hasattr(hot, "block_until_ready"):  # On JAX, a failed allocation aborts without it.
                hot.block_until_ready()
        result: Array = self.fetch(hot)
        return result

    def infer_shape(self, call: Call) -> InferredShape:
        with stage("compile"):
            output = self.encode(
                call, keras.KerasTensor(call.declared_shape, call.indices.dtype.name)
            )
        return InferredShape(output.shape, output.dtype)

    def encode(self, call: Call, indices: Any, **others: Any) -> Any:
        others |= {} if call.defaults else {"axis": call.axis, "dtype": call.dtype.name}
        return keras.ops.one_hot(indices, call.depth, **others)

    def fetch(self, hot: Any) -> Any:
        return hot


class Traced(Keras):
    """With an open axis it runs in a TensorFlow graph, as in a stage of tf.data."""

    operations = ()

    def one_hot(self, call: Call) -> Array:
        result: Array = self.build(call)(call)
        return result

    def build(self, call: Call) -> Built:
        if not call.dynamic_axes:
            return super().one_hot
        import tensorflow as tf  # Keras on another backend does not need it.

        with stage("compile"):
            spec = tf.TensorSpec(call.declared_shape, call.indices.dtype.name)
            graph = tf.function(lambda x: self.encode(call, x)).get_concrete_function(spec)

        def run(each: Call) -> Any:
            with stage("run"):
                hot = graph(tf.constant(each.indices))
            return self.fetch(hot)

        return run


class SparseOutput(Traced):
    """With `sparse=True`, on TensorFlow."""

    def encode(self, call: Call, indices: Any, **others: Any) -> Any:
        return super().encode(call, indices, sparse=True)

    def fetch(self, hot: Any) -> Any:
        shape = tuple(hot.dense_shape.numpy().tolist())
        if math.prod(shape) > _MAX_DENSE_ELEMENTS:
            raise Unsupported("its sparse output fits in memory, and the dense one would not")
        return Sparse(hot.indices.numpy(), hot.values.numpy(), shape)


class Encoding(Traced):
    """The layer `CategoryEncoding`."""

    def encode(self, call: Call, indices: Any, **others: Any) -> Any:
        return keras.layers.CategoryEncoding(call.depth, output_mode="one_hot")(indices)


class ToCategorical(Target):
    """`keras.utils.to_categorical`, on a NumPy array."""

    def one_hot(self, call: Call) -> Array:
        with stage("run"):
            return np.asarray(keras.utils.to_categorical(call.indices, call.depth))
