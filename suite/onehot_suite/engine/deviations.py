"""Sets a judgement beside the known deviations, to make a result."""

import os
from collections.abc import Iterable, Sequence

from onehot_suite.engine.targets import ChosenTarget
from onehot_suite.judge import oracle
from onehot_suite.judge.caller import ExtraCall
from onehot_suite.judge.extra_calls import CIRCUMSTANCES
from onehot_suite.judge.outcomes import describe
from onehot_suite.judge.prepared_case import PreparedCase
from onehot_suite.judge.verdicts import Judgement
from onehot_suite.spec.call_properties import Measures
from onehot_suite.spec.describing import describe_call
from onehot_suite.spec.deviation import Deviation
from onehot_suite.spec.verdict import FAILURES
from onehot_suite.stored.results import CallRecord, Result


class TargetDeviations:
    """The deviations that hold for one target, in the release that it has."""

    def __init__(
        self, target: ChosenTarget, deviations: Sequence[Deviation], *, excuse: bool
    ) -> None:
        self._target, self._excuse = target, excuse
        entry = target.entry
        version = target.version_of(entry)
        held = f"{entry.name}@{target.named_contract}" if target.named_contract else entry.name
        versions = {target.name: version, held: version, entry.name: version}
        if entry.runtime and entry.parts:  # A composed route has the faults of both its parts.
            versions |= zip(entry.parts, (version, target.version_of(entry.runtime)), strict=True)
        # A framework's deviation was never claimed to show under another's contract.
        claiming = {target.name, held, *([entry.name] if entry.unadapted else [])}

        def holding(names: Iterable[str]) -> list[Deviation]:
            normal = {_normal(name): versions[name] for name in names}
            return [
                deviation
                for deviation in deviations
                if any(
                    _normal(name) in normal and deviation.covers(name, normal[_normal(name)])
                    for name in deviation.seen_in
                )
            ]

        self._deviations = holding(versions)
        self._claimed = {deviation.id for deviation in holding(claiming)}

    def applying_to(
        self, prepared: PreparedCase, extra: ExtraCall | None = None
    ) -> list[Deviation]:
        """Those that hold for the case's calls, or for the extra call in which it failed."""
        if not self._deviations:
            return []
        entry, calls = self._target.entry, prepared.calls()
        if extra:
            calls.append((extra.call, oracle.expect(extra.call, prepared.contract).kind))
        measured = [(Measures(call), kind) for call, kind in calls]
        return [
            deviation
            for deviation in self._deviations
            if any(
                condition.holds(name, measures, kind)
                for condition in deviation.when
                for name in (entry.name, *entry.parts)
                for measures, kind in measured
            )
        ]

    def kills_worker(self, prepared: PreparedCase) -> bool:
        return any(deviation.kills_worker for deviation in self.applying_to(prepared))

    def result(self, prepared: PreparedCase, judgement: Judgement, printed: str = "") -> Result:
        outcome, failure, extra = judgement.outcome, judgement.verdict in FAILURES, judgement.during
        applying = self.applying_to(prepared, extra) if self._excuse and outcome else []
        applying.sort(key=lambda deviation: not deviation.accepted)
        message = outcome.message if outcome else None
        matches = [
            next((d for d in applying if d.explains(symptom, message)), None)
            for symptom in (judgement.symptom, *judgement.also)
        ]
        explaining = [each for each in matches if each] if all(matches) else []
        # On a user's own case, one that they have not accepted explains and does not excuse.
        refused = [each for each in explaining if prepared.own and not each.accepted]
        match = next((each.id for each in (*refused, *explaining)), None)
        claimed = [d for d in applying if d.id in self._claimed and not d.intermittent]
        # A fault of a later call of a series may not show once the first has been refused.
        is_plain = prepared.adapted.sent.site is None and not prepared.later
        # Its conditions were drawn round the written cases, and may hold for more than fails.
        as_seen = self._target.device == "cpu" and is_plain and not prepared.is_generated
        gone = match is None and not failure and as_seen
        detail, failed_call = judgement.detail, ""
        if extra:
            detail = f"{CIRCUMSTANCES[extra.purpose]}: {detail}"
        if extra and extra.call is not prepared.adapted.sent:
            failed_call = describe_call(extra.call)
        return Result(
            case=prepared.id,
            target=self._target.name,
            verdict=judgement.verdict,
            known=match is not None and not refused,
            adapted=list(prepared.adapted.steps) if outcome else [],
            outcome=outcome,
            expected=judgement.expected,
            symptom=judgement.symptom,
            detail=detail,
            deviation=match,
            stale=[deviation.id for deviation in claimed] if gone else [],
            chatter=printed if failure and match is None else "",
            chosen=prepared.chosen() if outcome else {},
            failed_call=failed_call,
            declined=judgement.declined,
            flaky=judgement.flaky,
            cut_short=judgement.cut_short,
            expect_under=prepared.expect_under if outcome else "",
            calls=list(judgement.calls),
            extra=_extra_call(prepared, judgement),
            difference=judgement.difference,
        )


def _extra_call(prepared: PreparedCase, judgement: Judgement) -> CallRecord | None:
    extra, outcome = judgement.during, judgement.outcome
    if extra is None or any(call.failed for call in judgement.calls):
        return None
    return CallRecord(
        expected=describe(oracle.expect(extra.call, prepared.contract), with_values=True),
        # A value in `outcome` is that of the case's own call.
        outcome=judgement.gave if outcome and outcome.kind == "value" else outcome,
        failed=True,
        circumstance=CIRCUMSTANCES[extra.purpose],
    )


def _normal(name: str) -> str:
    """`./kernel.py:f` is `kernel.py:f`."""
    return os.path.realpath(name) if ":" in name else name
