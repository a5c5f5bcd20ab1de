"""Searches one target for calls on which it breaks its contract."""

import re
import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

from pydantic import ValidationError

from onehot_suite.engine.deviations import TargetDeviations
from onehot_suite.engine.supervisor import Supervisor
from onehot_suite.engine.target_run import Options
from onehot_suite.engine.targets import ChosenTarget
from onehot_suite.explore.calls import Fields, as_case
from onehot_suite.explore.conditions import conditions
from onehot_suite.explore.shrinking import fewest, shrink
from onehot_suite.judge.prepared_case import PreparedCase
from onehot_suite.judge.verdicts import Judgement
from onehot_suite.repro.script import PATIENCE_SECONDS, failing_script
from onehot_suite.spec.call_properties import oddities_of
from onehot_suite.stored.results import Result
from onehot_suite.text import counted, in_words

_CALLS_PER_WORKER = 2000
"""Bounds the calls that must be replayed to find which one damaged a worker."""
_SHRINK_GRACE_SECONDS = 10
_REPEATS = 3
_MAX_REPLAYS = 80
"""For one finding. Each costs a new worker."""


@dataclass(frozen=True)
class Finding:
    calls: list[Fields]
    """What one worker was asked, up to the failure."""
    prepared: PreparedCase
    result: Result
    judgement: Judgement
    confirmed: bool = False
    """These calls, and no others, showed it in a fresh worker."""
    script: str | None = None
    """A standalone script that was seen to fail."""
    needs: str = ""
    """The conditions under which it shows, in words."""

    @property
    def symptom(self) -> tuple[str | None, str]:
        """The symptom, and an error's words without the numbers and types of this one call."""
        outcome = self.result.outcome
        words = outcome.headline if outcome and self.result.symptom == "error" else ""
        return self.result.symptom, re.sub(r"\S*\d\S*", "", words)[:80]

    def covers(self, other: "Finding") -> bool:
        """The same symptom, on a call that has everything that is odd about this one."""
        same = self.symptom == other.symptom and _same_operation(self.prepared, other.prepared)
        is_simpler = not other.confirmed or (self.confirmed and len(self.calls) <= len(other.calls))
        return (same and is_simpler) and (
            bool(self.symptom[1]) or _oddities(self.prepared) <= _oddities(other.prepared)
        )


