"""The known failures of a run, counted by their causes."""

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from onehot_suite.spec.verdict import SILENT, effect_of
from onehot_suite.stored.results import CauseRecord, DeviationRecord, Result, Results
from onehot_suite.text import counted, in_words

NO_CAUSE = "unsorted"
NOUNS = {
    "bug": "distinct bug",
    "documented": "documented limit",
    "disputed": "disputed reading",
    NO_CAUSE: "unsorted deviation",
}
"""A deviation need not name a cause."""
SORTED_BY = "A language model sorted the suite's own list of faults into their kinds."
_ELSEWHERE = "outside one-hot"
_EFFECTS = (
    SILENT,
    "memory corruption",
    "crash",
    "hang",
    "crash or hang",
    "error or wrong answer",
    "malformed result",
    "needless error",
    "missing type support",
)
"""The worst first."""
_UNSEEN = ("memory corruption", "missing type support")
"""The effects that only the deviation can tell, as no symptom shows them."""
_GITHUB_THREAD = re.compile(r"\b([\w-]+/[\w.-]+)#(\d+)")


@dataclass(frozen=True)
class Example:
    """Of one deviation on one target."""

    result: Result
    effect: str
    cases: int


@dataclass(frozen=True)
class ShownCause:
    id: str
    record: CauseRecord | None
    deviations: dict[str, DeviationRecord]
    results: list[Result]
    operations: list[str]

    @property
    def is_one_hots(self) -> bool:
        """It shows in one-hot, whatever other operations it reaches."""
        return "one_hot" in self.operations

    @property
    def kind(self) -> str:
        return self.record.kind if self.record else NO_CAUSE

    @property
    def noun(self) -> str:
        return NOUNS[self.kind].removeprefix("distinct ")

    @property
    def heading(self) -> str:
        """Such as "Distinct bugs". Those of the other operations are listed apart."""
        kinds = f"{NOUNS[self.kind].capitalize()}s"
        return kinds if self.is_one_hots else f"{kinds} {_ELSEWHERE}"

    @property
    def title(self) -> str:
        return (self.record or next(iter(self.deviations.values()))).title

    @property
    def effects(self) -> list[str]:
        """All that its results show, the worst first."""
        return self._effects(self.results)

    @property
    def effect(self) -> str:
        return in_words(self.effects, "or")

    @property
    def targets_by_effect(self) -> dict[str, list[str]]:
        """One cause can give a wrong answer on one target, and crash another."""
        targets: dict[str, list[str]] = defaultdict(list)
        for target in self.targets:
            effects = self._effects(result for result in self.results if result.target == target)
            targets[in_words(effects, "or")].append(target)
        return targets

    @property
    def threads(self) -> dict[str, str]:
        """The address of its upstream thread and of those that its basis cites, with a name."""
        if not self.record:
            return {}
        cited = {
            f"https://github.com/{repository}/issues/{number}": f"{repository}#{number}"
            for repository, number in _GITHUB_THREAD.findall(self.record.basis)
        }
        has_own = self.record.upstream.startswith(("https://", "http://"))
        return ({self.record.upstream: self.record.upstream} if has_own else {}) | cited

    @property
    def targets(self) -> list[str]:
        return list(dict.fromkeys(result.target for result in self.results))

    def results_of(self, deviation: str) -> list[Result]:
        """With the deviation's own example first, if that showed it."""
        its = (result for result in self.results if result.deviation == deviation)
        return sorted(its, key=lambda result: result.case != self.deviations[deviation].case)

    def cases_of(self, deviation: str) -> list[str]:
        return list(dict.fromkeys(result.case for result in self.results_of(deviation)))

    def examples_of(self, deviation: str) -> list[Example]:
        """One for each target that showed it."""
        by_target: dict[str, list[Result]] = defaultdict(list)
        for result in self.results_of(deviation):
            by_target[result.target].append(result)
        return [
            Example(its[0], in_words(self._effects(its), "or"), len(its))
            for its in by_target.values()
        ]

    def _effects(self, results: Iterable[Result]) -> list[str]:
        effects = {_effect(each, self.deviations[str(each.deviation)]) for each in results}
        return sorted(effects, key=lambda effect: (_severity(effect), effect))


