"""What every runtime that reads ONNX has in common."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator, Sequence, Set
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import onnx
from onnx import helper

from onehot_targets.call import Call
from onehot_targets.frameworks.onnx.model import OPERATIONS, one_hot_model
from onehot_targets.interface import Built, InferredShape, Refusal, Runtime, Unsupported, stage


def graph_only(model: bytes | Path) -> Any:
    """The model, without its external weights."""
    if isinstance(model, bytes):
        return onnx.load_from_string(model)
    return onnx.load(str(model), load_external_data=False)


def with_shapes(model: bytes | Path) -> Any:
    """The whole model, with the shapes that an exporter would have written into it."""
    proto = onnx.load_from_string(model) if isinstance(model, bytes) else onnx.load(str(model))
    with stage("load"):
        return onnx.shape_inference.infer_shapes(proto, data_prop=True)


def input_names(proto: Any) -> list[str]:
    constants = {each.name for each in proto.graph.initializer}
    return [each.name for each in proto.graph.input if each.name not in constants]


@contextmanager
def as_file(model: bytes | Path) -> Iterator[Path]:
    """For a runtime that reads only files."""
    if isinstance(model, Path):
        yield model
        return
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "model.onnx").write_bytes(model)
        yield Path(folder, "model.onnx")


def inferred_shape(shape: Sequence[object] | None, element_type: int) -> InferredShape:
    """From a shape whose open sizes are names or None, and one of ONNX's types."""
    sizes = None if shape is None else [n if isinstance(n, int) else None for n in shape]
    is_text = element_type == onnx.TensorProto.STRING
    is_bfloat16 = element_type == onnx.TensorProto.BFLOAT16  # An old onnx has no NumPy type for it.
    name = "string" if is_text else "bfloat16" if is_bfloat16 else ""
    return InferredShape(sizes, name or helper.tensor_dtype_to_np_dtype(element_type).name)


class OnnxReader(Runtime):
    operations = tuple(OPERATIONS)
    _loadable: Set[tuple[int, int]] = frozenset()
    """The opsets and IR versions in which a model has been seen to load."""

    def model(self, call: Call) -> bytes:
        return one_hot_model(call)

    def build(self, call: Call) -> Built:
        return self.build_from(self.model(call))

    def open(self, model: bytes | Path) -> Any:
        try:
            return self.load(model)
        except Refusal:
            self._check_versions(graph_only(model))
            raise

    def _check_versions(self, refused: Any) -> None:
        """A release that refuses even an Identity in this model's versions is too old for it."""
        x, y = (helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1]) for name in "xy")
        graph = helper.make_graph([helper.make_node("Identity", ["x"], ["y"])], "copy", [x], [y])
        opsets = [each for each in refused.opset_import if each.domain in ("", "ai.onnx")]
        if not opsets or (versions := (opsets[0].version, refused.ir_version)) in self._loadable:
            return
        identity = helper.make_model(graph, opset_imports=opsets, ir_version=refused.ir_version)
        try:
            self.load(identity.SerializeToString())
        except Refusal:
            named = f"opset {versions[0]} and IR version {versions[1]}"
            raise Unsupported(f"this release loads no model of {named}") from None
        self._loadable = {*self._loadable, versions}
