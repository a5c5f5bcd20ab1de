import json

import pytest

CPP, CEILING = ("cpp", "fresh"), ("ceiling", "fresh")
STEADY = [1.0, 1.02, 0.99]
SLOWER = [1.3, 1.32, 1.29]


@pytest.mark.parametrize(
    ("new", "summary", "status"),
    [
        (SLOWER, "1 regression", 1),
        ([1.05, 1.06, 1.07], "1 unchanged", 0),
        ([0.7, 0.71, 0.72], "1 improvement", 0),
        ([0.9, 1.3, 1.9], "1 inconclusive", 0),
        ([10, 10, 30], "1 regression", 1),
        ([1.3], "it takes 3 processes in each run", 1),
        ([0.7], "1 inconclusive", 0),
    ],
)
def test_a_regression_is_both_large_and_beyond_the_spread(cli, timings, new, summary, status):
    ran = cli("compare", timings({CPP: STEADY}), timings({CPP: new}))
    assert summary in ran.out
    assert ran.status == status


def test_the_threshold_can_be_raised(cli, timings):
    files = timings({CPP: STEADY}), timings({CPP: SLOWER})
    assert cli("compare", *files, "--threshold", 50).status == 0


def test_a_machine_that_slowed_down_as_a_whole_is_no_regression(cli, timings):
    old, new = timings({CPP: STEADY, CEILING: STEADY}), timings({CPP: SLOWER, CEILING: SLOWER})
    assert "1 inconclusive" in cli("compare", old, new).out


@pytest.mark.parametrize(
    ("other", "flag"),
    [({"cpu": "B"}, "Different machines"), ({"workload_hash": "1"}, "different workload")],
)
def test_unlike_runs_are_flagged_and_not_compared(cli, timings, other, flag):
    ran = cli("compare", timings({CPP: STEADY}), timings({CPP: SLOWER}, **other))
    assert flag in ran.out
    assert "regression" not in ran.out
    assert ran.status == 1


def edited(path, edit):
    data = json.loads(path.read_text())
    edit(data)
    (copy := path.with_name("edited.json")).write_text(json.dumps(data))
    return copy


def untimed(**facts):
    return [{"workload": "w", "target": "torch", "reason": "its reason", **facts}]


def of_cpp(**facts):
    return lambda file: file["targets"]["cpp"].update(facts)


GAPS_OF_ANY_RUN = {
    "was interrupted": lambda file: file.update(complete=False),
    "could not start": of_cpp(start_error="no library"),
    "died at exit": of_cpp(incidents=["died at exit"]),
    "for want of memory": of_cpp(no_memory={"w": "it needs 8 GiB"}),
}
GAPS_OF_TIMINGS = GAPS_OF_ANY_RUN | {
    "only one run has a timing": lambda file: file["timings"].pop(),
    "Nothing was compared": lambda file: file["timings"].clear(),
    "different device": of_cpp(device="gpu"),
    "Different machines or threads": lambda file: file.update(threads=1),
    "is wrong on w": lambda file: file.update(untimed=untimed(wrong=True)),
    "run: its reason": lambda file: file.update(threads=1, untimed=untimed(wrong=True)),
}
GAPS_OF_RESULTS = GAPS_OF_ANY_RUN | {
    "no call was compared": lambda file: file["results"].clear(),
    "another call now": lambda file: file["cases"]["a"].update(call="another"),
    "1 changed": lambda file: file["results"][1].update(symptom="overrun"),
}


def assert_fails_both_ways(cli, whole, edit, message, status=1):
    assert cli("compare", whole, whole).status == 0
    lacking = edited(whole, edit)
    for ran in (cli("compare", whole, lacking), cli("compare", lacking, whole)):
        assert message in ran.out
        assert ran.status == status


@pytest.mark.parametrize("gap", GAPS_OF_TIMINGS)
def test_a_gap_in_either_file_of_timings_is_not_green(cli, timings, gap):
    whole = timings({CPP: STEADY, ("numpy", "fresh"): STEADY})
    assert_fails_both_ways(cli, whole, GAPS_OF_TIMINGS[gap], gap)


@pytest.fixture
def baseline(tmp_path):
    results = [
        result("a", "cpp", "pass", kind="value", values=[1]),
        result("b", "cpp", "fail", kind="value", values=[1]) | {"symptom": "stale-result"},
    ]
    data = {"format": 1, "environment": {}, "results": results, "cases": {"a": {"call": "one"}}}
    data["targets"] = {"cpp": {"version": "1", "contract": "onehot"}}
    (path := tmp_path / "baseline.json").write_text(json.dumps(data))
    return path


@pytest.mark.parametrize("gap", GAPS_OF_RESULTS)
def test_a_gap_in_either_file_of_results_is_not_green(cli, baseline, gap):
    assert_fails_both_ways(cli, baseline, GAPS_OF_RESULTS[gap], gap)


def test_what_the_suite_failed_to_judge_is_not_compared(cli, baseline, timings):
    for file, edit in (
        (baseline, lambda data: data["results"][1].update(symptom="suite-error")),
        (timings({CPP: STEADY}), lambda data: data.update(untimed=untimed(unjudged=True))),
    ):
        assert_fails_both_ways(cli, file, edit, "The suite itself failed", status=4)


