import subprocess
import sys

import pytest

from onehot_suite.engine.corpus import load
from onehot_suite.judge.adapting import as_written
from onehot_suite.spec.call_properties import oddities_of
from onehot_suite.spec.case import Case
from onehot_suite.spec.loading.contracts import find_contract


@pytest.fixture
def drawing(monkeypatch):
    """Makes a search draw these changes to a plain call."""
    plain = {"indices": {"cycle": [0, 1]}, "shape": [2], "index_dtype": "int64"}
    return lambda *calls: monkeypatch.setattr(
        "onehot_suite.cli.search.stream", lambda *_: (plain | call for call in calls)
    )


def findings(ran):
    return {path.name: path.read_text() for path in sorted(ran.folder.iterdir())}


def test_a_finding_is_shrunk_and_its_case_and_script_both_show_it(cli, fake):
    ran = cli("search", "--target", fake("wraps"), "--examples", 300)
    assert ran.status == 1
    [path] = ran.folder.glob("*.yaml")
    [case] = load([path]).cases
    assert (case.indices, case.depth) == ([-1], 3)
    assert cli("run", path, "--target", fake("wraps")).status == 1
    script = subprocess.run([sys.executable, path.with_suffix(".py")], capture_output=True)
    assert b"WRONG: index -1" in script.stderr


def test_a_search_survives_crashes_and_shrinks_through_them(cli, fake):
    ran = cli("search", "--target", fake("aborts"), "--examples", 200)
    [case] = load([ran.folder]).cases
    assert (case.indices, case.depth) == ([0], 7)
    assert "1 finding in 200 examples" in ran.out


@pytest.mark.parametrize(
    ("kernel", "cases"),
    [
        ("spoils_later_answers", 2),
        ("damages_a_later_call", 2),
        ("dies_on_the_trigger_after_any_call", 2),
        ("SpoilsLaterAnswers", 2),
        ("two_depths_damage_the_exit", 2),
        ("checks_only_its_first_call", 1),
    ],
)
def test_a_fault_that_needs_an_earlier_call_is_saved_with_it(cli, fake, drawing, kernel, cases):
    drawing(*({"depth": depth} for depth in (4, 7, 5, -2, 6)))
    ran = cli("search", "--target", fake(kernel), "--examples", 5)
    [path] = ran.folder.glob("*.yaml")
    assert (ran.status, len(load([path]).cases)) == (1, cases)
    assert cli("run", path, "--target", fake(kernel), "--out", "rerun").status == 1
    script = subprocess.run([sys.executable, path.with_suffix(".py")], capture_output=True)
    assert (script.returncode, b"WRONG" in script.stderr) == (1, True)


def test_a_fault_that_does_not_recur_is_not_saved_as_a_case(cli, fake, drawing):
    drawing({"depth": 4}, {"depth": 7})
    ran = cli("search", "--target", fake("shifts_once"), "--examples", 2)
    [(name, text)] = findings(ran).items()
    assert (ran.status, name.endswith(".txt"), "It is flaky" in ran.out) == (1, True, True)
    assert text.index("depth: 4") < text.index("depth: 7")


def test_a_script_that_passes_is_not_saved(cli, fake, drawing):
    drawing({"depth": 7})
    ran = cli("search", "--target", fake("shifts_in_a_worker"), "--examples", 1)
    assert [name.rpartition(".")[2] for name in findings(ran)] == ["yaml"]


def test_the_same_seed_gives_the_same_findings(cli, fake):
    arguments = ("search", "--target", fake("shifts"), "--seed", 5, "--examples", 300)
    first = findings(cli(*arguments, "--out", "first"))
    assert first
    assert first == findings(cli(*arguments, "--out", "second"))


def test_a_known_deviation_is_passed_over(cli, fake, write):
    deviation = {
        **{"id": "a", "title": "It wraps", "reason": "A test.", "seen_in": {fake("wraps"): "1"}},
        "when": [{"has": ["wrapping-index"]}],
        "shows": ["extra-hot", "wrong-value"],
    }
    known = write(deviations=[deviation])
    ran = cli("search", "--target", fake("wraps"), "--examples", 300, "--deviations", known)
    assert ran.status == 0


@pytest.mark.parametrize("target", ["cpp", "cpp@onnx"])
def test_nothing_is_found_in_a_right_kernel(cli, target):
    ran = cli("search", "--target", target, "--examples", 300)
    assert (ran.status, findings(ran)) == (0, {})


def test_two_kernels_of_one_name_keep_their_own_findings(cli, root, tmp_path):
    for version in ("v1", "v2"):
        (tmp_path / version).mkdir()
        (tmp_path / version / "k.py").symlink_to(root / "tests/fakes/faulty.py")
    ran = cli("search", "--target=v1/k.py:wraps", "--target=v2/k.py:wraps", "--examples", 100)
    assert len(list(ran.folder.glob("*.yaml"))) == ran.out.count("FOUND") >= 2


def test_no_property_but_vector_holds_for_a_plain_call():
    """Or a finding that is shrunk to a plain call would not cover the others like it."""
    signature = find_contract("onehot").signature
    call = as_written(Case(id="a", indices=[0], depth=7), signature)
    assert oddities_of(call) == set()
