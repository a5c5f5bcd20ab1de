"""Groups of failures, causes, and what `repro` writes."""

import subprocess
import sys

import pytest

from onehot_suite.engine.corpus import load_cases


def test_four_faults_lead_a_group_each_on_one_screen(cli, root, compile_c):
    library = compile_c(root / "tests/fakes/memory_faults.c")
    target = f"{library}:has_four_faults@{root}/examples/kernel-contract.yaml"
    slow = "sweep/ or past-float32 or million or layout/ or wide-index/ or values/"
    ran = cli("run", "--target", target, "-k", f"not ({slow})")
    groups = ran.file["groups"]
    leaders = [ran.result(group["cases"][0]) for group in groups]
    assert {r["symptom"] for r in leaders} == {"extra-hot", "missing-hot", "wrong-value", "crash"}
    assert len(groups) <= 6
    assert len(ran.out.splitlines()) <= 45

    failed = [case for case, verdict in ran.verdicts.items() if verdict in ("fail", "crash")]
    assert sorted(case for group in groups for case in group["cases"]) == sorted(failed)
    shared = {r["symptom"]: group["shared"] for r, group in zip(leaders, groups, strict=True)}
    assert "an output element has 64 bits" in shared["wrong-value"]
    assert "the number of indices is above 1,024" in shared["missing-hot"]


@pytest.fixture
def two_deviations(write, fake):
    def file(cause, **sections):
        common = {"title": "It wraps", "reason": "A test.", "seen_in": {fake("wraps"): "1"}}
        common |= {"shows": ["extra-hot"], "cause": cause}
        cases = [{"id": f"depth-{depth}", "indices": [-1], "depth": depth} for depth in (3, 4)]
        deviations = [
            common | {"id": f"wraps-{depth}", "when": [{"depth": {"min": depth, "max": depth}}]}
            for depth in (3, 4)
        ]
        return write(*cases, deviations=deviations, **sections)

    return file


@pytest.mark.parametrize(
    ("kind", "count"),
    [("bug", "1 distinct bug (1 silent)"), ("documented", "1 documented limit")],
)
def test_deviations_with_one_cause_count_once(cli, fake, two_deviations, kind, count):
    cause = {"id": "ours", "kind": kind, "title": "It counts from the end", "basis": "Our page."}
    ran = cli("run", two_deviations("ours", causes=[cause]), "--target", fake("wraps"))
    pages = [(ran.folder / name).read_text() for name in ("report.md", "index.html")]
    assert all(f"come from {count}." in text for text in (ran.out, *pages))
    assert "Our page." in pages[1]


def test_a_deviation_with_no_cause_is_not_called_a_bug(cli, fake, two_deviations):
    assert "2 unsorted deviations" in cli("run", two_deviations(""), "--target", fake("wraps")).out


def test_a_cause_that_does_not_exist_is_refused(cli, fake, two_deviations):
    ran = cli("run", two_deviations("jax/32bit-mode"), "--target", fake("wraps"))
    assert (ran.status, 'Did you mean "jax/32-bit-mode"?' in ran.err) == (2, True)


def test_every_shipped_deviation_has_a_cause_and_every_cause_a_deviation():
    corpus = load_cases([])
    assert {deviation.cause for deviation in corpus.deviations} == {c.id for c in corpus.causes}


def script_status(folder):
    return subprocess.run([sys.executable, folder / "repro.py"], capture_output=True).returncode


@pytest.mark.parametrize(
    ("kernel", "status"),
    [("shifts", 1), ("aborts", 1), ("exits", 1), ("damages_the_exit", 1), ("right", 0)],
)
def test_a_script_exits_with_1_while_the_fault_shows(cli, write, fake, kernel, status):
    cases = write({"id": "a", "indices": {"random": [0, 7]}, "shape": [40, 40], "depth": 7})
    ran = cli("repro", "a", cases, "--target", fake(kernel))
    assert (ran.status, script_status(ran.folder)) == (0, status)


def test_a_pipeline_gets_a_script_too(cli, write, fake):
    stages = [{"skip": 1}, {"repeat": 2}, {"batch": 3}, {"one_hot": {"depth": 7}}]
    cases = write(pipelines=[{"id": "a", "input": {"list": [0, 1, 2]}, "stages": stages}])
    for kernel, status in (("shifts", 1), ("right", 0)):
        assert script_status(cli("repro", "a", cases, "--target", fake(kernel)).folder) == status


def test_a_script_that_cannot_load_its_target_does_not_claim_the_fault(cli, root, tmp_path):
    (tmp_path / "k.py").symlink_to(root / "tests/fakes/faulty.py")
    (tmp_path / "gone.py").write_text("from k import wraps")
    ran = cli("repro", "range/minus-one", "--target", "gone.py:wraps")
    (tmp_path / "gone.py").unlink()
    assert script_status(ran.folder) == 2


def test_the_draft_says_what_is_wrong_and_on_what_basis(cli, fake):
    ran = cli("repro", "range/minus-one", "--target", f"{fake('wraps')}@tensorflow")
    draft = (ran.folder / "issue.md").read_text()
    assert "expected all off, got class 2" in draft
    assert "The examples with index -1 in the documentation of tf.one_hot." in draft
    assert (ran.folder / "repro.py").read_text().strip() in draft


def test_a_case_that_does_not_exist_is_refused(cli):
    ran = cli("repro", "range/minus-on", "--target", "numpy")
    assert (ran.status, 'Did you mean "range/minus-one"?' in ran.err) == (2, True)
