"""Keeps a target's worker alive, and blames each death on the call that caused it.

Memory corruption often kills a later call, or the exit. So the call in flight is blamed only if it
dies alone in a fresh worker too, and the calls before it are replayed without it. A death that
neither repeats is flaky.
"""

import traceback
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from types import TracebackType
from typing import Self

from onehot_suite.engine.remote_target import RemoteTarget
from onehot_suite.engine.worker import Cancelled, Launcher, Worker
from onehot_suite.judge.caller import Died, NoMemory, SuiteFault
from onehot_suite.judge.outcomes import death_outcome
from onehot_suite.judge.prepared_case import PreparedCase
from onehot_suite.judge.verdicts import Judgement, unjudged
from onehot_suite.text import first_and_more

# Past this many, calls that halving could not blame are not each given a worker of their own.
_MAX_SINGLE_RERUNS = 64
_MAX_KEPT_INDICES = 2**23
"""A worker's calls are kept to be replayed. Past this many indices, another worker takes over."""
_REPEATS = 12
_CONFIRMATIONS = 2
_SUSPECTS_NAMED = 6
_DAMAGED_THE_EXIT = "the call returned, but did damage: at exit "
_DAMAGED_A_LATER_CALL = "the call returned, but did damage: later "

Report = Callable[[PreparedCase, Judgement, str], None]
"""Takes a case, its judgement and what the target printed. A later report replaces an earlier."""


