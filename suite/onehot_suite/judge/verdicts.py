"""The table of verdicts: what the contract asks for, against what the target did."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from onehot_suite.judge.caller import Declined, ExtraCall, Misused, Raised, SuiteFault
from onehot_suite.judge.comparison import Mismatch
from onehot_suite.judge.outcomes import error_outcome, not_refused, outcome_of, shareable
from onehot_suite.spec.verdict import FAILURES, Symptom, Verdict
from onehot_suite.stored.results import CallRecord, Difference, Expected, Outcome

PROGRAMMING_ERRORS = (
    *("NameError", "AttributeError", "ImportError", "SyntaxError"),
    *("RecursionError", "ReferenceError", "SystemError"),
)
"""Exceptions that point to a bug in the code, and so do not count as a refusal."""


@dataclass(frozen=True)
class Judgement:
    """A verdict, with its evidence."""

    verdict: Verdict
    outcome: Outcome | None
    symptom: Symptom | None = None
    detail: str = ""
    expected: Expected | None = field(default=None, compare=False)
    during: ExtraCall | None = None
    also: tuple[Symptom, ...] = ()
    """Other symptoms of the same output. The failure is known only if all of them are."""
    declined: bool = False
    flaky: bool = False
    died_later: bool = False
    """The call returned, and the worker died in a later call or at exit."""
    cut_short: bool = False
    """The first call of a series was refused, so the later ones were not made."""
    no_memory: bool = False
    """The call was not made, so this is no result."""
    calls: Sequence[CallRecord] = ()
    gave: Outcome | None = None
    """The output of the extra call in which it failed."""
    difference: Difference | None = None


Attempt = Callable[[], tuple[Outcome, Mismatch | None]]


def judge(
    expected: Expected,
    outside: str | None,
    attempt: Attempt,
    control: Callable[[], object],
    operation: str,
) -> Judgement:
    """`attempt` makes the call and checks its value; `control` makes it without its faults."""
    # First, as an error can spoil the process for every later call.
    baseline = _refusal_of(control) if expected.kind == "error" else None
    try:
        outcome, mismatch = attempt()
    except Raised as raised:
        return _raised(expected, outside, raised, baseline)
    return _returned(expected, outcome, mismatch, operation)


def judge_by_expect(
    expected: Expected,
    outside: str | None,
    attempt: Attempt,
    control: Callable[[], object],
    operation: str,
    *,
    wants_error: bool,
) -> Judgement:
    """For a case whose `expect` holds beside the contract. `attempt` checks a value by both."""
    if wants_error and (outside or expected.kind == "undefined"):
        # Outside the contract, the control call would be refused too.
        control = (lambda: None) if outside else control
        expected, outside = Expected(kind="error", reason="the case expects one"), None
    judgement = judge(expected, outside, attempt, control, operation)
    outcome = judgement.outcome
    if outcome is None or judgement.verdict in FAILURES:
        return judgement
    if outcome.kind == "error" and not wants_error:
        detail = f"expect gives a value, but this target raised {outcome.headline}"
        return Judgement("fail", outcome, "unmet-expect", detail)
    return Judgement("pass", outcome)


def judge_declined(declined: Declined, *, covered: bool, for_its_values: bool) -> Judgement:
    if not (covered or for_its_values):
        return Judgement("unsupported", None, detail=str(declined))
    failure = Judgement("fail", outcome_of(declined), "declined", during=declined.during)
    if for_its_values:
        detail = f"declined for the value of an index, of on or of off: {declined}"
        return replace(failure, detail=detail)
    detail = f"declined a type or shape that its contract covers: {declined}"
    return replace(failure, detail=detail, declined=True)


def judge_misuse(misuse: Misused) -> Judgement:
    return Judgement("fail", outcome_of(misuse), misuse.symptom, str(misuse), during=misuse.during)


def unjudged(fault: SuiteFault) -> Judgement:
    """It never passes, and no deviation can excuse it."""
    message = shareable(fault.traceback or str(fault))
    detail = f"the call could not be judged, by a fault of the suite or an adapter: {fault}"
    outcome = Outcome(kind="error", type=fault.type_name, message=message)
    return Judgement("fail", outcome, "suite-error", shareable(detail))


def _refusal_of(control: Callable[[], object]) -> Raised | None:
    try:
        control()
    except Raised as raised:
        return raised
    return None


def _raised(
    expected: Expected, outside: str | None, raised: Raised, baseline: Raised | None
) -> Judgement:
    outcome = error_outcome(raised)
    if outside and not raised.during:
        return Judgement("unsupported", outcome, detail=f"outside the contract: {outside}")
    in_later_call = raised.during is not None and raised.during.is_of_the_case
    if expected.kind == "undefined" and not in_later_call:
        return Judgement("undefined", outcome, detail=expected.reason)
    if expected.kind == "value" or baseline or in_later_call:
        raised = baseline or raised
        outcome = error_outcome(raised)
        detail = f"expected a value, got {outcome.headline}"
        return Judgement("fail", outcome, "error", detail, during=raised.during)
    if set(raised.bases) & set(PROGRAMMING_ERRORS):
        detail = (
            f"expected an error, as {expected.reason}, "
            f"but this one points to a bug in the code: {outcome.headline}"
        )
        return Judgement("fail", outcome, "accident", detail)
    return Judgement("pass", outcome)


def judge_mismatch(mismatch: Mismatch, outcome: Outcome) -> Judgement:
    return Judgement(
        *("fail", outcome, mismatch.symptom, mismatch.detail),
        during=mismatch.during,
        also=mismatch.also,
        gave=mismatch.gave,
        difference=mismatch.difference,
    )


def _returned(
    expected: Expected, outcome: Outcome, mismatch: Mismatch | None, operation: str
) -> Judgement:
    if mismatch and (mismatch.symptom != "accepted-as-class" or mismatch.during):
        return judge_mismatch(mismatch, outcome)
    if expected.kind == "value":
        return Judgement("pass", outcome)
    if expected.kind == "undefined":
        return Judgement("undefined", outcome, detail=expected.reason)
    detail = not_refused(expected.reason, outcome, operation)
    return Judgement("fail", outcome, mismatch.symptom if mismatch else "accepted", detail)
