"""Finds the releases at which outcomes change, by bisection."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from onehot_suite.spec.verdict import FAILURES
from onehot_suite.stored.history import Change, ChangeKind, kind_of_change
from onehot_suite.stored.results import Result


class Unusable(Exception):
    """A release cannot be installed, or cannot be run."""


@dataclass(frozen=True)
class ReleaseRun:
    results: dict[str, Result]
    packages: dict[str, str]


Run = Callable[[str, Sequence[str], int], ReleaseRun]
"""Runs cases on a version, for the first or the second time. It may raise `Unusable`."""


class Bisection:
    """Holds what is found so far, so that an interrupted search loses nothing."""

    def __init__(self, versions: Sequence[str], cases: Sequence[str], run: Run) -> None:
        self._versions, self._cases, self._run = list(versions), cases, run
        self.runs: dict[str, ReleaseRun] = {}
        self.skipped: dict[str, str] = {}
        self.flaky: set[str] = set()
        self._neighbours: list[tuple[str, str]] = []

    def search(self) -> None:
        oldest = next(filter(self._is_usable, self._versions), None)
        newest = next(filter(self._is_usable, reversed(self._versions)), None)
        if oldest and newest:
            self._bisect(oldest, newest)

    def changes(self) -> list[Change]:
        found = []
        for before, after in self._neighbours:
            old, new = self.runs[before].results, self.runs[after].results
            kinds: dict[ChangeKind, list[str]] = defaultdict(list)
            for case in self._differing(before, after):
                kinds[kind_of_change(old[case], new[case])].append(case)
            for kind, cases in sorted(kinds.items(), reverse=True):
                change = Change(before=before, after=after, kind=kind, cases=cases)
                change.outcomes = {c: (old[c].in_brief, new[c].in_brief) for c in cases}
                change.answers = {c: (_answer(old[c]), _answer(new[c])) for c in cases}
                found.append(change)
        return found

    def worse(self) -> list[str]:
        """The cases that begin to fail in some release, or that it stops taking."""
        found = set()
        for before, after in self._neighbours:
            for case in self._differing(before, after):
                old, new = (self.runs[each].results[case].verdict for each in (before, after))
                if any(new in bad and old not in bad for bad in (FAILURES, ("unsupported",))):
                    found.add(case)
        return sorted(found)

    def not_tried_on_newest(self) -> list[str]:
        newest = max(self.runs, key=self._versions.index, default=None)
        results = self.runs[newest].results if newest else {}
        return [
            case
            for case, result in results.items()
            if result.verdict == "unsupported" or result.outcome is None or result.cut_short
        ]

    def _bisect(self, before: str, after: str) -> None:
        if not (differing := self._differing(before, after)):
            return
        between = self._versions[self._versions.index(before) + 1 : self._versions.index(after)]
        by_distance = sorted(between, key=lambda v: abs(between.index(v) - (len(between) - 1) / 2))
        if middle := next(filter(self._is_usable, by_distance), None):
            self._bisect(before, middle)
            self._bisect(middle, after)
            return
        for version in (before, after):  # Uninitialised memory or a race is no release's change.
            first, second = self.runs[version].results, self._run(version, differing, 2).results
            self.flaky |= {c for c in differing if not first[c].has_outcome_of(second[c])}
        self._neighbours.append((before, after))

    def _differing(self, before: str, after: str) -> list[str]:
        old, new = self.runs[before].results, self.runs[after].results
        steady = (case for case in self._cases if case not in self.flaky)
        return [case for case in steady if not old[case].has_outcome_of(new[case])]

    def _is_usable(self, version: str) -> bool:
        if version not in self.runs and version not in self.skipped:
            try:
                self.runs[version] = self._run(version, self._cases, 1)
            except Unusable as reason:
                self.skipped[version] = str(reason)
        return version in self.runs


def _answer(result: Result) -> str:
    if (outcome := result.outcome) is None:
        return result.detail
    if outcome.kind != "value":
        return outcome.headline
    return f"{outcome.dtype}, shape {tuple(outcome.shape or ())}: {outcome.contents}"
