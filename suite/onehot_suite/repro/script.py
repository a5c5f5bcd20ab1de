"""A standalone script for one call, which needs only NumPy and the framework."""

import base64
import math
import os
import re
import signal
import subprocess
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, get_args

import jinja2
import numpy as np

from onehot_suite.engine.targets import ChosenTarget
from onehot_suite.errors import InputError
from onehot_suite.judge import oracle, pipeline_oracle
from onehot_suite.judge.caller import ExtraCall
from onehot_suite.judge.extra_calls import NO_CHECKS, can_refill, refills
from onehot_suite.judge.outcomes import shareable
from onehot_suite.judge.prepared_case import PreparedCase
from onehot_suite.judge.prepared_pipeline import PreparedPipeline
from onehot_suite.judge.verdicts import ACCIDENTS
from onehot_suite.spec.loading.manifests import TARGETS_FOLDER, telemetry_off
from onehot_suite.spec.numbers import to_json
from onehot_targets.call import Array, Call, Placement, repeated_axes
from onehot_targets.loader import is_library
from onehot_targets.user import library

_MAX_LISTED = 1000
_PRINTED_LINES = 20
PATIENCE_SECONDS = 600


def script(
    prepared: PreparedCase,
    target: ChosenTarget,
    extra: ExtraCall | None = None,
    seconds: float = PATIENCE_SECONDS,
    earlier: Sequence[PreparedCase] = (),
) -> str:
    """It exits with 0 if the framework keeps its contract on this call, and with 1 if not.

    Its calls are written apart from the adapters', so it also shows that a fault is not theirs.
    `extra` is the call that failed, if that was not the case's own. The `earlier` cases are
    called first, in the same process, and are not judged.
    """
    context = {"target": target.name, "versions": target.packages, "seconds": math.ceil(seconds)}
    context |= {"variables": {**telemetry_off(), **target.entry.variables}}
    is_control = extra and extra.purpose in ("control", "plain-values")
    if isinstance(prepared, PreparedPipeline):
        pipeline = replace(prepared.pipeline, call=extra.call) if extra else prepared.pipeline
        template, facts = "pipeline", _pipeline(replace(prepared, pipeline=pipeline), target)
    else:
        if extra and is_control:
            prepared = _sending(prepared, extra.call)
        template, facts = "call", _call(prepared, target, None if is_control else extra)
    steps = [*(step for each in earlier for step in _steps(each, target)), facts]
    if target.entry.unadapted and not is_library(target.entry.adapter):
        for step in steps[1:]:  # To load the kernel's file again would reset its state.
            step["framework_lines"] = ""
    render = _templates().get_template(f"{template}.py.jinja").render
    return render(context | facts, earlier=[render(context | step) for step in steps[:-1]])


def failing_script(
    cases: Sequence[PreparedCase], target: ChosenTarget, extra: ExtraCall | None, seconds: float
) -> str | None:
    """A script for the last case after the others, if one is seen to exit with 1."""
    *earlier, last = cases
    control = _control(last)  # The judge made that call first, and the fault may need it.
    with tempfile.TemporaryDirectory() as folder:
        for before in [earlier, [*earlier, control]] if control else [earlier]:
            source = script(last, target, extra, seconds, before)
            (path := Path(folder, "finding.py")).write_text(source, encoding="utf-8")
            if run_script(path, target)[0] == 1:
                return source
    return None


