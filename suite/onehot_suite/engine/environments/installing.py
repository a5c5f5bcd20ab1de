"""Makes an environment for a release, and keeps it in the cache."""

import fcntl
import hashlib
import shutil
import sys
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from pathlib import Path

from onehot_suite.engine.environments.interpreter import OLDEST_NUMPY, Environment
from onehot_suite.engine.environments.releases import Release, find_release, solve
from onehot_suite.engine.environments.uv import (
    WHEELS_ONLY,
    Notify,
    Unavailable,
    cache_folder,
    run_uv,
)
from onehot_suite.stored.files import prepare_folder

_SAME_DAY = timedelta(days=1)
"""The packages of one release, such as jax and jaxlib, are uploaded hours apart."""


def release_environment(
    pins: Mapping[str, str], companions: Sequence[str], notify: Notify, python: str = sys.executable
) -> Environment:
    """With the pinned packages, and with the companions and dependencies of the newest one's day.

    `python` is a path, or a version for uv to find.

    It is built under another name and then renamed, so the cache never shows a part of one.
    """
    name = "-".join(f"{package}-{version}" for package, version in pins.items())
    base = (sys.base_prefix, sys.version) if python == sys.executable else (python,)
    contents = repr((sorted(pins.items()), sorted(companions), *base))
    name += f"-{hashlib.sha256(contents.encode()).hexdigest()[:8]}"
    folder = cache_folder() / "environments" / name
    environment = Environment(folder / "bin" / "python", "release")
    if environment.python.exists():
        return environment

    releases = {
        package: find_release(package, version, python) for package, version in pins.items()
    }
    days = [release.uploaded for release in releases.values() if release.uploaded]
    what = " and ".join(f"{package} {release.version}" for package, release in releases.items())
    prepare_folder(folder.parent)
    with folder.with_name(f".{name}.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            notify(f"Waiting for another run that is installing {what}")
            fcntl.flock(lock, fcntl.LOCK_EX)
        if not environment.python.exists():
            if days:
                notify(f"Installing {what}, with the dependencies of {max(days):%Y-%m-%d}")
            else:
                notify(f"Installing {what}, with today's dependencies, as the index gives no dates")
            exact = [f"{package}=={release.version}" for package, release in releases.items()]
            beside = [f"numpy>={OLDEST_NUMPY}", *companions]
            chosen = _solve_as_of(max(days, default=None), exact, beside, python, notify)
            _build(folder, python, chosen, notify, lock.fileno())
    return environment


def _solve_as_of(
    day: datetime | None, exact: Sequence[str], beside: Sequence[str], python: str, notify: Notify
) -> dict[str, Release]:
    """A package that the index gives no dates for is taken as it is today."""
    cutoff = [f"--exclude-newer={(day + _SAME_DAY).isoformat()}"] if day else []
    undated: set[str] = set()
    while True:
        exempt = [f"--exclude-newer-package={name}=false" for name in sorted(undated)]
        try:
            return solve(exact, beside, ["--deps", *cutoff, *exempt], python)
        except Unavailable as error:
            if not (day and (more := error.undated - undated)):
                raise
            notify(f"  The index gives no dates for {', '.join(sorted(more))}, so today's is taken")
            undated |= more


def _build(
    folder: Path, python: str, chosen: Mapping[str, Release], notify: Notify, lock: int
) -> None:
    partial = folder.with_name(f".{folder.name}.partial")
    for leftover in (partial, folder):
        shutil.rmtree(leftover, ignore_errors=True)
    try:
        # uv holds the lock too, in case it outlives a parent that was killed.
        run_uv(
            ["venv", "--no-project", "--relocatable", "--python", python, partial],
            keep_open=[lock],
        )
        pins = partial / "pins.txt"
        pins.write_text("".join(f"{name}=={each.version}\n" for name, each in chosen.items()))
        # No cutoff is given here, as ours would take the place of the user's own.
        install = ("pip", "install", "--python", partial, WHEELS_ONLY, "--no-deps")
        run_uv([*install, "-r", pins, "--overrides", pins], notify=notify, keep_open=[lock])
        partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
