"""An ONNX file as a `Model`.

Shapes that the file declares for inner tensors are often stale, and would make a proof false. So a
copy is built without them, without weights and with functions written out, for ONNX to infer from.
"""

import re
from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import AttributeProto, helper, numpy_helper

from onehot_suite.errors import InputError
from onehot_suite.models.formats import onnx_file
from onehot_suite.models.formats.onnx_file import DEFAULT_DOMAINS, numpy_type, read_tensor
from onehot_suite.models.formats.onnx_order import running_order
from onehot_suite.models.graph import (
    Graph,
    Model,
    Node,
    Place,
    Tensor,
    check_nesting,
    check_node_count,
)

FunctionKey = tuple[str, str, str]
_SHAPE_SIZED = 64
_TARGET = re.compile(r"target=(?:torch\.ops\.)?([\w.]+)")
_INFERENCE_ERRORS = (
    *(onnx.shape_inference.InferenceError, onnx.checker.ValidationError),
    *(IndexError, RuntimeError, ValueError),  # From the C++ library, on a malformed node.
)
_CONSTANT_TYPES = {
    "value_int": np.int64,
    "value_ints": np.int64,
    "value_float": np.float32,
    "value_floats": np.float32,
}


def read_onnx(path: Path) -> Model:
    proto = onnx_file.load(path)
    data_files = onnx_file.data_files(proto, path)
    reader = _Reader(proto, path)
    try:
        graph = reader.read()
    except UnicodeDecodeError:
        raise InputError(f"{path}: not a valid model: a name in it is not UTF-8") from None
    inputs = {tensor.name: [tensor] for tensor in (*graph.inputs, *reader.overridable)}
    opset = onnx_file.default_opset(proto)
    return Model(path, "onnx", proto.producer_name, [graph], inputs, opset, data_files)


def functions_of(model: onnx.ModelProto) -> dict[FunctionKey, onnx.FunctionProto]:
    return {(each.domain, each.name, each.overload): each for each in model.functions}


def called_by(node: onnx.NodeProto) -> FunctionKey:
    return node.domain, node.op_type, node.overload


@dataclass(frozen=True)
class _Scope:
    place: Place
    names: ChainMap[str, Tensor | None]
    arguments: Mapping[str, AttributeProto]
    """The attributes of the call, inside a function."""
    copy: onnx.GraphProto
    nodes: list[Node]
    notes: tuple[str, str] = ("", "")
    """The source's line and operator, for a node that has none of its own."""


