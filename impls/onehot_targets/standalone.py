"""The frame of a standalone script: it makes the calls, and checks their answers.

This module is never run as it stands. `onehot_suite.repro` writes the steps that a script needs
into it, with the code that they reach. A string that stands alone in a function becomes a comment.
"""

# ruff: noqa: F821
# It takes the names that a script is given for undefined ones. mypy checks the rest.

from __future__ import annotations

import base64
import importlib
import mmap
import os
import signal
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Literal

import numpy as np

from onehot_targets.call import STRING, Array, Call, Placement, dtype_named, name_of
from onehot_targets.interface import Misuse, Settings, Sparse, Target, Unsupported
from onehot_targets.loader import find
from onehot_targets.pipeline import Pipeline
from onehot_targets.user.function import UserFunction
from onehot_targets.user.library import UserLibrary
from onehot_targets.worker.calling import KeptResults, MadeCall, as_array, as_one_hot, as_text
from onehot_targets.worker.layouts import LaidOut
from onehot_targets.worker.sparse import densified

# Each script is given these. The first three are its one target, under each type that it may have.
target: Target
user_function: UserFunction
user_library: UserLibrary
IS_USERS: bool
SECONDS: int
PROGRAMMING_ERRORS: tuple[type[Exception], ...]

progress = mmap.mmap(-1, 1)
STARTING, CALLING, RETURNED = range(3)


@dataclass(frozen=True, eq=False)
class Want:
    """What the contract asks of one call."""

    kind: Literal["value", "error", "undefined"]
    reason: str
    outside: bool
    """The call lies outside the target's signature, so any exception will do."""
    classes: Array | None = None
    shape: tuple[int, ...] = ()
    axis: int = -1
    goes_on: bool = False
    """The script makes its next call, even if this one is rightly refused."""


class UserClass(Target):
    """A user's own `Target`. It imports this package, so it gets the package's own types."""

    def __init__(self, settings: Settings, location: str) -> None:
        sys.path.append(str(Path.cwd()))
        self.package = importlib.import_module("onehot_targets")
        self.kernel = find(location)(self.package.Settings(**vars(settings)))

    def one_hot(self, call: Call) -> Any:
        return self.kernel.one_hot(self.package.Call(**vars(call)))


def watch(variables: dict[str, str]) -> None:
    os.environ.update(variables)
    "The rest runs in a child, so that a crash or a hang also ends in status 1."
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if progress[0] == STARTING:
            sys.exit(2)
        if status < 0:
            sys.exit(f"WRONG: the process was killed by {signal.Signals(-status).name}")
        sys.exit("WRONG: the call ended the process" if progress[0] == CALLING else status)


def load_function(location: str) -> None:
    sys.path.append(str(Path.cwd()))
    user_function.function = find(location)


def check_call(
    call: Call, want: Want, later: Sequence[tuple[Call, Want]], *, infers_shapes: bool
) -> None:
    if call.layout != "dense":
        laid_out = LaidOut(call.indices, call.layout, call.memory_order)
        vars(call).update(indices=laid_out.view)
    before = call.indices.tobytes()
    with attempt(want):
        built = target.build(call) if later else target.one_hot
        try:
            got = fetched(built(call), call)
        finally:
            if call.layout != "dense":
                laid_out.check_unchanged()
            elif call.indices.tobytes() != before:
                sys.exit("WRONG: the indices were changed")
        print(f"got {got.dtype} {got.shape}\n{got}")
        if call.operation != "one_hot":
            "Each element of the operand names its own place, so the result shows what was used."
            got = as_one_hot(call, got)
    check(got, call, want)
    if infers_shapes:
        check_inferred_shape(got, call, want)
    for each, wanted in later:
        output = None
        with attempt(wanted):
            output = fetched(built(each), each)
            if each.operation != "one_hot":
                output = as_one_hot(each, output)
        if output is not None:
            check(output, each, wanted)


def check_call_as_the_worker(
    call: Call,
    want: Want,
    later: Sequence[tuple[Call, Want]],
    *,
    valid: Call | None,
    refills: Sequence[tuple[Array, Want, bool]],
    placement: Placement | None,
) -> None:
    with attempt(want):
        built = target.build(call) if later else target.one_hot
        placed = partial(user_library.one_hot, placement=placement) if placement else built
        made = MadeCall(placed, valid or call)
        got = made.again(call.indices, scribble=False)["output"] if valid else made.output
    print(f"got {got.dtype} {got.shape}\n{got}")
    check(got, call, want)
    for indices, refilled, scribble in refills:
        with attempt(refilled):
            again = made.again(indices, scribble=scribble)
        if again["overwrote"]:
            sys.exit("WRONG: a later call wrote over an earlier result")
        check(again["output"], replace(call, indices=indices), refilled)
    for each, wanted in later:
        output = None
        with attempt(wanted):
            output = MadeCall(built, each).output
        if output is not None:
            check(output, each, wanted)


