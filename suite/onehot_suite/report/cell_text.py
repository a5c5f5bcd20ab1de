"""What one result says of each call: what the contract asks for, and what the target gave."""

import json
from typing import Any, NamedTuple

from onehot_suite.spec.verdict import FAILURES
from onehot_suite.stored.results import CaseRecord, Difference, Expected, Outcome, Result
from onehot_suite.text import counted

MAX_CHARACTERS = 400
NOT_SHOWN = "What is wrong does not show in this summary."
_NOT_MADE = "It was not made, as the case ended at an earlier call."
_ONLY_ONE_RECORDED = "This file of results keeps only one of the case's calls."


class CallText(NamedTuple):
    """The title and the arguments are empty for the case's own, only call."""

    title: str
    arguments: str
    expected: str
    actual: str


def calls_of(result: Result, case: CaseRecord) -> list[CallText]:
    """Empty where the verdict and its reason say it all."""
    if result.outcome is None:
        return []
    if result.calls and case.calls and result.verdict != "unsupported":
        return [*_series(result, case), *_extra(result, case)]
    if not (result.extra or result.failed_call):
        title = _ONLY_ONE_RECORDED if case.has_several_calls and not case.calls else ""
        failed = result.verdict in FAILURES
        texts = _texts(result.expected, result.outcome, result, case, failed=failed)
        return [CallText(title, "", *texts)]
    own = []
    if result.outcome.shape is not None:  # Any other outcome is that of the call that failed.
        texts = _texts(result.expected, result.outcome, result, case, failed=False)
        title = "The case's first call" if case.has_several_calls else "The case's own call"
        own = [CallText(title, "", *texts)]
    return own + _extra(result, case)


def _series(result: Result, case: CaseRecord) -> list[CallText]:
    return [
        CallText(
            f"Call {number} of {len(case.calls)}{', which failed' if call.failed else ''}",
            arguments,
            *_texts(call.expected, call.outcome, result, case, failed=call.failed),
        )
        for number, (arguments, call) in enumerate(zip(case.calls, result.calls, strict=False), 1)
    ]


def _extra(result: Result, case: CaseRecord) -> list[CallText]:
    if not (extra := result.extra):
        is_told = result.calls or not result.failed_call
        return [] if is_told else [CallText("The call that failed", result.failed_call, "", "")]
    if extra.outcome is None:  # Shape inference has none, and the detail says what it gave.
        return []
    texts = _texts(extra.expected, extra.outcome, result, case, failed=True)
    return [CallText(f"It failed {extra.circumstance}", result.failed_call, *texts)]


def _texts(
    expected: Expected | None,
    outcome: Outcome | None,
    result: Result,
    case: CaseRecord,
    *,
    failed: bool,
) -> tuple[str, str]:
    wanted = [] if result.verdict == "unsupported" else _expected(expected, case, failed=failed)
    given = _actual(outcome, case)
    if failed and result.difference:
        place = _place(result.difference, result.adapted)
        if expected and expected.kind != "error":
            wanted.append(f"{place} = {result.difference.expected}")
        given.append(f"{place} = {result.difference.got}, the first element that differs")
    wanted += _listed(expected.values) if wanted and expected else []
    given += _listed(outcome.values) if outcome else []
    is_value = outcome and outcome.kind == "value"
    if result.symptom == "unmet-expect" and failed:
        wanted = ["The target keeps its contract here. The case's own expect asks for more."]
    elif is_value and failed and given[: len(wanted)] == wanted:
        given.append(NOT_SHOWN)
    elif is_value and not failed and wanted and expected and expected.kind == "value":
        given.append("Every element is as its contract says.")
    return "\n".join(wanted), "\n".join(given)


def _expected(expected: Expected | None, case: CaseRecord, *, failed: bool) -> list[str]:
    if expected is None:
        return ["This was not recorded."]
    reason = f", as {expected.reason}" if expected.reason else ""
    if expected.kind == "error":
        return [f"An error{reason}."]
    if expected.kind == "undefined":
        rule = f"No one answer{reason}. But it must not crash, or spoil the rows of valid indices."
        return [rule, *(_array(expected, case) if failed and expected.shape is not None else [])]
    if expected.elements is not None:
        return [_elements(expected.elements, expected.dtype)]
    if expected.shape is None:
        return [
            "The elements that the pipeline's stages lead to." if case.is_pipeline else "A value."
        ]
    return _array(expected, case)


def _actual(outcome: Outcome | None, case: CaseRecord) -> list[str]:
    if outcome is None:
        return [_NOT_MADE]
    if outcome.kind != "value":
        return [outcome.headline]
    if outcome.shape is None:
        return ["A value."]
    if not case.is_pipeline:
        return _array(outcome, case)
    count, *shape = outcome.shape
    lines = [_elements(count, outcome.dtype), *([f"each of shape {tuple(shape)}"] if shape else [])]
    if outcome.graph is not None:
        lines.append(f"graph: {' | '.join(outcome.graph) or 'the source alone'}")
    return lines


def _array(array: Expected | Outcome, case: CaseRecord) -> list[str]:
    depth = "" if array.depth is None else f" at depth {array.depth}"
    return [
        ", ".join(filter(None, [array.dtype, f"shape {tuple(array.shape or ())}"])),
        *(f"index {row.index}{depth}: {row.fate_in(case.operation)}" for row in array.rows),
    ]


def _elements(count: int, dtype: str | None) -> str:
    return counted(count, "element") + (f" of type {dtype}" if dtype and count else "")


def _place(difference: Difference, adapted: list[str]) -> str:
    name = "output" if difference.element is None else f"elements[{difference.element}]"
    is_undone = {"axis", "values"}.intersection(adapted)
    return f"{'in the adapted call, ' if is_undone else ''}{name}{difference.place}"


def _listed(values: Any) -> list[str]:
    text = json.dumps(values).replace('"', "").replace("], ", "],\n ")
    return [] if values is None or len(text) > MAX_CHARACTERS else [text]
