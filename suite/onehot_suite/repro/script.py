"""A standalone script for one call, which needs only NumPy and the framework."""

import ast
import builtins
import math
import os
import signal
import subprocess
import tempfile
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

from onehot_suite.engine.targets import ChosenTarget
from onehot_suite.judge import oracle, pipeline_oracle
from onehot_suite.judge.caller import ExtraCall
from onehot_suite.judge.extra_calls import NO_CHECKS, can_refill, refills
from onehot_suite.judge.outcomes import shareable
from onehot_suite.judge.prepared_case import PreparedCase
from onehot_suite.judge.prepared_pipeline import PreparedPipeline
from onehot_suite.judge.verdicts import PROGRAMMING_ERRORS
from onehot_suite.repro.definitions import Definition, Instance, lookup
from onehot_suite.repro.listing import listing
from onehot_suite.repro.specializing import FRAME, Program
from onehot_suite.spec.loading.manifests import telemetry_off
from onehot_targets.call import Call, Placement
from onehot_targets.loader import is_library
from onehot_targets.standalone import Want
from onehot_targets.worker.layouts import LaidOut

_PRINTED_LINES = 20
PATIENCE_SECONDS = 600
_HEADING = '''\
"""Reproduces one call. It exits with 1 if the answer is wrong, and with 0 if it is right."""
# Seen in {!r}, with {!r}.

'''
_EARLIER = "An earlier call, which leads to the fault. Its own answer does not count."


@dataclass(frozen=True)
class _Step:
    """A function whose body the script runs, and the calls of the target that it makes."""

    function: Definition
    arguments: dict[str, object]
    calls: Sequence[Call] = ()


def script(
    prepared: PreparedCase,
    target: ChosenTarget,
    extra: ExtraCall | None = None,
    seconds: float = PATIENCE_SECONDS,
    earlier: Sequence[PreparedCase] = (),
    seen_with: Mapping[str, str] | None = None,
) -> str:
    """It exits with 0 if the framework keeps its contract on this call, and with 1 if not.

    It is made from the source of the target's adapter, and of `onehot_targets.standalone`.
    `extra` is the call that failed, if that was not the case's own. The `earlier` cases are
    called first, in the same process, and are not judged. `seen_with` has the versions, if they
    are not those that are installed.
    """
    if isinstance(prepared, PreparedPipeline):
        last = _pipeline(prepared, extra)
    elif extra and extra.purpose in ("control", "plain-values"):
        last = _call(_sending(prepared, extra.call), target, None)
    else:
        last = _call(prepared, target, extra)
    before = [step for each in earlier for step in _steps(each, target)]
    instance, starting = _started(target)
    given: dict[str, object] = {
        **dict.fromkeys(("target", "user_function", "user_library"), instance),
        "IS_USERS": target.entry.unadapted,
        "SECONDS": math.ceil(seconds),
        "PROGRAMMING_ERRORS": tuple(getattr(builtins, name) for name in PROGRAMMING_ERRORS),
    }
    watch = _step("watch", variables={**telemetry_off(), **target.entry.variables})
    used: set[str] = set()
    while True:  # Each draft shows the next which fields and classes it cannot do without.
        program = Program([call for step in (*before, last) for call in step.calls], given, used)
        with warnings.catch_warnings(action="ignore"):
            first, *steps = (
                program.step(step.function, step.arguments)
                for step in (watch, *starting, *before, last)
            )
        steps[len(starting) : -1] = map(_unjudged, steps[len(starting) : -1])
        text, now_used = listing(program, first, steps)
        if now_used <= used:
            packages = target.packages if seen_with is None else seen_with
            return _HEADING.format(target.name, packages) + text
        used |= now_used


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
    return replace(prepared, adapted=adapted, checks=NO_CHECKS, following=())


def _control(prepared: PreparedCase) -> PreparedCase | None:
    if prepared.expectation.kind != "error":
        return None
    return _sending(prepared, oracle.without_faults(prepared.adapted.sent, prepared.contract))


def _step(name: str, calls: Sequence[Call] = (), **arguments: object) -> _Step:
    function = lookup(FRAME, name)
    assert isinstance(function, Definition)
    return _Step(function, arguments, calls)


def _unjudged(step: list[ast.stmt]) -> list[ast.stmt]:
    handler = ast.ExceptHandler(ast.Name("SystemExit", ast.Load()), None, [])
    return [ast.Expr(ast.Name(f"# {_EARLIER}", ast.Load())), ast.Try(step, [handler], [], [])]


