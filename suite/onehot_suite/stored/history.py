"""`history.json`. Fields may be added to a format; none may be removed or change its meaning."""

from typing import Any, Literal

from onehot_suite.spec.verdict import FAILURES
from onehot_suite.stored.files import Stored, StoredFile
from onehot_suite.stored.results import Result

ChangeKind = Literal["fixed", "regressed", "changed"]


def kind_of_change(old: Result, new: Result) -> ChangeKind:
    """A call that one of the two could not make was neither mended nor broken."""
    if old.outcome and new.outcome and (old.verdict in FAILURES) != (new.verdict in FAILURES):
        return "fixed" if old.verdict in FAILURES else "regressed"
    return "changed"


class Change(Stored):
    before: str
    after: str
    """The next release that can be installed."""
    kind: ChangeKind
    cases: list[str]
    outcomes: dict[str, tuple[str, str]] = {}
    """For each case, a few words on what it gave before and after."""
    answers: dict[str, tuple[str, str]] = {}
    """For each case, the output or the error's message before and after."""


class ReleaseRecord(Stored):
    version: str
    date: str = ""
    packages: dict[str, str] = {}
    """Every version that it ran with. Empty if the bisection had no need to run it."""


class Skipped(Stored):
    releases: str
    """A version, or the range in which they lie."""
    reason: str
    asked: bool = True
    """False for a yanked release, and beyond an end of the range that the user left open."""


class History(StoredFile):
    format: Literal[1]
    target: str
    changes: list[Change]
    releases: list[ReleaseRecord] = []
    """Oldest first, without those that were skipped."""
    skipped: list[Skipped] = []
    flaky: list[str] = []
    """Cases that gave two outcomes on one release, so that a change in them means nothing."""
    worse: list[str] = []
    """Cases that begin to fail in some release, or that it stops taking."""
    not_tried: list[str] = []
    """The user's own cases that were not tried on the last release, or all if none was."""
    cases: int = 0
    environment: dict[str, Any] = {}
    complete: bool = True
