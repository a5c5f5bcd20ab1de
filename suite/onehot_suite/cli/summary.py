"""What a run prints when it ends."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path

from onehot_suite.cli.terminal import say, say_not_installed, table
from onehot_suite.report.causes import counts_by_kind
from onehot_suite.report.explaining import explain_groups, rerun_command, without_memory
from onehot_suite.report.gaps import unused_expects
from onehot_suite.report.tables import LABELS
from onehot_suite.report.timeline import Group
from onehot_suite.stored.problems import headline, problems
from onehot_suite.stored.results import Result, Results, TargetRecord
from onehot_suite.stored.timings import Timings
from onehot_suite.text import counted, first_and_more, in_words, indented

_OWN_PROBLEMS = ("not tried", "corrupting")
_OWN_NOTES = {
    "known": ", which you accept",
    "unsupported": "",
    "undefined": ". Give the case an expect to have the answer checked.",
}


def say_failures(results: Results) -> None:
    for heading, text in explain_groups(results):
        if heading:
            say(heading, "bold red")
        say(text)


def say_own_cases(results: Results) -> None:
    """What the user must know of their own cases, besides the failures."""
    found = {(p.target, p.case): p for p in problems(results) if p.kind in _OWN_PROBLEMS}
    notes: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for result in results.results:
        if problem := found.get((result.target, result.case)):
            notes[problem.kind, result.target, problem.text].append(result.case)
        elif results.cases[result.case].own and result.label in _OWN_NOTES:
            reason = result.deviation if result.known else result.detail
            notes[result.label, result.target, f"{reason}{_OWN_NOTES[result.label]}"].append(
                result.case
            )
    for (kind, target, text), cases in notes.items():
        style = "bold red" if kind in _OWN_PROBLEMS else "yellow"
        say(f"{kind.upper()}  {target}  your case {first_and_more(cases)}: {text}", style)
    for line in unused_expects(results):
        say(line, "yellow")


def say_why_it_fails(results: Results) -> None:
    if sentence := headline(problems(results)):
        say(sentence, "bold red")


def say_no_memory(results: Results) -> None:
    for line in without_memory(results):
        say(line, "yellow")


def say_stale(results: Results) -> None:
    stale: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for result in results.results:
        for deviation in result.stale:
            stale[result.target, deviation].append(result)
    for (target, deviation), its in stale.items():
        say(f"STALE  {target}  {deviation}", "yellow")
        say(indented(f"applies to {counted(len(its), 'case')} where it no longer shows"))
        say(indented(f"rerun: {rerun_command(its[0], results)} --strict") + "\n")


def say_release_differences(results: Results) -> None:
    """Where two releases of one target differ. A deviation on record would otherwise hide it."""
    releases: dict[str, list[str]] = defaultdict(list)
    for name, target in results.targets.items():
        releases[target.release_of or name].append(name)
    cells = {(result.target, result.case): result for result in results.results}
    for first, second in (pair for its in releases.values() for pair in itertools.pairwise(its)):
        differences: dict[tuple[str, str], list[str]] = defaultdict(list)
        for case in results.cases:
            old, new = cells.get((first, case)), cells.get((second, case))
            if old and new and not old.has_outcome_of(new):
                differences[old.in_brief, new.in_brief].append(case)
        count = counted(sum(map(len, differences.values())), "case")
        say(f"From {first} to {second}, the outcome changes in {count}.", "bold")
        lines = [Group(outcomes, cases).sentence for outcomes, cases in differences.items()]
        say(indented("\n".join(lines)) + "\n" if lines else "")


def say_target_faults(targets: Mapping[str, TargetRecord]) -> None:
    for name, target in targets.items():
        if target.start_error:
            say(f"ERROR  {name} could not start", "bold red", stderr=True)
            say(indented(target.start_error) + "\n", stderr=True)
        for incident in target.incidents:
            say(f"ERROR  {name}, outside any one case", "bold red")
            say(indented(incident) + "\n")


def say_ending(file: Results | Timings, page: Path, data: Path, *, all_targets: bool) -> None:
    if all_targets:
        say_not_installed(file.not_installed)
    if not file.complete:
        say("\nInterrupted. What was finished is kept, marked incomplete.", "yellow")
    say(f"\nReport: {page}\nData:   {data}")


def say_tally(results: Results) -> None:
    tally = results.tally()
    total = sum(tally.values(), Counter[str]())
    columns = [label for label in LABELS if total[label] or label not in ("crash", "timeout")]
    rows = []
    for name, target in results.targets.items():
        version = target.release.removeprefix(f"{name.partition('==')[0]} ")
        counts = [*(tally[name][label] for label in columns), target.not_run]
        rows.append((name, version, *(count or "" for count in counts)))
    table(("target", "version", *columns, "not run"), rows, numeric=len(columns) + 1)
    for name, target in results.targets.items():
        if target.never_sent:
            features = "; ".join(target.never_sent)
            reason = f"as the contract {target.contract} does not cover them"
            say(f"Some features were not tested on {name}, {reason}: {features}.")
    _say_only_one_hot(results)
    say_no_memory(results)
    if known := counts_by_kind(results):
        say(f"The known failures come from {known}.")
    say_why_it_fails(results)


def _say_only_one_hot(results: Results) -> None:
    others = [result for result in results.results if not results.cases[result.case].is_one_hot]
    tried = {result.target for result in others if result.outcome}
    if names := dict.fromkeys(result.target for result in others if result.target not in tried):
        line = f"The cases of operations other than one-hot are unsupported on {in_words(names)}."
        say(line, "dim")