def _started(target: ChosenTarget) -> tuple[Instance, list[_Step]]:
    """The target, and the steps that load it."""
    entry, settings = target.entry, target.settings

    def made(adapter: str, **arguments: object) -> tuple[Instance, list[_Step]]:
        instance = Instance(adapter, {"settings": settings})
        start = instance.member("__init__")
        return instance, [_Step(start, {"settings": settings, **arguments})] if start.node else []

    if entry.runtime:
        (exporter, first), (runtime, second) = made(entry.adapter), made(entry.runtime.adapter)
        parts: dict[str, object] = {"exporter": exporter, "runtime": runtime}
        return Instance("onehot_targets.interface:Route", parts), first + second
    if not entry.unadapted:
        return made(entry.adapter)
    place, _, name = entry.adapter.rpartition(":")
    if is_library(entry.adapter):
        path = str(Path(place).resolve())
        return made("onehot_targets.user.library:UserLibrary", path=path, symbol=name)
    location = f"{Path(place).resolve()}:{name}" if place.endswith(".py") else entry.adapter
    if not target.loaded.get("function", True):
        return made(f"{FRAME}:UserClass", location=location)
    adapter = f"onehot_targets.frameworks.{settings.arrays}.tensors:TensorFunction"
    if settings.arrays == "numpy":
        adapter = "onehot_targets.user.function:UserFunction"
    instance = Instance(adapter, {"settings": settings, "is_short": target.is_short})
    return instance, [_step("load_function", location=location)]


def _steps(prepared: PreparedCase, target: ChosenTarget) -> Iterator[_Step]:
    """The calls that the judge makes for a case, since any of them may leave state behind."""
    call = prepared.adapted.sent
    refilled = prepared.checks.repeating and not prepared.has_neighbour
    if control := _control(prepared):
        yield from _steps(control, target)
    if control or not refilled:
        yield _call(prepared, target, None)
    if refilled and (not control or can_refill(call, control.adapted.sent)):
        yield _call(prepared, target, ExtraCall("refilled", call))


def _want(expected: oracle.Expectation, prepared: PreparedCase, *, goes_on: bool = False) -> Want:
    want = Want(expected.kind, expected.reason, bool(prepared.adapted.outside), goes_on=goes_on)
    if expected.classes is None:
        return want
    return replace(
        want, classes=expected.classes, shape=expected.call.shape, axis=expected.call.axis
    )


def _laid_out(call: Call) -> Call:
    """As the adapter sees it."""
    return replace(call, indices=LaidOut(call.indices, call.layout, call.memory_order).view)


def _call(prepared: PreparedCase, target: ChosenTarget, extra: ExtraCall | None) -> _Step:
    call, expected, contract = prepared.adapted.sent, prepared.expectation, prepared.contract
    purpose = extra.purpose if extra else None
    placement = purpose if purpose in get_args(Placement) else None
    seen = _laid_out(replace(call, layout="dense") if placement else call)
    later = [(c, _want(oracle.expect(c, contract), prepared, goes_on=True)) for c in prepared.later]
    common = {"call": seen, "want": _want(expected, prepared), "later": later}
    calls = [seen, *prepared.later]
    if prepared.has_neighbour:
        each = [(_laid_out(c), want) for c, want in ((call, _want(expected, prepared)), *later)]
        seen_calls, keep = [c for c, _ in each], prepared.keeps_results
        return _step("check_neighbours", seen_calls, neighbours=each, keep=keep)
    refilled = purpose in ("refilled", "scribbled")
    # A framework's script is for its maintainers, so it has only the checks that it needs.
    if not (target.entry.unadapted or refilled):
        return _step("check_call", calls, **common, infers_shapes=purpose == "announced")
    others = refills(call, expected, contract) if expected.kind == "value" else []
    again = [(each.call.indices, _want(each.expected, prepared), False) for each in others]
    again += [(indices, want, True) for indices, want, _ in again[-1:]]
    valid = oracle.without_faults(call, contract) if refilled and expected.kind == "error" else None
    calls += map(_laid_out, [*(each.call for each in others), *filter(None, [valid])])
    more = {"valid": valid, "refills": again, "placement": placement}
    return _step("check_call_as_the_worker", calls, **common, **more)


def _pipeline(prepared: PreparedPipeline, control: ExtraCall | None) -> _Step:
    pipeline, contract = prepared.pipeline, prepared.contract
    if control:
        source = pipeline.source if pipeline.source == "tfrecord" else "list"
        pipeline = replace(pipeline, call=control.call, source=source)
    expected = replace(prepared, pipeline=pipeline).expected()
    if prepared.mapped:  # The target sees only the calls of the one-hot stage.
        calls = pipeline_oracle.one_hot_calls(pipeline) or [pipeline.call]
        wants = [_want(oracle.expect(call, contract), prepared) for call in calls]
        if expected.kind == "undefined":
            wants = [replace(w, kind="undefined") if w.kind == "error" else w for w in wants]
        (call, want), *later = zip(calls, wants, strict=True)
        return _step("check_call", calls, call=call, want=want, later=later, infers_shapes=False)
    elements = []
    if expected.kind == "value":
        elements = pipeline_oracle.flow(pipeline, lambda c: oracle.expect(c, contract).output())
    return _step(
        "check_pipeline",
        [pipeline.call],
        pipeline=pipeline,
        want=Want(expected.kind, expected.reason, bool(prepared.adapted.outside)),
        elements=elements,
        graph=pipeline_oracle.graph(pipeline),
    )
