import json

import pytest

from onehot_suite.engine.history import Bisection, ReleaseRun, Unusable
from onehot_suite.stored.results import Outcome, Result

VERSIONS = [f"1.{minor}" for minor in range(32)]
RIGHT = ("pass", Outcome(kind="value", values=[1, 0]))
WRONG = ("fail", Outcome(kind="value", values=[0, 1]))


def refusal(message):
    return "pass", Outcome(kind="error", type="ValueError", message=message)


def bisect(behaviour, cases=("a",), broken=()):
    """`behaviour` takes a minor version, a case and the attempt."""

    def run(version, ids, attempt):
        if version in broken:
            raise Unusable("no wheel")
        results = {}
        for case in ids:
            verdict, outcome = behaviour(VERSIONS.index(version), case, attempt)
            results[case] = Result(
                case=case, target="t", verdict=verdict, outcome=outcome, known=False, adapted=[]
            )
        return ReleaseRun(results, {"t": version})

    bisection = Bisection(VERSIONS, cases, run)
    bisection.search()
    return bisection


def changes(bisection):
    return [(c.before, c.after, c.kind, c.cases) for c in bisection.changes()]


@pytest.mark.parametrize("fixed_in", [1, 13, 31])
def test_a_fix_is_found_in_a_few_runs(fixed_in):
    found = bisect(lambda minor, *_: RIGHT if minor >= fixed_in else WRONG)
    assert changes(found) == [(f"1.{fixed_in - 1}", f"1.{fixed_in}", "fixed", ["a"])]
    assert len(found.runs) <= 7


def test_each_case_gets_its_own_release_and_kind():
    before_and_after = {
        "a": (5, RIGHT, WRONG),
        "b": (20, WRONG, RIGHT),
        "c": (20, ("undefined", RIGHT[1]), ("undefined", WRONG[1])),
        "d": (25, ("unsupported", None), WRONG),
    }

    def behaviour(minor, case, _):
        release, before, after = before_and_after[case]
        return after if minor >= release else before

    assert changes(bisect(behaviour, list(before_and_after))) == [
        ("1.4", "1.5", "regressed", ["a"]),
        ("1.19", "1.20", "fixed", ["b"]),
        ("1.19", "1.20", "changed", ["c"]),
        ("1.24", "1.25", "changed", ["d"]),
    ]


def test_releases_that_cannot_be_installed_are_stepped_over():
    broken = ("1.0", "1.9", "1.10", "1.31")
    found = bisect(lambda minor, *_: RIGHT if minor >= 10 else WRONG, broken=broken)
    assert changes(found) == [("1.8", "1.11", "fixed", ["a"])]
    assert found.skipped == dict.fromkeys(broken, "no wheel")


def test_a_reworded_message_is_no_change():
    found = bisect(lambda minor, *_: refusal(f"bad label, says release {minor}"))
    assert (changes(found), list(found.runs)) == ([], ["1.0", "1.31"])


def test_an_outcome_that_varies_on_one_release_is_no_change():
    found = bisect(lambda minor, _, attempt: WRONG if minor > 7 and attempt == 1 else RIGHT)
    assert (changes(found), found.flaky) == ([], {"a"})


def test_the_report_draws_a_file_with_only_the_fixed_fields(cli, root):
    ran = cli("report", root / "tests/stored/history-1.json")
    assert ran.status == 0
    for page in ("index.html", "report.md"):
        text = (ran.folder / page).read_text()
        assert all(word in text for word in ("0.6.2", "0.7.0", "regressed", "absurd-depth"))


def test_text_in_a_history_stays_text(cli, tmp_path):
    markup = "<img src=x>"
    change = {"before": markup, "after": markup, "kind": "fixed", "cases": [markup]}
    history = {"format": 1, "target": markup, "changes": [change], "flaky": [markup]}
    (tmp_path / "history.json").write_text(json.dumps(history))
    folder = cli("report", "history.json").folder
    assert markup not in (folder / "index.html").read_text() + (folder / "report.md").read_text()


def test_a_change_keeps_what_was_given_before_and_after():
    [change] = bisect(lambda minor, *_: refusal("bad") if minor > 7 else WRONG).changes()
    before, after = change.answers["a"]
    assert (before.endswith("[0, 1]"), after) == (True, "ValueError: bad")


def test_a_call_that_is_lost_or_begins_to_fail_is_worse():
    not_made = ("unsupported", None)
    ends = {"lost": (RIGHT, not_made), "bad": (not_made, WRONG), "gained": (not_made, RIGHT)}
    found = bisect(lambda minor, case, _: ends[case][minor > 7], list(ends))
    assert (found.worse(), found.not_tried_on_newest()) == (["bad", "lost"], ["lost"])