def test_a_failure_of_the_baseline_is_named(cli, baseline):
    assert "Cases that fail in both runs: b" in cli("compare", baseline, baseline).out


def test_a_workload_that_a_target_declines_in_both_runs_is_no_gap(cli, timings):
    file = edited(timings({CPP: STEADY}), lambda data: data.update(untimed=untimed()))
    assert cli("compare", file, file).status == 0


@pytest.fixture
def results(cli, root, tmp_path):
    """Runs one target, whose kernel differs from run to run as a framework does by version."""

    def run(kernel, selection="mnn/"):
        source = (root / "tests/fakes/faulty.py").read_text()
        (tmp_path / "ours.py").write_text(f"{source}\nkernel = {kernel}\n")
        out = f"{kernel}-{len(selection)}"
        cli("run", "--target", "ours.py:kernel", "-k", selection, "--out", out)
        return f"{out}/results.json"

    return run


def test_a_changed_outcome_is_shown(cli, results):
    old, new = results("right"), results("wraps")
    assert cli("compare", old, old).status == 0
    ran = cli("compare", old, new)
    assert "mnn/negative-index" in ran.out
    assert "mnn/vector" not in ran.out
    assert ran.status == 1


def test_cases_that_came_or_went_are_named(cli, results):
    few, more = results("right", "mnn/vector"), results("right", "mnn/vector or mnn/matrix")
    came, went = cli("compare", few, more), cli("compare", more, few)
    assert (came.status, went.status) == (0, 1)
    assert "Cases that came: mnn/matrix" in came.out
    assert "Cases that went: mnn/matrix" in went.out


def test_results_are_not_compared_with_timings(cli, results, timings):
    assert cli("compare", results("right"), timings({CPP: STEADY})).status == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"format": 1, "results": [', "truncated"),
        ('{"format": 99}', "Upgrade onehot-suite"),
        ('{"format": 1}', "not a valid result file"),
        ("[]", "not a result file"),
    ],
)
def test_a_bad_result_file_gets_a_clear_message(cli, tmp_path, text, message):
    (tmp_path / "bad.json").write_text(text)
    for ran in (cli("report", "bad.json"), cli("compare", "bad.json", "bad.json")):
        assert message in ran.err
        assert ran.status == 2


def test_files_with_only_the_fixed_fields_are_compared_and_reported(cli, tmp_path):
    def minimal(name, **values):
        results = [
            {"case": "a", "target": target, "verdict": "pass", "known": False, "adapted": []}
            | {"outcome": {"kind": "value", "dtype": "float32", "shape": [2], "values": row}}
            for target, row in values.items()
        ]
        data = {"format": 1, "environment": {}, "targets": {}, "results": results}
        (tmp_path / name).write_text(json.dumps(data))
        return name

    old, new = (
        minimal("old", x=[0.0, 1.0], y=[1.0, 0.0]),
        minimal("new", x=[-0.0, 1.0], y=[1.0, 0.0]),
    )
    ran = cli("compare", old, new)
    assert "[-0.0, 1.0]" in ran.out
    assert "1 changed, 1 unchanged" in ran.out
    assert "[1.0, 0.0]" in (cli("report", old).folder / "report.md").read_text()


def test_a_target_that_never_started_is_not_unchanged(cli, results):
    broken = results("missing_name")
    assert cli("compare", broken, broken).status == 1


def result(case, target, verdict, known=None, **outcome):
    fields = {"known": bool(known), "deviation": known, "adapted": [], "outcome": outcome}
    return {"case": case, "target": target, "verdict": verdict} | fields


@pytest.fixture
def two_targets(tmp_path):
    value, other = {"kind": "value", "values": [1]}, {"kind": "value", "values": [0]}
    changes = {
        "mended": (("fail", None, other), ("pass", None, value)),
        "broken": (("pass", None, value), ("crash", None, {"kind": "crash"})),
        "unpromised": (("undefined", None, value), ("undefined", None, other)),
        "retyped": tuple(("pass", None, {"kind": "error", "type": t}) for t in ("A", "B")),
        "varying": (("fail", "d", {"kind": "error"}), ("crash", "d", {"kind": "crash"})),
    }
    results = [
        result(case, target, verdict, known, **outcome)
        for case, pair in changes.items()
        for target, (verdict, known, outcome) in zip(("x==1", "y"), pair, strict=True)
    ]
    data = {"format": 1, "environment": {}, "targets": {}, "results": results}
    (tmp_path / "both.json").write_text(json.dumps(data))
    return "both.json"


def test_changes_are_sorted_by_kind_between_two_paired_targets(cli, two_targets):
    ran = cli("compare", two_targets, two_targets, "--pair", "x==1", "y")
    counts = "1 regressed, 1 fixed, 1 changed where undefined, 1 a different error only"
    assert ran.out.endswith(f"{counts}, 1 unchanged.\n")
    assert (ran.status, "varying" in ran.out) == (1, False)


def test_a_pair_must_name_targets_of_the_files(cli, two_targets):
    assert cli("compare", two_targets, two_targets, "--pair", "x==1", "z").status == 2


def test_timings_of_two_targets_can_be_paired(cli, timings):
    file = timings({CPP: STEADY, ("numpy", "fresh"): SLOWER})
    assert "1 regression" in cli("compare", file, file, "--pair", "cpp", "numpy").out
