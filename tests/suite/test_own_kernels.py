import subprocess
import sys
from xml.etree import ElementTree

import pytest


def test_the_summary_says_what_a_contract_never_sent(cli, root):
    target = f"{root}/examples/kernel.py:one_hot@tensorflow"
    ran = cli("run", "--target", target, "-k", "mnn/ or inferred/")
    assert ran.status == 0
    assert "were not tested" in ran.out
    assert "an inferred depth" in ran.out


def test_the_c_example_needs_its_narrower_contract(cli, root, compile_c):
    target = f"{compile_c(root / 'examples/kernel.c')}:one_hot"
    selection = ("-k", "float-index/ or depth/ or mnn/ or narrow-index/")
    ran = cli("run", *selection, "--target", f"{target}@{root}/examples/kernel-contract.yaml")
    assert ran.status == 0
    assert ran.verdicts["float-index/half"] == "unsupported"
    assert ran.result("depth/largest-int64")["outcome"]["type"] == "Refused"
    assert cli("run", *selection, "--target", target).status == 1


@pytest.fixture
def bolt_like(root, compile_c):
    return compile_c(root / "tests/fakes/bolt_like.c")


def test_a_kernel_like_bolts_passes_in_range_and_is_caught_outside_it(cli, bolt_like):
    selection = "mnn/ or axis/of- or size/count-round or bolt/"
    ran = cli("run", "--target", f"{bolt_like}:one_hot@bolt", "-k", selection)
    failed = {r["case"]: r["symptom"] for r in ran.file["results"] if r["verdict"] == "fail"}
    assert failed.pop("bolt/writes-into-another-row") == "extra-hot"
    assert failed.pop("bolt/writes-past-the-buffer") == "overrun"
    assert failed == {"bolt/axis-modulo-the-rank": "accepted"}
    assert ran.verdicts["mnn/negative-index"] == "pass"


def test_an_element_left_unwritten_is_named(cli, bolt_like):
    ran = cli("run", "--target", f"{bolt_like}:writes_nothing", "-k", "mnn/vector")
    assert ran.result("mnn/vector")["symptom"] == "unwritten"


def test_testing_nothing_is_never_green(cli, bolt_like):
    ran = cli("run", "--target", f"{bolt_like}:supports_nothing", "-k", "mnn/")
    assert (ran.status, set(ran.verdicts.values())) == (1, {"fail"})
    ran = cli("run", "--target", f"{bolt_like}:supports_nothing", "-k", "inferred/")
    assert (ran.status, set(ran.verdicts.values())) == (1, {"unsupported"})


def test_not_supported_is_no_way_out_of_a_hard_index(cli, bolt_like):
    target = f"{bolt_like}:declines_hard_cases@bolt"
    ran = cli("run", "--target", target, "-k", "mnn/vector or mnn/negative-index")
    assert ran.verdicts == {"mnn/vector": "pass", "mnn/negative-index": "fail"}


def test_a_case_finds_its_contract_beside_it(cli, write, fake, tmp_path):
    (tmp_path / "ours").mkdir()
    (tmp_path / "ours/rules.yaml").write_text("name: ours\nabout: Ours.\nextends: onnx\n")
    case = {"id": "a", "indices": -1, "shape": [1], "depth": 2, "expect": [[0, 1]]}
    write(case | {"contract": "rules.yaml"}, name="ours/cases.yaml")
    assert cli("run", "ours", "--target", f"{fake('wraps')}@ours/rules.yaml").status == 0


def test_a_missing_symbol_cannot_start(cli, bolt_like):
    ran = cli("run", "--target", f"{bolt_like}:absent", "-k", "mnn/")
    assert ran.status == 3
    assert "absent" in ran.err


def test_a_contract_of_ones_own_is_a_file(cli, fake, tmp_path):
    (tmp_path / "mine.yaml").write_text(
        "name: mine\nabout: Ours.\nextends: onehot\nnegative: {rule: wrap, basis: Our manual.}\n"
    )
    assert cli("run", "--target", fake("wraps"), "-k", "range/").status == 1
    assert cli("run", "--target", f"{fake('wraps')}@mine.yaml", "-k", "range/").status == 0


def test_another_package_offers_a_target_by_an_entry_point(root, tmp_path, monkeypatch):
    metadata = tmp_path / "ours-1.2.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: ours\nVersion: 1.2\n")
    (metadata / "entry_points.txt").write_text("[onehot_suite.targets]\nours@onnx = faulty:wraps\n")
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}:{root / 'tests/fakes'}")
    command = [sys.executable, "-m", "onehot_suite", "run", "--target", "ours", "-k", "range/"]
    assert "ours     1.2" in subprocess.check_output(command, cwd=tmp_path, text=True)


def test_the_cases_run_under_pytest(fake, tmp_path):
    command = [sys.executable, "-m", "pytest", "--pyargs", "onehot_suite.conformance"]
    targets = ["--onehot-target=numpy", f"--onehot-target={fake('wraps')}"]
    options = ["-k", "mnn/vector or mnn/negative", "--junitxml=junit.xml"]
    assert subprocess.run([*command, *targets, *options], cwd=tmp_path).returncode == 1
    tests = list(ElementTree.parse(tmp_path / "junit.xml").iter("testcase"))
    [failed] = [test for test in tests if test.find("failure") is not None]
    assert len(tests) == 4
    assert "wraps-mnn/negative-index" in failed.get("name")
