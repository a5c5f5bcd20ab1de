"""The known failures of a run, counted by their causes."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import pandas as pd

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
SORTED_BY = "A language model sorted the shipped causes."
_SILENT = "silent wrong answer"
_ELSEWHERE = "outside one-hot"
_EFFECTS = (
    _SILENT,
    "memory corruption",
    "crash or hang",
    "error or wrong answer",
    "malformed result",
    "needless error",
    "missing type support",
)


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
    def heading(self) -> str:
        """Such as "Distinct bugs". Those of the other operations are listed apart."""
        kinds = f"{NOUNS[self.kind].capitalize()}s"
        return kinds if self.is_one_hots else f"{kinds} {_ELSEWHERE}"

    @property
    def title(self) -> str:
        return (self.record or next(iter(self.deviations.values()))).title

    @property
    def effect(self) -> str:
        """The worst that its deviations have."""
        return min((deviation.effect for deviation in self.deviations.values()), key=_severity)

    @property
    def targets(self) -> list[str]:
        return list(dict.fromkeys(result.target for result in self.results))

    def results_of(self, deviation: str) -> list[Result]:
        """With the deviation's own example first, if that showed it."""
        its = (result for result in self.results if result.deviation == deviation)
        return sorted(its, key=lambda result: result.case != self.deviations[deviation].case)

    def cases_of(self, deviation: str) -> list[str]:
        return list(dict.fromkeys(result.case for result in self.results_of(deviation)))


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
    return sorted(
        causes,
        key=lambda c: (not c.is_one_hots, list(NOUNS).index(c.kind), _severity(c.effect), c.id),
    )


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
    silent = sum(cause.kind == "bug" and cause.effect == _SILENT for cause in causes)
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


def _severity(effect: str) -> int:
    return _EFFECTS.index(effect) if effect in _EFFECTS else len(_EFFECTS)


def releases(deviation: DeviationRecord) -> str:
    """Where it is known to begin and to end."""
    ends = (("since", deviation.introduced_in), ("fixed in", deviation.fixed_in))
    return ", ".join(dict.fromkeys(f"{end} {v}" for end, its in ends for v in its.values()))
