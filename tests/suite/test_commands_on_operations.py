"""What each command and report makes of the operations other than one-hot."""

import itertools
import shlex
import subprocess
import sys
from typing import get_args

import pytest

from onehot_suite import port, run
from onehot_suite.engine.corpus import load
from onehot_suite.explore.calls import as_case
from onehot_suite.explore.drawing import stream
from onehot_suite.report.causes import by_heading, counts_by_kind
from onehot_suite.report.changes import changes
from onehot_suite.spec.loading.contracts import find_contract
from onehot_suite.stored.results import Results
from onehot_targets.operands import Operation

ERROR = {"kind": "error", "type": "IndexError"}


@pytest.fixture
def lookup(root):
    return lambda name: f"{root}/tests/fakes/lookups.py:{name}@torch"


def gives(*hot, nan=False):
    rows = [{"index": -1, "hot": hot, "nan": nan}]
    return {"kind": "value", "shape": [1, 3], "rows": rows, "pattern": repr(rows)}


def made_up(outcomes, causes=None):
    """From each operation's outcome on each target. `causes` makes some of them known failures."""
    causes = causes or {}
    fault = {"title": "It wraps", "reason": "", "effect": "silent wrong answer", "case": ""}
    results = [
        {"case": operation, "target": target, "adapted": [], "outcome": outcome}
        | {"verdict": "fail" if cause else "pass" if outcome else "unsupported"}
        | {"known": bool(cause), "deviation": cause}
        for operation, its in outcomes.items()
        for target, outcome in its.items()
        for cause in [causes.get((operation, target))]
    ]
    return Results(
        format=1,
        environment={},
        targets={r["target"]: {"version": "1", "contract": "torch"} for r in results},
        results=results,
        cases={each: {"call": "", "operation": each, "question": "Index -1"} for each in outcomes},
        deviations={name: fault | {"seen_in": {}, "cause": name} for name in causes.values()},
        causes={name: {"kind": "bug", "title": name, "basis": ""} for name in causes.values()},
    )


def test_port_keeps_the_changes_of_each_operation_apart():
    both = {"old": ERROR, "new": gives(2)}
    groups = changes(made_up({"embedding": both, "one_hot": both, "index": both}), "old", "new")
    assert [[change.case for change in group] for group in groups] == [
        ["one_hot"],
        ["embedding"],
        ["index"],
    ]
    assert groups[1][0].heading.startswith("in embedding, a negative index uses a row")


def test_an_error_that_the_destination_cannot_even_be_asked_for_is_a_change():
    [[change]] = changes(made_up({"embedding": {"old": ERROR, "new": None}}), "old", "new")
    assert "cannot be made" in change.kind


def test_port_gives_no_advice_of_one_hots_for_a_lookup(cli, lookup):
    flags = ("--operation", "embedding", "-k", "minus-100")
    ran = cli("port", lookup("checked"), lookup("wraps"), *flags)
    assert (ran.status, "index -100 uses row 50 at depth 150" in ran.out) == (1, True)
    assert "one_hot(" not in ran.out


def test_port_to_a_one_hot_says_which_operations_it_left_out(lookup):
    found = port("cpp", "numpy", select="mnn/vector or operations/valid")
    assert (found.ok, found.compared) == (True, 1)
    assert "6 cases, as cpp and numpy ran no embedding, index" in repr(found)
    assert not port(lookup("checked"), "numpy", operation="embedding", select="minus-one").ok


def test_probe_says_the_row(cli, lookup):
    flags = ("--operation", "embedding", "--depth", 100, "--target", lookup("wraps"))
    assert "index -30: row 70" in cli("probe", "--indices", "[-30]", *flags).out
    ran = cli("probe", "--indices", "[5]", *flags)
    assert ("each index used its own row" in ran.out, "0.0" in ran.out) == (True, False)


def test_a_search_draws_valid_cases_of_every_operation():
    calls = stream(0, find_contract("torch"), get_args(Operation))
    cases = list(map(as_case, itertools.islice(calls, 200)))
    assert {case.operation for case in cases} == set(get_args(Operation))
    assert any(case.table_at == "run" for case in cases)


def test_a_finding_in_a_lookup_is_shrunk_and_saved_as_a_case(cli, lookup):
    flags = ("--operation", "embedding", "--examples", 50)
    ran = cli("search", "--target", lookup("wraps"), *flags)
    [case] = load([ran.folder]).cases
    assert (case.operation, case.indices, case.depth) == ("embedding", [-1], 3)
    assert cli("run", ran.folder, "--target", lookup("wraps"), "--out", "again").status == 1


