"""Searches one target for calls on which it breaks its contract."""

import re
import threading
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pydantic import ValidationError

from onehot_suite.faults.drawing import Fields, as_case
from onehot_suite.faults.shrinking import shrink
from onehot_suite.judge.prepared_case import PreparedCase
from onehot_suite.judge.verdicts import Judgement
from onehot_suite.runner.deviations import TargetDeviations
from onehot_suite.runner.supervisor import Supervisor
from onehot_suite.runner.targets import ChosenTarget
from onehot_suite.schema.call_properties import properties_of
from onehot_suite.schema.deviation import Deviation
from onehot_suite.stored.results import Result

_CALLS_PER_WORKER = 2000
"""Bounds the calls that must be replayed to find which one damaged a worker."""
_SHRINK_GRACE_SECONDS = 10


@dataclass(frozen=True)
class Finding:
    fields: Fields
    prepared: PreparedCase
    result: Result
    judgement: Judgement

    @property
    def symptom(self) -> tuple[str | None, str]:
        """The symptom, and an error's words without the numbers and types of this one call."""
        outcome = self.result.outcome
        words = outcome.headline if outcome and self.result.symptom == "error" else ""
        return self.result.symptom, re.sub(r"\S*\d\S*", "", words)[:80]

    def covers(self, other: "Finding") -> bool:
        """The same symptom, on a call that has everything that is odd about this one."""
        same = self.symptom == other.symptom
        return same and (
            bool(self.symptom[1]) or _oddities(self.prepared) <= _oddities(other.prepared)
        )


class Search:
    def __init__(
        self, target: ChosenTarget, deviations: Sequence[Deviation], timeout: float
    ) -> None:
        self._target, self._timeout = target, timeout
        self._known = TargetDeviations(target, deviations, excuse=True)
        self._fields: dict[str, Fields] = {}
        self._failures: list[Finding] = []
        self._deadline = 0.0
        self.findings: list[Finding] = []
        self.incidents: list[str] = []
        self.examples = self.made = self.right_values = self.declined = 0

    def run(self, calls: Iterable[Fields], seconds: float) -> None:
        launcher = self._target.launcher(self._timeout, threading.Event())
        with Supervisor(launcher, self._report, replay_always=False) as self._supervisor:
            self._deadline = time.monotonic() + seconds  # A framework can take long to start.
            self.incidents = self._supervisor.incidents
            for fields in calls:
                self._try(fields)
                self.examples += 1
                if len(self._fields) >= _CALLS_PER_WORKER:
                    self._new_worker()
                self._examine_failures()
                if time.monotonic() > self._deadline:
                    break
            self._new_worker()
            self._examine_failures()

    def _new_worker(self) -> None:
        self._supervisor.settle()
        self._fields.clear()

    def _try(self, fields: Fields, *, alone: bool = False) -> PreparedCase | None:
        prepared = self._target.prepare(as_case(fields, f"search/{len(self._fields)}"))
        if (
            prepared.adapted.impossible
            or self._known.kills_worker(prepared)
            or self._would_die(prepared)
        ):
            return None
        self._fields[prepared.id] = fields
        (self._supervisor.isolate if alone else self._supervisor.submit)(prepared)
        return prepared

    def _would_die(self, prepared: PreparedCase) -> bool:
        deaths = [f for f in self.findings if f.result.verdict in ("crash", "timeout")]
        return any(set() < _oddities(death.prepared) <= _oddities(prepared) for death in deaths)

    def _report(self, prepared: PreparedCase, judgement: Judgement, printed: str) -> None:
        result = self._known.result(prepared, judgement, printed)
        self.made += result.outcome is not None
        self.right_values += result.verdict == "pass" and prepared.expectation.kind == "value"
        self.declined += result.declined
        if result.unexpected:
            self._failures.append(Finding(self._fields[prepared.id], prepared, result, judgement))

    def _examine_failures(self) -> None:
        while self._failures:
            failure = self._failures.pop(0)
            if not any(finding.covers(failure) for finding in self.findings):
                smallest = self._shrink(failure)
                if not any(finding.covers(smallest) for finding in self.findings):
                    self.findings = [f for f in self.findings if not smallest.covers(f)]
                    self.findings.append(smallest)

    def _shrink(self, failure: Finding) -> Finding:
        smallest = failure
        alone = failure.result.detail.startswith("returned")  # Its damage shows only at exit.

        def still_fails(fields: Fields) -> bool:
            nonlocal smallest
            if time.monotonic() > self._deadline + _SHRINK_GRACE_SECONDS:
                return False
            try:
                prepared = self._try(fields, alone=alone)
            except ValidationError:  # A simpler type may not hold the values.
                return False
            for seen in self._failures:
                if seen.prepared is prepared and seen.symptom == failure.symptom:
                    self._failures.remove(seen)
                    smallest = seen
                    return True
            return False

        shrink(failure.fields, still_fails)
        return smallest


def _oddities(prepared: PreparedCase) -> set[str]:
    call, oddities = prepared.adapted.sent, properties_of(prepared.adapted.sent) - {"vector"}
    if prepared.adapted.layout != "dense":
        oddities.add(prepared.adapted.layout)
    if call.dtype.name not in (prepared.contract.signature.default_dtype, call.indices.dtype.name):
        oddities.add("other-output-type")
    return oddities
