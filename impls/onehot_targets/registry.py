"""The built-in targets. This module names adapters and imports none of them."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["in-house", "framework", "mode", "export", "user"]


@dataclass(frozen=True)
class Entry:
    name: str
    kind: Kind
    adapter: str
    """`module:name` or `path:name` of a `Target` class, a function or a C symbol."""
    contract: str
    extra: str = ""
    """The extra that installs it."""
    modules: tuple[str, ...] = ()
    """What must be installed. The first gives the target its version."""
    plain: str | None = None
    """The target that a mode or an export route starts from."""
    slow: bool = False
    """Compiles or converts every call, so by default it takes only the cases tagged `core`."""
    timed: bool = False
    """Its adapter has forms of its own for the clock, and it is in the benchmark by default."""


_TIMED = {
    *("numpy", "cpp", "opencl", "torch", "torch-compile", "tensorflow", "tensorflow-xla"),
    *("jax", "jax-jit", "onnxruntime", "openvino", "mnn", "mindspore"),
}


def _entry(
    name: str, kind: Kind, adapter: str, contract: str, extra: str, modules: str, slow: bool = False
) -> Entry:
    plain = contract if kind in ("mode", "export") else None
    location = f"onehot_targets.{adapter}"
    return Entry(
        name, kind, location, contract, extra, tuple(modules.split()), plain, slow, name in _TIMED
    )


_TORCH_ONNX = "torch onnx onnxruntime"

# fmt: off
BUILT_IN = {entry.name: entry for entry in (
    _entry("numpy", "in-house", "in_house:NumPy", "onehot", "", "onehot_kernels numpy"),
    _entry("cpp", "in-house", "in_house:Cpp", "onehot", "", "onehot_kernels"),
    _entry("opencl", "in-house", "in_house:OpenCL", "onehot", "opencl", "onehot_kernels pyopencl"),
    _entry("torch", "framework", "torch_eager:Torch", "torch", "torch", "torch"),
    _entry("tensorflow", "framework", "tensorflow_eager:TensorFlow", "tensorflow", "tensorflow",
           "tensorflow"),
    _entry("jax", "framework", "jax_nn:Jax", "jax", "jax", "jax"),
    _entry("keras", "framework", "keras_ops:Keras", "keras", "keras", "keras tensorflow"),
    _entry("keras-categorical", "framework", "keras_ops:ToCategorical", "keras-categorical",
           "keras", "keras tensorflow"),
    _entry("onnxruntime", "framework", "onnx_runtime:OnnxRuntime", "onnx", "onnxruntime",
           "onnxruntime onnx"),
    _entry("openvino", "framework", "openvino_ops:OpenVino", "openvino", "openvino", "openvino"),
    _entry("openvino-normalize", "framework", "openvino_ops:Normalizing", "openvino-normalize",
           "openvino", "openvino"),
    _entry("openvino-onnx", "framework", "openvino_onnx:OpenVinoOnnx", "onnx", "openvino",
           "openvino onnx"),
    _entry("mnn", "framework", "mnn_expr:Mnn", "mnn", "mnn", "MNN"),
    _entry("mindspore", "framework", "mindspore_ops:MindSpore", "mindspore", "mindspore",
           "mindspore"),
    _entry("mindspore-dataset", "framework", "mindspore_dataset:MindSporeDataset",
           "mindspore-dataset", "mindspore", "mindspore"),
    _entry("torch-compile", "mode", "torch_modes:Compiled", "torch", "torch", "torch", slow=True),
    _entry("torch-vmap", "mode", "torch_modes:Vmap", "torch", "torch", "torch"),
    _entry("tensorflow-xla", "mode", "tensorflow_modes:Xla", "tensorflow", "tensorflow",
           "tensorflow"),
    _entry("tflite", "mode", "tensorflow_modes:Lite", "tensorflow", "tensorflow", "tensorflow",
           slow=True),
    _entry("jax-jit", "mode", "jax_nn:Jit", "jax", "jax", "jax"),
    _entry("torch-onnx", "export", "torch_onnx:Dynamo", "torch", "torch-onnx",
           f"{_TORCH_ONNX} onnxscript", slow=True),
    _entry("torch-onnx-legacy", "export", "torch_onnx:Legacy", "torch", "torch-onnx", _TORCH_ONNX),
    _entry("tensorflow-onnx", "export", "tensorflow_onnx:Tf2Onnx", "tensorflow", "tensorflow-onnx",
           "tensorflow tf2onnx onnx onnxruntime", slow=True),
)}
# fmt: on
