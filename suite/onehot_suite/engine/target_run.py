"""Runs cases on one target."""

import threading
import time
from collections.abc import Callable, Sequence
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

DEFAULT_TIMEOUT = 60.0
CORE = "core"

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
    cancel: threading.Event = field(default_factory=threading.Event)


class TargetRun:
    """Holds what is finished so far, so that an interrupted run loses nothing."""

    def __init__(self, target: ChosenTarget, cases: Sequence[AnyCase], options: Options) -> None:
        self.target = target
        self.cases = list(cases)
        self.record = target.record()
        self.record.not_run, self.record.strict = len(cases), options.strict
        self.failed_during: dict[str, ExtraCall | None] = {}
        """For each case, the extra call in which it failed, if it was not in its own."""
        self._options = options
        self._known = TargetDeviations(target, options.deviations, excuse=options.excuse)
        self._results: dict[str, Result] = {}

    @property
    def results(self) -> list[Result]:
        return [self._results[case.id] for case in self.cases if case.id in self._results]

    def execute(self, advance: Callable[[], object] = lambda: None) -> None:
        if self._options.cancel.is_set():
            return
        started = time.monotonic()
        try:
            with self._launcher() as launcher, Supervisor(launcher, self._report) as supervisor:
                self.record.device = supervisor.device
                self.record.incidents = supervisor.incidents
                for case in self.cases:
                    self._run(self.target.prepare(case), supervisor)
                    advance()
            if self._options.needs_a_pass:
                self._check_something_was_tested()
        except CouldNotStart as error:
            self.record.start_error = str(error)
        except Cancelled:
            pass
        self.record.not_run -= len(self._results)
        self.record.seconds = round(time.monotonic() - started, 1)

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
        elif reason := prepared.adapted.impossible:
            self._report(
                prepared, Judgement("unsupported", None, None, reason, prepared.expected()), ""
            )
        elif self._known.kills_worker(prepared):
            supervisor.isolate(prepared)
        else:
            supervisor.submit(prepared)

    def _report(self, prepared: PreparedCase, judgement: Judgement, printed: str) -> None:
        self.failed_during[prepared.id] = judgement.during
        if judgement.no_memory:
            self.record.no_memory[prepared.id] = judgement.detail
            self._results.pop(prepared.id, None)
        else:
            self._results[prepared.id] = self._known.result(prepared, judgement, printed)

    def _note_never_sent(self, prepared: PreparedCase) -> None:
        if not self.target.entry.unadapted:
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
        if any(result.unexpected for result in results):
            return
        value_cases = [r for r in results if r.expected and r.expected.kind == "value"]
        if not any(r.verdict == "pass" or r.known for r in value_cases or results):
            self.record.incidents.append(
                "it passed no value case, so nothing shows that it can give a right output"
            )
