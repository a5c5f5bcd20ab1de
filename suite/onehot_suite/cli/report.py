"""`onehot-suite report`."""

from argparse import Namespace

from onehot_suite.cli import interrupts
from onehot_suite.cli.terminal import say
from onehot_suite.errors import Status
from onehot_suite.report.reading import Runs, read
from onehot_suite.report.writing import write_report
from onehot_suite.stored.files import claim_folder


def main(arguments: Namespace) -> Status:
    runs = Runs.of([read(path) for path in dict.fromkeys(arguments.files)])
    with claim_folder(arguments.out), interrupts.ignored():
        say(f"Report: {write_report(runs, arguments.out)}")
    return Status.OK
