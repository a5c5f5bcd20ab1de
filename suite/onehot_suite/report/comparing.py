"""What changed between two result files of one kind."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

import pandas as pd

from onehot_suite.errors import InputError, Status, unknown
from onehot_suite.report.ranking import best_forms
from onehot_suite.report.reading import machine
from onehot_suite.report.timing_tables import MEASURED, duration, measured
from onehot_suite.stored.history import kind_of_change
from onehot_suite.stored.results import Result, Results
from onehot_suite.stored.timings import CEILING, Timings
from onehot_suite.text import first_and_more

REGRESSION, IMPROVEMENT = "regression", "improvement"
INCONCLUSIVE, UNCHANGED = "inconclusive", "unchanged"
OTHER, UNDEFINED, OTHER_ERROR = "changed", "changed where undefined", "a different error only"
_CHANGES = ("regressed", "fixed", OTHER, UNDEFINED, OTHER_ERROR)
_NAMES_SHOWN = 20
_FEWEST_PROCESSES = 3
F = TypeVar("F", Results, Timings)


@dataclass
class Comparison:
    headings: tuple[str, ...]
    rows: list[tuple[str, ...]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """Versions, and what came."""
    faults: list[str] = field(default_factory=list)
    """What could not be compared, and what is wrong whatever the old run did. Each fails it."""
    unchanged: int = 0
    status: Status = Status.OK

    def note_came_and_went(self, noun: str, old: Iterable[str], new: Iterable[str]) -> None:
        before, after = dict.fromkeys(old), dict.fromkeys(new)
        self.notes += _listed(f"{noun} that came", (n for n in after if n not in before))
        self.faults += _listed(f"{noun} that went", (n for n in before if n not in after))

    def note_runs(self, old: Results | Timings, new: Results | Timings) -> None:
        for age, file in (("old", old), ("new", new)):
            if not file.complete:
                self.faults.append(f"The {age} run was interrupted.")
            unstarted = (name for name, target in file.targets.items() if target.start_error)
            self.faults += [f"{name} could not start in the {age} run." for name in unstarted]
            for name, target in file.targets.items():
                self.faults += [f"{name}, in the {age} run: {each}" for each in target.incidents]
                heading = f"Not run on {name} in the {age} run, for want of memory"
                self.faults += _listed(heading, target.no_memory)
        for name, target in new.targets.items():
            if earlier := old.targets.get(name):
                before = earlier.packages or {"version": earlier.version}
                after = target.packages or {"version": target.version}
                self.notes.append(f"{name}: {_version_changes(before, after)}")
        self.note_came_and_went("Targets", old.targets, new.targets)

    def concluded(self, *, differs: bool, unjudged: list[str]) -> Self:
        if not (self.rows or self.unchanged):
            self.faults.append("Nothing was compared.")
        self.faults += _listed("The suite itself failed on", unjudged)
        if unjudged:
            self.status = Status.SUITE_FAULT
        elif differs or self.faults:
            self.status = Status.UNEXPECTED
        return self


def _listed(heading: str, names: Iterable[str]) -> list[str]:
    """One line, or none if there are no names."""
    distinct = list(dict.fromkeys(names))
    return [f"{heading}: {first_and_more(distinct, _NAMES_SHOWN)}"] if distinct else []


def _version_changes(old: dict[str, str], new: dict[str, str]) -> str:
    pairs = {name: (old.get(name, "none"), new.get(name, "none")) for name in new | old}
    return ", ".join(f"{name} {' -> '.join(dict.fromkeys(pair))}" for name, pair in pairs.items())


def paired(file: F, names: Sequence[str], labels: Sequence[str]) -> F:
    """Only these targets, each under the label that it shares with its partner."""
    for name in names:
        if name not in file.targets:
            raise InputError(f"--pair: {unknown('target', name, file.targets)}")
    renames: list[tuple[str, str]] = list(zip(names, labels, strict=True))
    kept: dict[str, Any] = {"targets": {label: file.targets[name] for name, label in renames}}
    for key in ("results",) if isinstance(file, Results) else ("timings", "untimed"):
        kept[key] = [
            record.model_copy(update={"target": label})
            for name, label in [*renames, (CEILING, CEILING)]
            for record in getattr(file, key)
            if record.target == name
        ]
    return file.model_copy(update=kept)


def compare_results(old: Results, new: Results) -> Comparison:
    comparison = Comparison(("change", "target", "case", "old", "new"))
    comparison.note_runs(old, new)
    comparison.note_came_and_went("Cases", *((r.case for r in f.results) for f in (old, new)))
    edited = (n for n, case in new.cases.items() if old.cases.get(n, case).call != case.call)
    comparison.faults += _listed("Cases that are another call now", edited)

    before = {(result.target, result.case): result for result in old.results}
    after = {(result.target, result.case): result for result in new.results}
    made = {key[0] for key in before.keys() & after if before[key].outcome or after[key].outcome}
    idle = (name for name in new.targets if name in old.targets and name not in made)
    comparison.faults += _listed("Targets on which no call was compared", idle)
    failing = (
        k[1] for k, r in after.items() if r.unexpected and k in before and before[k].unexpected
    )
    comparison.notes += _listed("Cases that fail in both runs", failing)

    for key, result in after.items():
        if (earlier := before.get(key)) is None:
            if result.unexpected or result.declined:
                comparison.rows.append((OTHER, *key, "not run", _words(result)))
        elif change := _sort_change(earlier, result):
            comparison.rows.append((change, *key, _words(earlier), _words(result)))
        else:
            comparison.unchanged += 1
    still_run = {case for _, case in after}
    for (target, case), result in before.items():
        if (target, case) not in after and target in new.targets and case in still_run:
            comparison.rows.append((OTHER, target, case, _words(result), "not run"))
    comparison.rows.sort(key=lambda row: _CHANGES.index(row[0]))
    unjudged = [r.case for r in (*old.results, *new.results) if r.symptom == "suite-error"]
    return comparison.concluded(differs=bool(comparison.rows), unjudged=unjudged)


def _sort_change(old: Result, new: Result) -> str | None:
    same_known_fault = old.known and new.known and old.deviation == new.deviation
    if same_known_fault:
        return None
    if old.label == new.label and old.has_outcome_of(new):
        # A kernel can return the same values, and now also change its input or overrun a buffer.
        return OTHER if old.symptom and new.symptom and old.symptom != new.symptom else None
    if (kind := kind_of_change(old, new)) != "changed":
        return kind
    if old.verdict != new.verdict or old.label != new.label:
        return OTHER
    if all(result.outcome and result.outcome.kind == "error" for result in (old, new)):
        return OTHER_ERROR
    return UNDEFINED if new.verdict == "undefined" else OTHER


def _words(result: Result) -> str:
    outcome = result.outcome
    if outcome is None:
        return result.label
    if outcome.kind != "value":
        return f"{result.label}: {outcome.type or outcome.kind}"
    if result.verdict == "fail" and result.detail:
        return f"{result.label}: {result.detail}"
    return f"{result.label}: {outcome.behaviour}, {outcome.dtype}, {outcome.contents}"


def compare_timings(old: Timings, new: Timings, threshold: float) -> Comparison:
    comparison = Comparison(("finding", "target", "workload", "output", "old", "new", "change"))
    comparison.note_runs(old, new)
    comparison.note_came_and_went("Workloads", old.workloads, new.workloads)
    if old.in_turns != new.in_turns:
        comparison.notes.append("Only one run was timed in turns, which can itself change a time.")
    faults = comparison.faults
    for age, file in (("old", old), ("new", new)):
        for each in (untimed for untimed in file.untimed if untimed.wrong):
            faults.append(
                f"{each.target} is wrong on {each.workload} in the {age} run: {each.reason}"
            )
    other_work = [n for n, w in new.workloads.items() if old.workloads.get(n, w).hash != w.hash]
    other_device = [n for n, t in new.targets.items() if old.targets.get(n, t).device != t.device]
    faults += _listed("Not compared, as each is a different workload now", other_work)
    faults += _listed("Not compared, as each ran on a different device", other_device)
    faults += _listed("Not compared, as only one run has a timing", _timed_in_one(old, new))

    key = ["workload", "regime", "target", "role"]
    pairs = _measured(old).merge(_measured(new), on=key, suffixes=("_old", "_new"))
    pairs = pairs[~pairs["workload"].isin(other_work) & ~pairs["target"].isin(other_device)]
    setups = [f"{machine(file.environment)}, {file.threads} threads" for file in (old, new)]
    if setups[0] != setups[1]:
        faults.append("\n  ".join(["Different machines or threads, so not compared:", *setups]))
        pairs = pairs.iloc[:0]
    pairs = pairs.assign(change=pairs["median_s_new"] / pairs["median_s_old"])
    ceilings = pairs[pairs["role"] == "ceiling"]
    drift = ceilings.set_index(["workload", "regime"])["change"].to_dict()
    for _, pair in pairs[pairs["role"] == "result"].iterrows():
        finding = _finding(pair, drift.get((pair["workload"], pair["regime"]), 1.0), threshold)
        if finding == UNCHANGED:
            comparison.unchanged += 1
            continue
        times = (duration(pair[f"median_s_{age}"]) for age in ("old", "new"))
        place = (pair["target"], pair["workload"], pair["regime"])
        comparison.rows.append((finding, *place, *times, f"{pair['change'] - 1:+.0%}"))
        if pair["change"] > 1 and not _has_enough_processes(pair):
            needed = f"it takes {_FEWEST_PROCESSES} processes in each run to rule out a regression"
            faults.append(f"{pair['target']} was slower on {pair['workload']}, and {needed}.")
    comparison.rows.sort(key=lambda row: (REGRESSION, IMPROVEMENT, INCONCLUSIVE).index(row[0]))
    regressed = any(row[0] == REGRESSION for row in comparison.rows)
    unjudged = [u.workload for u in (*old.untimed, *new.untimed) if u.unjudged]
    return comparison.concluded(differs=regressed, unjudged=unjudged)


def _measured(timings: Timings) -> pd.DataFrame:
    return pd.DataFrame(map(measured, best_forms(timings)), columns=list(MEASURED))


def _timed_in_one(old: Timings, new: Timings) -> list[str]:
    """Of the targets and workloads that both runs were given."""
    before, after = (
        {(t.target, t.workload, t.regime) for t in file.timings if t.role == "result"}
        for file in (old, new)
    )
    return [
        f"{target} on {workload} ({memory})"
        for target, workload, memory in sorted(before ^ after)
        if all(target in file.targets and workload in file.workloads for file in (old, new))
    ]


def _has_enough_processes(pair: "pd.Series[float]") -> bool:
    return bool(min(pair["processes_old"], pair["processes_new"]) >= _FEWEST_PROCESSES)


def _finding(pair: "pd.Series[float]", drift: float, threshold: float) -> str:
    """A change must be large, and stand out from the processes' spread and the machine's drift."""
    slower = pair["change"] > 1
    size = pair["change"] if slower else 1 / pair["change"]
    if size <= 1 + threshold:
        return UNCHANGED
    fast, slow = ("old", "new") if slower else ("new", "old")
    spread = max(pair[f"high_s_{age}"] - pair[f"low_s_{age}"] for age in ("old", "new"))
    gap = pair[f"low_s_{slow}"] / pair[f"high_s_{fast}"]
    stands_out = (
        _has_enough_processes(pair)
        and gap > 1
        # One very slow process widens the spread, and must not hide that all are slower.
        and (pair[f"median_s_{slow}"] - pair[f"median_s_{fast}"] > spread or gap > 1 + threshold)
        and size / max(drift if slower else 1 / drift, 1) > 1 + threshold
    )
    if not stands_out:
        return INCONCLUSIVE
    return REGRESSION if slower else IMPROVEMENT