def _effect(result: Result, deviation: DeviationRecord) -> str:
    if result.symptom is None or deviation.effect in _UNSEEN:
        return deviation.effect
    return effect_of(result.symptom)


def shown_causes(results: Results, target: str | None = None) -> list[ShownCause]:
    """One-hot's first, then bugs first, and among them silent wrong answers first."""
    known: dict[str, list[Result]] = defaultdict(list)
    for result in (each for each in results.results if target in (None, each.target)):
        if result.label == "known" and (deviation := results.deviations.get(str(result.deviation))):
            known[deviation.cause or str(result.deviation)].append(result)
    causes = []
    for name, its in known.items():
        deviations = {str(r.deviation): results.deviations[str(r.deviation)] for r in its}
        named = any(deviation.cause for deviation in deviations.values())
        record = results.causes.get(name) if named else None
        operations = list(dict.fromkeys(results.cases[result.case].operation for result in its))
        causes.append(ShownCause(name, record, deviations, its, operations))
    return sorted(causes, key=_rank)


def _rank(cause: ShownCause) -> tuple[bool, int, int, str]:
    kind = list(NOUNS).index(cause.kind)
    return not cause.is_one_hots, kind, _severity(cause.effects[0]), cause.id


def by_heading(results: Results) -> dict[str, list[ShownCause]]:
    sections: dict[str, list[ShownCause]] = defaultdict(list)
    for cause in shown_causes(results):
        sections[cause.heading].append(cause)
    return sections


def counts_by_kind(results: Results, target: str | None = None) -> str:
    """Such as "2 distinct bugs (1 silent) and 1 documented limit". Empty if none showed."""
    causes = shown_causes(results, target)
    own, others = (_counts([c for c in causes if c.is_one_hots is each]) for each in (True, False))
    if not others:
        return own
    return f"{own} in one-hot, and from {others} {_ELSEWHERE}" if own else f"{others} {_ELSEWHERE}"


def _counts(causes: list[ShownCause]) -> str:
    silent = sum(cause.kind == "bug" and SILENT in cause.effects for cause in causes)
    parts = [
        counted(count, NOUNS[kind]) + (f" ({silent} silent)" if kind == "bug" else "")
        for kind, count in Counter(cause.kind for cause in causes).items()
    ]
    return in_words(parts)


def causes_table(causes: list[ShownCause]) -> pd.DataFrame:
    rows = [
        (
            *(cause.kind, cause.id, cause.title, cause.effect, ", ".join(cause.targets)),
            cause.cases_of(next(iter(cause.deviations)))[0],
            *((cause.record.basis, cause.record.upstream) if cause.record else ("", "")),
            ", ".join(cause.operations),
        )
        for cause in causes
    ]
    columns = ["kind", "cause", "title", "effect", "targets", "example", "basis", "upstream"]
    return pd.DataFrame(rows, columns=[*columns, "operations"])


def deviations_table(results: Results) -> pd.DataFrame:
    rows = [
        (
            *(deviation.effect, name, deviation.title, deviation.reason),
            ", ".join(dict.fromkeys(r.target for r in cause.results if r.deviation == name)),
            *(len(cause.cases_of(name)), cause.cases_of(name)[0], releases(deviation)),
            *(cause.id, cause.kind),
        )
        for cause in shown_causes(results)
        for name, deviation in cause.deviations.items()
    ]
    columns = ["effect", "deviation", "fault", "reason", "targets", "cases", "example", "releases"]
    return pd.DataFrame(rows, columns=[*columns, "cause", "kind"])


def repro_command(result: Result) -> str:
    target = result.target.partition(" #")[0]
    return shlex.join(["onehot-suite", "repro", result.case, "--target", target])


def _severity(effect: str) -> int:
    return _EFFECTS.index(effect) if effect in _EFFECTS else len(_EFFECTS)


def releases(deviation: DeviationRecord) -> str:
    """Where it is known to begin and to end."""
    ends = (("since", deviation.introduced_in), ("fixed in", deviation.fixed_in))
    return ", ".join(dict.fromkeys(f"{end} {v}" for end, its in ends for v in its.values()))
