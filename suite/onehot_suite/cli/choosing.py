"""The cases and the targets that a command line names."""

from argparse import Namespace
from collections.abc import Sequence

from onehot_suite.cli.terminal import notify
from onehot_suite.runner.resolving import resolve
from onehot_suite.runner.targets import ChosenTarget


def chosen_targets(
    arguments: Namespace, names: Sequence[str] | None = None, *, for_timing: bool = False
) -> list[ChosenTarget]:
    """Call it once the rest of the input is checked, as an install can take minutes."""
    names = arguments.target if names is None else names
    return resolve(names, arguments.device, arguments.python, notify, for_timing=for_timing)
