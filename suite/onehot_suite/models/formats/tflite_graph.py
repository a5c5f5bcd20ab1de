"""A TFLite file as a `Model`, by way of the format's published schema."""

import mmap
import struct
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import tflite
from flatbuffers.number_types import Int32Flags
from flatbuffers.table import Table

from onehot_suite.errors import InputError
from onehot_suite.models.formats.tflite_operators import options, translate
from onehot_suite.models.graph import Graph, Model, Place, Tensor, check_nesting, check_node_count
from onehot_suite.spec.numbers import OUTPUT_TYPES
from onehot_targets.call import Array, dtype_named

_TYPES = {getattr(tflite.TensorType, name.upper()): name for name in OUTPUT_TYPES}
_CODES = {code: name for name, code in vars(tflite.BuiltinOperator).items() if name.isupper()}
# The `tflite` package has no reader for the converter's metadata, so these are from its schema.
_ENVIRONMENT, _MODEL_TYPE = 4, 8
_FRAMEWORKS = {**dict.fromkeys(range(1, 6), "tensorflow"), 6: "jax", 7: "pytorch"}
_DAMAGE = (struct.error, IndexError, KeyError, OverflowError, TypeError, ValueError)
"""The schema's readers check nothing, so this is how they meet an offset that leads nowhere."""


def read_tflite(path: Path) -> Model:
    with path.open("rb") as file:
        memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    try:
        return _Reader(memory, path).read()
    except _DAMAGE:
        raise InputError(f"{path}: this TFLite model is truncated or damaged") from None


