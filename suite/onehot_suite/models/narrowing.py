"""Some runtimes keep only the low 32 bits of an int64, which can change an index in range."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from onehot_suite.engine.model_runs import ModelRunner
from onehot_suite.models.analysis import conditions
from onehot_suite.models.analysis.facts import Fact
from onehot_suite.models.analysis.ranges import Ranges, of_type
from onehot_suite.models.analysis.tensor_facts import TensorFacts
from onehot_suite.models.graph import Model, Node, Tensor
from onehot_suite.models.sites import Site

INT32 = of_type(np.dtype(np.int32))
_GROWING = ("Add", "Sub", "Mul", "Pow", "Cast", "CastLike")
_PROBE = """<ir_version: 6, opset_import: ["": 11]>
    probe (int64[2] x) => (int64[2] y) <int64[1] seven = {7}> { y = Mod(x, seven) }"""


def narrows(runner: ModelRunner) -> bool:
    """Whether a runtime of ONNX does so. It is measured, as a release may change it."""
    import onnx

    wide = np.array([2**32 + 1, 1])
    with tempfile.TemporaryDirectory() as folder:
        onnx.save(onnx.parser.parse_model(_PROBE), path := Path(folder, "probe.onnx"))
        return not np.array_equal(runner.run(path, [wide])[0], wide % 7)


class WideValues:
    """The int64 inputs, and results of arithmetic, that may pass 32 bits on the way to a site."""

    def __init__(self, model: Model, facts: TensorFacts) -> None:
        self._facts = facts
        self._inputs = {tensor for tensors in model.inputs.values() for tensor in tensors}
        self._reaching: dict[Tensor, tuple[Tensor, ...]] = {}
        for graph in model.graphs:
            for _ in range(2):  # What a loop's body gives comes round to its inputs.
                self._follow(graph.nodes)

    def reaching(self, site: Site) -> tuple[Tensor, ...]:
        return self._of(site.indices, self._facts(site.indices))

    def _of(self, tensor: Tensor, fact: Fact) -> tuple[Tensor, ...]:
        """`fact` is of the elements that are used."""
        is_wide = tensor.dtype in (np.int64, np.uint64) and not fact.ranges <= INT32
        if earlier := self._reaching.get(tensor):
            return earlier
        return (tensor,) if is_wide and fact.origins and self._is_origin(tensor) else ()

    def _is_origin(self, tensor: Tensor) -> bool:
        node = tensor.producer
        if not node or node.operator not in _GROWING:
            return tensor in self._inputs
        # The range of what is not understood is that of its type, and says nothing of its size.
        operands = [(self._facts(each).ranges, each.dtype) for each in node.operands]
        is_unbounded = (held == of_type(dtype) and not held <= INT32 for held, dtype in operands)
        return all(o in self._inputs for o in self._facts(tensor).origins) or not any(is_unbounded)

    def _follow(self, nodes: list[Node]) -> None:
        for node in nodes:
            if node.operator in ("Shape", "Size"):
                continue
            wide = self._given(node)
            for body in node.bodies.values():
                self._extend(body.inputs, wide)
                self._follow(body.nodes)
                wide += tuple(t for out in body.outputs for t in self._of(out, self._facts(out)))
                self._extend(body.inputs, wide)
            self._extend(node.outputs, wide)

    def _given(self, node: Node) -> tuple[Tensor, ...]:
        if node.operator != "Where":
            used = [(tensor, self._facts(tensor)) for tensor in node.operands]
        else:
            condition, *choices = node.operands
            used = [(condition, self._facts(condition))] + [
                (tensor, conditions.chosen(condition, holds, tensor, self._facts))
                for holds, tensor in zip((True, False), choices, strict=True)
            ]
        return tuple(wide for tensor, fact in used for wide in self._of(tensor, fact))

    def _extend(self, tensors: list[Tensor], wide: tuple[Tensor, ...]) -> None:
        for tensor in tensors if wide else ():
            self._reaching[tensor] = tuple(dict.fromkeys(self._reaching.get(tensor, ()) + wide))


def fitting(inputs: list[Tensor], assumed: Mapping[Tensor, Ranges]) -> dict[Tensor, Ranges]:
    """What is assumed, with these inputs held to 32 bits."""
    held = {each: assumed.get(each, of_type(each.dtype)) & INT32 or INT32 for each in inputs}
    return {**assumed, **held}
