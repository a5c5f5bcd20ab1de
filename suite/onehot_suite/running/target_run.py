"""Runs cases on one target."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from onehot_suite.judging.trial import Trial
from onehot_suite.judging.verdicts import Judgement
from onehot_suite.loading.corpus import AnyCase
from onehot_suite.model.deviation import Deviation
from onehot_suite.results import Result
from onehot_suite.running.known import KnownBreaches
from onehot_suite.running.supervisor import Supervisor
from onehot_suite.running.targets import HeldTarget, install_command, is_installed
from onehot_suite.running.worker import Cancelled, CouldNotStart, Launcher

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
    """Whether a deviation makes a breach known. It gets a throwaway worker either way."""
    timeout: float = DEFAULT_TIMEOUT
    core_only_if_slow: bool = False
    needs_a_pass: bool = True
    """Whether a target that passes no value case has failed. A mere look at one call need not."""
    cancel: threading.Event = field(default_factory=threading.Event)


def launcher_for(target: HeldTarget, timeout: float, cancel: threading.Event) -> Launcher:
    if not is_installed(target.entry):
        command = install_command(target.entry)
        raise CouldNotStart(f"it is not installed. In a checkout of onehot-suite, run: {command}")
    return Launcher(target.entry.adapter, target.settings, timeout, cancel)


class TargetRun:
    """Holds what is finished so far, so that an interrupted run loses nothing."""

    def __init__(self, target: HeldTarget, cases: Sequence[AnyCase], options: Options) -> None:
        subset = options.core_only_if_slow and target.entry.slow
        self.target = target
        self.cases = [case for case in cases if not subset or CORE in case.tags]
        self.record = target.record()
        self.record.not_run = len(cases)
        self._options = options
        self._known = KnownBreaches(target, options.deviations, excuse=options.excuse)
        self._results: dict[str, Result] = {}

    @property
    def results(self) -> list[Result]:
        return [self._results[case.id] for case in self.cases if case.id in self._results]

    def execute(self, advance: Callable[[], object] = lambda: None) -> None:
        started = time.monotonic()
        try:
            launcher = launcher_for(self.target, self._options.timeout, self._options.cancel)
            with Supervisor(launcher, self._report) as supervisor:
                self.record.device = supervisor.device
                self.record.incidents = supervisor.incidents
                for case in self.cases:
                    self._run(self.target.trial(case), supervisor)
                    advance()
            if self._options.needs_a_pass:
                self._check_something_was_tested()
        except CouldNotStart as error:
            self.record.start_error = str(error)
        except Cancelled:
            pass
        self.record.not_run -= len(self._results)
        self.record.seconds = round(time.monotonic() - started, 1)

    def _run(self, trial: Trial, supervisor: Supervisor) -> None:
        if self._options.cancel.is_set():
            raise Cancelled
        self._note_never_sent(trial)
        if reason := trial.adapted.impossible:
            self._report(trial, Judgement("unsupported", None, None, reason, trial.expected()), "")
        elif self._known.kills_worker(trial):
            supervisor.isolate(trial)
        else:
            supervisor.submit(trial)

    def _report(self, trial: Trial, judgement: Judgement, chatter: str) -> None:
        self._results[trial.case] = self._known.result(trial, judgement, chatter)

    def _note_never_sent(self, trial: Trial) -> None:
        if self.target.entry.kind != "user":
            return
        written, sent = trial.adapted.written, trial.adapted.sent
        features = [_FEATURE_OF_STEP[s] for s in trial.adapted.steps if s in _FEATURE_OF_STEP]
        if trial.adapted.impossible and sent.depth is None and not written.output_shape:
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
            self.record.incidents.append("it passed no value case: testing nothing is never green")
