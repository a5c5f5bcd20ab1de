"""`onehot-suite repro`."""

from argparse import Namespace

from onehot_suite.cli import summary
from onehot_suite.cli.choosing import chosen_targets
from onehot_suite.cli.terminal import say
from onehot_suite.engine.corpus import load_cases
from onehot_suite.engine.run import gather
from onehot_suite.engine.target_run import Options, TargetRun
from onehot_suite.errors import InputError, Status, unknown
from onehot_suite.repro.issue import issue
from onehot_suite.repro.script import PATIENCE_SECONDS, run_script, script
from onehot_suite.spec.case import SWEEP
from onehot_suite.spec.verdict import FAILURES
from onehot_suite.stored.files import claim_folder, write_text
from onehot_suite.stored.problems import status
from onehot_suite.text import indented

_PASSES = "It does not fail here. If it failed in a run, it needs other calls in the same process."


def main(arguments: Namespace) -> Status:
    corpus = load_cases(arguments.files)
    cases = {case.id: case for case in corpus.cases}
    if arguments.case.startswith(f"{SWEEP}/") and arguments.case not in cases:
        raise InputError("`run` shrinks a failure of the sweep to a file. Give that, and its id.")
    if not (case := cases.get(arguments.case)):
        raise InputError(unknown("case", arguments.case, cases))
    [target] = chosen_targets(arguments)
    options = Options(corpus.deviations, timeout=arguments.timeout, needs_a_pass=False)
    run = TargetRun(target, [case], options)
    run.execute()
    results = gather(corpus, [case], [run], options)
    summary.say_target_faults(results.targets)
    if status(results) in (Status.COULD_NOT_START, Status.SUITE_FAULT):
        for unjudged in run.results:
            say(unjudged.detail, stderr=True)
        return status(results)
    if not run.results or not run.results[0].outcome:
        reason = run.record.no_memory.get(case.id) or run.results[0].detail
        raise InputError(f"{target.name} cannot make the call of {case.id}: {reason}")

    [result], prepared = run.results, target.prepare(case)
    if result.symptom == "unmet-expect":
        raise InputError(
            f"{case.id}: {target.name} keeps its contract here, so there is no fault to reproduce. "
            f"It differs only from the case: {result.detail}"
        )
    seconds = arguments.timeout if result.verdict == "timeout" else PATIENCE_SECONDS
    source = script(prepared, target, run.failed_during.get(case.id), seconds)
    path, draft = arguments.out / "repro.py", arguments.out / "issue.md"
    with claim_folder(arguments.out):
        write_text(path, source)
        exit_status, printed = run_script(path, target)
        write_text(draft, issue(results, prepared, source, printed))

    failed = result.verdict in FAILURES
    say(f"{result.label.upper()}  {target.name}  {case.id}", "bold")
    say(indented(result.detail or _PASSES))
    say(f"\nScript: {path}\nIssue:  {draft}\nNothing was sent anywhere.")
    if exit_status == int(failed):
        shows = "It shows the failure" if failed else "It shows no failure"
        say(f"The script was run, and exits with {exit_status}. {shows}, as the suite does.")
        return Status.OK
    say(f"The script does not agree: it exits with {exit_status}.\n{indented(printed)}", "yellow")
    return Status.UNEXPECTED
