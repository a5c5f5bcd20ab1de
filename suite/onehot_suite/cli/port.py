"""`onehot-suite port`."""

from argparse import Namespace
from collections import Counter

from onehot_suite.cli import summary
from onehot_suite.cli.choosing import chosen_cases, chosen_targets
from onehot_suite.cli.progress import showing_progress
from onehot_suite.cli.terminal import indented, say
from onehot_suite.errors import InputError, Status
from onehot_suite.faults.grouping import group_failures
from onehot_suite.loading.corpus import AnyCase
from onehot_suite.loading.manifests import manifests
from onehot_suite.report.changes import Change, changes
from onehot_suite.report.workarounds import workarounds
from onehot_suite.runner.run import run, status
from onehot_suite.runner.target_run import CORE, Options
from onehot_suite.runner.targets import ChosenTarget
from onehot_suite.schema.case import Case
from onehot_suite.stored.results import Results
from onehot_suite.text import counted

_EXAMPLES = 3


def main(arguments: Namespace) -> Status:
    corpus, cases = chosen_cases(arguments)
    targets = chosen_targets(arguments, [arguments.source, arguments.destination])
    source, destination = targets[0], targets[-1]
    if not (corpus.files or arguments.k):  # An engine's pipelines are no part of a model.
        whole = arguments.full or not any(target.entry.slow for target in targets)
        cases = [c for c in cases if isinstance(c, Case) and (whole or CORE in c.tags)]
    options = Options(corpus.deviations, timeout=arguments.timeout, needs_a_pass=False)
    with showing_progress() as progress:
        results = run(corpus, cases, targets, options, progress)

    summary.say_target_faults(results.targets)
    if status(results) in (Status.INTERRUPTED, Status.COULD_NOT_START):
        return status(results)
    summary.say_no_memory(results)
    if not results.results or any(r.symptom == "bad-expect" for r in results.results):
        return _say_problems(results, cases, targets)
    compared = sum(r.target == source.name and r.outcome is not None for r in results.results)
    if not compared:
        raise InputError(f"{source.name} can make none of these calls: {results.results[0].detail}")

    groups = changes(results, source.name, destination.name)
    changed = sum(map(len, groups))
    say(f"{source.name} -> {destination.name}: {changed} of {counted(compared, 'case')} change.")
    for group in groups:
        _say_group(group, results, source.name, every=bool(corpus.files))
    _say_adaptations(results, source.name, destination.name)
    if any(isinstance(case, Case) and case.output_type is None for case in cases):
        _say_default_types(source, destination)
    _say_workarounds(groups, destination)
    made = Counter(result.case for result in results.results if result.outcome)
    is_untried = max(made.values()) < len(targets)
    if is_untried and not groups:
        say(f"\nNothing was compared, as {destination.name} can make none of these calls.")
    too_large = any(target.no_memory for target in results.targets.values())
    worst = _say_problems(results, cases, targets, failures=not groups)
    return worst or (Status.UNEXPECTED if groups or is_untried or too_large else Status.OK)


def _say_problems(
    results: Results, cases: list[AnyCase], targets: list[ChosenTarget], *, failures: bool = True
) -> Status:
    """Both sides may go wrong in the same way, which is no change."""
    if status(results):
        say()
        if failures:
            group_failures(results, cases, targets)
            summary.say_failures(results)
    summary.say_own_cases(results)
    return status(results)


def _say_group(group: list[Change], results: Results, source: str, *, every: bool) -> None:
    first = group[0]
    say(
        f"\n{'SILENT' if first.silent else 'LOUD':<6}  {first.kind}",
        "bold red" if first.silent else "bold",
    )
    shown = group[: 20 if every else _EXAMPLES]
    for change in shown:
        say(indented(f"{change.sentence} ({source}: {change.before})"))
        say(indented(f"  {change.case}: {results.cases[change.case].call}"), "dim")
    if len(group) > len(shown):
        say(indented(f"and {len(group) - len(shown)} more"))


def _say_adaptations(results: Results, source: str, destination: str) -> None:
    before = {r.case: r.adapted for r in results.results if r.target == source}
    after = (r for r in results.results if r.target == destination)
    steps = Counter(step for r in after for step in r.adapted if step not in before.get(r.case, ()))
    if steps:
        listed = ", ".join(f"{step} in {counted(number, 'case')}" for step, number in steps.items())
        say(f"\nNot counted above: {destination} takes these only once they are adapted: {listed}.")


def _say_default_types(source: ChosenTarget, destination: ChosenTarget) -> None:
    defaults = [target.contract.signature.default_dtype for target in (source, destination)]
    if defaults[0] != defaults[1]:
        old, new = (name.replace("index", "that of the indices") for name in defaults)
        say(f"\nNot counted above: the default output type goes from {old} to {new}.")


def _say_workarounds(groups: list[list[Change]], destination: ChosenTarget) -> None:
    if before := {change.before for group in groups for change in group if change.negative}:
        entry = destination.entry
        in_model = manifests()[entry.folder].all_off_in_model if entry.exports else ""
        for workaround in workarounds(before, in_model):
            say(f"\n{workaround.aim}\n{indented(workaround.code)}")
