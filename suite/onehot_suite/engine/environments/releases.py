"""Asks the package index, through uv and so with the user's settings, what releases there are."""

import re
import sys
import tempfile
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from packaging.version import Version

from onehot_suite.engine.environments.uv import WHEELS_ONLY, Unavailable, run_uv
from onehot_suite.errors import InputError
from onehot_suite.stored.history import Skipped

_FINAL_ALONE = ("--no-deps", "--prerelease=disallow")
_NOTHING_MATCHES = re.compile(
    r".*cause: Because (there is no version of \S+|only \S+ is available"
    r"|only the following versions of \S+ are available:( \S+\d\S*)+)"
    r" and you require \S+, we can conclude that your requirements are unsatisfiable\."
    r"( hint: [^:]*pre-releases weren't enabled \(try: \S+)*"
)
"""uv's answer if the index has no such release. Any other answer may hide one."""


@dataclass(frozen=True)
class Release:
    version: str
    uploaded: datetime | None
    """None if the index does not say."""


def solve(
    wanted: Sequence[str],
    beside: Sequence[str] = (),
    options: Sequence[str] = ("--no-deps",),
    python: str = sys.executable,
    resolution: str = "highest",
) -> dict[str, Release]:
    """What uv would install. `wanted` overrules the other packages: TensorFlow pins Keras.

    The resolution is always stated, as the user's own is meant for their project.
    """
    with tempfile.TemporaryDirectory() as folder:
        lock, overrides = Path(folder, "pylock.toml"), Path(folder, "overrides.txt")
        overrides.write_text("\n".join(wanted))
        files = ("-", "--overrides", overrides, "--output-file", lock, "--python", python)
        policy = (WHEELS_ONLY, "--no-universal", f"--resolution={resolution}")
        run_uv(["pip", "compile", *files, *policy, *options], given="\n".join([*wanted, *beside]))
        packages = tomllib.loads(lock.read_text(encoding="utf-8")).get("packages")
    if not packages:
        raise InputError(f"your settings for uv leave out {' and '.join(wanted)}")
    found = {}
    for package in packages:
        times = [wheel["upload-time"] for wheel in package["wheels"] if "upload-time" in wheel]
        found[package["name"]] = Release(package["version"], max(times, default=None))
    return found


def find_release(package: str, version: str, python: str = sys.executable) -> Release:
    try:
        [release] = solve([f"{package}=={version}"], python=python).values()
    except Unavailable as error:
        if not _NOTHING_MATCHES.fullmatch(error.in_one_line):
            raise
        sides = (("<=", "highest"), (">", "lowest"))
        near = (_final(f"{package}{sign}{_public(version)}", python, how) for sign, how in sides)
        if names := " and ".join(release.version for release in near if release):
            raise Unavailable(f"{error}\nThe nearest releases: {names}.") from None
        raise
    return release


def list_releases(
    package: str, first: str | None, last: str | None
) -> tuple[list[Release], list[Skipped]]:
    """The two ends and the final releases between them, oldest first, and what uv cannot take."""
    releases: list[Release] = []
    skipped: list[Skipped] = []
    for version in filter(None, (first, last)):
        try:
            releases += solve([f"{package}=={version}"]).values()
        except Unavailable as error:
            if _NOTHING_MATCHES.fullmatch(error.in_one_line):
                find_release(package, version)  # A slip in typing: it names the nearest.
            skipped.append(Skipped(releases=version, reason=error.in_one_line))
    if first and last and _public(first) == _public(last):  # Two builds of one release.
        return releases, skipped

    below = last
    while True:
        release = _final(_between(package, first, below))
        above = release.version if release else first
        if reason := _obstacle(_between(package, above, below)):
            asked = bool(above and below) and not _is_only_yanked(reason)
            ends = ",".join(sign + end for sign, end in ((">", above), ("<", below)) if end)
            skipped.append(Skipped(releases=ends or "all", reason=reason, asked=asked))
        if not release:
            return sorted(releases, key=lambda each: Version(each.version)), skipped
        releases.append(release)
        below = release.version


def _public(version: str) -> str:
    """Without a label such as +cpu, which only == may be given."""
    return Version(version).public


def _between(package: str, above: str | None, below: str | None) -> str:
    """It does not use >, which would leave out 1.0.post1 with 1.0."""
    ends = ((">=", above), ("!=", above), ("<", below))
    return package + ",".join(sign + _public(end) for sign, end in ends if end)


def _final(
    requirement: str, python: str = sys.executable, resolution: str = "highest"
) -> Release | None:
    with suppress(Unavailable):
        [release] = solve([requirement], (), _FINAL_ALONE, python, resolution).values()
        return release
    return None


def _obstacle(gap: str) -> str | None:
    """uv's reason, if releases may lie in a range in which it takes none."""
    try:
        solve([gap], (), _FINAL_ALONE)
    except Unavailable as error:
        if not _NOTHING_MATCHES.fullmatch(error.in_one_line):
            return error.in_one_line
    return None


def _is_only_yanked(reason: str) -> bool:
    """Its makers withdrew it, so nobody gets it without naming it."""
    return "yanked" in reason and not re.search("wheel|Python|hint:", reason)
