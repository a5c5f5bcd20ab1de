import fcntl
import json
import subprocess
import sys
from pathlib import Path

import onnx
import pytest

import onehot_kernels


@pytest.fixture(scope="session")
def exported(tmp_path_factory, worker_id):
    """The path of a model of sources.py. The workers of a parallel run share the exports."""
    base = tmp_path_factory.getbasetemp()
    base = base if worker_id == "master" else base.parent

    def path(name):
        framework = "tensorflow" if "tf" in name.partition(".")[2] else "torch"
        folder = base / f"exported-by-{framework}"
        with folder.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not folder.exists():
                folder.mkdir()
                script = Path(__file__).with_name("sources.py")
                subprocess.run([sys.executable, script, framework, folder], check=True)
        return folder / name

    return path


@pytest.fixture
def model(tmp_path):
    """Writes a model from ONNX's text form."""

    def file(text, opset=18, name="model.onnx", producer=""):
        opsets = f'"" : {opset}, "local" : 1, "ai.onnx.ml" : 1'
        header = f'<ir_version: 8, opset_import: [{opsets}], producer_name: "{producer}">'
        onnx.save(onnx.parser.parse_model(f"{header} {text}"), tmp_path / name)
        return tmp_path / name

    return file


@pytest.fixture
def scan(cli):
    """On ONNX Runtime, unless another runtime is named. The result also has `sites`."""

    def run(path, *options):
        ran = cli("scan", path, *options, *["--on", "onnxruntime"] * ("--on" not in options))
        file = ran.folder / "scan.json"
        ran.scan = json.loads(file.read_text()) if file.exists() else {}
        ran.sites = [(s["pattern"], s["depth"], s["status"]) for s in ran.scan.get("sites", ())]
        return ran

    return run


@pytest.fixture
def load_on():
    """Loads a model in this process, with no code of the suite. Gives a function of its feed."""
    import onnxruntime

    # Intel's OpenCL driver, which later tests may need, cannot load after OpenVINO's older TBB.
    onehot_kernels.one_hot([0], 1, backend="opencl")
    import openvino

    def load(runtime, path):
        if runtime == "onnxruntime":
            session = onnxruntime.InferenceSession(path)
            return lambda feed: session.run(None, feed)[0]
        in_float32 = {"INFERENCE_PRECISION_HINT": "f32"}
        compiled = openvino.Core().compile_model(path, "CPU", in_float32)
        return lambda feed: compiled(feed)[0]

    return load


@pytest.fixture
def run_on(load_on):
    return lambda runtime, path, feed: load_on(runtime, path)(feed)
