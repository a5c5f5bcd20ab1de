"""The calls that check what one call alone cannot show."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, get_args

import numpy as np

from onehot_suite.judge import oracle
from onehot_suite.judge.call_log import CallLog
from onehot_suite.judge.caller import Caller, Declined, ExtraCall, Misused, Raised, during
from onehot_suite.judge.comparison import Mismatch, find_mismatch
from onehot_suite.judge.outcomes import not_refused, value_outcome
from onehot_suite.judge.verdicts import PROGRAMMING_ERRORS
from onehot_suite.spec.contract import Contract
from onehot_targets.call import Array, Call, Placement, name_of, repeated_axes

MAX_REPEATED_BYTES = 2**28
"""A larger output is asked for only once, as the checks hold six copies of it."""
MAX_GENERATED_BYTES = 2**20
"""The same for a generated case, as there are hundreds that are larger."""
_STALE = "it gave the answer for the earlier indices"
_OVERWROTE = "it wrote over the result of an earlier call"

CIRCUMSTANCES = {
    "control": "in the control call, a valid call that is otherwise like the case's",
    "plain-values": "in a call like the case's with plain values, after it declined the case",
    "refilled": "when it was called again, with its indices refilled in place",
    "scribbled": "when it was called again, after the caller had changed the earlier results",
    "later": "in a later call of the same function or model",
    "neighbour": "after a call that differed from it",
    "announced": "when it was asked to infer the output's shape and type",
    "unaligned": "when its buffers were aligned only to their type, so it needs more alignment",
    "page-end": "when each buffer ended at a protected page, so it reads past the end of one",
    "page-start": "when each buffer began at a protected page, so it reads before the start of one",
}


@dataclass(frozen=True)
class Checks:
    """Which extra calls suit a target."""

    declining: bool = False
    """`Unsupported` is the kernel's own word, and not that of one of our adapters."""
    repeating: bool = False
    placing: bool = False
    infers_shapes: bool = False


NO_CHECKS = Checks()


@dataclass(frozen=True, eq=False)
class Refill:
    """Other indices for a valid call, with another answer if there is one."""

    call: Call
    expected: oracle.Expectation
    same_values: bool = True


def check_repeated(
    caller: Caller, call: Call, first: oracle.Expectation, contract: Contract, size: int
) -> Mismatch | None:
    """`call` was kept, and its output was right."""
    before = Refill(call, first)
    for refill in refills(call, first, contract):
        with during(extra := ExtraCall("refilled", refill.call)):
            later = caller.again(refill.call.indices)
        if later.overwrote:
            return Mismatch("overwritten-result", _OVERWROTE, extra)
        if mismatch := find_mismatch(later.output, refill.expected):
            if find_mismatch(later.output, before.expected) is None:
                with during(extra):  # It may just be wrong on these indices, in a new array too.
                    afresh = caller.one_hot(replace(refill.call, layout="dense"), size)
                if find_mismatch(afresh, refill.expected) is None:
                    return _in(
                        extra, Mismatch("stale-result", _STALE), later.output, refill.expected
                    )
            # A fault on other values belongs to the cases that have those values.
            return (
                _in(extra, mismatch, later.output, refill.expected) if refill.same_values else None
            )
        before = refill

    with during(extra := ExtraCall("scribbled", before.call)):
        later = caller.again(before.call.indices, scribble=True)
    if mismatch := find_mismatch(later.output, before.expected):
        spoiled = replace(mismatch, symptom="spoiled-result", also=())
        return _in(extra, spoiled, later.output, before.expected)
    return Mismatch("overwritten-result", _OVERWROTE, extra) if later.overwrote else None


def _in(extra: ExtraCall, wrong: Mismatch, output: Array, expected: oracle.Expectation) -> Mismatch:
    return replace(wrong, during=extra, gave=value_outcome(output, expected.call))


def refills(call: Call, first: oracle.Expectation, contract: Contract) -> list[Refill]:
    """One that changes most indices, and before it, if they are many, one that changes two."""
    assert first.classes is not None
    middle = call.indices.size // 2
    moves: list[Callable[[Array], Array]] = [_rolled]
    if middle > 1 and not repeated_axes(call.indices) and math.prod(first.call.shape) <= 2**20:
        flat = first.classes.ravel()
        other = middle + int(np.argmax(flat[middle:] != flat[middle]))
        moves.insert(0, partial(_swapped, places=[middle, other]))
    found = [
        Refill(
            replace(call, indices=move(call.indices)),
            replace(
                first, call=replace(first.call, indices=move(first.call.indices)), classes=moved
            ),
        )
        for move in moves
        if not np.array_equal(moved := move(first.classes), first.classes)
    ]
    for index in () if found else (0, 1):
        constant = replace(call, indices=np.full_like(call.indices, index))
        expected = oracle.expect(constant, contract)
        if expected.kind == "value" and np.any(expected.classes != first.classes):
            return [Refill(constant, expected, same_values=False)]
    return found or [Refill(call, first)]


