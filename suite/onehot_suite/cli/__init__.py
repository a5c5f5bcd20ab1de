"""The `onehot-suite` command. Each subcommand is a module, imported only when it is used."""

import importlib
import os
import signal
import sys
from collections.abc import Sequence

from onehot_suite.cli.arguments import parse
from onehot_suite.errors import InputError, Status
from onehot_suite.text import printable


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parse(argv)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # A cancelled CI job is a Ctrl-C.
    try:
        command = importlib.import_module(f"onehot_suite.cli.{arguments.command.replace('-', '_')}")
        return int(command.main(arguments))
    except InputError as error:
        print(printable(str(error)), file=sys.stderr)
        return Status.BAD_INPUT
    except KeyboardInterrupt:
        return Status.INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # As under `| head`.
        return Status.UNEXPECTED
