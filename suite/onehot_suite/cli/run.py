"""`onehot-suite run`."""

from argparse import Namespace

from onehot_suite.cli import interrupts, summary, terminal
from onehot_suite.cli.choosing import chosen_cases, chosen_targets
from onehot_suite.cli.progress import showing_progress
from onehot_suite.errors import Status
from onehot_suite.faults.alone import try_alone
from onehot_suite.faults.grouping import group_failures
from onehot_suite.loading.corpus import Corpus
from onehot_suite.loading.selection import HUGE
from onehot_suite.report.reading import Runs
from onehot_suite.report.writing import write_report
from onehot_suite.runner.run import run, status
from onehot_suite.runner.target_run import DEFAULT_TIMEOUT, Options
from onehot_suite.stored.files import claim_folder, folder_for
from onehot_suite.text import counted


def main(arguments: Namespace) -> Status:
    corpus, cases = chosen_cases(arguments)
    targets = chosen_targets(arguments)
    options = Options(
        deviations=corpus.deviations,
        excuse=not arguments.no_deviations,
        timeout=arguments.timeout,
        core_only_if_slow=not (arguments.full or corpus.files or arguments.k),
        strict=arguments.strict,
    )
    with claim_folder(arguments.out), interrupts.calling(options.cancel.set):
        with showing_progress() as progress:
            results = run(corpus, cases, targets, options, progress)
        for record in results.targets.values():
            record.rerun_with = _rerun_with(arguments, corpus)
        group_failures(results, cases, targets)
        try_alone(results, cases, targets, options)
        folder = folder_for(arguments.out, complete=results.complete)
        results.save(data := folder / "results.json")
        page = write_report(Runs.of([results]), folder)

    summary.say_failures(results)
    summary.say_own_cases(results)
    summary.say_stale(results)
    summary.say_release_differences(results, targets)
    summary.say_target_faults(results.targets)
    summary.say_tally(results)
    if not arguments.k and (huge := len(corpus.cases) - len(cases)):
        terminal.say(f"Not run: {counted(huge, 'case')} of several GiB. Add -k {HUGE} to run them.")
    summary.say_ending(results, page, data, all_targets=not arguments.target)
    return status(results)


def _rerun_with(arguments: Namespace, corpus: Corpus) -> list[str]:
    flags = {
        "--no-deviations": arguments.no_deviations,
        f"--timeout={arguments.timeout:g}": arguments.timeout != DEFAULT_TIMEOUT,
        f"--device={arguments.device}": arguments.device != "cpu",
        f"--python={arguments.python}": arguments.python is not None,
    }
    files = sorted(map(str, corpus.deviation_files))
    return files + [flag for flag, given in flags.items() if given]
