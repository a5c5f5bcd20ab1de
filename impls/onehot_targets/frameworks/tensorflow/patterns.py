"""The forms of a site that a TFLite model can have besides ONE_HOT."""

from typing import Any

import numpy as np
import tensorflow as tf

from onehot_targets.call import Call
from onehot_targets.frameworks.tensorflow.operations import SPELLINGS
from onehot_targets.interface import Unsupported
from onehot_targets.operations import Spelling


def by_other_operators(call: Call, indices: Any) -> Any:
    depth, rank, position = call.shape[call.position], call.indices.ndim, call.position
    if call.pattern == "Equal":
        classes = np.arange(depth, dtype=call.indices.dtype).reshape(-1, *[1] * (rank - position))
        return tf.equal(tf.expand_dims(indices, position), classes)
    if call.pattern in ("Gather", "GatherND"):
        eye = np.where(np.eye(depth, dtype=bool), call.on_value, call.off_value)
        if call.pattern == "GatherND":
            return tf.gather_nd(eye, tf.expand_dims(indices, -1))
        return tf.gather(eye, indices, axis=int(position != rank))
    if call.pattern != "ScatterND" or call.off_value:
        raise Unsupported(f"TFLite has no such {call.pattern}")
    columns = list(np.indices(call.indices.shape, call.indices.dtype))
    columns.insert(position, indices)
    ons = np.full(call.indices.shape, call.on_value)
    return tf.scatter_nd(tf.stack(columns, -1), ons, call.shape)


def spelling_of(call: Call) -> Spelling:
    """For an operation other than the one-hot."""
    if call.pattern == "GatherND" and call.operation == "take_along_axis":
        return _gather_by_coordinates
    if call.pattern.endswith(("Loss", "Normalization", "Quantized")):
        raise Unsupported(f"TFLite has no {call.pattern}")
    return SPELLINGS[call.operation]


def with_embedding_lookup(model: bytes, depth: int) -> bytes:
    """In place of each GATHER from a table of this depth. The converter writes it only for some."""
    from tensorflow.lite.python import schema_py_generated as schema
    from tensorflow.lite.tools import flatbuffer_utils

    parsed = flatbuffer_utils.convert_bytearray_to_object(model)
    graph, lookup = parsed.subgraphs[0], schema.OperatorCodeT()
    lookup.builtinCode = lookup.deprecatedBuiltinCode = schema.BuiltinOperator.EMBEDDING_LOOKUP
    parsed.operatorCodes.append(lookup)
    for operator in graph.operators:
        is_gather = operator.builtinOptionsType == schema.BuiltinOptions.GatherOptions
        if is_gather and graph.tensors[operator.inputs[0]].shape[0] == depth:
            operator.opcodeIndex, operator.inputs = (
                len(parsed.operatorCodes) - 1,
                operator.inputs[::-1],
            )
            operator.builtinOptionsType, operator.builtinOptions = 0, None
    return bytes(flatbuffer_utils.convert_object_to_bytearray(parsed))


def _gather_by_coordinates(indices: Any, data: Any, depth: int) -> Any:
    others = np.indices(indices.shape, indices.dtype.as_numpy_dtype)
    return tf.gather_nd(data, tf.stack([*others, indices], -1))
