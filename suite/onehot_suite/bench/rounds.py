"""Runs a benchmark: all targets on each workload, and that again in new processes."""

import itertools
import math
import sys
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from onehot_suite import machine
from onehot_suite.bench.contender import Contender, largest_output
from onehot_suite.bench.turns import take_turns
from onehot_suite.engine.deviations import TargetDeviations
from onehot_suite.engine.registry import Entry
from onehot_suite.engine.run import Progress, not_installed_beside
from onehot_suite.engine.targets import ChosenTarget
from onehot_suite.engine.worker import CouldNotStart, Worker
from onehot_suite.errors import Status
from onehot_suite.judge import oracle
from onehot_suite.judge.adapting import adapt, as_written
from onehot_suite.judge.extra_calls import NO_CHECKS
from onehot_suite.judge.prepared_case import PreparedCase
from onehot_suite.judge.verdicts import Judgement
from onehot_suite.spec.describing import describe_call
from onehot_suite.spec.deviation import Deviation
from onehot_suite.spec.loading.contracts import find_contract
from onehot_suite.spec.workload import Workload, fingerprint
from onehot_suite.stored.problems import status_of
from onehot_suite.stored.timings import CEILING, Timing, Timings, Untimed, WorkloadRecord
from onehot_targets.call import Call
from onehot_targets.cores import usable_cores
from onehot_targets.worker.memory import free_bytes

_TIMEOUT = 600
_FRAMEWORK_BYTES = 2**30
_OUTPUTS_OF_A_TARGET = 4
_CEILING = Entry.of(
    "in-house",
    name=CEILING,
    adapter="onehot_targets.frameworks.onehot_kernels.ceiling:Ceiling",
    contract="onehot",
    timed=True,
)


