"""Writes the nodes that one tensor depends on as an ONNX model of their own."""

from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from onehot_suite.models.graph import Model, Node, Tensor

_MAX_NODES, _MAX_CONSTANT_BYTES = 200, 2**26
"""A part is run many times, on a slow evaluator."""
_SLOW_OR_RANDOM = ("Conv", "Random", "Bernoulli", "Multinomial")
_ML = "ai.onnx.ml"
_OPSETS = {"": 18, _ML: 3}
_EXACT_IN_TFLITE = {
    *("Abs", "Neg", "Relu", "Floor", "Ceil", "Round", "Cast", "Min", "Max", "Add", "Sub", "Mul"),
    *("Equal", "Less", "LessOrEqual", "Greater", "GreaterOrEqual", "And", "Or", "Not", "Where"),
    *("Mod", "Reshape", "Gather"),
}
"""The others are read only so far as the ranges of their values need."""


def part_giving(output: Tensor, model: Model) -> tuple[bytes, list[Tensor]] | None:
    """Also gives the inputs that it takes. None if it is large, random or of another domain."""
    if not (found := _ancestors(output)):
        return None
    nodes, leaves = found
    fed = set(model.graphs[0].inputs)
    inputs = [tensor for tensor in leaves if tensor in fed]
    constants = [tensor for tensor in leaves if tensor not in fed]
    size = sum((each.size or 0) * each.dtype.itemsize for each in constants if each.dtype)
    is_readable = size <= _MAX_CONSTANT_BYTES and all(tensor.read for tensor in constants)
    if not (is_readable and nodes and all(_is_standard(node, model) for node in nodes)):
        return None
    tensors = (*leaves, *(tensor for node in nodes for tensor in node.outputs))
    names: dict[Tensor | None, str] = {tensor: f"t{at}" for at, tensor in enumerate(tensors)}
    try:
        graph = helper.make_graph(
            [_node(node, names) for node in nodes],
            "part",
            [helper.make_empty_tensor_value_info(names[tensor]) for tensor in inputs],
            [helper.make_empty_tensor_value_info(names[output])],
            [numpy_helper.from_array(each.read(), names[each]) for each in constants if each.read],
        )
    except (TypeError, ValueError):  # An attribute that could not be read.
        return None
    opsets = _OPSETS | {"": model.opset or _OPSETS[""]}
    part = helper.make_model(graph, opset_imports=[helper.make_opsetid(*o) for o in opsets.items()])
    return part.SerializeToString(), inputs


def _ancestors(output: Tensor) -> tuple[list[Node], list[Tensor]] | None:
    """The nodes in an order in which they can run, and the tensors that none of them gives."""
    nodes, leaves = dict[Node, None](), dict[Tensor, None]()
    waiting, opened = [output], set[Node]()
    while waiting:
        if len(opened) > _MAX_NODES:
            return None
        node = waiting[-1].producer
        if node is None:
            leaves[waiting.pop()] = None
        elif node in opened:
            nodes[node] = None
            waiting.pop()
        else:
            opened.add(node)
            waiting += [tensor for tensor in node.operands if tensor.producer not in nodes]
    return list(nodes), list(leaves)


def _is_standard(node: Node, model: Model) -> bool:
    if model.format == "tflite":
        return node.operator in _EXACT_IN_TFLITE
    is_plain = not (node.bodies or node.operator.startswith(_SLOW_OR_RANDOM))
    return is_plain and node.operator.rpartition(".")[0] in _OPSETS


def _node(node: Node, names: dict[Tensor | None, str]) -> onnx.NodeProto:
    domain, _, operator = node.operator.rpartition(".")
    attributes: dict[str, Any] = {
        name: numpy_helper.from_array(value) if isinstance(value, np.ndarray) else value
        for name, value in node.attributes.items()
    }
    if operator == "Cast" and (dtype := node.outputs[0].dtype):  # TFLite has no attribute for it.
        attributes.setdefault("to", helper.np_dtype_to_tensor_dtype(dtype))
    inputs, outputs = ([names.get(t, "") for t in each] for each in (node.inputs, node.outputs))
    return helper.make_node(operator, inputs, outputs, domain=domain, **attributes)
