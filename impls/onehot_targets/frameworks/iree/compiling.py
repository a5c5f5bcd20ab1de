"""Imports an ONNX model into IREE, and compiles it for this CPU."""

from __future__ import annotations

from pathlib import Path

import iree.compiler
from iree.compiler.extras import onnx_importer
from iree.compiler.ir import Context

from onehot_targets.frameworks.onnx.runtime import with_shapes
from onehot_targets.interface import stage


def imported(model: bytes | Path) -> str:
    """As MLIR, with a function `main`."""
    proto = with_shapes(model)
    proto.graph.name = "main"
    with stage("load"):
        info = onnx_importer.ModelInfo(proto)
        module = info.create_module(context=Context()).operation
        onnx_importer.NodeImporter.define_function(info.main_graph, module).import_all()
    return str(module)


def compiled(source: str, *flags: str) -> bytes:
    arguments = ["--iree-llvmcpu-target-cpu=host", *flags]
    with stage("compile"):
        binary: bytes = iree.compiler.compile_str(
            source, input_type="onnx", target_backends=["llvm-cpu"], extra_args=arguments
        )
    return binary
