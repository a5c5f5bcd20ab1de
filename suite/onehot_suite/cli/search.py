"""`onehot-suite search`."""

import itertools
import math
from argparse import Namespace
from pathlib import Path

from onehot_suite.api.choosing import check_operation
from onehot_suite.cli import interrupts
from onehot_suite.cli.choosing import chosen_targets
from onehot_suite.cli.terminal import say
from onehot_suite.engine.corpus import load, with_shipped_deviations
from onehot_suite.engine.target_run import Options
from onehot_suite.engine.targets import ChosenTarget
from onehot_suite.engine.worker import CouldNotStart
from onehot_suite.errors import InputError, Status
from onehot_suite.explore.calls import as_case
from onehot_suite.explore.drawing import stream
from onehot_suite.explore.finding_files import file_stems, write_finding
from onehot_suite.explore.search import Finding, Search
from onehot_suite.spec.describing import describe_call
from onehot_suite.stored.files import claim_folder, folder_for
from onehot_suite.text import counted, indented
from onehot_targets.operands import Operation

_DEFAULT_SECONDS = 60
_FEWEST_CALLS = 5
_CALLS_SHOWN = 3


def main(arguments: Namespace) -> Status:
    deviations = with_shipped_deviations(load(arguments.deviation_files)).deviations
    if arguments.operation is not None:
        check_operation(arguments.operation)
    plan = {each: _operations(each, arguments.operation) for each in chosen_targets(arguments)}
    if not (targets := [target for target, operations in plan.items() if operations]):
        raise InputError(f"--operation: no installed target has {arguments.operation}")
    seconds = arguments.seconds or (math.inf if arguments.examples else _DEFAULT_SECONDS)
    worst = Status.OK
    options = Options(deviations, excuse=arguments.deviations, timeout=arguments.timeout)
    with claim_folder(arguments.out):
        for target in targets:
            search = Search(target, options)
            stem = file_stems(targets)[target.name]
            drawn = stream(arguments.seed, target.contract, plan[target])
            calls = itertools.islice(drawn, arguments.examples)
            try:
                search.run(calls, seconds / len(targets))
            except CouldNotStart as error:
                say(f"ERROR  {target.name} could not start", "bold red", stderr=True)
                say(indented(str(error)), stderr=True)
                _save(search, target, folder_for(arguments.out, complete=False) / stem)
                worst = max(worst, Status.COULD_NOT_START)
                continue
            except BaseException:
                _save(search, target, folder_for(arguments.out, complete=False) / stem)
                raise
            _save(search, target, arguments.out / stem)
            worst = max(worst, _conclude(search, target))
    return worst


def _operations(target: ChosenTarget, wanted: Operation | None) -> tuple[Operation, ...]:
    if wanted is None:
        return ("one_hot",) if target.entry.unadapted else target.operations
    if wanted in target.operations:
        target.check_has_rules(wanted)
        return (wanted,)
    if target.named:
        raise InputError(f"--operation: {target.name} has no {wanted}")
    return ()


def _save(search: Search, target: ChosenTarget, stem: Path) -> None:
    with interrupts.ignored():
        paths = [
            write_finding(finding, target, stem.with_name(f"{stem.name}-{number}"))
            for number, finding in enumerate(search.findings, 1)
        ]
    for finding, path in zip(search.findings, paths, strict=True):
        _say_finding(finding, target, path)


def _conclude(search: Search, target: ChosenTarget) -> Status:
    incidents = search.incidents
    if not search.findings and (search.made < _FEWEST_CALLS or not search.right_values):
        right = counted(search.right_values, "right value")
        tested = f"it ran {counted(search.made, 'call')}, and gave {right}"
        needed = f"a search needs {_FEWEST_CALLS} calls and a right value to mean anything"
        incidents = [*incidents, f"{tested}: {needed}"]
    for incident in incidents:
        say(f"ERROR  {target.name}, outside any one call", "bold red")
        say(indented(incident) + "\n")
    found = counted(len(search.findings), "finding")
    say(f"{target.name}: {found} in {counted(search.examples, 'example')}")
    if any(finding.result.symptom == "suite-error" for finding in search.findings):
        return Status.SUITE_FAULT
    return Status.UNEXPECTED if search.findings or incidents else Status.OK


def _say_finding(finding: Finding, target: ChosenTarget, path: Path) -> None:
    *earlier, last = finding.calls
    lines = [f"after {describe_call(as_case(call))}" for call in earlier[-_CALLS_SHOWN:]]
    lines += [describe_call(as_case(last)), finding.result.detail]
    if not finding.confirmed:
        lines += ["It is flaky: the same calls in a fresh process do not always show it."]
        lines += [f"calls:  {path}"]
    else:
        lines += [f"It fails {finding.needs}."] if finding.needs else []
        script = path.with_suffix(".py") if finding.script else "none, as it did not show the fault"
        lines += [f"case:   {path}", f"script: {script}"]
    say(f"FOUND  {target.name}  {finding.symptom[0]}", "bold red")
    say(indented("\n".join(lines)) + "\n")