class Benchmark:
    def __init__(
        self,
        workloads: Sequence[Workload],
        targets: Sequence[ChosenTarget],
        deviations: Sequence[Deviation],
        threads: int,
    ) -> None:
        self._common = find_contract("onehot")
        self._calls = {w.id: as_written(w, self._common.signature) for w in workloads}
        self._targets = [ChosenTarget(CEILING, _CEILING, self._common), *targets]
        self._deviations = deviations
        self._own = {w.id: w.own for w in workloads}
        self._known: set[tuple[str, str]] = set()
        self._cores = usable_cores()[:threads]
        self._workers: dict[str, Worker] = {}
        self._series = itertools.count()
        self._slow_forms: dict[tuple[str, str], list[int]] = {}
        self._timings: dict[tuple[str, str, str, str], Timing] = {}
        self._untimed: dict[tuple[str, str, str | None], Untimed] = {}
        self._records = {target.name: target.record() for target in self._targets}
        self._workloads = {w.id: _describe(w, self._calls[w.id]) for w in workloads}

    def run(self, processes: int, progress: Progress) -> Timings:
        """After Ctrl-C this returns what was finished, marked incomplete."""
        complete = True
        advance = progress("timing", processes * len(self._targets) * len(self._calls))
        try:
            for _ in range(processes):
                for workload in self._calls:
                    self._time(workload, advance)
                self._end_workers()
        except KeyboardInterrupt:
            complete = False
        finally:
            self._end_workers()
        return Timings(
            format=1,
            complete=complete,
            in_turns=True,
            environment=machine.describe(),
            threads=len(self._cores),
            targets={n: r for n, r in self._records.items() if n != CEILING or r.start_error},
            workloads=self._workloads,
            timings=self._timings_that_count(),
            untimed=list(self._untimed.values()),
            not_installed=not_installed_beside(self._targets),
        )

    def missed(self, timings: Timings, *, named: bool) -> list[str]:
        """The named targets and the user's workloads that have no timing, and no known fault."""
        tried = self._known | {
            (t.target, t.workload) for t in timings.timings if t.role == "result"
        }
        targets = list(timings.targets)
        own = [name for name in self._own if self._own[name]]
        if not named:
            return [name for name in own if tried.isdisjoint((t, name) for t in targets)]
        idle = [name for name in targets if tried.isdisjoint((name, w) for w in self._calls)]
        gaps = ((t, w) for t in targets for w in own if t not in idle and (t, w) not in tried)
        return idle + [f"{target} on {workload}" for target, workload in gaps]

    def _time(self, workload: str, advance: Callable[[], object]) -> None:
        """As many targets as there is memory for take turns together, and the fills with each."""
        call = self._calls[workload]
        expected = oracle.expect(call, self._common)
        group: list[Contender] = []
        for target in self._targets:
            if reason := self._reason_to_skip(target, call):
                self._add(Untimed(workload=workload, target=target.name, reason=reason))
            else:
                if not _has_room_for_another(call):
                    group = self._make_room(group, workload)
                group += filter(None, [self._contender(target, workload, expected)])
            advance()
        self._run_series(group, workload)
        for contender in group:
            contender.release()

    def _make_room(self, group: Sequence[Contender], workload: str) -> list[Contender]:
        """Only a worker's end gives back what its framework keeps."""
        fills = [contender for contender in group if contender.target == CEILING]
        if len(group) > len(fills):
            self._run_series(group, workload)
        self._end_workers(but=CEILING)
        return fills

    def _run_series(self, group: Sequence[Contender], workload: str) -> None:
        take_turns(group, next(self._series))
        for contender in group:
            if contender.shortage:
                self._records[contender.target].no_memory[workload] = contender.shortage
            while contender.records:
                self._add(contender.records.pop(0))

    def _contender(
        self, target: ChosenTarget, workload: str, expected: oracle.Expectation
    ) -> Contender | None:
        if not (worker := self._worker(target)):
            return None
        is_excused = partial(self._is_excused, target, workload)
        contender = Contender(worker, target.name, workload, expected, is_excused)
        key = target.name, workload
        contender.prepare(skip=self._slow_forms.get(key, []))
        if key not in self._slow_forms:
            self._slow_forms[key] = contender.drop_slow_forms()
        return contender

    def _worker(self, target: ChosenTarget) -> Worker | None:
        """The one that is up, or else a new one. None if the target cannot start."""
        record = self._records[target.name]
        if worker := self._workers.get(target.name):
            if worker.usable:
                return worker
            worker.kill()
        if record.start_error:
            return None
        cores = None if self._cores == usable_cores() else self._cores
        try:
            launcher = target.launcher(_TIMEOUT, threading.Event(), cores)
            variables = {**launcher.variables, **target.entry.timed_variables}
            worker = replace(launcher, variables=variables).start()
        except CouldNotStart as error:
            record.start_error = str(error)
            return None
        self._workers[target.name], record.device = worker, worker.device
        return worker

    def _end_workers(self, but: str | None = None) -> None:
        for name in self._workers.keys() - {but}:
            self._workers.pop(name).kill()

    def _reason_to_skip(self, target: ChosenTarget, call: Call) -> str | None:
        entry = target.entry
        if not entry.timed:
            if entry.slow or entry.kind == "export":
                return "its conversion cannot be kept off the clock"
            adapted = adapt(call, target.contract.signature)
            if adapted.steps or adapted.outside:
                return f"the call is not native to the contract {target.contract.name}"
        if not entry.forms_mask_labels:
            distinct = np.unique(call.indices)
            depth = call.shape[call.position]
            own, common = (
                oracle.hot_classes(distinct, depth, c) for c in (target.contract, self._common)
            )
            if ((own != common) & (own != oracle.UNDEFINED)).any():
                return f"the contract {target.contract.name} gives these indices another meaning"
        return None

    def _is_excused(self, target: ChosenTarget, workload: str, failure: Judgement) -> bool:
        """By a deviation, or as a refusal of a call that the target need not take."""
        adapted = adapt(self._calls[workload], target.contract.signature, native=True)
        case = PreparedCase(workload, adapted, target.contract, NO_CHECKS, own=self._own[workload])
        if failure.symptom == "declined" and not target.entry.unadapted:
            return True  # That is our adapter's word, and not the framework's.
        is_refusal = failure.symptom in ("declined", "error")
        if is_refusal and (adapted.outside or case.expectation.kind != "value"):
            return True
        known = TargetDeviations(target, self._deviations, excuse=True).result(case, failure).known
        if known:
            self._known.add((target.name, workload))
        return known

    def _add(self, record: Timing | Untimed) -> None:
        if isinstance(record, Untimed):
            if record.target == CEILING and record.wrong:
                record = record.model_copy(update={"wrong": False, "unjudged": True})
            place = record.workload, record.target, record.form
            self._untimed[place] = max(self._untimed.get(place, record), record, key=_gravity)
            return
        key = (record.workload, record.target, record.form, record.regime)
        if self._timings.setdefault(key, record) is not record:
            self._timings[key].processes += record.processes

    def _timings_that_count(self) -> list[Timing]:
        """A form that was dropped as slow is kept only beside one that took its turns."""
        right = [timing for timing in self._timings.values() if self._always_right(timing)]
        ranked = {(t.workload, t.target, t.regime, t.role) for t in right if t.processes[0].turns}
        return [t for t in right if (t.workload, t.target, t.regime, t.role) in ranked]

    def _always_right(self, timing: Timing) -> bool:
        """One wrong output, in any process, forfeits the timing."""
        whole = self._untimed.get((timing.workload, timing.target, None))
        failed = (timing.workload, timing.target, timing.form) in self._untimed
        return not failed and not (whole and (whole.wrong or whole.unjudged))


def _has_room_for_another(call: Call) -> bool:
    needed = _FRAMEWORK_BYTES + _OUTPUTS_OF_A_TARGET * largest_output(call)
    return sys.platform != "linux" or free_bytes() >= needed


def _gravity(untimed: Untimed) -> tuple[bool, bool]:
    """So that what one process got wrong is not forgotten for what the next one declines."""
    return untimed.wrong, untimed.unjudged


def status(timings: Timings, missed: Sequence[str]) -> Status:
    """`missed` is what the user asked for by name, and got no timing of."""
    unjudged = [untimed for untimed in timings.untimed if untimed.unjudged]
    timed_nothing = all(timing.role != "result" for timing in timings.timings)
    too_large = any(target.no_memory for target in timings.targets.values())
    fails = timed_nothing or missed or too_large or any(each.wrong for each in timings.untimed)
    return status_of(timings.targets, unjudged, complete=timings.complete, is_sound=not fails)


def _describe(workload: Workload, call: Call) -> WorkloadRecord:
    return WorkloadRecord(
        call=describe_call(workload),
        hash=fingerprint(call),
        index_bytes=call.indices.nbytes,
        output_bytes=math.prod(call.shape) * call.dtype.itemsize,
        about=workload.about,
        tags=list(workload.tags),
    )
