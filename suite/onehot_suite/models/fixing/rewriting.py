"""Puts mended sites into an ONNX model, wherever they lie, and leaves all else as it is."""

from collections import Counter
from collections.abc import Mapping
from itertools import count
from typing import TypeAlias

import onnx
from onnx import helper

from onehot_suite.models.fixing.builder import Builder
from onehot_suite.models.fixing.meaning import Meaning
from onehot_suite.models.fixing.mending import mend
from onehot_suite.models.formats import onnx_file
from onehot_suite.models.formats.onnx_graph import called_by, functions_of
from onehot_suite.models.graph import Place
from onehot_suite.models.sites import Site

Body: TypeAlias = "onnx.GraphProto | onnx.FunctionProto"
_ADDED_OPSET = 13
"""For a model that so far has operators of ai.onnx.ml alone."""


def rewrite(model: onnx.ModelProto, meanings: Mapping[Site, Meaning]) -> None:
    bodies, taken = _Bodies(model), _names_in(model)
    by_body: dict[Place, dict[int, dict[Site, Meaning]]] = {}
    for site, meaning in meanings.items():
        by_body.setdefault(site.node.place, {}).setdefault(site.node.position, {})[site] = meaning
    # All are found before any is changed, and inner ones are changed before their nodes move.
    found = {place: bodies.find(place) for place in by_body}
    for place in sorted(found, key=lambda place: -len(place.way_in())):
        opset, nodes = _import_default_opset(model), []
        outer_input = _dynamic_input(model) if place in bodies.reading_outer else ""
        for position, node in enumerate(found[place].node):
            here = by_body[place].get(position)
            nodes += mend(here, Builder(node, opset, taken, outer_input)) if here else [node]
        del found[place].node[:]
        found[place].node.extend(nodes)
    for function in bodies.entered:
        if not any(each.domain in onnx_file.DEFAULT_DOMAINS for each in function.opset_import):
            function.opset_import.append(helper.make_opsetid("", _import_default_opset(model)))


def _import_default_opset(model: onnx.ModelProto) -> int:
    if onnx_file.default_opset(model) is None:
        model.opset_import.append(helper.make_opsetid("", _ADDED_OPSET))
    return onnx_file.default_opset(model) or _ADDED_OPSET


def _dynamic_input(model: onnx.ModelProto) -> str:
    """That of the lowest rank, as a runtime may copy it."""
    ranks = {
        each.name: len(tensor.shape.dim)
        for each in model.graph.input
        if (tensor := each.type.tensor_type).elem_type != onnx.TensorProto.STRING
        and any(size.dim_value < 1 for size in tensor.shape.dim)
    }
    return min(ranks, key=ranks.__getitem__, default="")


def _names_in(model: onnx.ModelProto) -> set[str]:
    nodes = list(onnx_file.every_node(model))
    graphs = [model.graph, *(graph for node in nodes for _, graph in onnx_file.subgraphs(node))]
    names = {name for node in nodes for name in (node.name, *node.input, *node.output)}
    return names | {each.name for graph in graphs for each in (*graph.input, *graph.initializer)}


class _Bodies:
    """A function that has other callers is copied, as each call is a site of its own."""

    def __init__(self, model: onnx.ModelProto) -> None:
        self._model, self._functions = model, functions_of(model)
        self._calls = Counter(map(called_by, onnx_file.every_node(model)))
        self.entered: list[onnx.FunctionProto] = []
        self.reading_outer: set[Place] = set()
        """Bodies that can read the model's inputs. No function can, nor on OpenVINO a Scan."""

    def find(self, place: Place) -> Body:
        body: Body = self._model.graph
        holders = set()
        for step in place.way_in():
            node = body.node[step.position]
            holders.add(node.op_type if step.attribute else "function")
            body = (
                dict(onnx_file.subgraphs(node))[step.attribute]
                if step.attribute
                else self._enter(node)
            )
        if holders and holders <= {"If", "Loop"}:
            self.reading_outer.add(place)
        return body

    def _enter(self, call: onnx.NodeProto) -> onnx.FunctionProto:
        function = self._functions[called_by(call)]
        if self._calls[called_by(call)] > 1:
            self._calls[called_by(call)] -= 1
            self._calls.update(map(called_by, onnx_file.all_nodes(function.node)))
            names = (f"{function.name}_fixed_{number}" for number in count(1))
            call.op_type = next(
                n for n in names if (call.domain, n, call.overload) not in self._functions
            )
            self._model.functions.append(function)
            function = self._functions[called_by(call)] = self._model.functions[-1]
            function.name = call.op_type
        self.entered.append(function)
        return function
