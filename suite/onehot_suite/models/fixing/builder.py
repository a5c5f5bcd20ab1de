"""Writes the nodes that take a site's place, in the forms that the model's opset has."""

from collections.abc import Sequence
from itertools import chain, count
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

_NO_END = 2**31 - 1


class Builder:
    """Constants are nodes too, as a function's body can hold nothing else."""

    def __init__(
        self, replaced: onnx.NodeProto, opset: int, taken: set[str], outer_input: str
    ) -> None:
        self.replaced, self.opset = replaced, opset
        self.outer_input = outer_input
        """For a site in an If or a Loop, an input of the model with a dynamic shape, if any."""
        self.nodes: list[onnx.NodeProto] = []
        names = (f"{replaced.output[0]}/fix_{number}" for number in count())
        self._names, self._taken = (name for name in names if name not in taken), taken

    def __call__(self, operator: str, *inputs: str, **attributes: Any) -> str:
        self._taken.add(name := next(self._names))
        self.nodes.append(helper.make_node(operator, inputs, [name], name, **attributes))
        return name

    def site(self, operator: str, *inputs: str, **attributes: Any) -> str:
        """The node that is still the site, and so keeps its name and its notes."""
        output = self(operator, *inputs, **attributes)
        node = self.nodes[-1]
        node.name, node.doc_string = self.replaced.name or node.name, self.replaced.doc_string
        node.metadata_props.extend(self.replaced.metadata_props)
        return output

    def again(self, inputs: Sequence[str], **attributes: Any) -> str:
        """The node itself, with other inputs."""
        output = self.site(self.replaced.op_type, *inputs, **attributes)
        node = self.nodes[-1]
        if self.replaced.domain:
            node.domain = self.replaced.domain
        node.attribute.extend(self.replaced.attribute)
        node.output.extend(self.replaced.output[1:])
        return output

    def rename_last(self, name: str) -> None:
        names = chain([name], (f"{name} ({number})" for number in count(2)))
        self.nodes[-1].name = next(each for each in names if each not in self._taken)
        self._taken.add(self.nodes[-1].name)

    def finish(self) -> list[onnx.NodeProto]:
        self.nodes[-1].output[0] = self.replaced.output[0]
        return self.nodes

    def constant(self, value: Any, dtype: Any = np.int64) -> str:
        return self("Constant", value=numpy_helper.from_array(np.array(value, dtype)))

    def cast(self, tensor: str, dtype: Any) -> str:
        return self("Cast", tensor, to=helper.np_dtype_to_tensor_dtype(np.dtype(dtype)))

    def along(self, operator: str, tensor: str, axis: int) -> str:
        """Squeeze, Unsqueeze or ReduceSum."""
        if self.opset < 13:
            return self(operator, tensor, axes=[axis])
        return self(operator, tensor, self.constant([axis]))

    def slice(self, tensor: str, axis: int, start: int, end: int = _NO_END) -> str:
        if self.opset < 10:
            return self("Slice", tensor, starts=[start], ends=[end], axes=[axis])
        return self("Slice", tensor, *(self.constant([each]) for each in (start, end, axis)))

    def size(self, tensor: str, axis: int) -> str:
        return self("Gather", self("Shape", tensor), self.constant(axis))