class _Reader:
    def __init__(self, proto: onnx.ModelProto, path: Path) -> None:
        self._proto, self._path = proto, path
        self._functions = functions_of(proto)
        self._function_sizes: dict[FunctionKey, int] = {}
        self._copy_names: dict[Tensor, str] = {}
        self._constants: list[tuple[Tensor, int]] = []

    @property
    def overridable(self) -> list[Tensor]:
        return [tensor for tensor, _ in self._constants if tensor.overridable]

    def read(self) -> Graph:
        check_node_count(self._size(self._proto.graph.node, 0), self._path)
        opsets = {
            o.domain: o
            for each in (*self._functions.values(), self._proto)
            for o in each.opset_import
        }
        copy = helper.make_model(onnx.GraphProto(), opset_imports=list(opsets.values()))
        graph = self._graph(self._proto.graph, _Scope(Place(), ChainMap(), {}, copy.graph, []))
        self._copy_constants(copy.graph)
        try:
            inferred = onnx.shape_inference.infer_shapes(copy, data_prop=True)
        except _INFERENCE_ERRORS as error:
            raise InputError(f"{self._path}: not a valid model: {error}") from None
        tensors = {name: tensor for tensor, name in self._copy_names.items()}
        bodies = (
            g for node in onnx_file.every_node(inferred) for _, g in onnx_file.subgraphs(node)
        )
        for body in (inferred.graph, *bodies):
            for info in (*body.input, *body.value_info, *body.output):
                _take_type(tensors[info.name], info.type.tensor_type)
        return graph

    def _size(self, nodes: Iterable[onnx.NodeProto], level: int) -> int:
        """Counted first, so that functions which multiply are refused before they are read."""
        check_nesting(level, self._path)
        count = 0
        for node in nodes:
            count += 1 + sum(self._size(g.node, level + 1) for _, g in onnx_file.subgraphs(node))
            if function := self._functions.get(key := called_by(node)):
                if key not in self._function_sizes:
                    self._function_sizes[key] = self._size(function.node, level + 1)
                count += self._function_sizes[key]
        return count

    def _graph(self, proto: onnx.GraphProto, scope: _Scope) -> Graph:
        is_main = scope.place.outer is None
        for initializer in proto.initializer:
            self._define_constant(initializer.name, initializer, scope)
        for sparse in proto.sparse_initializer:
            self._define(sparse.values.name, scope)
        inputs = []
        for info in proto.input:
            if constant := scope.names.maps[0].get(info.name):
                if self._proto.ir_version >= 4:  # Before that, every constant had to be listed.
                    constant.overridable, constant.shape = True, None
                    _take_type(constant, info.type.tensor_type)
                    constant.shape = constant.shape and tuple(
                        n if isinstance(n, int) and n > 0 else None for n in constant.shape
                    )
            else:
                inputs.append(self._define(info.name, scope))
                inputs[-1].axis_names = tuple(d.dim_param for d in info.type.tensor_type.shape.dim)
                self._declare(scope.copy.input, inputs[-1], info.type, keep_shape=is_main)
        self._nodes(proto.node, scope)
        outputs = [self._find(info.name, scope) or self._tensor("") for info in proto.output]
        for tensor, info in zip(outputs, proto.output, strict=True):
            self._declare(scope.copy.output, tensor, info.type, keep_shape=False)
        # Runtimes do check declared types, and inference knows no operator of another domain.
        declared = {scope.names.maps[0].get(info.name): info.type for info in proto.value_info}
        for inner in filter(None, declared.keys() - set(outputs)):
            if inner.producer:
                self._declare(scope.copy.value_info, inner, declared[inner], keep_shape=False)
        return Graph(inputs, scope.nodes, outputs)

    def _nodes(self, nodes: Sequence[onnx.NodeProto], scope: _Scope) -> None:
        check_nesting(len(scope.place.way_in()), self._path)
        for position in running_order(nodes, self._path):
            proto = nodes[position]
            given = {
                a.name: scope.arguments.get(a.ref_attr_name) if a.ref_attr_name else a
                for a in proto.attribute
            }
            attributes = {name: each for name, each in given.items() if each is not None}
            if function := self._functions.get(called_by(proto)):
                self._call(proto, position, function, attributes, scope)
            elif (constant := _constant_of(proto, attributes)) is not None:
                self._define_constant(proto.output[0], constant, scope)
            else:
                self._node(proto, position, attributes, scope)

    def _node(
        self,
        proto: onnx.NodeProto,
        position: int,
        attributes: Mapping[str, AttributeProto],
        scope: _Scope,
    ) -> None:
        is_own = proto.domain in DEFAULT_DOMAINS
        operator = proto.op_type if is_own else f"{proto.domain}.{proto.op_type}"
        if is_own and not _is_defined(proto.op_type):  # ONNX Runtime adds some to this domain.
            operator = f"ai.onnx.{operator}"
        notes = _notes(proto) or scope.notes
        inputs = [self._find(name, scope) for name in proto.input]
        copy = scope.copy.node.add(op_type=proto.op_type, domain="" if is_own else proto.domain)
        values, bodies = {}, {}
        for name, attribute in attributes.items():
            copied = copy.attribute.add(name=name, type=attribute.type)
            if attribute.HasField("g"):
                words = f'the {name} of {operator} "{_name_of(proto)}"'
                place = Place(scope.place, position, name, words)
                inner = _Scope(place, scope.names.new_child(), scope.arguments, copied.g, [], notes)
                bodies[name] = self._graph(attribute.g, inner)
            else:
                copied.CopyFrom(attribute)
                copied.name, values[name] = name, self._value_of(attribute)
        outputs = [self._define(name, scope) for name in proto.output]
        copy.input.extend(self._copy_names[tensor] if tensor else "" for tensor in inputs)
        copy.output.extend(self._copy_names[tensor] if tensor.name else "" for tensor in outputs)
        where = scope.place, position, *notes
        scope.nodes.append(Node(operator, _name_of(proto), inputs, outputs, values, bodies, *where))

    def _call(
        self,
        proto: onnx.NodeProto,
        position: int,
        function: onnx.FunctionProto,
        attributes: Mapping[str, AttributeProto],
        scope: _Scope,
    ) -> None:
        names: dict[str, Tensor | None] = dict.fromkeys(function.input)
        names.update(zip(function.input, (self._find(n, scope) for n in proto.input), strict=False))
        arguments = {each.name: each for each in function.attribute_proto} | dict(attributes)
        words = f'function "{function.name}", as "{_name_of(proto)}" calls it'
        place = Place(scope.place, position, "", words)
        notes = _notes(proto) or scope.notes
        inner = _Scope(place, ChainMap(names), arguments, scope.copy, scope.nodes, notes)
        self._nodes(function.node, inner)
        for outside, inside in zip(proto.output, function.output, strict=False):
            scope.names[outside] = self._find(inside, inner)

    def _find(self, name: str, scope: _Scope) -> Tensor | None:
        if name and name not in scope.names:
            raise InputError(f'{self._path}: not a valid model: nothing gives tensor "{name}"')
        return scope.names[name] if name else None

    def _tensor(self, name: str) -> Tensor:
        tensor = Tensor(name)
        self._copy_names[tensor] = f"t{len(self._copy_names)}"
        return tensor

    def _define(self, name: str, scope: _Scope) -> Tensor:
        if name and name in scope.names.maps[0]:
            raise InputError(f'{self._path}: not a valid model: tensor "{name}" is given twice')
        tensor = scope.names[name] = self._tensor(name)
        return tensor

    def _define_constant(self, name: str, proto: onnx.TensorProto, scope: _Scope) -> None:
        tensor = self._define(name, scope)
        tensor.dtype, tensor.shape = numpy_type(proto.data_type), tuple(proto.dims)
        if tensor.dtype:
            tensor.read = partial(read_tensor, proto, self._path)
        self._constants.append((tensor, proto.data_type))

    def _copy_constants(self, graph: onnx.GraphProto) -> None:
        for tensor, element_type in self._constants:
            name = self._copy_names[tensor]
            if _may_be_a_shape(tensor):
                assert tensor.read
                graph.initializer.append(numpy_helper.from_array(tensor.read(), name))
            else:
                graph.input.append(helper.make_tensor_value_info(name, element_type, tensor.shape))
        # In a branch or a loop, inference reads only the constants of that body itself.
        small = {each.name: each for each in graph.initializer}
        for node in list(onnx_file.all_nodes(graph.node)):
            for _, body in onnx_file.subgraphs(node):
                used = dict.fromkeys(name for inner in body.node for name in inner.input)
                body.initializer.extend(small[name] for name in used if name in small)

    def _declare(
        self, infos: Any, tensor: Tensor, declared: onnx.TypeProto, *, keep_shape: bool
    ) -> None:
        info = infos.add(name=self._copy_names[tensor], type=declared)
        if not (keep_shape and declared.HasField("tensor_type")):  # No runtime checks the others.
            _forget_shapes(info.type)
            return
        for axis, dimension in enumerate(info.type.tensor_type.shape.dim):
            if dimension.dim_value <= 0:  # Runtimes do not check that like names have like sizes.
                dimension.dim_param = f"{info.name}[{axis}]"

    def _value_of(self, attribute: AttributeProto) -> Any:
        if attribute.HasField("t"):
            return (
                read_tensor(attribute.t, self._path) if numpy_type(attribute.t.data_type) else None
            )
        try:
            return helper.get_attribute_value(attribute)
        except ValueError:
            return None


