"""The targets that a command line names."""

from argparse import Namespace

from onehot_suite.api.choosing import choose_targets
from onehot_suite.cli.terminal import notify
from onehot_suite.engine.targets import ChosenTarget


def chosen_targets(arguments: Namespace) -> list[ChosenTarget]:
    return choose_targets(
        None if arguments.target == [] else arguments.target,
        notify,
        arrays=arguments.arrays,
        device=arguments.device,
        python=arguments.python,
    )
