"""A call as an ONNX model of one `OneHot` node, whose indices are its only input."""

import numpy as np
from onnx import helper, numpy_helper

from onehot_targets.interface import Call
from onehot_targets.onnx_depth import onnx_depth


def one_hot_model(call: Call) -> bytes:
    values = np.array([call.off_value, call.on_value], call.dtype)
    element_type = helper.np_dtype_to_tensor_dtype
    graph = helper.make_graph(
        [helper.make_node("OneHot", ["indices", "depth", "values"], ["hot"], axis=call.axis)],
        "one_hot",
        [
            helper.make_tensor_value_info(
                "indices", element_type(call.indices.dtype), call.indices.shape
            )
        ],
        [helper.make_tensor_value_info("hot", element_type(call.dtype), None)],
        [
            numpy_helper.from_array(onnx_depth(call), "depth"),
            numpy_helper.from_array(values, "values"),
        ],
    )
    opset = 28 if call.dtype.name == "bfloat16" else 11  # The first that has the type.
    model = helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", opset)])
    return bytes(model.SerializeToString())