def _name_of(node: onnx.NodeProto) -> str:
    """Names are optional, but an output's is unique."""
    name: str | bytes = node.name or next(iter(node.output), node.op_type)
    return name if isinstance(name, str) else name.decode(errors="replace")


@cache
def _is_defined(operator: str | bytes) -> bool:
    return isinstance(operator, str) and bool(onnx.defs.has(operator))


def _notes(node: onnx.NodeProto) -> tuple[str, str] | None:
    """The innermost line of the stack trace and the operator, which torch's exporter leaves."""
    notes = {str(each.key).rpartition(".")[2]: str(each.value) for each in node.metadata_props}
    lines = [line for line in notes.get("stack_trace", "").splitlines() if line.strip(" ^~")]
    called = _TARGET.search(notes.get("fx_node", ""))
    return (lines[-1] if lines else "", called[1] if called else "") if lines or called else None


def _forget_shapes(declared: onnx.TypeProto) -> None:
    kind = declared.WhichOneof("value")
    if kind in ("tensor_type", "sparse_tensor_type"):
        getattr(declared, kind).ClearField("shape")
    elif kind in ("sequence_type", "optional_type"):
        _forget_shapes(getattr(declared, kind).elem_type)
    elif kind == "map_type":
        _forget_shapes(declared.map_type.value_type)


def _constant_of(
    node: onnx.NodeProto, attributes: Mapping[str, AttributeProto]
) -> onnx.TensorProto | None:
    if node.op_type != "Constant" or node.domain not in DEFAULT_DOMAINS or len(node.output) != 1:
        return None
    for name, dtype in _CONSTANT_TYPES.items():
        if name in attributes:
            values = helper.get_attribute_value(attributes[name])
            return numpy_helper.from_array(np.array(values, dtype))
    return attributes["value"].t if "value" in attributes else None


def _may_be_a_shape(constant: Tensor) -> bool:
    is_small = constant.size is not None and constant.size <= _SHAPE_SIZED
    return is_small and constant.read is not None and not constant.overridable


def _take_type(tensor: Tensor, inferred: onnx.TypeProto.Tensor) -> None:
    tensor.dtype = tensor.dtype or numpy_type(inferred.elem_type)
    tensor.is_text = inferred.elem_type == onnx.TensorProto.STRING
    if tensor.shape is None and inferred.HasField("shape"):
        sizes = inferred.shape.dim
        tensor.shape = tuple(
            d.dim_value if d.HasField("dim_value") else d.dim_param or None for d in sizes
        )
