"""Runs cases on one target."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace

from onehot_suite.engine.compilation_cache import cache_variables
from onehot_suite.engine.corpus import AnyCase
from onehot_suite.engine.deviations import TargetDeviations
from onehot_suite.engine.supervisor import Supervisor
from onehot_suite.engine.targets import ChosenTarget
from onehot_suite.engine.worker import Cancelled, CouldNotStart, Launcher
from onehot_suite.judge.caller import ExtraCall
from onehot_suite.judge.prepared_case import PreparedCase
from onehot_suite.judge.verdicts import Judgement
from onehot_suite.spec.deviation import Deviation
from onehot_suite.stored.results import Result
from onehot_suite.text import counted

DEFAULT_TIMEOUT = 60.0
CORE, LARGE = "core", "large"
_MOST_DEATHS = {"crash": 12, "timeout": 2}
"""In a kernel's sweep. Each costs several workers, and one fault can hit hundreds of calls."""

_FEATURE_OF_STEP = {
    "index_dtype": "index types other than its own",
    "axis": "an axis other than its own",
    "values": "on and off values or output types other than its own",
    "layout": "every memory layout",
    "form": "clDNN's declared output shape",
}


@dataclass(frozen=True)
class Options:
    deviations: Sequence[Deviation] = ()
    excuse: bool = True
    """Whether a deviation makes a failure a known one. It gets a throwaway worker either way."""
    timeout: float = DEFAULT_TIMEOUT
    needs_a_pass: bool = True
    """Whether a target that passes no value case has failed. A mere look at one call need not."""
    strict: bool = False
    """Whether a stale deviation fails the run."""
    in_order: bool = False
    """Whether the targets start as they are given, and not the slowest first."""
    cancel: threading.Event = field(default_factory=threading.Event)


class TargetRun:
    """Holds what is finished so far, so that an interrupted run loses nothing."""

    def __init__(self, target: ChosenTarget, cases: Sequence[AnyCase], options: Options) -> None:
        self.target = target
        self.cases = list(cases)
        self.record = target.record()
        self.record.strict = options.strict
        self.failed_during: dict[str, ExtraCall | None] = {}
        """For each case, the extra call in which it failed, if it was not in its own."""
        self._options = options
        self._own_operation = target.operation_among(cases)
        self._known = TargetDeviations(target, options.deviations, excuse=options.excuse)
        self._results: dict[str, Result] = {}
        self._deaths: dict[str, set[str]] = {verdict: set() for verdict in _MOST_DEATHS}
        self._left_out: list[str] = []

    @property
    def results(self) -> list[Result]:
        return [self._results[case.id] for case in self.cases if case.id in self._results]

    def execute(self, advance: Callable[[], object] = lambda: None) -> None:
        if self._options.cancel.is_set():
            return
        started = time.monotonic()
        try:
            generated = [c for c in self.cases if c.is_generated and self.target.entry.light]
            large = [case for case in generated if LARGE in case.tags]
            with self._launcher() as launcher, ThreadPoolExecutor(1) as beside:
                # They spend their time outside Python, so a second worker keeps another core busy.
                second = beside.submit(self._run_all, large, launcher, advance) if large else None
                try:
                    apart = {case.id for case in large}
                    self._run_all([c for c in self.cases if c.id not in apart], launcher, advance)
                    if second:
                        second.result()
                except BaseException as stop:
                    if not isinstance(stop, CouldNotStart):
                        self._options.cancel.set()
                    raise
            if self._left_out:
                self.record.incidents.append(
                    "it crashed or hung so often that the sweep was stopped, with "
                    f"{counted(len(self._left_out), 'case')} not run"
                )
            if self._options.needs_a_pass:
                self._check_something_was_tested()
        except CouldNotStart as error:
            self.record.start_error = str(error)
        except Cancelled:
            pass
        self.record.seconds = round(time.monotonic() - started, 1)

    def _run_all(
        self, cases: Sequence[AnyCase], launcher: Launcher, advance: Callable[[], object]
    ) -> None:
        supervisor = Supervisor(launcher, self._report)
        self.record.device = supervisor.device
        try:
            with supervisor:
                for case in cases:
                    if case.is_generated and self._has_died_too_often:
                        self._left_out.append(case.id)
                    else:
                        self._run(self.target.prepare(case), supervisor)
                    advance()
        finally:
            self.record.incidents += supervisor.incidents

    @property
    def _has_died_too_often(self) -> bool:
        return any(len(self._deaths[verdict]) >= most for verdict, most in _MOST_DEATHS.items())

    def _launcher(self) -> AbstractContextManager[Launcher]:
        launcher = self.target.launcher(self._options.timeout, self._options.cancel)
        variables = {**cache_variables(self.target.packages), **launcher.variables}
        launcher = replace(launcher, variables=variables)
        return launcher.forking() if self.target.entry.forks else nullcontext(launcher)

    def _run(self, prepared: PreparedCase, supervisor: Supervisor) -> None:
        if self._options.cancel.is_set():
            raise Cancelled
        self._note_never_sent(prepared)
        if conflict := prepared.own and prepared.own.conflict:
            judgement = Judgement("fail", None, "bad-expect", conflict, prepared.expected())
            self._report(prepared, judgement, "")
        elif reason := prepared.adapted.impossible or self._other_operation(prepared):
            self._report(
                prepared, Judgement("unsupported", None, None, reason, prepared.expected()), ""
            )
        elif self._known.kills_worker(prepared):
            supervisor.isolate(prepared)
        else:
            supervisor.submit(prepared)

    def _other_operation(self, prepared: PreparedCase) -> str | None:
        if self.target.entry.unadapted and prepared.adapted.sent.operation != self._own_operation:
            return "it is taken for a one-hot, as the run has cases of several operations"
        return None

    def _report(self, prepared: PreparedCase, judgement: Judgement, printed: str) -> None:
        self.failed_during[prepared.id] = judgement.during
        if judgement.no_memory:
            self.record.no_memory[prepared.id] = judgement.detail
            self._results.pop(prepared.id, None)
            return
        result = self._results[prepared.id] = self._known.result(prepared, judgement, printed)
        is_swept = prepared.is_generated and self.target.entry.swept
        if is_swept and result.unexpected and result.verdict in self._deaths:
            self._deaths[result.verdict].add(prepared.id)

    def _note_never_sent(self, prepared: PreparedCase) -> None:
        if not self.target.entry.unadapted or self._other_operation(prepared):
            return
        written, sent = prepared.adapted.written, prepared.adapted.sent
        features = [_FEATURE_OF_STEP[s] for s in prepared.adapted.steps if s in _FEATURE_OF_STEP]
        if prepared.adapted.impossible and sent.depth is None and not written.output_shape:
            features.append("an inferred depth")
        never_sent = self.record.never_sent
        never_sent += [feature for feature in features if feature not in never_sent]

    def _check_something_was_tested(self) -> None:
        """A selection with no value case in it is fair, as long as something in it was judged."""
        results = self.results
        # Of all the installed targets, some lack the operation that was asked for.
        is_meant = self.target.named or any(
            case.operation in self.target.operations for case in self.cases
        )
        if not is_meant or any(result.unexpected for result in results):
            return
        value_cases = [r for r in results if r.expected and r.expected.kind == "value"]
        if not any(r.verdict == "pass" or r.known for r in value_cases or results):
            self.record.incidents.append(
                "it passed no value case, so nothing shows that it can give a right output"
            )
