"""The table of verdicts: what the contract asks for, against what the target did."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass, field

from onehot_suite.judging.checking import Mismatch
from onehot_suite.judging.observing import observe_error
from onehot_suite.results import Expected, Outcome, Symptom, Verdict
from onehot_targets.interface import Misconduct, Refusal, Unsupported


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    outcome: Outcome | None
    symptom: Symptom | None = None
    detail: str = ""
    expected: Expected | None = field(default=None, compare=False)


Attempt = Callable[[], tuple[Outcome, Mismatch | None]]


def judge(
    expected: Expected, outside: str | None, attempt: Attempt, control: Callable[[], object]
) -> Judgement:
    """`attempt` makes the call and checks its value; `control` makes it without its faults."""
    try:
        # First, as an error can spoil the process for every later call.
        baseline = _refusal_of(control) if expected.kind == "error" else None
        try:
            outcome, mismatch = attempt()
        except Refusal as refusal:
            return _raised(expected, outside, observe_error(refusal), baseline)
    except Unsupported as reason:
        return Judgement("unsupported", None, detail=str(reason))
    except Misconduct as misconduct:
        outcome = Outcome(kind="error", type=misconduct.symptom, message=str(misconduct))
        return Judgement("fail", outcome, misconduct.symptom, str(misconduct))
    except Exception as error:
        outcome = Outcome(kind="error", type=type(error).__name__, message=traceback.format_exc())
        return Judgement("fail", outcome, "suite-error", f"the call could not be judged: {error}")
    return _returned(expected, outcome, mismatch)


def _refusal_of(control: Callable[[], object]) -> Outcome | None:
    try:
        control()
    except Refusal as refusal:
        return observe_error(refusal)
    return None


def _raised(
    expected: Expected, outside: str | None, outcome: Outcome, baseline: Outcome | None
) -> Judgement:
    if outside:
        return Judgement("unsupported", outcome, detail=f"outside the contract: {outside}")
    if expected.kind == "undefined":
        return Judgement("undefined", outcome, detail=expected.reason)
    if expected.kind == "value":
        return Judgement("fail", outcome, "error", f"expected a value, got {outcome.headline}")
    if baseline is None:
        return Judgement("pass", outcome)
    detail = f"raised, but also with the fault taken out: {baseline.headline}"
    return Judgement("fail", baseline, "error", detail)


def _returned(expected: Expected, outcome: Outcome, mismatch: Mismatch | None) -> Judgement:
    if mismatch and mismatch.symptom != "accepted-as-class":
        return Judgement("fail", outcome, mismatch.symptom, mismatch.detail)
    if expected.kind == "value":
        return Judgement("pass", outcome)
    if expected.kind == "undefined":
        return Judgement("undefined", outcome, detail=expected.reason)
    detail = f"expected an error, as {expected.reason}; got {outcome.behaviour}"
    return Judgement("fail", outcome, mismatch.symptom if mismatch else "accepted", detail)
