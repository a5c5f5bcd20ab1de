"""`onehot-suite run`."""

from argparse import Namespace

from onehot_suite.api.running import run
from onehot_suite.cli import summary
from onehot_suite.cli.progress import Terminal
from onehot_suite.cli.terminal import say
from onehot_suite.errors import Status


def main(arguments: Namespace) -> Status:
    monitor = Terminal()
    ran = run(
        arguments.target or None,
        arguments.files or None,
        select=arguments.k,
        arrays=arguments.arrays,
        out=arguments.out,
        deviations=not arguments.no_deviations,
        strict=arguments.strict,
        full=arguments.full,
        timeout=arguments.timeout,
        device=arguments.device,
        python=arguments.python,
        monitor=monitor,
    )
    results, folder = ran.data, ran.folder or arguments.out
    summary.say_failures(results)
    summary.say_own_cases(results)
    summary.say_stale(results)
    summary.say_release_differences(results)
    summary.say_target_faults(results.targets)
    summary.say_tally(results)
    for line in monitor.for_the_end:
        say(line)
    page, data = folder / "index.html", folder / "results.json"
    summary.say_ending(results, page, data, all_targets=not arguments.target)
    return ran.status
