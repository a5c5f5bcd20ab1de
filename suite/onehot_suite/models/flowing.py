"""Which inputs of a model have their values carried on to each tensor."""

import re

from onehot_suite.models.graph import Model, Node, Tensor
from onehot_suite.spec.numbers import is_float

_NEW_VALUES = re.compile(
    r"Shape|Size|Arg(Max|Min)|NonZero|Multinomial|Gemm|MatMul.*|Conv.*|.*Classifier"
    r"|.*EmbedLayerNormalization|.*GatherBlockQuantized|tflite\.(FULLY_CONNECTED|.*CONV.*|.*MATMUL)"
)
"""These give sizes, positions or features, which say nothing of the values that they were given."""


def carriers(node: Node) -> list[Tensor]:
    """The operands whose values go on to the node's `receivers`."""
    if _NEW_VALUES.fullmatch(node.operator):
        return []
    dtype = node.outputs[0].dtype if node.outputs else None
    gives_features = dtype is None or is_float(dtype) or dtype.itemsize == 1
    if node.operator in ("Gather", "GatherND", "GatherElements") and gives_features:
        return node.operands[:1]
    is_masking = dtype and is_float(dtype) and node.operator in ("Cast", "Where")
    return [x for x in node.operands if not (is_masking and x.dtype == bool)]


def receivers(node: Node) -> list[Tensor]:
    return node.outputs[:1] if node.operator == "TopK" else node.outputs


class Flow:
    def __init__(self, model: Model) -> None:
        self._reaching = {x: frozenset([x]) for tensors in model.inputs.values() for x in tensors}
        for graph in model.graphs:
            self._follow(graph.nodes)

    def reaching(self, tensor: Tensor) -> frozenset[Tensor]:
        return self._reaching.get(tensor, frozenset())

    def _follow(self, nodes: list[Node]) -> None:
        for node in nodes:
            given = carriers(node)
            for body in node.bodies.values():
                self._extend(body.inputs, given)
                self._follow(body.nodes)
                if self._extend(body.inputs, body.outputs):  # What a loop gives comes round.
                    self._follow(body.nodes)
                given = [*given, *body.outputs]
            self._extend(receivers(node), given)

    def _extend(self, tensors: list[Tensor], sources: list[Tensor]) -> bool:
        """Says whether that was news."""
        is_news = False
        for inputs in filter(None, map(self._reaching.get, sources)):
            for tensor in tensors:
                if not inputs <= (known := self.reaching(tensor)):
                    self._reaching[tensor], is_news = known | inputs if known else inputs, True
        return is_news