class Search:
    def __init__(
        self, target: ChosenTarget, options: Options, *, with_scripts: bool = True
    ) -> None:
        self._target, self._options, self._with_scripts = target, options, with_scripts
        deviations = options.deviations if options.excuse else []
        self._known = TargetDeviations(target, deviations, excuse=True)
        self._fields: dict[str, Fields] = {}
        self._failures: list[Finding] = []
        self._deadline = 0.0
        self._gave_up = False
        """Shrinking the failure at hand was cut short, so it may have more than it needs."""
        self.findings: list[Finding] = []
        self.incidents: list[str] = []
        self.examples = self.made = self.right_values = 0

    def run(self, calls: Iterable[Fields], seconds: float) -> None:
        launcher = self._target.launcher(self._options.timeout, self._options.cancel)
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
            while self._failures:
                self._examine_failures()
                self._new_worker()

    def _new_worker(self) -> None:
        incidents = len(self.incidents)
        self._supervisor.settle()
        # A death at exit that no one call repeats may need several.
        if self.incidents[incidents:] and (found := self._replay(self._evidence())):
            del self.incidents[incidents:]
            self._failures.append(found)
        self._fields.clear()

    def _evidence(self) -> list[Fields]:
        return [self._fields[each.id] for each in self._supervisor.evidence]

    def _try(self, fields: Fields) -> PreparedCase | None:
        prepared = self._target.prepare(as_case(fields, f"search/{len(self._fields)}"))
        if not self._can_try(prepared) or self._would_die(prepared):
            return None
        self._fields[prepared.id] = fields
        self._supervisor.submit(prepared)
        return prepared

    def _can_try(self, prepared: PreparedCase) -> bool:
        return not (prepared.adapted.impossible or self._known.kills_worker(prepared))

    def _would_die(self, prepared: PreparedCase) -> bool:
        deaths = [f for f in self.findings if f.result.verdict in ("crash", "timeout")]
        alike = (death.prepared for death in deaths if _same_operation(death.prepared, prepared))
        return any(set() < _oddities(death) <= _oddities(prepared) for death in alike)

    def _report(self, prepared: PreparedCase, judgement: Judgement, printed: str) -> None:
        result = self._known.result(prepared, judgement, printed)
        self.made += result.outcome is not None
        self.right_values += result.verdict == "pass" and prepared.expectation.kind == "value"
        if result.unexpected:
            self._failures.append(Finding(self._evidence(), prepared, result, judgement))

    def _examine_failures(self) -> None:
        while self._failures:
            failure, self._gave_up = self._failures.pop(0), False
            if (
                self._is_new(failure)
                and self._is_new(smallest := self._shrink(failure))
                and self._is_new(found := self._confirm(smallest, failure))
            ):
                if found.confirmed:
                    found = replace(found, needs=self._needs(found))
                    found = self._with_script(found) if self._with_scripts else found
                self.findings = [*(f for f in self.findings if not found.covers(f)), found]

    def _is_new(self, failure: Finding) -> bool:
        return not any(finding.covers(failure) for finding in self.findings)

    @property
    def _has_time(self) -> bool:
        return time.monotonic() < self._deadline + _SHRINK_GRACE_SECONDS

    def _shrink(self, failure: Finding) -> Finding:
        """The last call, in the worker at hand. That is quick, but its earlier calls may matter."""
        smallest = failure

        def still_fails(fields: Fields) -> bool:
            nonlocal smallest
            self._gave_up |= not self._has_time
            try:
                prepared = None if self._gave_up else self._try(fields)
            except ValidationError:  # A simpler type may not hold the values.
                return False
            for seen in self._failures:
                if seen.prepared is prepared and seen.symptom == failure.symptom:
                    self._failures.remove(seen)
                    smallest = seen
                    return True
            return False

        if not _needs_a_fresh_worker(failure):
            shrink(failure.calls[-1], still_fails)
        return smallest

    def _confirm(self, smallest: Finding, first: Finding) -> Finding:
        """Finds the calls that show it in a fresh worker, and not just by luck."""
        found = self._replay(smallest.calls[-1:])
        if not found or _needs_a_fresh_worker(smallest):
            found = found or self._replay(smallest.calls) or self._replay(first.calls)
            found = found and self._shrink_afresh(found)
        is_slow = not self._target.entry.light or first.result.verdict == "timeout"
        if found and all(self._replay(found.calls) for _ in range(1 if is_slow else _REPEATS)):
            return found
        return replace(first, confirmed=False)

    def _needs(self, found: Finding) -> str:
        *earlier, last = found.calls
        neighbour = last.get("neighbour")
        # A neighbour is the first thing that shrinking tries to do without.
        if self._gave_up and not (neighbour and self._has_time and not earlier):
            return ""
        if neighbour:
            changed = in_words(key for key in neighbour if key != "keep_results")
            alive = ", while its result is alive" if neighbour.get("keep_results") else ""
            return f"only after a call that differs in its {changed}{alive}"
        if earlier or found.judgement.died_later:
            return f"only after {counted(len(earlier), 'earlier call')}" if earlier else ""

        is_quick = self._target.entry.light and found.result.verdict != "timeout"

        def fails(fields: Fields) -> bool | None:
            known = len(self._failures)
            try:
                prepared = self._try(fields) if is_quick or self._has_time else None
            except ValidationError:
                return None
            seen, self._failures[known:] = self._failures[known:], []
            return any(each.symptom == found.symptom for each in seen) if prepared else None

        needs = conditions(last, found.prepared.contract.signature, fails)
        return needs if is_quick or self._has_time else ""

    def _with_script(self, found: Finding) -> Finding:
        cases = [self._target.prepare(as_case(fields)) for fields in found.calls]
        seconds = self._options.timeout if found.result.verdict == "timeout" else PATIENCE_SECONDS
        script = failing_script(cases, self._target, found.judgement.during, seconds)
        return replace(found, script=script)

    def _shrink_afresh(self, found: Finding) -> Finding:
        replays = 0

        def still_fails(calls: list[Fields]) -> bool:
            nonlocal found, replays
            replays += 1
            self._gave_up |= not self._has_time or replays > _MAX_REPLAYS
            seen = None if self._gave_up else self._replay(calls)
            if seen and seen.symptom == found.symptom:
                found = seen
            return found is seen

        def still_fails_with(place: int, fields: Fields) -> bool:
            return still_fails([*found.calls[:place], fields, *found.calls[place + 1 :]])

        if len(fewest(found.calls, still_fails)) > 1 and found.judgement.died_later:
            still_fails(found.calls[:-1])  # The last call may have no part in a death at exit.
        for place, fields in enumerate(found.calls):
            shrink(fields, partial(still_fails_with, place))
        return found

    def _replay(self, calls: list[Fields]) -> Finding | None:
        try:
            cases = [self._target.prepare(as_case(fields)) for fields in calls]
        except ValidationError:
            return None
        if (
            cases
            and all(map(self._can_try, cases))
            and (judgement := self._supervisor.replay(cases))
        ):
            result = self._known.result(cases[-1], judgement)
            if result.unexpected:
                return Finding(calls, cases[-1], result, judgement, confirmed=True)
        return None


def _needs_a_fresh_worker(failure: Finding) -> bool:
    """In the worker at hand, what an attempt leaves behind would sway the next."""
    return failure.judgement.died_later or "neighbour" in failure.calls[-1]


def _same_operation(one: PreparedCase, other: PreparedCase) -> bool:
    return one.adapted.sent.operation == other.adapted.sent.operation


def _oddities(prepared: PreparedCase) -> set[str]:
    call, oddities = prepared.adapted.sent, oddities_of(prepared.adapted.sent)
    oddities |= set(call.layouts) - {"dense"}
    if call.dtype.name not in (prepared.contract.signature.default_dtype, call.indices.dtype.name):
        oddities.add("other-output-type")
    return oddities
