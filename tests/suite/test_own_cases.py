"""A run of the user's own cases is green only if each was tried, and was right."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from onehot_suite.engine import corpus
from onehot_suite.engine.resolving import resolve
from onehot_suite.engine.run import run
from onehot_suite.engine.target_run import Options
from onehot_suite.report.reading import read
from onehot_suite.stored.problems import problems

VALID = {"id": "valid", "indices": [1], "depth": 3}
MINUS_ONE = {"id": "a", "indices": [-1], "depth": 3}
ALL_OFF, LAST_CLASS = [[0, 0, 0]], [[0, 0, 1]]
INFERRED = {"id": "inferred", "indices": [1], "depth": None}
FAULT = "ours/wraps"


@pytest.fixture
def wraps(fake, write, monkeypatch):
    """A kernel whose fault is among the shipped deviations."""
    deviation = {"id": FAULT, "title": "It wraps", "reason": "A test.", "shows": ["extra-hot"]}
    deviation |= {"seen_in": {fake("wraps"): "1"}, "when": [{"has": ["wrapping-index"]}]}
    corrupting = deviation | {"id": "ours/corrupts", "corrupts_memory": True}
    corrupting |= {"when": [{"depth": {"min": 77, "max": 77}}]}
    file = write(deviations=[deviation, corrupting], name="known.yaml")
    known, shipped = corpus.load([file], by_user=False), corpus._shipped
    monkeypatch.setattr(
        corpus, "_shipped", lambda *names: known if "deviations" in names else shipped(*names)
    )
    return fake("wraps")


def under_pytest(folder, *arguments):
    """The exit status, and the text of each failure by the test's name."""
    command = [sys.executable, "-m", "pytest", "--pyargs", "onehot_suite.conformance"]
    command += ["--junitxml=junit.xml", *arguments]
    status = subprocess.run(command, cwd=folder, capture_output=True).returncode
    tests = ElementTree.parse(folder / "junit.xml").iter("testcase")
    return status, {t.get("name"): f.text for t in tests for f in t.iter("failure")}


def test_a_shipped_deviation_explains_and_does_not_excuse(cli, write, tmp_path):
    cases = write({"id": "a", "indices": [1], "index_dtype": "uint8", "depth": 300})
    ran = cli("run", cases, "--target=jax")
    assert (ran.status, "A narrow index is hot at two classes" in ran.out) == (1, True)
    assert "The run fails, with 1 unexpected failure" in (ran.folder / "report.md").read_text()

    advice = ran.out[ran.out.index("deviations:") :].partition("\n\n")[0]
    (tmp_path / "accepted.yaml").write_text(advice)
    assert cli("run", cases, "accepted.yaml", "--target=jax").status == 0


def test_pytest_fails_where_the_command_does(write, tmp_path):
    known = {"id": "known", "indices": [1], "index_dtype": "uint8", "depth": 300}
    cases = write(VALID, known, INFERRED, MINUS_ONE | {"expect": LAST_CLASS})
    status, failures = under_pytest(tmp_path, f"--onehot-cases={cases}", "--onehot-target=jax")
    assert (status, len(failures)) == (1, 3)
    assert "jax/classes-counted-in-the-index-type" in failures["test_case[jax-known]"]
    assert "cannot infer a depth" in failures["test_case[jax-inferred]"]
    assert "expect has 1.0 at [0, 2]" in failures["test_case[jax-a]"]


def test_pytest_does_not_skip_a_file_with_no_cases(write, tmp_path):
    arguments = (f"--onehot-cases={write(cases=[])}", "--onehot-target=numpy")
    assert under_pytest(tmp_path, *arguments)[0] == 2


def test_a_known_fault_fails_a_pipeline_a_probe_and_a_port(cli, write, wraps):
    pipeline = {"id": "p", "input": {"list": [0, -1]}, "stages": [{"one_hot": {"depth": 3}}]}
    assert cli("run", write(VALID, pipelines=[pipeline]), "--target", wraps).status == 1
    assert cli("probe", "--indices=[-1]", "--depth=3", "--target", wraps).status == 1
    ported = cli("port", "numpy@onnx", wraps, write(MINUS_ONE))
    assert ("0 of 1 case change" in ported.out, ported.status) == (True, 1)


