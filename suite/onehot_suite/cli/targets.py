"""`onehot-suite targets`."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from onehot_suite.cli import terminal
from onehot_suite.engine.environments.interpreter import environment_of
from onehot_suite.engine.registry import known_entries, not_installed
from onehot_suite.engine.resolving import parse_target
from onehot_suite.errors import Status
from onehot_targets.operands import Operation


def main(arguments: Namespace) -> Status:
    environment = environment_of(arguments.python)
    missing, entries = not_installed(environment), known_entries()
    rows = []
    for name, entry in entries.items():
        target = replace(parse_target(name)[0], environment=environment, named=False)
        record = target.record()
        version = "not installed" if name in missing else record.version
        rows.append((name, record.contract, version, _in_brief(target.operations), entry.about))
    terminal.table(("target", "contract", "version", "operations", "what it is"), rows)
    for model_format in dict.fromkeys(entry.exports for entry in entries.values() if entry.exports):
        exporters = ", ".join(e.name for e in entries.values() if e.exports == model_format)
        runtimes = ", ".join(e.name for e in entries.values() if e.reads == model_format)
        terminal.say(f"\nAs EXPORTER+RUNTIME, any of {exporters} runs on any of {runtimes}.")
    terminal.say_not_installed(missing)
    return Status.OK


def _in_brief(operations: Sequence[Operation]) -> str:
    lacked = [each for each in get_args(Operation) if each not in operations]
    if len(lacked) > len(operations):
        return ", ".join(operations)
    return f"all but {', '.join(lacked)}" if lacked else "all"
