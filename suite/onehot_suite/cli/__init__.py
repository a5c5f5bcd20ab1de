"""The `onehot-suite` command. Each subcommand is a module, imported only when it is used."""

import errno
import importlib
import os
import signal
import sys
import traceback
from collections.abc import Sequence
from contextlib import suppress

from onehot_suite.cli.arguments import parse
from onehot_suite.cli.interrupts import raising_once
from onehot_suite.errors import InputError, Status, in_flags
from onehot_suite.text import printable

_NO_FINDING = "This says nothing of a target or a model."


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parse(argv)
    if signal.getsignal(signal.SIGCHLD) is signal.SIG_IGN:  # It would lose a worker's exit status.
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    module = f"onehot_suite.cli.{arguments.command.replace('-', '_')}"
    try:
        with raising_once(), in_flags():
            status = int(importlib.import_module(module).main(arguments))
            print(end="", flush=True)  # A write that failed at exit would get Python's own status.
            return status
    except KeyboardInterrupt:
        return Status.INTERRUPTED
    except BaseException as error:  # Python would exit with 1, which means a finding.
        status, message = _explain(error)
    for stream, text in ((sys.stdout, ""), (sys.stderr, printable(message))):
        try:
            print(text, end="\n" if text else "", file=stream, flush=True)
        except OSError:
            with suppress(OSError):  # What is still buffered would fail again at exit.
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    return status


def _explain(error: BaseException) -> tuple[Status, str]:
    if isinstance(error, InputError):
        return Status.BAD_INPUT, str(error)
    cause = error.__context__ if isinstance(error, SystemExit) else error  # rich exits on EPIPE.
    code = cause.errno if isinstance(cause, OSError) else None
    if code == errno.EPIPE:  # As under `| head`.
        return Status.BROKEN_PIPE, ""
    if code == errno.EIO:  # As on a closed terminal.
        return Status.INTERRUPTED, str(cause)
    if code == errno.ENOMEM or isinstance(error, MemoryError):
        advice = "Allow it more, or give it a smaller input."
        return Status.SUITE_FAULT, f"onehot-suite ran out of memory. {_NO_FINDING} {advice}"
    trace = "".join(traceback.format_exception(error))
    return Status.SUITE_FAULT, f"{trace}onehot-suite itself failed. {_NO_FINDING}"
