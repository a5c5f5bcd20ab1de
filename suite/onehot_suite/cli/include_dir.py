"""`onehot-suite include-dir`."""

from argparse import Namespace
from importlib.resources import files
from pathlib import Path

from onehot_suite.errors import Status


def main(arguments: Namespace) -> Status:
    print(Path(str(files("onehot_targets") / "include" / "onehot_suite.h")).parent)
    return Status.OK