def test_a_call_known_to_corrupt_memory_is_not_green_by_luck(cli, write, wraps):
    case = VALID | {"depth": 77}
    ran = cli("run", write(case), "--target", wraps)
    assert (ran.status, ran.verdicts) == (1, {"valid": "pass"})
    assert "known to corrupt memory" in ran.out
    assert cli("run", write(case, deviations=["ours/corrupts"]), "--target", wraps).status == 0


def test_a_shipped_file_is_shipped_by_any_name_and_a_copy_is_not(cli, root, wraps, tmp_path):
    def status(file):
        return cli("run", file, "-k", "range/minus-one", "--target", wraps).status

    shipped = root / "cases/one_hot/range.yaml"
    for folder in ("ours/cases/one_hot", "clone/cases/one_hot", "clone/suite/onehot_suite"):
        (tmp_path / folder).mkdir(parents=True)
    copy, cloned = (shutil.copy(shipped, f"{top}/cases/one_hot") for top in ("ours", "clone"))
    assert [status(shipped), status(cloned), status(copy)] == [0, 0, 1]


def test_a_deviation_that_is_not_shipped_cannot_be_accepted(cli, write):
    ran = cli("run", write(VALID, deviations=["jax/classes-counted"]), "--target=numpy")
    assert (ran.status, 'Did you mean "jax/classes-counted-in' in ran.err) == (2, True)


def test_an_empty_file_of_cases_does_not_stand_for_the_shipped_ones(cli, write, tmp_path):
    (tmp_path / "empty.yaml").touch()
    deviation = {"id": "a", "title": "A", "reason": "A test.", "shows": ["extra-hot"]}
    file = write(deviations=[deviation | {"seen_in": {"jax": "1"}, "when": [{}]}])
    assert cli("run", "empty.yaml", file, "-k", "mnn/vector", "--target=numpy").status == 2


def test_an_expect_with_no_contract_binds_every_target(cli, write):
    wishes = {"off": ALL_OFF, "wrap": LAST_CLASS, "error": "error"}
    cases = [MINUS_ONE | {"id": name, "expect": expect} for name, expect in wishes.items()]
    pipelines = [
        {"id": f"{name}-pipeline", "expect": expect, "input": {"list": [-1]}}
        | {"stages": [{"one_hot": {"depth": 3}}]}
        for name, expect in wishes.items()
    ]
    gives = {"numpy": "off", "numpy@onnx": "wrap", "numpy@torch": "error"}
    ran = cli("run", write(*cases, pipelines=pipelines), *(f"--target={name}" for name in gives))
    assert (ran.status, len(ran.file["results"])) == (1, 18)
    for result in ran.file["results"]:
        is_wanted = result["case"].startswith(gives[result["target"]])
        assert result["verdict"] == ("pass" if is_wanted else "fail")
        assert result.get("symptom") == (None if is_wanted else "unmet-expect")


def test_an_expect_judges_what_the_contract_leaves_undefined(cli, write, fake):
    wishes = {"off": ALL_OFF, "wrap": LAST_CLASS, "error": "error"}
    cases = write(*(MINUS_ONE | {"id": name, "expect": each} for name, each in wishes.items()))
    arguments = (cases, "--target", f"{fake('wraps')}@openvino")
    assert cli("run", *arguments).verdicts == {"off": "fail", "wrap": "pass", "error": "fail"}
    assert "no fault to reproduce" in cli("repro", "off", *arguments).err


def test_an_expect_under_a_contract_binds_only_its_targets(cli, write):
    cases = write(MINUS_ONE | {"contract": "onnx", "expect": LAST_CLASS})
    ran = cli("run", cases, "--target=numpy", "--target=numpy@onnx")
    assert (ran.status, "The expect of a did not apply to numpy, as" in ran.out) == (0, True)