def check_neighbours(neighbours: Sequence[tuple[Call, Want]], *, keep: bool) -> None:
    results = KeptResults()
    for each, wanted in neighbours:
        made = None
        with attempt(wanted):
            made = MadeCall(target.one_hot, each)
            if keep:
                results.follow(made.result, keep=True)
        if made is not None:
            check(made.output, each, wanted)


def check_pipeline(
    pipeline: Pipeline, want: Want, elements: list[Array], graph: tuple[str, ...] | None
) -> None:
    with attempt(want):
        got = target.pipeline(pipeline)
    print("got", *got.elements, sep="\n")
    if want.kind == "error":
        sys.exit(f"WRONG: expected an error, as {want.reason}")
    if want.kind == "value":
        if len(got.elements) != len(elements):
            sys.exit(f"WRONG: expected {len(elements)} elements")
        for number, (element, listed) in enumerate(zip(got.elements, elements)):
            right = listed.astype(element.dtype) if pipeline.call.any_dtype else listed
            has_its_form = (element.dtype, element.shape) == (right.dtype, right.shape)
            if not has_its_form or element.tobytes() != right.tobytes():
                sys.exit(f"WRONG: element {number} should be {right.dtype} {right.shape}\n{right}")
        if got.length not in (None, len(elements)):
            sys.exit(f"WRONG: it gives its length as {got.length} elements")
        if pipeline.optimize is not None and got.graph not in (None, graph):
            sys.exit(f"WRONG: its graph is {got.graph}, and not {graph}")


@contextmanager
def attempt(want: Want) -> Iterator[None]:
    progress[0] = CALLING
    signal.alarm(SECONDS)
    try:
        yield
    except Exception as error:
        progress[0] = RETURNED
        if isinstance(error, Misuse):
            sys.exit(f"WRONG: {error}")
        print(f"raised {type(error).__name__}: {error}")
        if not IS_USERS and isinstance(error, Unsupported):
            sys.exit(2)
        if IS_USERS and not want.outside and type(error).__name__ == "Unsupported":
            sys.exit("WRONG: it declined a call that its contract covers")
        cause = getattr(error, "cause", error)
        if want.kind == "error" and not want.outside:  # noqa: SIM102
            if isinstance(cause if IS_USERS else error, PROGRAMMING_ERRORS):
                sys.exit("WRONG: this exception points to a bug, and is no refusal")
        if want.kind == "value" and not want.outside:
            sys.exit("WRONG: this call is valid, and must give a value")
        elif not want.goes_on:
            sys.exit(0)
    progress[0] = RETURNED


def fetched(result: Any, call: Call) -> Array:
    if isinstance(result, Sparse):
        return densified(result)
    if call.dtype == STRING:
        return as_text(np.asarray(result))
    return as_array(result) if call.dtype.name == "bfloat16" else np.asarray(result)


def check(got: Array, call: Call, want: Want) -> None:
    if want.classes is not None:
        "`classes` has the hot class of each index, or -1 for all off. Below -1, any row will do."
        values = np.arange(2).astype(got.dtype) if call.any_dtype else call.values
        if (got.dtype, got.shape) != (values.dtype, want.shape):
            sys.exit(f"WRONG: expected {values.dtype} {want.shape}")
        rows, bits = np.moveaxis(got, want.axis, -1).copy(), f"V{got.itemsize}"
        is_hot = want.classes[..., None] == np.arange(rows.shape[-1])
        right = np.where(is_hot, values[1:], values[:1])
        promised = want.classes >= -1
        if (want.classes == -4).any():
            "But -4 is a row of NaN."
            right[want.classes == -4], promised = np.nan, promised | (want.classes == -4)
        wrong = (rows.view(bits) != right.view(bits)) & ((rows == rows) | (right == right))
        for row in map(tuple, np.argwhere(wrong.any(-1) & promised)):
            at, index = np.flatnonzero(wrong[row])[:8], call.indices.reshape(rows.shape[:-1])[row]
            sys.exit(f"WRONG: index {index} has {rows[row][at]} at {at}, not {right[row][at]}")
    if want.kind == "error":
        sys.exit(f"WRONG: expected an error, as {want.reason}")


def check_inferred_shape(got: Array, call: Call, want: Want) -> None:
    with attempt(want):
        said = target.infer_shape(call)
    shape = got.shape if said.shape is None else tuple(said.shape)
    fits = len(shape) == got.ndim and all(a in (None, b) for a, b in zip(shape, got.shape))
    if not fits or said.dtype != name_of(got.dtype):
        sys.exit(f"WRONG: its shape inference says {said.dtype} {shape}")


def replace(record: Any, **changes: Any) -> Any:
    return SimpleNamespace(**vars(record) | changes)


def unpack(text: str, dtype: str) -> Array:
    return np.frombuffer(zlib.decompress(base64.b85decode(text)), dtype_named(dtype)).copy()
