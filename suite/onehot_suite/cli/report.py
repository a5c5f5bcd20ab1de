"""`onehot-suite report`."""

from argparse import Namespace

from onehot_suite.api.reporting import report
from onehot_suite.cli import interrupts
from onehot_suite.cli.terminal import say
from onehot_suite.errors import Status
from onehot_suite.report.reading import read
from onehot_suite.stored.files import claim_folder


def main(arguments: Namespace) -> Status:
    files = [read(path) for path in dict.fromkeys(arguments.files)]
    with claim_folder(arguments.out), interrupts.ignored():
        say(f"Report: {report(files, arguments.out)}")
    return Status.OK
