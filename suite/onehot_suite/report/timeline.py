"""A target's history, in words and as the steps of a timeline."""

from collections import defaultdict
from dataclasses import dataclass
from typing import get_args

from onehot_suite.spec.verdict import Symptom
from onehot_suite.stored.history import Change, History, ReleaseRecord
from onehot_suite.stored.results import Results
from onehot_suite.text import counted, first_and_more

_WITHOUT_DETAIL = {"crash": "crashes", "timeout": "hangs", "unsupported": "cannot take the call"}
_WITH_DETAIL = {
    "pass": ("gives the right output", "raises ERROR, as it should"),
    "fail": ("gives a wrong output", "wrongly raises ERROR"),
    "undefined": ("gives an output where none is promised", "raises ERROR, which it may"),
    "unsupported": ("gives an output", "refuses the call with ERROR"),
}
_WRONG: dict[str, str] = {
    "extra-hot": "gives an extra hot element",
    "missing-hot": "leaves out a hot element",
    "moved-hot": "puts a hot element in the wrong place",
    "wrong-value": "gives a wrong value",
    "wrong-shape": "gives the wrong shape",
    "wrong-dtype": "gives the wrong type",
    "accepted": "gives an output where it should raise",
    "accepted-as-class": "gives a class where it should raise",
}


@dataclass(frozen=True)
class Group:
    """The cases of a change that went from one sort of outcome to another."""

    outcomes: tuple[str, str] | None
    cases: list[str]

    @property
    def how(self) -> str:
        if self.outcomes is None:
            return "the outcomes were not recorded"
        was, now = map(_in_words, self.outcomes)
        if was == now:
            return f"it {now}, and the output changes"
        return f"before, it {was}; after, it {now}"

    @property
    def before_and_after(self) -> tuple[str, str]:
        if self.outcomes is None:
            return "not recorded", "not recorded"
        was, now = map(_in_words, self.outcomes)
        return was, "gives another output" if was == now else now

    @property
    def sentence(self) -> str:
        return f"{first_and_more(self.cases)}: {self.how}"


@dataclass(frozen=True)
class Step:
    release: ReleaseRecord
    changes: list[Change]
    """Since the release before it."""


def _in_words(brief: str) -> str:
    """Spells out `Result.in_brief`, which is what a history stores."""
    verdict, _, detail = brief.removesuffix(")").partition(" (")
    if not detail:
        return _WITHOUT_DETAIL.get(verdict, verdict)
    gives, raises = _WITH_DETAIL.get(verdict, (brief, brief))
    is_value = detail == "a value" or detail in get_args(Symptom)
    if is_value:
        return _WRONG.get(detail, gives)
    return raises.replace("ERROR", f"the exception {detail}")


def groups(change: Change) -> list[Group]:
    """The largest first."""
    cases: dict[tuple[str, str] | None, list[str]] = defaultdict(list)
    for case in change.cases:
        cases[change.outcomes.get(case)].append(case)
    return sorted((Group(*each) for each in cases.items()), key=lambda group: -len(group.cases))


def faults_begun(history: History, change: Change, results: Results) -> list[str]:
    """The titles of the known faults that begin with it."""
    return [
        deviation.title
        for deviation in results.deviations.values()
        if change.kind == "regressed"
        and deviation.introduced_in.get(history.target) == change.after
    ]


def steps(history: History) -> list[Step]:
    """Every release that the file names, oldest first."""
    releases = {release.version: release for release in history.releases}
    for change in history.changes:
        for version in (change.before, change.after):
            releases.setdefault(version, ReleaseRecord(version=version))
    return [
        Step(release, [change for change in history.changes if change.after == version])
        for version, release in releases.items()
    ]


def scope(history: History) -> str:
    if not history.releases:
        return "the releases that were run are not recorded."
    first, last = history.releases[0], history.releases[-1]
    ran = sum(bool(release.packages) for release in history.releases)
    return (
        f"{counted(history.cases, 'case')} ran on {ran} of the "
        f"{counted(len(history.releases), 'release')} from {first.version} to {last.version}."
    )


def notes(history: History) -> list[str]:
    lines = [f"Skipped {each.releases}: {each.reason}" for each in history.skipped]
    if history.flaky:
        lines.append(f"Left out, as they vary on one release: {', '.join(history.flaky)}")
    if not history.complete:
        lines.append("It was interrupted, so changes may be missing.")
    return lines