@pytest.mark.parametrize(
    ("target", "operation", "message"),
    [
        ("numpy", "embedding", "numpy has no embedding"),
        ("numpy", "embeding", 'Did you mean "embedding"?'),
        ("{root}/tests/fakes/lookups.py:wraps", "embedding", "has no rules for embedding"),
    ],
)
def test_a_search_that_could_find_nothing_is_refused(cli, root, target, operation, message):
    ran = cli("search", "--target", target.format(root=root), "--operation", operation)
    assert (ran.status, message in ran.err) == (2, True)


def test_the_rerun_command_keeps_the_operation(cli, write, lookup):
    call = {"indices": [-1], "depth": 3}
    cases = write(
        call | {"id": "a", "operation": "embedding"}, call | {"id": "a2", "operation": "index"}
    )
    ran = cli("run", cases, "--target", lookup("wraps"), "--operation", "embedding")
    command = ran.out.partition("rerun: onehot-suite ")[2].partition("\n")[0]
    assert cli(*shlex.split(command)).verdicts == {"a": "fail"}


def test_a_function_with_its_arrays_swapped_is_told_how_it_is_called(lookup):
    results = run(lookup("swapped"), operation="embedding", select="valid")
    assert "it is called as f(indices, table)" in results.explain()
    assert list(results.to_pandas().operation) == ["embedding"]


def test_the_other_operations_cost_a_one_hot_kernel_one_line(cli, root):
    kernel = f"{root}/examples/kernel.py:one_hot@tensorflow"
    ran = cli("run", "--target", kernel, "-k", "range/minus-two or operations/int8")
    assert (ran.status, ran.out.count("operation")) == (0, 1)
    assert "not tested" not in ran.out


def test_a_target_that_was_not_named_need_not_have_the_operation(cli, monkeypatch):
    from onehot_suite.api import choosing

    resolve = choosing.resolve
    monkeypatch.setattr(
        choosing,
        "resolve",
        lambda *given: [t for t in resolve(*given) if t.name in ("numpy", "onnxruntime")],
    )
    flags = ("--operation", "embedding", "-k", "valid")
    assert cli("run", *flags).status == 0
    assert cli("run", *flags, "--target", "numpy").status == 1


def test_pytest_takes_an_operation(lookup, tmp_path):
    command = [sys.executable, "-m", "pytest", "--pyargs", "onehot_suite.conformance", "-q"]
    command += ["--onehot-operation=embedding", f"--onehot-target={lookup('wraps')}"]
    command += ["-k", "valid or minus-100"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "1 failed, 1 passed" in ran.stdout


def test_only_one_hot_is_timed(cli, write):
    workload = {"id": "a", "operation": "embedding", "indices": [0], "depth": 3}
    ran = cli("bench", write(workloads=[workload]), "--target", "numpy")
    assert (ran.status, "only one_hot is timed" in ran.err) == (2, True)


def test_targets_lists_the_operations(cli):
    rows = {words[0]: words for words in map(str.split, cli("targets").out.splitlines()) if words}
    assert (rows["numpy"][3], rows["torch"][3]) == ("one_hot", "all")


def test_a_report_has_one_table_of_bad_indices_and_leads_with_one_hot(cli, tmp_path):
    outcomes = {
        "cross_entropy": {"jax": gives(nan=True), "torch": gives()},
        "scatter": {"jax": gives(), "torch": None},
        "embedding": {"jax": gives(2), "torch": ERROR, "numpy": None},
        "one_hot": {"jax": gives(), "torch": ERROR},
    }
    made_up(outcomes, {("embedding", "jax"): "a"}).save(tmp_path / "results.json")
    report = (cli("report", "results.json").folder / "report.md").read_text()
    table = """
| operation | question | torch | jax |
| --- | --- | --- | --- |
| embedding | Index -1 | error | **row 2** |
| scatter | Index -1 |  | dropped |
| cross_entropy | Index -1 | ignored | NaN |

"""
    assert report.count("### Index -1") == 1
    assert report.index("### Index -1") < report.index(table)


def test_the_bugs_of_other_operations_are_counted_apart():
    outcomes = {each: {"jax": gives(2)} for each in ("index", "embedding", "one_hot")}
    causes = {("one_hot", "jax"): "shared", ("index", "jax"): "shared", ("embedding", "jax"): "own"}
    results = made_up(outcomes, causes)
    assert counts_by_kind(results) == (
        "1 distinct bug (1 silent) in one-hot, and from 1 distinct bug (1 silent) outside one-hot"
    )
    sections = {heading: [c.id for c in its] for heading, its in by_heading(results).items()}
    assert sections == {"Distinct bugs": ["shared"], "Distinct bugs outside one-hot": ["own"]}
