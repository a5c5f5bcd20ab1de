"""Compares an output with what the oracle expects: exactly, and block by block."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from onehot_suite.judge.caller import ExtraCall
from onehot_suite.judge.oracle import NAN, OFF, REFUSED, Expectation
from onehot_suite.spec.numbers import is_comparable, is_float, to_json
from onehot_suite.spec.verdict import Symptom
from onehot_suite.stored.results import MOST_HOT, Difference, Outcome, Row
from onehot_targets.call import STRING, Array, Call, name_of

_BLOCK_ELEMENTS = 2**20
_CACHED_ELEMENTS = 2**15


@dataclass(frozen=True)
class Mismatch:
    symptom: Symptom
    detail: str
    during: ExtraCall | None = None
    also: tuple[Symptom, ...] = ()
    difference: Difference | None = None
    gave: Outcome | None = None
    """What the extra call gave."""


def identical(values: Array, other: Any) -> Array:
    """Element by element: the same bits, or both NaN."""
    other = np.asarray(other, values.dtype)
    if values.dtype.kind == "U":
        return np.asarray(values == other)
    if values.dtype.kind == "c":
        return np.asarray(identical(values.real, other.real) & identical(values.imag, other.imag))
    bits = f"u{values.itemsize}"
    same: Array = values.view(bits) == other.view(bits)
    if is_float(values.dtype) and np.isnan(other).any():
        same |= np.isnan(values) & np.isnan(other)
    return same


def row_at(output: Array, call: Call, place: tuple[int, ...]) -> Array:
    """The line of the output that belongs to the index at `place`."""
    row: Array = np.moveaxis(output, call.position, -1)[place]
    return row


def hot_in(row: Array, call: Call) -> list[int]:
    """The first few positions that are not off."""
    hot: list[int] = []
    for start in range(0, row.size, _BLOCK_ELEMENTS):
        block = row[start : start + _BLOCK_ELEMENTS]
        hot += (np.flatnonzero(~identical(block, call.off_value))[:MOST_HOT] + start).tolist()
    return hot[:MOST_HOT]


def fate_at(output: Array, call: Call, place: tuple[int, ...]) -> Row:
    """What became of the index at `place`."""
    row, index = row_at(output, call, place), to_json(call.indices[place])
    if call.has_plain_values and is_nan(row):
        return Row(index=index, hot=[], nan=True)
    return Row(index=index, hot=hot_in(row, call))


def is_nan(row: Array) -> bool:
    return is_float(row.dtype) and row.size > 0 and bool(np.isnan(row).all())


def find_mismatch(output: Array, expected: Expectation) -> Mismatch | None:
    """What is wrong with the shape, the type or any row that the contract defines.

    If nothing is, a row that should have been refused and is not all off is a fault of its own.
    """
    mismatch = _compare(output, expected)
    if mismatch is None and expected.kind == "error" and expected.classes is not None:
        as_if_off = np.where(expected.classes == REFUSED, OFF, expected.classes)
        if lit := _compare(output, replace(expected, classes=as_if_off)):
            return Mismatch("accepted-as-class", lit.detail)
    return mismatch


def _compare(output: Array, expected: Expectation) -> Mismatch | None:
    """The values are checked under a wrong shape or type too, or a known fault could hide them."""
    call = expected.call
    if expected.classes is None:
        return None
    found = []
    if output.shape != call.shape:
        found.append(Mismatch("wrong-shape", f"expected shape {call.shape}, got {output.shape}"))
    if output.dtype != call.dtype and not (call.any_dtype and _in_type(call, output.dtype)):
        detail = f"expected type {name_of(call.dtype)}, got {output.dtype}"
        found.append(Mismatch("wrong-dtype", detail))
    same_elements = [n for n in output.shape if n != 1] == [n for n in call.shape if n != 1]
    if same_elements and (retyped := _in_type(call, output.dtype)):
        values = _compare_values(output.reshape(call.shape), replace(expected, call=retyped))
        found[:0] = [values] if values else []
    if not found:
        return None
    detail = "; and ".join(each.detail for each in found)
    return replace(found[0], detail=detail, also=tuple(each.symptom for each in found[1:]))


def _in_type(call: Call, dtype: np.dtype[Any]) -> Call | None:
    """The call with its values cast, unless that leaves nothing to compare."""
    if dtype == call.dtype:
        return call
    loses_a_part = call.dtype.kind == "c" and dtype.kind != "c"
    if not is_comparable(dtype) or STRING in (dtype, call.dtype) or loses_a_part:
        return None
    with np.errstate(all="ignore"):
        on, off = np.array([call.on_value, call.off_value]).astype(dtype)
    return replace(call, on_value=on, off_value=off, dtype=dtype)


def _compare_values(output: Array, expected: Expectation) -> Mismatch | None:
    call = expected.call
    assert expected.classes is not None
    for number in np.flatnonzero(expected.classes == NAN).tolist():
        place = _place(number, call)
        if not is_nan(row_at(output, call, place)):
            return Mismatch("wrong-value", _wrong_row(output, expected, place))
    outer, inner = (
        math.prod(call.shape[: call.position]),
        math.prod(call.shape[call.position + 1 :]),
    )
    cube = output.reshape(outer, call.shape[call.position], inner)
    classes = expected.classes.reshape(outer, 1, inner)
    if _is_right(cube, classes, call):
        return None
    first: tuple[int, ...] = ()
    difference, missing, extra = None, False, False
    for o, d, i in _blocks(cube.shape):
        block, hot = cube[o, d, i], classes[o, :, i]
        wants_on = hot == np.arange(d.start, d.stop)[:, None]
        is_on, is_off = identical(block, call.on_value), identical(block, call.off_value)
        wrong = ((wants_on & ~is_on) | (~wants_on & ~is_off)) & (hot >= OFF)
        if not wrong.any():
            continue
        if difference is None:
            first, position = _locate(wrong, (o, d, i), call)
            difference = _difference(output, expected, first, position)
        if (foreign := wrong & ~is_on & ~is_off).any():
            detail = _wrong_element(output, expected, *_locate(foreign, (o, d, i), call))
            return Mismatch("wrong-value", detail, difference=difference)
        missing |= bool((wrong & wants_on).any())
        extra |= bool((wrong & ~wants_on).any())
    if difference is None:
        return None
    return Mismatch(
        "moved-hot" if missing and extra else "missing-hot" if missing else "extra-hot",
        _wrong_row(output, expected, first),
        difference=difference,
    )


def _is_right(cube: Array, classes: Array, call: Call) -> bool:
    """In one pass: each hot place is on, and no other place differs from off."""
    depth, inner = cube.shape[1:]
    flat, unexplained = cube.reshape(-1), cube.size
    for start in range(0, classes.size, _CACHED_ELEMENTS):
        hot = classes.reshape(-1)[start : start + _CACHED_ELEMENTS]
        at = np.flatnonzero(hot >= 0)
        rows = at + start
        held = flat[rows + (rows // inner * (depth - 1) + hot[at]) * inner]
        if not identical(held, call.on_value).all():
            return False
        unexplained -= held.size - int(np.count_nonzero(identical(held, call.off_value)))
    for start in range(0, flat.size, _BLOCK_ELEMENTS):
        block = flat[start : start + _BLOCK_ELEMENTS]
        unexplained -= int(np.count_nonzero(identical(block, call.off_value)))
    return unexplained == 0


def _blocks(shape: tuple[int, ...]) -> Iterator[tuple[slice, ...]]:
    cuts, room = [], _BLOCK_ELEMENTS
    for size in reversed(shape) if all(shape) else ():
        step = min(size, room)
        cuts.append([slice(start, min(start + step, size)) for start in range(0, size, step)])
        room //= step
    return itertools.product(*reversed(cuts)) if cuts else iter(())


def _place(flat_index: int, call: Call) -> tuple[int, ...]:
    return tuple(map(int, np.unravel_index(flat_index, call.indices.shape)))


def _locate(marked: Array, block: tuple[slice, ...], call: Call) -> tuple[tuple[int, ...], int]:
    """For the first marked element of a block, the place of its index and its class."""
    at = np.unravel_index(marked.argmax(), marked.shape)
    outer, position, inner = (int(cut.start + step) for cut, step in zip(block, at, strict=True))
    return _place(outer * math.prod(call.shape[call.position + 1 :]) + inner, call), position


def _difference(
    output: Array, expected: Expectation, place: tuple[int, ...], position: int
) -> Difference:
    call = expected.call
    assert expected.classes is not None
    at = (*place[: call.position], position, *place[call.position :])
    return Difference(
        place=list(at),
        expected=to_json(call.on_value if expected.classes[place] == position else call.off_value),
        got=to_json(output[at]),
        row=fate_at(output, call, place),
        depth=call.shape[call.position],
    )


def _wrong_element(
    output: Array, expected: Expectation, place: tuple[int, ...], position: int
) -> str:
    whose = _whose(place, expected.call)
    if expected.call.operation != "one_hot":
        return f"{whose}, got NaN or a value that is not from its input"
    wrong = _difference(output, expected, place, position)
    return f"{whose}, expected the value {wrong.expected} for class {position}, got {wrong.got}"


def _wrong_row(output: Array, expected: Expectation, place: tuple[int, ...]) -> str:
    call = expected.call
    assert expected.classes is not None
    hot = int(expected.classes[place])
    wanted = Row(index=None, hot=[hot] if hot >= 0 else [], nan=hot == NAN).fate_in(call.operation)
    got = fate_at(output, call, place).fate_in(call.operation)
    return f"{_whose(place, call)}, expected {wanted}, got {got}"


def _whose(place: tuple[int, ...], call: Call) -> str:
    index = f"indices{list(place)} =" if call.indices.size > 1 else "index"
    return f"for {index} {to_json(call.indices[place])} at depth {call.shape[call.position]}"
