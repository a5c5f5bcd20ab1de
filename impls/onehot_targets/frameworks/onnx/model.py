"""A call as an ONNX model, that takes its indices, and perhaps its depth, as inputs."""

from __future__ import annotations

from typing import Any

import numpy as np
from onnx import TensorProto, defs, helper, numpy_helper

from onehot_targets.call import STRING, Array, Call
from onehot_targets.interface import Unsupported

Parts = tuple[list[Any], dict[str, Array]]
"""The nodes that lead from `indices` to `hot`, and their constants."""


def opset_of(call: Call) -> int:
    """Unless the call names one, the oldest that will do, so that an old runtime loads it."""
    if call.site and call.site.opset:
        return call.site.opset
    return 28 if call.dtype.name == "bfloat16" else 11


def one_hot_model(call: Call) -> bytes:
    opset = opset_of(call)
    if opset > defs.onnx_opset_version():
        raise Unsupported(f"the model needs opset {opset}, which its onnx lacks")
    nodes, constants = _PATTERNS[call.pattern](call)
    shape = [f"size{axis}" if n is None else n for axis, n in enumerate(call.declared_shape)]
    inputs = [_declared("indices", call.indices.dtype, shape)]
    if call.depth_at == "run":
        inputs.append(_declared("depth", constants.pop("depth").dtype, call.depth_shape))
    initializers = [numpy_helper.from_array(value, name) for name, value in constants.items()]
    graph = helper.make_graph(
        nodes, "one_hot", inputs, [_declared("hot", call.dtype, None)], initializers
    )
    opsets = [helper.make_opsetid("", opset)]
    if call.pattern == "OneHotEncoder":
        opsets.append(helper.make_opsetid("ai.onnx.ml", 1))
    # Before IR version 4, every constant had to be an input too.
    ir_version = max(helper.find_min_ir_version_for(opsets), 4)
    model = helper.make_model(graph, opset_imports=opsets, ir_version=ir_version)
    return bytes(model.SerializeToString())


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
    fill, ons = np.full(call.shape, call.off_value), np.full(call.indices.shape, call.on_value)
    if call.pattern == "ScatterElements":
        name = "Scatter" if opset_of(call) < 11 else "ScatterElements"
        node = helper.make_node(name, ["fill", "column", "ons"], ["hot"], axis=call.position)
        ons = np.expand_dims(ons, call.position)
        return _on_column(call, call.position, [node], fill=fill, ons=ons)
    grids = np.indices(call.indices.shape, call.indices.dtype.name)
    others = {f"places{axis}": grid[..., None] for axis, grid in enumerate(grids)}
    columns = list(others)
    columns.insert(call.position, "column")
    nodes = [
        helper.make_node("Concat", columns, ["places"], axis=call.indices.ndim),
        helper.make_node("ScatterND", ["fill", "places", "ons"], ["hot"]),
    ]
    return _on_column(call, call.indices.ndim, nodes, fill=fill, ons=ons, **others)


def _encoder(call: Call) -> Parts:
    assert call.site
    attributes = {"cats_int64s": range(call.shape[-1]), "zeros": int(call.site.zeros)}
    return [
        helper.make_node("OneHotEncoder", ["indices"], ["hot"], domain="ai.onnx.ml", **attributes)
    ], {}


_PATTERNS = {
    "OneHot": _one_hot,
    "Equal": _equal,
    "Gather": _gather,
    "GatherND": _gather,
    "ScatterElements": _scatter,
    "ScatterND": _scatter,
    "OneHotEncoder": _encoder,
}
