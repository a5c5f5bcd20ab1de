"""`onehot-suite targets`."""

from argparse import Namespace

from onehot_suite.cli import terminal
from onehot_suite.errors import Status
from onehot_suite.running.targets import known_entries, not_installed, resolve


def main(arguments: Namespace) -> Status:
    missing = not_installed()
    terminal.table(
        ("target", "kind", "contract", "version"),
        (
            (
                target.name,
                target.entry.kind,
                target.contract.name,
                "not installed" if target.name in missing else target.record().version,
            )
            for target in resolve(list(known_entries()))
        ),
    )
    terminal.say_not_installed(missing)
    return Status.OK