def run_script(path: Path, target: ChosenTarget) -> tuple[int, str]:
    """Run it where the target ran. Gives its exit status and the end of its output."""
    # A pipe would be held open by any process that the kernel leaves behind.
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        process = subprocess.Popen(
            target.environment.running(path),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        try:
            status = process.wait()
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        log.seek(0)
        return status, shareable("\n".join(log.read().splitlines()[-_PRINTED_LINES:]))


def _sending(prepared: PreparedCase, call: Call) -> PreparedCase:
    adapted = replace(prepared.adapted, sent=call)
    return replace(prepared, adapted=adapted, checks=NO_CHECKS, later=())


def _control(prepared: PreparedCase) -> PreparedCase | None:
    if prepared.expectation.kind != "error":
        return None
    return _sending(prepared, oracle.without_faults(prepared.adapted.sent, prepared.contract))


def _steps(prepared: PreparedCase, target: ChosenTarget) -> Iterator[dict[str, Any]]:
    """The calls that the judge makes for a case, since any of them may leave state behind."""
    call, refilled = prepared.adapted.sent, prepared.checks.repeating
    if control := _control(prepared):
        yield from _steps(control, target)
    if control or not refilled:
        yield _call(prepared, target, None) | {"refills": []}
    if refilled and (not control or can_refill(call, control.adapted.sent)):
        yield _call(prepared, target, ExtraCall("refilled", call))


def _call(prepared: PreparedCase, target: ChosenTarget, extra: ExtraCall | None) -> dict[str, Any]:
    call, expected = prepared.adapted.sent, prepared.expectation
    placement = extra.purpose if extra and extra.purpose in get_args(Placement) else None
    is_users = target.entry.unadapted
    refilled = extra and extra.purpose not in ("later", "announced")
    repeat = expected.kind == "value" and (is_users or refilled)
    refilled_invalid = expected.kind == "error" and refilled
    announces = bool(extra and extra.purpose == "announced")
    return {
        "call": call,
        "framework_lines": _lines(
            target, {"call": call, "placement": placement, "announces": announces}
        ),
        "announces": announces,
        "later": [(each, oracle.expect(each, prepared.contract)) for each in prepared.later],
        "layout": "dense" if is_library(target.entry.adapter) else call.layout,
        "repeated_axes": repeated_axes(call.indices),
        "outside": prepared.adapted.outside,
        "expected": expected,
        "accidents": ACCIDENTS,
        "is_users": is_users,
        "is_packed": any(each.indices.size > _MAX_LISTED for each in (call, *prepared.later)),
        # A framework's script is for its maintainers, so it has only the checks that it needs.
        "refills": refills(call, expected, prepared.contract) if repeat else [],
        "valid_first": oracle.without_faults(call, prepared.contract) if refilled_invalid else None,
    }


def _pipeline(prepared: PreparedPipeline, target: ChosenTarget) -> dict[str, Any]:
    pipeline, expected = prepared.pipeline, prepared.expected()
    context = {"call": pipeline.call, "pipeline": pipeline, "placement": None, "announces": False}
    elements = None
    if expected.kind == "value":
        contract = prepared.contract
        elements = pipeline_oracle.flow(pipeline, lambda c: oracle.expect(c, contract).output())
    return context | {
        "framework_lines": _lines(target, context, "" if prepared.mapped else "engine"),
        "mapped": prepared.mapped,
        "outside": prepared.adapted.outside,
        "expected": expected,
        "accidents": ACCIDENTS,
        "is_users": target.entry.unadapted,
        "is_packed": any(each.size > _MAX_LISTED for each in (pipeline.labels, *(elements or ()))),
        "elements": elements,
    }


def _lines(target: ChosenTarget, context: dict[str, Any], other_macro: str = "") -> str:
    """The target's imports, and a function `one_hot()`, or for a pipeline `run()`."""
    entry, context = target.entry, context | {"settings": target.settings}

    def macro(folder: str, name: str, **more: object) -> str:
        module = _templates().get_template(f"{folder}/script.py.jinja").make_module(context | more)
        if not hasattr(module, name):
            raise InputError(f"{target.name} has no macro '{name}' for a standalone script")
        return str(getattr(module, name)()).strip()

    if entry.unadapted:
        place, _, symbol = entry.adapter.rpartition(":")
        kind = "library" if is_library(entry.adapter) else "function"
        if kind == "library" or place.endswith(".py"):
            place = str(Path(place).resolve())
        return macro(
            "user", kind, place=place, symbol=symbol, types=library.TYPES, is_short=target.is_short
        )
    parts = [macro(f"frameworks/{entry.folder}", other_macro or entry.script)]
    if entry.runtime:
        parts.append(macro(f"frameworks/{entry.runtime.folder}", "load"))
        parts.append(macro(f"frameworks/{entry.exports}", "run_exported"))
    return "\n\n\n".join(parts)


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader([Path(__file__).parent / "templates", TARGETS_FOLDER]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {"python": _literal, "array": _array}
    return templates


def _array(array: Array) -> str:
    dtype, shape = _literal(array.dtype), array.shape
    if array.size <= _MAX_LISTED:
        return f"np.array({_literal(array.ravel())}, {dtype}).reshape({shape})"
    packed = base64.b85encode(zlib.compress(array.tobytes())).decode()
    return f"unpack({packed!r}, {dtype}).reshape({shape})"


def _literal(value: Any) -> str:
    """A Python expression. Text goes through `repr`, so it can never become code."""
    if isinstance(value, np.dtype) and value.kind == "U":
        return repr(value.str)
    if isinstance(value, np.dtype):
        others = {"bfloat16": "ml_dtypes.bfloat16", "bool": "np.bool_"}
        return others.get(value.name, f"np.{value.name}")
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.kind == "U":
            return repr(value.tolist())
        if value.dtype.kind == "c" and value.ndim:
            return f"[{', '.join(map(_literal, np.asarray(value)))}]"
        if value.dtype.kind == "c":
            return f"complex({_literal(value.real)}, {_literal(value.imag)})"
        return re.sub(r"'(-?)(nan|inf)'", r"\1np.\2", repr(to_json(value)))
    return repr(value)
