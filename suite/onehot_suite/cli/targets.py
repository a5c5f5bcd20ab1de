"""`onehot-suite targets`."""

from argparse import Namespace
from dataclasses import replace

from onehot_suite.cli import terminal
from onehot_suite.engine.environments.interpreter import OWN, users_environment
from onehot_suite.engine.registry import known_entries, not_installed
from onehot_suite.engine.resolving import parse_target
from onehot_suite.errors import Status


def main(arguments: Namespace) -> Status:
    environment = users_environment(arguments.python) if arguments.python else OWN
    missing, entries = not_installed(environment), known_entries()
    rows = []
    for name, entry in entries.items():
        record = replace(parse_target(name)[0], environment=environment).record()
        version = "not installed" if name in missing else record.version
        rows.append((name, record.contract, version, entry.about))
    terminal.table(("target", "contract", "version", "what it is"), rows)
    for model_format in dict.fromkeys(entry.exports for entry in entries.values() if entry.exports):
        exporters = ", ".join(e.name for e in entries.values() if e.exports == model_format)
        runtimes = ", ".join(e.name for e in entries.values() if e.reads == model_format)
        terminal.say(f"\nAs EXPORTER+RUNTIME, any of {exporters} runs on any of {runtimes}.")
    terminal.say_not_installed(missing)
    return Status.OK