def check_refusal_of_refilled(
    caller: Caller, invalid: Call, control: Call, size: int
) -> Mismatch | None:
    """An array that has been found valid must be checked again once it is refilled."""
    if not can_refill(invalid, control):
        return None
    try:
        with during(ExtraCall("control", control)):
            caller.one_hot(control, size, keep="call")
        with during(extra := ExtraCall("refilled", invalid)):
            later = caller.again(invalid.indices)
    except Raised:
        return None
    detail = "it took the indices that it had refused in a new array"
    return Mismatch("accepted", detail, extra, gave=value_outcome(later.output, invalid))


def can_refill(invalid: Call, control: Call) -> bool:
    """Whether new indices alone turn the control call into the invalid one."""
    forms = {(call.indices.shape, call.depth, call.axis) for call in (invalid, control)}
    return len(forms) == 1 and not invalid.output_shape and invalid.layout != "broadcast"


def _swapped(array: Array, places: list[int]) -> Array:
    swapped = array.copy()
    swapped.flat[places] = array.flat[places[::-1]]
    return swapped


def _rolled(array: Array) -> Array:
    """Along every axis, so that broadcast indices still repeat."""
    return np.roll(array, 1, tuple(range(array.ndim))) if array.ndim else array


def check_later(
    caller: Caller, calls: Sequence[Call], contract: Contract, log: CallLog, *, keep: bool
) -> Mismatch | None:
    """They are the rest of a series, or neighbours, whose results may be kept."""
    for call in calls:
        expected = oracle.expect(call, contract)
        try:
            purpose: Literal["later", "neighbour"] = "later" if call.is_later else "neighbour"
            with during(extra := ExtraCall(purpose, call)), log.next_call():
                output = caller.one_hot(
                    call,
                    output_bytes(expected),
                    keep="result" if keep and call is not calls[-1] else None,
                    series="later" if call.is_later else None,
                )
        except Raised as raised:
            if expected.kind == "value" or set(raised.bases) & set(PROGRAMMING_ERRORS):
                raise
            continue
        log.returned(output)
        mismatch = find_mismatch(output, expected)
        if expected.kind == "error" and (not mismatch or mismatch.symptom == "accepted-as-class"):
            detail = not_refused(
                expected.reason, value_outcome(output, expected.call), call.operation
            )
            mismatch = Mismatch(mismatch.symptom if mismatch else "accepted", detail)
        if mismatch:
            return _in(extra, mismatch, output, expected)
    return None


def check_inferred_shape(caller: Caller, call: Call, output: Array) -> Mismatch | None:
    """A framework that will not say, or leaves a size open, has promised nothing."""
    try:
        with during(extra := ExtraCall("announced", call)):
            said = caller.infer_shape(call)
    except (Declined, Raised):
        return None
    shape = output.shape if said.shape is None else tuple(said.shape)
    sizes = zip(shape, output.shape, strict=False)
    fits = len(shape) == output.ndim and all(size in (None, real) for size, real in sizes)
    if fits and said.dtype == name_of(output.dtype):
        return None
    given = f"{name_of(output.dtype)} {output.shape}"
    detail = f"its shape inference says {said.dtype} {shape}, and it gave {given}"
    return Mismatch("wrong-announcement", detail, extra)


def output_bytes(expectation: oracle.Expectation) -> int:
    call = expectation.call
    return 0 if expectation.classes is None else math.prod(call.shape) * call.dtype.itemsize


def check_placed(
    caller: Caller, call: Call, expected: oracle.Expectation, size: int, *, thorough: bool
) -> Mismatch | None:
    """Alignment comes first, as a buffer that ends at a page is not aligned either."""
    for placement in get_args(Placement) if thorough else ("unaligned", "page-end"):
        with during(extra := ExtraCall(placement, call)):
            output = caller.one_hot(replace(call, layout="dense"), size, placement=placement)
        if mismatch := find_mismatch(output, expected):
            return _in(extra, mismatch, output, expected)
    return None


def takes_plain_values(caller: Caller, declined: Call, contract: Contract, size: int) -> bool:
    """Whether a valid call of the same types and shape gives a value, so that it was the values."""
    zero, one = declined.dtype.type(0), declined.dtype.type(1)
    choices = [(0, one, zero), (1, one, zero)]
    if "values" in contract.signature.arguments:
        choices.append((0, zero, one))
    for index, on, off in choices:
        indices = np.full_like(declined.indices, index)
        plain = replace(declined, indices=indices, on_value=on, off_value=off)
        if oracle.expect(plain, contract).kind == "value":
            with suppress(Declined, Raised, Misused), during(ExtraCall("plain-values", plain)):
                caller.one_hot(plain, size)
                return True
    return False
