"""Confirms each deviation with a script that shares no code with the adapters."""

import subprocess

import pytest

from onehot_suite.engine.corpus import load_cases
from onehot_suite.engine.registry import known_entries
from onehot_suite.engine.resolving import resolve
from onehot_suite.repro.script import script

pytestmark = pytest.mark.catalogue

CORPUS = load_cases([])
CASES = {case.id: case for case in CORPUS.cases}
RIGHT_ON = {"mindspore-dataset": "mnn/vector", "tvm-onnx": "output-type/native[float64]"}
WITHOUT_THE_SUITE = """
import runpy, sys
sys.modules.update(dict.fromkeys(["onehot_suite", "onehot_targets"]))
runpy.run_path(sys.argv[1])
"""


def run(path, target):
    command = [target.environment.python, "-c", WITHOUT_THE_SUITE, path]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


@pytest.fixture
def run_script(tmp_path):
    def run_case(name, case):
        [target] = resolve([name])
        path = tmp_path / "script.py"
        path.write_text(script(target.prepare(CASES[case]), target, seconds=60))
        return run(path, target)

    return run_case


@pytest.mark.parametrize(
    ("name", "case"),
    [
        *(
            (name, RIGHT_ON.get(name, "shape/one-index"))
            for name in [*known_entries(), "tensorflow-onnx+openvino-onnx"]
        ),
        *(
            (name, "pipeline/near-no-ops[no-optimize]")
            for name in ("torch", "tensorflow", "mindspore-dataset")
        ),
        ("onnxruntime", "values/label-smoothing[bfloat16]"),
        ("openvino", "values/label-smoothing[bfloat16]"),
        ("openvino-onnx", "values/label-smoothing[bfloat16]"),
        ("openvino-onnx", "index-type/native[bfloat16]"),
    ],
)
def test_a_script_passes_where_the_target_is_right(run_script, name, case):
    ran = run_script(name, case)
    assert (ran.returncode, "got" in ran.stdout.split()) == (0, True), ran.stdout + ran.stderr


@pytest.mark.parametrize("deviation", CORPUS.deviations, ids=lambda deviation: deviation.id)
def test_a_deviation_shows_without_the_suite(run_script, deviation):
    name, seen = next(iter(deviation.seen_in.items()))
    fixed = deviation.fixed_in.get(name)
    ran = run_script(f"{name}=={seen}" if fixed else name, deviation.case)
    if ran.returncode == 0 and deviation.intermittent:
        pytest.skip("it does not show on this machine")
    assert (ran.returncode, "WRONG" in ran.stderr) == (1, True), ran.stdout + ran.stderr
    if deviation.shows == ("error",):
        assert deviation.message.search(ran.stdout)
    elif "error" not in deviation.shows:
        assert "raised" not in ran.stdout
    if fixed:
        assert run_script(f"{name}=={fixed}", deviation.case).returncode == 0
