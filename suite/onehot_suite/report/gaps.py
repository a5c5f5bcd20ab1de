"""What was not run or not timed, in sentences. A report says it before anything can mislead."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from onehot_suite.report.reading import Runs
from onehot_suite.spec.case import Labelled
from onehot_suite.spec.loading.manifests import manifests
from onehot_suite.spec.loading.selection import HUGE
from onehot_suite.stored.problems import problems
from onehot_suite.stored.results import Results, TargetRecord
from onehot_suite.stored.timings import Timings
from onehot_suite.text import counted, first_and_more, in_words


def not_run(runs: Runs, left_out: Sequence[Labelled] = ()) -> list[str]:
    """Whatever did not run, or went wrong outside any one case.

    `left_out` has the shipped cases that no target was given.
    """
    results = runs.results
    lines = []
    files: list[Results | Timings] = [results, *runs.timings]
    for file in files:
        if not file.complete:
            lines.append("A run was interrupted, so its results are incomplete.")
        for name, target in file.targets.items():
            lines += _of_target(runs.named(name), target)
    for problem in problems(results):
        if problem.kind in ("not tried", "corrupting") and (
            problem.case not in results.targets[problem.target].no_memory
        ):
            name = runs.named(problem.target)
            lines.append(f"Your case {problem.case} is not shown to work on {name}: {problem.text}")
    lines += unused_expects(results, runs.named)
    stale = {(runs.named(r.target), name) for r in results.results for name in r.stale}
    lines += [f"{target}: the deviation {name} is stale." for target, name in sorted(stale)]
    lines += [*_on_no_target(left_out), *_targets_left_out(results), *_on_some_targets(runs)]
    if results.not_installed:
        lines.append(f"These targets were not installed: {in_words(results.not_installed)}.")
    if any(file.targets for file in files) and not any(map(_used_a_gpu, files)):
        lines.append("Nothing ran on a GPU.")
    return list(dict.fromkeys(lines))


def _of_target(name: str, target: TargetRecord) -> Iterator[str]:
    if target.start_error:
        yield f"{name} could not start: {target.start_error}"
    yield from (f"{name}: {incident}" for incident in target.incidents)
    yield from (f"{name} did not run {case}: {why}." for case, why in target.no_memory.items())
    if target.declined:
        yield f"{name} declined what its contract covers: {'; '.join(target.declined)}."
    if target.never_sent:
        yield f"{name} was not tested with: {'; '.join(target.never_sent)}."


def _on_no_target(left_out: Sequence[Labelled]) -> Iterator[str]:
    huge = [case.id for case in left_out if HUGE in case.tags]
    if others := len(left_out) - len(huge):
        yield f"The selection left out {counted(others, 'shipped case')}."
    if huge:
        yield (
            f"No target ran {counted(len(huge), 'huge case')}, of several GiB each: "
            f'{in_words(huge)}. "-k {HUGE}" selects them.'
        )


def _targets_left_out(results: Results) -> Iterator[str]:
    """A run of a user's own cases or own kernel is not meant to cover them."""
    shipped = {name for manifest in manifests().values() for name in manifest.targets}
    ran = shipped.intersection(re.split("[@= ]", name)[0] for name in results.targets)
    others = shipped.difference(ran, results.not_installed)
    if ran and others and any(not case.own for case in results.cases.values()):
        yield (
            f"No case ran on {counted(len(others), 'other target')} of the suite. "
            '"onehot-suite targets" lists them all.'
        )


def _on_some_targets(runs: Runs) -> Iterator[str]:
    results = runs.results
    partial: dict[int, list[str]] = defaultdict(list)
    for name, missing in results.written_not_run().items():
        if missing:
            partial[missing].append(runs.named(name))
    if partial:
        (fewest, names), *others = sorted(partial.items())
        rest = "".join(f"; {count:,} on {in_words(its)}" for count, its in others)
        yield f"{counted(fewest, 'case')} did not run on {in_words(names)}{rest}."
    swept = results.swept()
    if not swept and any(not case.own for case in results.cases.values()):
        yield "The sweep of generated cases did not run."
    elif swept and (unswept := [runs.named(n) for n in results.targets if n not in swept]):
        yield f"The sweep did not run on {in_words(unswept)}."


def unused_expects(results: Results, named: Callable[[str], str] = str) -> list[str]:
    """Where an `expect` of the user's did not apply."""
    targets: dict[tuple[str, str], list[str]] = defaultdict(list)
    for result in results.results:
        if result.expect_under:
            targets[result.case, result.expect_under].append(named(result.target))
    cases: dict[tuple[str, str], list[str]] = defaultdict(list)
    for (case, contract), its in targets.items():
        cases[contract, in_words(its, "or")].append(case)
    return [
        f"The expect of {first_and_more(its)} did not apply to {names}, as it binds only the "
        f"targets that are judged by the contract {contract}."
        for (contract, names), its in cases.items()
    ]


def not_timed(timings: Timings, results: Results, most: int | None = None) -> list[str]:
    """Whole targets, `most` to a line. `timing_tables.untimed` has the single workloads."""
    timed = {timing.target for timing in timings.timings}
    failed = {name: t.start_error for name, t in timings.targets.items() if t.start_error}
    named = Runs(results, timings=[timings]).named
    every = (*results.targets, *timings.targets)
    explained = {*timed, *failed, *timings.left_out, *timings.not_installed}
    groups = {
        "are not timed by default, as no way to call them is fit for timing": timings.left_out,
        "were not installed": list(timings.not_installed),
        "have no timing in this run": [n for n in dict.fromkeys(every) if n not in explained],
    }
    lines = [] if _used_a_gpu(timings) else ["No GPU was timed."]
    lines += [f"{named(name)} could not start: {error}" for name, error in failed.items()]
    for why, its in groups.items():
        if names := list(map(named, its)):
            listed = first_and_more(names, most) if most and names[most:] else in_words(names)
            lines.append(f"These targets {why}: {listed}.")
    return lines


def _used_a_gpu(file: Results | Timings) -> bool:
    return not all(target.ran_on_cpu for target in file.targets.values())
