"""A call as an ONNX model, that takes `call.inputs`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from onnx import TensorProto, defs, helper, numpy_helper

from onehot_targets.call import STRING, Array, Call
from onehot_targets.interface import Unsupported
from onehot_targets.operands import TABLE_WIDTH, Operation
from onehot_targets.operations import result_shapes

Parts = tuple[list[Any], dict[str, Array]]
"""The nodes that lead from `indices` to `hot`, and their constants."""


def opset_of(call: Call) -> int:
    """Unless the call names one, the oldest that will do, so that an old runtime loads it."""
    if call.site and call.site.opset:
        return call.site.opset
    if call.operation != "one_hot":
        return 18 if call.operation == "index_add" else 13  # ScatterND-16 promises no error.
    return 28 if call.dtype.name == "bfloat16" else 11


def one_hot_model(call: Call) -> bytes:
    opset = opset_of(call)
    if opset > defs.onnx_opset_version():
        raise Unsupported(f"the model needs opset {opset}, which its onnx lacks")
    nodes, constants = _parts(call)
    given = call.named_inputs
    inputs = [
        _declared(
            name, given[name].dtype, [f"size{a}" if n is None else n for a, n in enumerate(s)]
        )
        for name, s in zip(given, call.declared_shapes)
    ]
    initializers = [
        numpy_helper.from_array(value, name)
        for name, value in constants.items()
        if name not in given
    ]
    graph = helper.make_graph(
        nodes, call.operation, inputs, [_declared("hot", call.dtype, None)], initializers
    )
    opsets = [helper.make_opsetid("", opset)]
    if call.pattern == "OneHotEncoder":
        opsets.append(helper.make_opsetid("ai.onnx.ml", 1))
    # Before IR version 4, every constant had to be an input too.
    ir_version = max(helper.find_min_ir_version_for(opsets), 4)
    if call.pattern in ("EmbedLayerNormalization", "GatherBlockQuantized"):
        opsets.append(helper.make_opsetid("com.microsoft", 1))
    model = helper.make_model(graph, opset_imports=opsets, ir_version=ir_version)
    return bytes(model.SerializeToString())


def _parts(call: Call) -> Parts:
    if call.operation == "one_hot":
        return _PATTERNS[call.pattern](call)
    if call.pattern == "GatherND" and call.operation == "take_along_axis":
        return _gather_by_coordinates(call)
    if call.pattern in _OTHER_SPELLINGS:
        return _OTHER_SPELLINGS[call.pattern](call)
    return OPERATIONS[call.operation](call)


def _declared(name: str, dtype: np.dtype[Any], shape: Any) -> Any:
    return helper.make_tensor_value_info(name, _element_type(dtype), shape)


def _element_type(dtype: np.dtype[Any]) -> int:
    if dtype.name == "bfloat16":  # Before 1.19, onnx does not know the type of ml_dtypes.
        return int(TensorProto.BFLOAT16)
    if dtype == STRING:
        return int(TensorProto.STRING)
    return int(helper.np_dtype_to_tensor_dtype(np.dtype(dtype.name)))


def _one_hot(call: Call) -> Parts:
    node = helper.make_node("OneHot", ["indices", "depth", "values"], ["hot"], axis=call.axis)
    values = call.values.astype(object) if call.dtype == STRING else call.values
    return [node], {"depth": call.depth_tensor, "values": values}


def _on_column(call: Call, axis: int, nodes: list[Any], **constants: Array) -> Parts:
    """`column` is the indices, with a new axis of size 1."""
    if opset_of(call) < 13:
        return [
            helper.make_node("Unsqueeze", ["indices"], ["column"], axes=[axis]),
            *nodes,
        ], constants
    unsqueeze = helper.make_node("Unsqueeze", ["indices", "axes"], ["column"])
    return [unsqueeze, *nodes], {"axes": np.array([axis], np.int64), **constants}


def _equal(call: Call) -> Parts:
    classes = np.arange(call.shape[call.position]).astype(call.indices.dtype.name)
    classes = classes.reshape(-1, *[1] * (call.indices.ndim - call.position))
    node = helper.make_node("Equal", ["column", "classes"], ["hot"])
    return _on_column(call, call.position, [node], classes=classes)


def _gather(call: Call) -> Parts:
    eye = np.where(np.eye(call.shape[call.position], dtype=bool), call.on_value, call.off_value)
    if call.pattern == "GatherND":
        node = helper.make_node("GatherND", ["eye", "column"], ["hot"])
        return _on_column(call, call.indices.ndim, [node], eye=eye)
    axis = int(call.position != call.indices.ndim)
    return [helper.make_node("Gather", ["eye", "indices"], ["hot"], axis=axis)], {"eye": eye}


def _scatter(call: Call) -> Parts:
    assert call.site
    fill, ons = np.full(call.shape, call.off_value), np.full(call.indices.shape, call.on_value)
    reduction = None if call.site.reduction == "none" else call.site.reduction
    if call.pattern == "ScatterElements":
        node = helper.make_node(
            "Scatter" if opset_of(call) < 11 else "ScatterElements",
            ["fill", "column", "ons"],
            ["hot"],
            axis=call.position,
            reduction=reduction,
        )
        ons = np.expand_dims(ons, call.position)
        return _on_column(call, call.position, [node], fill=fill, ons=ons)
    node = helper.make_node("ScatterND", ["fill", "places", "ons"], ["hot"], reduction=reduction)
    return _on_coordinates(call, node, fill=fill, ons=ons)


def _on_coordinates(call: Call, node: Any, **constants: Array) -> Parts:
    """`places` is each index, with the coordinates that it has among the indices."""
    grids = np.indices(call.indices.shape, call.indices.dtype.name)
    others = {f"places{axis}": grid[..., None] for axis, grid in enumerate(grids)}
    columns = list(others)
    columns.insert(call.position, "column")
    places = helper.make_node("Concat", columns, ["places"], axis=call.indices.ndim)
    return _on_column(call, call.indices.ndim, [places, node], **constants, **others)


def _encoder(call: Call) -> Parts:
    assert call.site
    how = {"domain": "ai.onnx.ml", "zeros": int(call.site.zeros)}
    if not call.site.categories:
        classes = range(call.shape[-1])
        return [
            helper.make_node("OneHotEncoder", ["indices"], ["hot"], cats_int64s=classes, **how)
        ], {}
    categories = list(call.site.categories)
    nodes = [
        helper.make_node("Gather", ["texts", "indices"], ["text"]),
        helper.make_node("OneHotEncoder", ["text"], ["hot"], cats_strings=categories, **how),
    ]
    return nodes, {"texts": np.array([*categories, max(categories, key=len) + "?"], object)}


def _embedding(call: Call) -> Parts:
    return [helper.make_node("Gather", ["table", "indices"], ["hot"])], {"table": call.operand}


def _index(call: Call) -> Parts:
    node = helper.make_node("GatherND", ["table", "column"], ["hot"])
    return _on_column(call, call.position, [node], table=call.operand)


def _take_along_axis(call: Call) -> Parts:
    node = helper.make_node("GatherElements", ["data", "column"], ["hot"], axis=call.position)
    return _on_column(call, call.position, [node])


def _scatter_updates(call: Call) -> Parts:
    nodes = [
        helper.make_node("Unsqueeze", ["updates", "axes"], ["each"]),
        helper.make_node("ScatterElements", ["zeros", "column", "each"], ["hot"], axis=-1),
    ]
    if not call.dynamic_axes:
        return _on_column(call, call.position, nodes, zeros=np.zeros(call.shape, np.float32))
    sized = [
        helper.make_node("Shape", ["column"], ["shape"]),
        helper.make_node("Expand", ["row", "shape"], ["zeros"]),
    ]
    return _on_column(call, call.position, sized + nodes, row=np.zeros(call.shape[-1], np.float32))


def _index_add(call: Call) -> Parts:
    node = helper.make_node("ScatterND", ["zeros", "column", "updates"], ["hot"], reduction="add")
    zeros = np.zeros(result_shapes(call)[0], np.float32)
    return _on_column(call, call.position, [node], zeros=zeros)


def _cross_entropy(call: Call) -> Parts:
    rank, nodes, scores, operator = call.indices.ndim, [], "logits", "SoftmaxCrossEntropyLoss"
    if call.pattern == "NegativeLogLikelihoodLoss":
        nodes.append(helper.make_node("LogSoftmax", [scores], ["chances"], axis=rank))
        scores, operator = "chances", call.pattern
    if rank > 1:
        classes_second = [0, rank, *range(1, rank)]
        nodes.append(helper.make_node("Transpose", [scores], ["scores"], perm=classes_second))
        scores = "scores"
    ignored = call.site.ignore_index if call.site else None
    loss = helper.make_node(
        operator, [scores, "indices"], ["hot"], reduction="none", ignore_index=ignored
    )
    return [*nodes, loss], {}


def _gather_by_coordinates(call: Call) -> Parts:
    return _on_coordinates(call, helper.make_node("GatherND", ["data", "places"], ["hot"]))


def _embed_layer_normalization(call: Call) -> Parts:
    """Its last output is the sum of three lookups, of which two give zeros here."""
    assert call.site
    inputs = ["ids", "ids", "zeros", "zeros", "zeros", "scale", "scale", "", "ids"]
    inputs[call.site.input] = "indices"
    inputs[{0: 2, 1: 4, 8: 3}[call.site.input]] = "table"
    node = helper.make_node(call.pattern, inputs, ["normal", "mask", "hot"], domain="com.microsoft")
    return [node], {
        "table": call.operand,
        "ids": np.zeros(call.indices.shape, np.int32),
        "zeros": np.zeros((call.indices.shape[-1], TABLE_WIDTH), np.float32),
        "scale": np.ones(TABLE_WIDTH, np.float32),
    }


def _gather_block_quantized(call: Call) -> Parts:
    """Each element of the table is the scale of a block of 16 ones, in 4 bits with 8 for zero."""
    how = {"domain": "com.microsoft", "block_size": 16}
    nodes = [
        helper.make_node(call.pattern, ["ones", "indices", "table"], ["blocks"], **how),
        helper.make_node("Gather", ["blocks", "firsts"], ["hot"], axis=call.indices.ndim),
    ]
    ones = np.full((call.shape[-1], TABLE_WIDTH * 8), 0x99, np.uint8)
    return nodes, {"table": call.operand, "ones": ones, "firsts": np.arange(TABLE_WIDTH) * 16}


def _only_in_tflite(call: Call) -> Parts:
    raise Unsupported(f"ONNX has no {call.pattern}")


OPERATIONS: dict[Operation, Callable[[Call], Parts]] = {
    "embedding": _embedding,
    "index": _index,
    "take_along_axis": _take_along_axis,
    "scatter": _scatter_updates,
    "index_add": _index_add,
    "cross_entropy": _cross_entropy,
}
_OTHER_SPELLINGS = {
    "EmbedLayerNormalization": _embed_layer_normalization,
    "GatherBlockQuantized": _gather_block_quantized,
    "EMBEDDING_LOOKUP": _only_in_tflite,
    "UNSORTED_SEGMENT_SUM": _only_in_tflite,
}
_PATTERNS = {
    "OneHot": _one_hot,
    "Equal": _equal,
    "Gather": _gather,
    "GatherND": _gather,
    "ScatterElements": _scatter,
    "ScatterND": _scatter,
    "OneHotEncoder": _encoder,
}