class Supervisor:
    def __init__(self, launcher: Launcher, report: Report, *, replay_always: bool = True) -> None:
        """Without `replay_always`, a call that dies alone ends the inquiry."""
        self._launcher, self._report, self._replay_always = launcher, report, replay_always
        self._worker: Worker | None = launcher.start()
        self._history: list[PreparedCase] = []
        self._kept = 0
        self._queue: deque[PreparedCase] = deque()
        self.device = self._worker.device
        self.incidents: list[str] = []
        self.evidence: Sequence[PreparedCase] = ()
        """During a report, the calls of the worker in which that was seen, in order."""

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        try:
            if kind is None:
                self.settle()
        finally:
            if self._worker:
                self._worker.kill()

    def settle(self) -> None:
        """End the worker in good order. Only then is every report final."""
        while self._worker or self._queue:
            self._drain()
            self._retire()

    def submit(self, prepared: PreparedCase) -> None:
        self._queue.append(prepared)
        self._drain()

    def isolate(self, prepared: PreparedCase) -> bool:
        """Run a case in a throwaway worker. True if that worker lived."""
        self.evidence = [prepared]
        worker = self._launcher.start()
        try:
            judgement = _run(prepared, worker)
        except Died as death:
            self._blame(prepared, death, "")
            return False
        printed = worker.printed()
        try:
            worker.finish()
        except Died as death:
            self._blame(prepared, death, _DAMAGED_THE_EXIT)
            return False
        self._report(prepared, judgement, printed)
        return True

    def replay(self, cases: Sequence[PreparedCase]) -> Judgement | None:
        """The judgement of the last of these in a fresh worker, or of that worker's death."""
        worker, last = self._launcher.start(), cases[-1]
        judgement, circumstance = None, ""
        try:
            for prepared in cases:
                circumstance = "" if prepared is last else "in an earlier call, "
                judgement = _run(prepared, worker) if worker.usable else None
            circumstance = _DAMAGED_THE_EXIT
            worker.finish()
        except Died as death:
            return _judge_death(last, death, circumstance)
        return judgement

    def _drain(self) -> None:
        while self._queue:
            prepared = self._queue.popleft()
            worker = self._worker = self._worker or self._launcher.start()
            try:
                judgement = _run(prepared, worker)
            except Died as death:
                self._investigate(death, prepared)
                continue
            self._kept = prepared.adapted.sent.indices.size + (self._kept if self._history else 0)
            self._history.append(prepared)
            self.evidence = self._history
            self._report(prepared, judgement, worker.printed() if judgement.symptom else "")
            if not worker.usable:
                worker.kill()
                self._worker, self._history = None, []
            elif prepared.is_generated and self._kept > _MAX_KEPT_INDICES:
                self._retire()

    def _retire(self) -> None:
        if self._worker:
            try:
                self._worker.finish()
                self._worker, self._history = None, []
            except Died as death:
                self._investigate(death, None)

    def _investigate(self, death: Died, in_flight: PreparedCase | None) -> None:
        history, self._history, self._worker = self._history, [], None
        if in_flight and not history:
            self.evidence = [in_flight]
            self._blame(in_flight, death, "")
            return
        guilty = in_flight is not None and not self.isolate(in_flight)
        if guilty and not self._replay_always:
            return
        witnesses = [in_flight] if in_flight and not guilty else []
        self.evidence = [*history, *witnesses]
        if in_flight is None and self._death_of([]):
            self.incidents.append(f"with no call made, the worker still {death.cause} at exit")
            return
        latest_first = [each.id for each in reversed(self.evidence)]
        suspects = f"The suspects, latest first: {first_and_more(latest_first, _SUSPECTS_NAMED)}."
        if in_flight and not guilty and self._death_of(witnesses * _REPEATS):
            self._blame_as_flaky(in_flight, death, f"Only some reruns die. {suspects}")
            return

        if culprits := self._culprits(history, witnesses, singly=not guilty):
            for culprit, its_death in culprits.items():
                self.evidence = [culprit, *witnesses]
                self._blame(culprit, its_death, _DAMAGED_A_LATER_CALL)
            # What ran after the damage may have been spoiled by it.
            later = history[min(map(history.index, culprits)) :]
            self._queue.extendleft(reversed([each for each in later if each not in culprits]))
        elif not guilty:
            if in_flight:
                self._blame_as_flaky(in_flight, death, f"No one call repeats that. {suspects}")
            else:
                incident = f"flaky: the worker {death.cause} at exit, and no one call repeats that."
                self.incidents.append(f"{incident} {suspects}\n{death.printed}".strip())

    def _culprits(
        self, history: list[PreparedCase], witnesses: list[PreparedCase], *, singly: bool
    ) -> dict[PreparedCase, Died]:
        """The calls that are followed by a death every time. Chance would pick innocent ones."""
        found = self._halve(history, witnesses)
        if singly and not found and len(history) <= _MAX_SINGLE_RERUNS:
            deaths = ((prepared, self._death_of([prepared, *witnesses])) for prepared in history)
            found = [(prepared, death) for prepared, death in deaths if death]
        if witnesses and len(found) == len(history) > 1:  # If any call will do, none is at fault.
            return {}
        return {
            prepared: death
            for prepared, death in found
            if all(self._death_of([prepared, *witnesses]) for _ in range(_CONFIRMATIONS))
        }

    def _halve(
        self, suspects: list[PreparedCase], witnesses: list[PreparedCase]
    ) -> list[tuple[PreparedCase, Died]]:
        death = self._death_of([*suspects, *witnesses]) if suspects else None
        if death is None:
            return []
        if len(suspects) == 1:
            return [(suspects[0], death)]
        middle = len(suspects) // 2
        return self._halve(suspects[:middle], witnesses) + self._halve(suspects[middle:], witnesses)

    def _death_of(self, cases: Sequence[PreparedCase]) -> Died | None:
        worker = self._launcher.start()
        try:
            for prepared in cases:
                if worker.usable:
                    _run(prepared, worker)
            worker.finish()
        except Died as death:
            return death
        return None

    def _blame(self, prepared: PreparedCase, death: Died, circumstance: str) -> None:
        self._report(prepared, _judge_death(prepared, death, circumstance), death.printed)

    def _blame_as_flaky(self, prepared: PreparedCase, death: Died, evidence: str) -> None:
        judgement = _judge_death(prepared, death, "")
        detail = f"flaky: {judgement.detail} in this call. {evidence}"
        self._report(prepared, replace(judgement, detail=detail, flaky=True), death.printed)


def _judge_death(prepared: PreparedCase, death: Died, circumstance: str) -> Judgement:
    outcome = death_outcome(death, circumstance)
    judgement = Judgement(
        death.kind, outcome, death.kind, str(outcome.message), prepared.expected()
    )
    if not circumstance:  # Otherwise the call in flight may be another case's.
        judgement = replace(judgement, during=death.during, calls=death.calls)
    return replace(judgement, died_later=circumstance in (_DAMAGED_THE_EXIT, _DAMAGED_A_LATER_CALL))


def _run(prepared: PreparedCase, worker: Worker) -> Judgement:
    worker.forget_printed()
    try:
        return prepared.run(RemoteTarget(worker.ask))
    except (Died, Cancelled):
        raise
    except (NoMemory, MemoryError) as shortage:
        reason = str(shortage) or "the suite ran out of memory"
        return Judgement("unsupported", None, detail=reason, no_memory=True)
    except Exception as error:  # The judge's own, and no reason to lose the other cases.
        fault = SuiteFault(str(error), type(error).__name__, traceback.format_exc())
        return replace(unjudged(fault), expected=prepared.expected())
