"""The tables of verdicts and differences."""

from collections import Counter, defaultdict

import pandas as pd

from onehot_suite.report.changes import changes
from onehot_suite.report.explaining import what_is_wrong
from onehot_suite.report.outcome_groups import by_case, group_by_outcome, headline_cases
from onehot_suite.report.reading import Runs, listed, machine
from onehot_suite.stored.results import FailureGroup, Result, Results

LABELS = ("pass", "known", "fail", "crash", "timeout", "unsupported", "undefined")
NOT_RUN = "not run"


def verdicts(runs: Runs) -> pd.DataFrame:
    """A row for each target."""
    results = runs.results
    tally = results.tally()
    adapted = Counter(result.target for result in results.results if result.adapted)
    missing, swept = results.written_not_run(), results.swept()
    return pd.DataFrame(
        {
            "target": name,
            "version": target.version,
            "contract": target.contract,
            **{label: tally[name][label] for label in LABELS},
            NOT_RUN: max(missing[name], target.not_run * (name in swept)),
            "adapted": adapted[name],
            "device": target.device,
            "machine": machine(runs.environments[name]),
            "packages": listed(target.packages),
            "chosen by the suite": "; ".join(map(": ".join, target.chosen.items())),
        }
        for name, target in results.targets.items()
    )


def matrix(results: Results) -> pd.DataFrame:
    """A row for each case, and a column for each target."""
    labels = {(result.case, result.target): result.label for result in results.results}
    rows = [[c, *(labels.get((c, t), NOT_RUN) for t in results.targets)] for c in results.cases]
    return pd.DataFrame(rows, columns=["case", *results.targets])


def questions(results: Results) -> pd.DataFrame:
    """What each target did, beside what it promises."""
    rows = []
    for name, groups in headline_cases(results).items():
        case = results.cases[name]
        for group in groups:
            promises: dict[str, list[str]] = defaultdict(list)
            for result in group.results:
                promises[_promise(result)].append(result.target)
            rows += [
                (case.heading or name, case.call, group.behaviour, promise, ", ".join(targets))
                for promise, targets in promises.items()
            ]
    return pd.DataFrame(rows, columns=["question", "call", "observed", "promised", "targets"])


def _promise(result: Result) -> str:
    kept = {
        "pass": "this answer",
        "undefined": "no particular answer",
        "unsupported": "no answer, as it does not support the call",
    }
    return kept.get(result.verdict) or f"broken: {_broken_promise(result)}"


def _broken_promise(result: Result) -> str:
    expected = result.expected
    if expected is None:
        return "the promise was not recorded"
    if expected.kind == "undefined":
        return "it must not crash, or spoil the rows of valid indices"
    if expected.kind == "error":
        return "it should raise a deliberate error"
    if result.symptom == "wrong-dtype":
        return "it should give another type"
    has_a_class = expected.depth and any(row.hot for row in expected.rows)
    return f"it should give {expected.behaviour}" + (
        f" at depth {expected.depth}" if has_a_class else ""
    )


def differences(results: Results) -> pd.DataFrame:
    """Every case on which targets differ, negative indices first."""
    rows = [
        (name, results.cases[name].call, group.behaviour, ", ".join(group.targets))
        for name, its in by_case(results).items()
        if len(found := group_by_outcome(its, results.cases[name])) > 1
        for group in found
    ]
    return pd.DataFrame(rows, columns=["case", "call", "observed", "targets"])


def modes(results: Results) -> pd.DataFrame:
    """Where each mode and export route differs from its plain form."""
    rows = []
    for name, target in results.targets.items():
        if target.plain in results.targets:
            for group in changes(results, str(target.plain), name):
                first = group[0]
                if not first.kind.startswith("the call cannot be made"):
                    example = f"{first.case}: {first.sentence[:120]}"
                    silent = "silent" if first.silent else "loud"
                    rows.append((name, target.plain, silent, first.heading, len(group), example))
    return pd.DataFrame(rows, columns=["target", "plain form", "how", "change", "cases", "example"])


def _failure(result: Result, results: Results) -> tuple[str, ...]:
    call = result.failed_call or results.cases[result.case].call
    return result.case, result.verdict, call, what_is_wrong(result, results)


def failures(results: Results) -> pd.DataFrame:
    rows = [(r.target, *_failure(r, results)) for r in results.results if r.unexpected]
    return pd.DataFrame(rows, columns=["target", "case", "verdict", "call", "detail"])


def first_failures(results: Results) -> list[tuple[FailureGroup, Result]]:
    """Each group of unexpected failures, with the one that stands for it."""
    cells = {(r.target, r.case): r for r in results.results if r.unexpected}
    firsts = ((group, cells.get((group.target, group.cases[0]))) for group in results.groups)
    return [(group, first) for group, first in firsts if first]


def failure_groups(results: Results) -> pd.DataFrame:
    """A row for each group."""
    rows = [
        (group.target, len(group.cases), group.shared, *_failure(first, results))
        for group, first in first_failures(results)
    ]
    columns = ["target", "cases", "in common", "smallest", "verdict", "call", "detail"]
    return pd.DataFrame(rows, columns=columns)
