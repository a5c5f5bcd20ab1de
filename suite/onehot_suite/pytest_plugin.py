"""The options of `pytest --pyargs onehot_suite.conformance`. It loads with every pytest."""

from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("onehot-suite")
    group.addoption(
        "--onehot-target",
        action="append",
        default=[],
        metavar="T",
        help="a target, as for `onehot-suite run`; repeat for more (default: all installed)",
    )
    group.addoption(
        "--onehot-arrays",
        default="numpy",
        metavar="FRAMEWORK",
        help="whose tensors your own function gets, as with `onehot-suite run --arrays`",
    )
    group.addoption(
        "--onehot-operation",
        metavar="NAME",
        help="only the cases of one operation, as with `onehot-suite run --operation`",
    )
    group.addoption(
        "--onehot-python",
        type=Path,
        metavar="PATH",
        help="run every target with this Python, as `onehot-suite run --python` does",
    )
    group.addoption(
        "--onehot-no-deviations",
        action="store_true",
        help="let known failures fail, as `onehot-suite run --no-deviations` does",
    )
    group.addoption(
        "--onehot-strict",
        action="store_true",
        help="fail on a stale deviation, as `onehot-suite run --strict` does",
    )
    group.addoption(
        "--onehot-seed", type=int, default=0, metavar="N", help="of the sweep (default: 0)"
    )
    group.addoption(
        "--onehot-cases",
        action="append",
        default=[],
        metavar="FILE_OR_FOLDER",
        help="case files; repeat for more (default: the shipped cases)",
    )
