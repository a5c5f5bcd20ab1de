"""`onehot-suite run`."""

from argparse import Namespace

from onehot_suite.api.running import run
from onehot_suite.cli import summary
from onehot_suite.cli.arguments import keywords
from onehot_suite.cli.progress import Terminal
from onehot_suite.errors import Status


def main(arguments: Namespace) -> Status:
    ran = run(**keywords(arguments), monitor=Terminal())
    results, folder = ran.data, ran.folder or arguments.out
    summary.say_failures(results)
    summary.say_own_cases(results)
    summary.say_stale(results)
    summary.say_release_differences(results)
    summary.say_target_faults(results.targets)
    summary.say_tally(results)
    page, data = folder / "index.html", folder / "results.json"
    summary.say_ending(results, page, data, all_targets=not arguments.target)
    return ran.status
