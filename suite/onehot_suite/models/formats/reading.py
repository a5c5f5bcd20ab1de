"""Tells a model's format from its contents, and says how to export one that cannot be read."""

from importlib.util import find_spec
from pathlib import Path

from onehot_suite.errors import InputError
from onehot_suite.models.graph import Model

_TORCH = 'a PyTorch file. Export the model with torch.onnx.export(model, inputs, "model.onnx")'
_KERAS = 'a Keras file. Export the model with model.export("model.onnx", format="onnx")'
_TF2ONNX = "Export it with: python -m tf2onnx.convert --saved-model FOLDER --output model.onnx"
_OTHER_FORMATS = {
    **dict.fromkeys((".pt", ".pth", ".pt2", ".ckpt"), _TORCH),
    **dict.fromkeys((".keras", ".h5", ".hdf5"), _KERAS),
    ".pb": f"a TensorFlow file. {_TF2ONNX}, or with --graphdef for a frozen graph",
    ".safetensors": "a file of weights, with no graph. Export the model that loads them to ONNX",
    ".ort": "ONNX Runtime's own format. Give the ONNX file that it was made from",
}


def read_model(path: Path) -> Model:
    if path.is_dir():
        if (path / "saved_model.pb").exists():
            raise InputError(f"{path}: this is a TensorFlow SavedModel. {_TF2ONNX}")
        raise InputError(f"{path}: this is a folder. Name an ONNX or TFLite file.")
    try:
        with path.open("rb") as file:
            start = file.read(64)
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}") from None
    if not start:
        raise InputError(f"{path}: the file is empty")
    if start.startswith(b"version https://git-lfs"):
        raise InputError(f"{path}: this is a Git LFS pointer. Fetch the model with: git lfs pull")
    if start[4:8] == b"TFL3":
        from onehot_suite.models.formats.tflite_graph import read_tflite

        return read_tflite(path)
    suffix = path.suffix.lower()
    # ONNX has no signature, but begins with its IR version. Some people name such files .pb.
    if suffix in _OTHER_FORMATS and not (suffix == ".pb" and _starts_like_onnx(start)):
        raise InputError(
            f"{path}: only ONNX and TFLite are read, and this is {_OTHER_FORMATS[suffix]}"
        )
    if suffix == ".tflite" and not _starts_like_onnx(start):
        raise InputError(f"{path}: truncated, or not a TFLite model")
    if not _starts_like_onnx(start):  # Before it is read, as it may be huge.
        raise InputError(f"{path}: truncated, or not an ONNX or TFLite model")
    if not find_spec("onnx"):
        raise InputError(
            f"{path}: reading ONNX needs the onnx package. In a checkout of onehot-suite, run: "
            'pip install ".[onnxruntime]"'
        )
    from onehot_suite.models.formats.onnx_graph import read_onnx

    return read_onnx(path)


def _starts_like_onnx(start: bytes) -> bool:
    """A SavedModel begins with the same field, at 1. No ONNX file in use is that old."""
    return len(start) > 1 and start[0] == 0x08 and 3 <= start[1] < 0x80
