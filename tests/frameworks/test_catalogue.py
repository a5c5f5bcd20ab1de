"""Confirms deviations with scripts that run without the suite."""

import subprocess

import pytest

from onehot_suite.engine.corpus import load_cases
from onehot_suite.engine.registry import known_entries
from onehot_suite.engine.resolving import resolve
from onehot_suite.repro.script import script

CORPUS = load_cases([])
CASES = {case.id: case for case in CORPUS.cases}
RIGHT_ON = {
    "mindspore-dataset": "mnn/vector",
    "torch-make-fx": "operations/valid[embedding]",
    "tvm-onnx": "output-type/native[float64]",
}
QUICK = {
    "executorch": "executorch/no-range-check",
    "iree": "iree-onnx/unsigned-output-is-signed",
    "jax": "jax/classes-counted-in-the-index-type",
    "keras": "keras-sparse/inner-axis-is-out-of-order",
    "mindspore": "mindspore-dataset/smoothing-loses-all-labels-but-the-last",
    "mnn": "mnn/float-indices-are-misread",
    "onnx": "onnx-reference/fractions-are-all-off",
    "onnx2tf": "onnx2tf/index-out-of-range-becomes-a-class",
    "onnxruntime": "onnxruntime-opset9/negative-index-becomes-a-class",
    "openvino": "openvino/indices-cut-to-32-bits",
    "paddle": "paddle/byte-swapped-indices-are-refused",
    "pandas": "pandas/depth-zero-is-float64",
    "sklearn": "sklearn/narrow-column-is-refused",
    "tensorflow": "tflite/indices-cut-to-32-bits",
    "tinygrad": "tinygrad-onnx/first-depth-is-kept",
    "torch": "torch-onnx-legacy/negative-index-becomes-a-class",
    "tract": "tract/out-of-range-aborts",
    "tvm": "tvm/two-zeros-become-one",
}
"""For each file of deviations, the one that is confirmed with the ordinary tests."""
EARLIER = {"mindspore/scatter-after-a-higher-rank-is-misplaced": ["operations/batch[scatter]"]}
"""For a deviation that shows only after other calls in the same process, their cases."""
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
    def run_case(name, case, earlier=()):
        [target] = resolve([name])
        path = tmp_path / "script.py"
        before = [target.prepare(CASES[each]) for each in earlier]
        path.write_text(script(target.prepare(CASES[case]), target, seconds=60, earlier=before))
        return run(path, target)

    return run_case


def test_every_framework_has_a_deviation_that_the_ordinary_tests_confirm(root):
    files = {path.stem: path.read_text() for path in (root / "cases/deviations").iterdir()}
    assert files.keys() == QUICK.keys()
    assert all(f"id: {QUICK[name]}\n" in text for name, text in files.items())


@pytest.mark.catalogue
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


@pytest.mark.parametrize("framework", QUICK)
def test_a_deviation_of_each_framework_shows_without_the_suite(run_script, framework):
    confirm(run_script, next(each for each in CORPUS.deviations if each.id == QUICK[framework]))


@pytest.mark.catalogue
@pytest.mark.parametrize("deviation", CORPUS.deviations, ids=lambda deviation: deviation.id)
def test_a_deviation_shows_without_the_suite(run_script, deviation):
    confirm(run_script, deviation)


def confirm(run_script, deviation):
    name, seen = next(iter(deviation.seen_in.items()))
    fixed = deviation.fixed_in.get(name)
    earlier = EARLIER.get(deviation.id, ())
    ran = run_script(f"{name}=={seen}" if fixed else name, deviation.case, earlier)
    if ran.returncode == 0 and deviation.intermittent and not earlier:
        pytest.skip("it does not show on this machine")
    assert (ran.returncode, "WRONG" in ran.stderr) == (1, True), ran.stdout + ran.stderr
    if deviation.shows == ("error",):
        assert deviation.message.search(ran.stdout)
    elif "error" not in deviation.shows:
        assert "raised" not in ran.stdout
    if fixed:
        assert run_script(f"{name}=={fixed}", deviation.case).returncode == 0
