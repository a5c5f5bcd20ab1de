"""A Python that can run a worker, and what is installed in it."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from packaging.version import Version

from onehot_suite.errors import InputError, argument
from onehot_suite.spec.loading.manifests import TARGETS_FOLDER, distributions_of
from onehot_targets.worker.versions import UNKNOWN, installed_versions

OLDEST_PYTHON, OLDEST_NUMPY = "3.9", "1.23"
_ANSWER_SECONDS = 30
_FLAGS = {
    "own": (),
    "user": ("-B",),  # Not even bytecode is written into a user's environment.
    "release": ("-I",),  # PYTHONPATH could put another release in the place of the one named.
}


@dataclass(frozen=True)
class Environment:
    python: Path
    origin: Literal["own", "user", "release"]

    def command(self, script: str) -> list[str]:
        """What runs a file of the worker's folder here."""
        return self.running(TARGETS_FOLDER / "worker" / script)

    def running(self, path: Path) -> list[str]:
        return [str(self.python), "-u", *_FLAGS[self.origin], str(path)]

    def versions(self, modules: Iterable[str]) -> dict[str, str]:
        """Those of the modules that are installed, and that of Python."""
        folders = [Path(each) for each in sys.path if str(each).endswith("-packages")]
        folders += self.python.parent.parent.glob("lib/python*/site-packages")
        changed = tuple(folder.stat().st_mtime_ns for folder in folders if folder.exists())
        return dict(_versions(self, tuple(modules), changed))


OWN = Environment(Path(sys.executable), "own")


def environment_of(given: Path | None) -> Environment:
    """`given` is a Python, or the virtual environment or conda prefix that holds one."""
    if given is None:
        return OWN
    place = argument("python", given)
    path = Path(os.path.expanduser(given))  # noqa: PTH111 - pathlib raises on an unknown user.
    if path.is_dir() and not (path := path / "bin" / "python").exists():
        raise InputError(f"{place}: this folder has no bin/python")
    # Never resolved: the link is what makes a virtual environment.
    python = Path(shutil.which(path) or path).absolute()
    said = _ask([str(python), "--version"], place)
    if not (found := re.match(r"Python (\d+\.\d+)", said)):
        raise InputError(f"{place}: this is not a Python. Name an environment's bin/python.")
    if Version(found[1]) < Version(OLDEST_PYTHON):
        raise InputError(f"{place}: {found[0]} is older than {OLDEST_PYTHON}")
    environment = Environment(python, "user")
    numpy = environment.versions(["numpy"]).get("numpy")
    if numpy is None or (numpy != UNKNOWN and Version(numpy) < Version(OLDEST_NUMPY)):
        has = f"NumPy {numpy}" if numpy else "no NumPy"
        raise InputError(f"{place}: it has {has}, and needs {OLDEST_NUMPY} or later")
    return environment


@cache
def _versions(environment: Environment, modules: tuple[str, ...], _: object) -> dict[str, str]:
    """The last argument changes with an install, as between two cells of a notebook."""
    packages = {module: distributions_of(module) for module in modules}
    if environment.origin == "own":
        return installed_versions(packages)
    said = _ask([*environment.command("versions.py"), json.dumps(packages)], environment.python)
    for line in said.splitlines():
        if line.startswith("{") and '"python": ' in line:
            return dict(json.loads(line))
    raise InputError(f"{environment.python}: cannot list its packages: {said[-500:]}")


def _ask(command: list[str], place: object) -> str:
    try:
        ran = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=_ANSWER_SECONDS,
        )
    except OSError as error:
        raise InputError(f"{place}: cannot run it as a Python: {error.strerror}") from None
    except subprocess.TimeoutExpired:
        raise InputError(f"{place}: it gave no answer within {_ANSWER_SECONDS} s") from None
    return ran.stdout.decode(errors="replace").strip()