def test_an_expect_holds_outside_the_signature(cli, write, tmp_path):
    (tmp_path / "k.py").write_text("def refuses(indices, depth):\n    raise TypeError\n")
    case = {"id": "a", "indices": [1.0], "depth": 2, "native": True, "expect": [[0, 1]]}
    ran = cli("run", write(case | {"contract": "torch"}), "--target=k.py:refuses@torch")
    assert ran.result("a")["symptom"] == "unmet-expect"


@pytest.mark.parametrize(
    ("contract", "indices", "expect", "rule"),
    [
        ("openvino", [-1], [[0, 0]], '"negative" is undefined'),
        ("keras-categorical", [[1]], [[[0, 1]]], '"column" is dropped'),
        ("mindspore-dataset", [[1]], [[[0, 1]]], '"past_max_rank" is error'),
        ("bolt", [1.5], [[0, 1]], '"float_indices" is undefined'),
    ],
)
def test_an_expect_under_a_corrected_rule_fails(cli, write, contract, indices, expect, rule):
    case = {"id": "a", "indices": indices, "depth": 2, "contract": contract}
    ran = cli("run", write(VALID, case | {"expect": expect}), "--target=numpy")
    assert (ran.status, ran.verdicts) == (1, {"valid": "pass", "a": "fail"})
    assert rule in ran.out
    assert cli("run", write(case | {"expect": [[1, 1, 1]]}), "--target=numpy").status == 2


def test_a_target_that_was_named_must_take_each_case(cli, write):
    ran = cli("run", write(VALID, INFERRED), "--target=numpy", "--target=numpy@onnx")
    assert (ran.status, "NOT TRIED  numpy@onnx  your case inferred" in ran.out) == (1, True)
    assert "1 call of yours not tried" in (ran.folder / "index.html").read_text()
    assert [p.case for p in problems(read(ran.folder / "results.json"))] == ["inferred"]
    assert cli("probe", "--indices=[1]", "--target=numpy", "--target=numpy@onnx").status == 1


@pytest.mark.parametrize(("other", "untried"), [("numpy", 0), ("cpp@onnx", 2)])
def test_of_all_installed_targets_one_must_take_each_case(write, other, untried):
    ours = corpus.load_cases([write(VALID, INFERRED)])
    targets = [replace(target, named=False) for target in resolve(["numpy@onnx", other])]
    assert len(problems(run(ours, ours.cases, targets, Options()))) == untried
    assert not any(target.named for target in resolve([]))


def test_calls_behind_a_refused_one_are_not_green(cli, write):
    cases = write(VALID, MINUS_ONE | {"then": [{"indices": [0]}]})
    ran = cli("run", cases, "--target=numpy@torch")
    assert (ran.status, "Put that call last" in ran.out) == (1, True)


def test_a_port_that_compared_nothing_is_not_green(cli):
    ran = cli("port", "numpy", "numpy@onnx", "-k", "inferred/from-negative-indices")
    assert (ran.status, "Nothing was compared" in ran.out) == (1, True)


def test_an_old_file_is_brought_up_to_date_where_it_is_read(root, tmp_path):
    old = json.loads((root / "tests/stored/results-1.json").read_text())
    old["targets"]["torch"]["device"] = "pthread-AMD EPYC"
    old["cases"]["mnn/negative-index"]["file"] = "ours.yaml"
    old["results"][2]["known"] = False
    del old["targets"]["jax"]
    (tmp_path / "old.json").write_text(json.dumps(old))
    new = read(tmp_path / "old.json")
    assert new.targets["torch"].ran_on_cpu
    assert new.targets["torch"].packages["python"] == "3.11.7"
    assert [case.own for case in new.cases.values()] == [False, True]
    assert [(g.target, g.cases) for g in new.groups] == [("jax", [old["results"][2]["case"]])]
    assert list(new.targets) == ["torch", "jax"]
