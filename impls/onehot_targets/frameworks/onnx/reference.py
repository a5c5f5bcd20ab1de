"""The reference evaluator of the onnx package, and its shape inference."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from onnx.reference import ReferenceEvaluator

from onehot_targets.call import Array, Call
from onehot_targets.frameworks.onnx import runtime
from onehot_targets.interface import InferredShape, stage


class Reference(runtime.OnnxReader):
    def load(self, model: bytes | Path) -> Any:
        with stage("load"):
            evaluator = ReferenceEvaluator(model if isinstance(model, bytes) else str(model))
        return evaluator, runtime.input_names(runtime.graph_only(model))

    def run(self, loaded: Any, inputs: Sequence[Array]) -> list[Array]:
        evaluator, names = loaded
        with stage("run"):
            return list(map(np.asarray, evaluator.run(None, dict(zip(names, inputs)))))

    def infer_shape(self, call: Call) -> InferredShape:
        inferred = runtime.with_shapes(self.model(call)).graph.output[0].type.tensor_type
        sizes = [n.dim_value if n.HasField("dim_value") else None for n in inferred.shape.dim]
        return runtime.inferred_shape(
            sizes if inferred.HasField("shape") else None, inferred.elem_type
        )
