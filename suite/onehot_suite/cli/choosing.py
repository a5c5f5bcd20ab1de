"""The cases and the targets that a command line names."""

from argparse import Namespace
from collections.abc import Sequence

from onehot_suite.cli.terminal import notify
from onehot_suite.errors import InputError
from onehot_suite.runner.registry import known_entries
from onehot_suite.runner.resolving import installed_targets, parse_target, resolve
from onehot_suite.runner.targets import ChosenTarget


def chosen_targets(
    arguments: Namespace, names: Sequence[str] | None = None, *, for_timing: bool = False
) -> list[ChosenTarget]:
    """Call it once the rest of the input is checked, as an install can take minutes."""
    names = arguments.target if names is None else names
    return resolve(names, arguments.device, arguments.python, notify, for_timing=for_timing)


def chosen_runtimes(arguments: Namespace, model_format: str) -> list[ChosenTarget]:
    """Those that `--on` names, or else every installed one that reads the format."""
    readers = [entry for entry in known_entries().values() if entry.reads == model_format]
    for name in arguments.on:
        target = parse_target(name)[0]
        if target.entry.reads != model_format:
            listed = ", ".join(entry.name for entry in readers)
            raise InputError(f"--on {name}: it does not read {model_format}. These do: {listed}.")
        if target.named_contract:
            raise InputError(f"--on {name}: name the contract with --from")
    if arguments.on:
        return resolve(arguments.on, "cpu", arguments.python, notify)
    return [t for t in installed_targets("cpu", arguments.python) if t.entry.reads == model_format]
