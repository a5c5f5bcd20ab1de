"""Boils an output or an error down to the outcome that is stored."""

import hashlib
import math
import os
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from onehot_suite.judge.caller import Died, Misused, NoValue, Raised
from onehot_suite.judge.comparison import fate_at, identical
from onehot_suite.judge.oracle import NAN, OFF, Expectation
from onehot_suite.spec.numbers import OUTPUT_TYPES, is_comparable, to_json, widened
from onehot_suite.stored.results import Expected, Outcome, Row
from onehot_targets.call import STRING, Array, Call, name_of

MAX_VALUES = 4096
MAX_EXPECTED_VALUES = 256
_ROWS_OF_A_KIND = 4
_MAX_MESSAGE = 1000
_CHUNK = 2**20
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_FOLDERS = re.compile(r"(?<![\w/])(?:/[\w.+@-]+){2,}/")
"""Reports get shared, so the folders of an absolute path stay out of them."""
_ROOTLESS = re.compile(r"(?<![\w.+@-])((?:[\w+@-][\w.+@-]*/){2})(?:[\w.+@-]+/)*")
"""So do those of a path of this machine without its first slash, as torch.compile prints one."""


def shareable(message: str) -> str:
    def hidden(path: re.Match[str]) -> str:
        return ".../" if os.access(f"/{path[1]}", os.F_OK) else path[0]

    return _ROOTLESS.sub(hidden, _FOLDERS.sub(".../", _COLOUR.sub("", message))).strip()


def outcome_of(failure: NoValue) -> Outcome:
    if isinstance(failure, Raised):
        return error_outcome(failure)
    if isinstance(failure, Died):
        return death_outcome(failure)
    if isinstance(failure, Misused):
        return Outcome(kind="error", type=failure.symptom, message=str(failure))
    return Outcome(kind="error", type="Unsupported", message=shareable(str(failure)))


def error_outcome(raised: Raised) -> Outcome:
    message = shareable(str(raised))
    if len(message) > _MAX_MESSAGE:  # Some frameworks put the cause first, and some last.
        message = f"{message[: _MAX_MESSAGE // 2]} [...] {message[-_MAX_MESSAGE // 2 :]}"
    return Outcome(kind="error", type=raised.type_name, message=message, stage=raised.stage)


def value_outcome(output: Array, call: Call) -> Outcome:
    """`call` is in plain form, with its depth inferred if it can be."""
    outcome = _summarise([output], call, list(output.shape))
    if is_comparable(output.dtype) and _lists_in(output.shape) <= MAX_VALUES:
        outcome.values = to_json(output)
    if call.has_plain_values and output.dtype.name in OUTPUT_TYPES and output.dtype.isnative:
        off, on = np.arange(2).astype(output.dtype)  # Rows can be read in another type too.
        call = replace(call, on_value=on, off_value=off, dtype=output.dtype)
    if _fits(output, call):
        outcome.rows = [fate_at(output, call, place) for place in unusual_places(call)]
        outcome.depth = call.depth if outcome.rows else None
    return outcome


def not_refused(reason: str, outcome: Outcome, operation: str) -> str:
    got = f"an output of shape {tuple(outcome.shape or ())}"
    if outcome.rows and all(outcome.shape or ()):
        got = outcome.fates_in(operation)
    return f"expected an error, as {reason}; got {got}"


def death_outcome(death: Died, circumstance: str = "") -> Outcome:
    return Outcome(kind=death.kind, message=f"{circumstance}the worker {death.cause}")


def elements_outcome(elements: Sequence[Array], call: Call) -> Outcome:
    """Elements of one shape read as one array; ragged ones have only their count as a shape."""
    shapes = {element.shape for element in elements}
    shape = [len(elements), *(shapes.pop() if len(shapes) == 1 else ())]
    outcome = _summarise(elements, call, shape)
    if sum(element.size for element in elements) <= MAX_VALUES:
        outcome.values = [to_json(element) for element in elements]
    return outcome


def describe(
    expected: Expectation, *, with_rows: bool = True, with_values: bool = False
) -> Expected:
    call, classes = expected.call, expected.classes
    if classes is None or expected.kind == "error":
        return Expected(kind=expected.kind, reason=expected.reason)
    rows = []
    for place in unusual_places(call) if with_rows else ():
        hot = int(classes[place])
        promised = [hot] if hot >= 0 else [] if hot in (OFF, NAN) else None
        rows.append(Row(index=to_json(call.indices[place]), hot=promised, nan=hot == NAN))
    is_listed = with_values and 0 < math.prod(call.shape) <= MAX_EXPECTED_VALUES
    return Expected(
        kind=expected.kind,
        reason=expected.reason,
        shape=list(call.shape),
        dtype=expected_type(call),
        rows=rows,
        depth=call.depth if rows else None,
        values=to_json(expected.output()) if is_listed and expected.kind == "value" else None,
    )


def expected_type(call: Call) -> str | None:
    return None if call.any_dtype else name_of(call.dtype)


def unusual_places(call: Call) -> list[tuple[int, ...]]:
    """Where the first few distinct indices lie of each kind that is not plainly a class."""
    flat, depth = widened(call.indices).ravel(), call.depth or 0
    is_whole = flat.dtype.kind != "f" or flat == np.trunc(flat)
    unusual = np.flatnonzero(~((flat >= 0) & (flat < depth) & is_whole))
    if not unusual.size:
        return []
    distinct = np.sort(unusual[np.unique(flat[unusual], return_index=True)[1]])
    kinds = np.digitize(
        flat[distinct].astype(np.float64), sorted([-(2**31), -depth, 0, depth, 2**31])
    )
    firsts = sorted(at for kind in set(kinds) for at in distinct[kinds == kind][:_ROWS_OF_A_KIND])
    return [tuple(map(int, np.unravel_index(first, call.indices.shape))) for first in firsts]


def _fits(output: Array, call: Call) -> bool:
    known = call.has_legal_axis and call.depth is not None and call.output_shape is None
    return known and output.shape == call.shape and output.dtype == call.dtype


def _lists_in(shape: tuple[int, ...]) -> int:
    """The number of elements, or for an empty array that of its innermost lists."""
    count = 1
    for size in shape:
        if size == 0:
            break
        count *= size
    return count


def _summarise(arrays: Sequence[Array], call: Call, shape: list[int]) -> Outcome:
    digest, pattern = hashlib.sha256(), hashlib.sha256()
    for array in arrays:
        for hashed in (digest, pattern):
            hashed.update(str(array.shape).encode())
        if not is_comparable(array.dtype):
            continue
        flat = array.reshape(-1)
        for start in range(0, flat.size, _CHUNK):
            chunk = flat[start : start + _CHUNK]
            digest.update(np.ascontiguousarray(chunk).view(np.uint8).data)
            pattern.update(_marks(chunk, call))
    dtype = arrays[0].dtype if arrays else call.dtype
    return Outcome(
        kind="value",
        dtype="string" if dtype == STRING else str(dtype),
        shape=shape,
        digest=digest.hexdigest()[:16],
        pattern=pattern.hexdigest()[:16],
    )


def _marks(chunk: Array, call: Call) -> bytes:
    """Where the output is on, and what it holds where it is neither on nor off."""
    if chunk.dtype != call.dtype and not call.has_plain_values:
        return chunk.tobytes()
    on, off = (call.on_value, call.off_value) if chunk.dtype == call.dtype else (1, 0)
    is_on = identical(chunk, on)
    is_known = is_on | identical(chunk, off)
    foreign = b"" if is_known.all() else chunk[~is_known].tobytes()
    return np.packbits(is_on).tobytes() + foreign
