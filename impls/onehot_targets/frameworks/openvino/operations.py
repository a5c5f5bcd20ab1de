"""OpenVINO's own lookups and scatters. It has no loss."""

from typing import Any

import numpy as np

from onehot_targets.frameworks.openvino.plugin import api
from onehot_targets.interface import Unsupported
from onehot_targets.operands import Operation
from onehot_targets.operations import Spelling


def _opset(number: int) -> Any:
    if not hasattr(api, f"opset{number}"):
        raise Unsupported(f"this release has no opset {number}")
    return getattr(api, f"opset{number}")


def _column(node: Any) -> Any:
    return api.opset1.unsqueeze(node, -1)


def _take_along_axis(indices: Any, data: Any, depth: int) -> Any:
    return api.opset6.gather_elements(data, _column(indices), -1)


def _scatter(indices: Any, updates: Any, depth: int) -> Any:
    shape = api.opset1.concat([api.opset1.shape_of(indices), np.array([depth])], 0)
    zeros = api.opset1.broadcast(np.float32(0), shape)
    return _opset(12).scatter_elements_update(zeros, _column(indices), _column(updates), -1)


def _index_add(indices: Any, updates: Any, depth: int) -> Any:
    width = list(updates.get_output_partial_shape(0))[-1].get_length()
    zeros = np.zeros((depth, width), np.float32)
    return _opset(15).scatter_nd_update(zeros, _column(indices), updates, reduction="sum")


SPELLINGS: dict[Operation, Spelling] = {
    "embedding": lambda indices, table, depth: api.opset8.gather(table, indices, 0),
    "index": lambda indices, table, depth: api.opset8.gather_nd(table, _column(indices)),
    "take_along_axis": _take_along_axis,
    "scatter": _scatter,
    "index_add": _index_add,
}
