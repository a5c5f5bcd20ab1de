"""Wrong kernels that one call, judged alone, would pass."""

import json
import subprocess
import sys

import pytest

VALID = {"id": "valid", "indices": [1, 2, 0], "depth": 4}
INVALID = {"id": "invalid", "indices": [1, 2, 0], "depth": -4}
NEGATIVE = {"id": "negative", "indices": [1, -1, 0], "depth": 4}


@pytest.fixture
def unreliable(root):
    return lambda name: f"{root / 'tests/fakes/unreliable.py'}:{name}"


def run_repro(cli, *arguments):
    assert cli("repro", *arguments, "--out", "repro").status == 0
    return subprocess.run([sys.executable, "repro/repro.py"], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("kernel", "case", "symptom"),
    [
        ("refuses_with_a_typo", INVALID, "accident"),
        ("refuses_with_a_missing_import", INVALID, "accident"),
        ("DeclinesNegativeLabels", NEGATIVE, "declined"),
        ("DeclinesNegativeLabels@torch", NEGATIVE, "declined"),
        ("DeclinesNegativeLabels@keras-categorical", NEGATIVE, "declined"),
        ("DeclinesLabelZero", VALID, "declined"),
        ("DeclinesAFirstLabelOfTwo", VALID | {"indices": [1, 2]}, "declined"),
        ("DeclinesAnOnValue", VALID | {"on_value": 5}, "declined"),
        ("reuses_its_output", VALID, "overwritten-result"),
        ("caches_by_value", VALID, "spoiled-result"),
        ("caches_by_identity", VALID, "stale-result"),
        ("caches_by_identity", VALID | {"indices": 2}, "stale-result"),
        ("validates_once@torch", NEGATIVE, "accepted"),
        ("clears_the_gaps", VALID | {"layout": "strided"}, "changed-input"),
        ("returns_a_list", VALID, "not-an-array"),
        ("returns_a_matrix", VALID, "not-an-array"),
        ("returns_a_masked_array", VALID, "not-an-array"),
        ("repeats_one_row", VALID | {"indices": [2, 2]}, "shared-rows"),
    ],
)
def test_a_run_and_its_script_both_catch(cli, write, unreliable, kernel, case, symptom):
    arguments = (write(case), "--target", unreliable(kernel))
    ran = cli("run", *arguments)
    assert (ran.status, ran.result(case["id"])["symptom"]) == (1, symptom)
    if "categorical" not in kernel:
        script = run_repro(cli, case["id"], *arguments)
        assert (script.returncode, "WRONG" in script.stderr) == (1, True)


@pytest.mark.parametrize("kernel", ["refuses_with_a_key_error", "returns_a_tensor"])
def test_an_ordinary_exception_and_a_tensor_are_fine(cli, write, unreliable, kernel):
    assert cli("run", write(VALID, INVALID), "--strict", "--target", unreliable(kernel)).status == 0


def test_declining_a_type_or_shape_is_named_and_fails(cli, write, unreliable):
    cases = [
        VALID,
        VALID | {"id": "bytes", "index_dtype": "uint8"},
        VALID | {"id": "matrix", "indices": [[1]]},
    ]
    arguments = ("run", write(*cases), "--target", unreliable("DeclinesBytesAndMatrices"))
    ran = cli(*arguments)
    assert ran.verdicts == {"valid": "pass", "bytes": "fail", "matrix": "fail"}
    assert "1 call in which the indices are uint8" in ran.out
    assert "such as matrix" in ran.out
    assert (ran.status, "narrower signature" in ran.out) == (1, True)


@pytest.mark.parametrize(
    ("kernel", "words"),
    [
        ("reads_past_the_indices", "reads past the end"),
        ("reads_past_the_on_value", "reads past the end"),
        ("reads_before_the_indices", "reads before the start"),
        ("needs_alignment", "needs more alignment"),
        ("changes_the_shape", "changed its shape"),
        ("returns_minus_one", "no onehot_status"),
    ],
)
def test_a_c_kernel_keeps_to_its_buffers(cli, write, root, compile_c, kernel, words):
    target = f"{compile_c(root / 'tests/fakes/memory_faults.c')}:{kernel}"
    ran = cli("run", write(VALID), "--target", target)
    assert (ran.status, words in ran.result("valid")["detail"]) == (1, True)
    if ran.verdicts["valid"] == "crash":
        assert "memory_faults.so(" in ran.out
    assert run_repro(cli, "valid", write(VALID), "--target", target).returncode == 1


def test_the_types_that_the_suite_sends_are_recorded(cli, write):
    cases = [
        VALID | {"index_dtype": "int32"},
        VALID | {"id": "narrow", "index_dtype": "int32", "depth_dtype": "int32"},
    ]
    ran = cli("run", write(*cases), "--target", "onnxruntime", "--no-deviations")
    assert ran.verdicts == {"valid": "fail", "narrow": "pass"}
    assert ran.result("valid")["chosen"] == {"dtype": "float32", "depth_dtype": "int64"}
    assert "opset" in ran.file["targets"]["onnxruntime"]["chosen"]


def test_a_users_own_case_runs_whatever_its_tags_and_format(cli, write, tmp_path):
    (tmp_path / "ours").mkdir()
    write(VALID | {"tags": ["huge"]}, name="ours/big.yaml")
    write(NEGATIVE, name="ours/more.json")
    (tmp_path / "ours/labels.json").write_text(json.dumps({"cat": 0}))
    ran = cli("run", "ours", "--target", "numpy")
    assert ran.verdicts == {"valid": "pass", "negative": "pass"}
    assert "labels.json" in ran.err
    assert "1 of 2 cases change" in cli("port", "numpy", "numpy@onnx", "ours").out

    (tmp_path / "ours/more.json").write_text('{"cases": [')
    assert cli("run", "ours", "--target", "numpy").status == 2


def test_a_search_that_tested_next_to_nothing_is_no_success(cli, unreliable):
    assert cli("search", "--target", "numpy", "--examples", 1).status == 1
    assert (
        cli("search", "--target", unreliable("declines_everything"), "--examples", 20).status == 1
    )


def test_a_declined_shape_is_not_taken_for_a_declined_value(cli, write, unreliable):
    cases = write(VALID, {"id": "matrix", "indices": [[0]], "depth": 1})
    arguments = (cases, "--target", unreliable("checks_labels_and_then_declines_matrices@torch"))
    ran = cli("run", *arguments)
    assert (ran.status, ran.verdicts["matrix"]) == (1, "fail")
    assert "declined a type or shape that its contract covers: it gave no reason" in ran.out
    assert run_repro(cli, "matrix", *arguments).returncode == 1


def test_a_kernel_with_no_state_is_not_called_stale(cli, write, unreliable):
    cases = write({"id": "a", "indices": 0, "depth": 1})
    assert cli("run", cases, "--target", unreliable("clamps")).verdicts == {"a": "pass"}


def test_the_result_of_an_earlier_case_is_watched(cli, write, unreliable):
    cases = write(VALID, VALID | {"id": "other", "depth": 5})
    ran = cli("run", cases, "--target", unreliable("wipes_the_last_output_of_another_shape"))
    assert ran.result("other")["symptom"] == "overwritten-result"
    assert "It passes alone" in ran.out


def test_a_probe_that_the_runtime_never_loaded_is_not_green(cli):
    ran = cli("probe", "--indices=[.nan]", "--depth=3", "--target=onnxruntime")
    assert (ran.status, "not tried" in ran.out) == (1, True)