class _Reader:
    def __init__(self, memory: mmap.mmap, path: Path) -> None:
        self._memory, self._path = memory, path
        self._model = model = tflite.Model.GetRootAs(memory)
        self._buffers = [self._contents(buffer) for buffer in _each(model, "Buffers")]
        self._codes = [
            _CODES.get(c.BuiltinCode(), "UNKNOWN") for c in _each(model, "OperatorCodes")
        ]
        self._subgraphs = _each(model, "Subgraphs")
        self._operators = [_each(subgraph, "Operators") for subgraph in self._subgraphs]
        self._size = cache(self._count_nodes)

    def read(self) -> Model:
        """A subgraph that is no branch or loop is taken to be called with any input."""
        inner = {at for each in self._operators for op in each for at in self._bodies(op).values()}
        roots = [0, *(at for at in range(1, len(self._subgraphs)) if at not in inner)]
        check_node_count(sum(self._size(at, 0) for at in roots), self._path)
        signatures = _each(self._model, "SignatureDefs")
        public = {0, *(signature.SubgraphIndex() for signature in signatures)}
        graphs, inputs = [], dict[str, list[Tensor]]()
        for at in roots:
            words = f'subgraph "{_text(self._subgraphs[at].Name())}"'
            graph, tensors = self._graph(at, Place(Place(), description=words) if at else Place())
            graphs.append(graph)
            for number, tensor in enumerate(graph.inputs):
                tensor.shape = tensor.shape and tuple(
                    f"{at}/{number}[{axis}]" if size is None else size
                    for axis, size in enumerate(tensor.shape)
                )
            named = [(tensor.name, tensor) for tensor in graph.inputs if at in public]
            for signature in signatures:
                entries = _each(signature, "Inputs") if signature.SubgraphIndex() == at else []
                named += [(_text(entry.Name()), tensors[entry.TensorIndex()]) for entry in entries]
            for name, tensor in dict.fromkeys(named):
                inputs.setdefault(name, []).append(tensor)
        return Model(self._path, "tflite", self._producer(), graphs, inputs)

    def _producer(self) -> str:
        """One converter serves several frameworks, and notes which it was given."""
        for entry in _each(self._model, "Metadata"):
            if entry.Name() == b"CONVERSION_METADATA":
                note = Table(self._buffers[entry.Buffer()].tobytes(), 0)
                note.Pos = note.Indirect(0)
                environment = Table(note.Bytes, note.Indirect(note.Pos + note.Offset(_ENVIRONMENT)))
                if framework := _FRAMEWORKS.get(environment.GetSlot(_MODEL_TYPE, 0, Int32Flags)):
                    return framework
        return _text(self._model.Description())

    def _count_nodes(self, subgraph: int, level: int) -> int:
        check_nesting(level, self._path)
        bodies = (at for op in self._operators[subgraph] for at in self._bodies(op).values())
        return len(self._operators[subgraph]) + sum(self._size(at, level + 1) for at in bodies)

    def _bodies(self, operator: Any) -> dict[str, int]:
        code = self._codes[operator.OpcodeIndex()]
        if code == "IF" and (given := options(operator, tflite.IfOptions)):
            return {
                "then_branch": given.ThenSubgraphIndex(),
                "else_branch": given.ElseSubgraphIndex(),
            }
        if code == "WHILE" and (given := options(operator, tflite.WhileOptions)):
            return {"condition": given.CondSubgraphIndex(), "body": given.BodySubgraphIndex()}
        return {}

    def _graph(self, at: int, place: Place) -> tuple[Graph, list[Tensor]]:
        subgraph, nodes = self._subgraphs[at], []
        described = _each(subgraph, "Tensors")
        knows_ranks = any(each.HasRank() for each in described)  # Older converters do not say.
        tensors = [self._tensor(each, knows_ranks=knows_ranks) for each in described]
        inputs = [tensors[number] for number in _each(subgraph, "Inputs")]
        written = set(inputs)
        for operator in self._operators[at]:
            code = self._codes[operator.OpcodeIndex()]
            given = [tensors[n] if n >= 0 else None for n in _each(operator, "Inputs")]
            outputs = [tensors[number] for number in _each(operator, "Outputs")]
            if written & set(outputs):
                raise ValueError("a tensor is written twice")
            written.update(outputs)
            for node in translate(code, operator, given, outputs):
                node.place = place
                nodes.append(node)
            for name, body in self._bodies(operator).items():
                words = f'the {name} of {code} "{nodes[-1].name}"'
                nodes[-1].bodies[name] = self._graph(body, Place(place, description=words))[0]
        for tensor in written:
            tensor.read = None
        return Graph(inputs, nodes, [tensors[n] for n in _each(subgraph, "Outputs")]), tensors

    def _tensor(self, described: Any, *, knows_ranks: bool) -> Tensor:
        sizes = _each(described, "ShapeSignature") or _each(described, "Shape")
        tensor = Tensor(_text(described.Name()), shape=tuple(n if n >= 0 else None for n in sizes))
        scale = described.Quantization()
        if described.Type() in _TYPES and not (scale and scale.ScaleLength()):
            tensor.dtype = dtype_named(_TYPES[described.Type()])
        contents = self._buffers[described.Buffer()]
        if contents.size and tensor.dtype and not (described.IsVariable() or described.Sparsity()):
            tensor.read = partial(np.asarray, contents.view(tensor.dtype).reshape(sizes))
        elif knows_ranks and not (sizes or described.HasRank()):
            tensor.shape = None
        return tensor

    def _contents(self, buffer: Any) -> Array:
        if buffer.Offset() > 1:  # In a model past 2 GiB, weights follow the FlatBuffer.
            return np.frombuffer(self._memory, np.uint8, buffer.Size(), buffer.Offset())
        return np.asarray(buffer.DataAsNumpy() if buffer.DataLength() else [], np.uint8)


def _each(table: Any, vector: str) -> list[Any]:
    length = getattr(table, f"{vector}Length")()
    if 4 * length > len(table._tab.Bytes):
        raise ValueError("a vector is longer than the file")
    return list(map(getattr(table, vector), range(length)))


def _text(name: bytes | None) -> str:
    return (name or b"").decode(errors="replace")
