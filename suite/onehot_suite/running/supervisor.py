"""Keeps a target's worker alive, and blames each death on the call that caused it.

Memory corruption often kills a later call, or the exit. So the call in flight is blamed only if it
dies alone in a fresh worker too, and the calls before it are replayed without it.
"""

from collections import deque
from collections.abc import Callable, Sequence
from types import TracebackType
from typing import Self

from onehot_suite.judging.trial import Trial
from onehot_suite.judging.verdicts import Judgement
from onehot_suite.results import Outcome
from onehot_suite.running.worker import Died, Launcher, Worker

# Past this many, calls that halving could not blame are not each given a worker of their own.
_MAX_SINGLE_RERUNS = 64

Report = Callable[[Trial, Judgement, str], None]
"""Takes a trial, its judgement and the target's chatter. A later report replaces an earlier one."""


class Supervisor:
    def __init__(self, launcher: Launcher, report: Report, *, replay_always: bool = True) -> None:
        """Without `replay_always`, a call that dies alone ends the inquiry."""
        self._launcher, self._report, self._replay_always = launcher, report, replay_always
        self._worker: Worker | None = launcher.start()
        self._history: list[Trial] = []
        self._queue: deque[Trial] = deque()
        self.device = self._worker.device
        self.incidents: list[str] = []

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

    def submit(self, trial: Trial) -> None:
        self._queue.append(trial)
        self._drain()

    def isolate(self, trial: Trial) -> bool:
        """Run a trial in a throwaway worker. True if that worker lived."""
        worker = self._launcher.start()
        try:
            judgement = worker.ask(trial)
        except Died as death:
            self._blame(trial, death, "")
            return False
        chatter = worker.chatter()
        try:
            worker.finish()
        except Died as death:
            self._blame(trial, death, "returned, but did damage: at exit ")
            return False
        self._report(trial, judgement, chatter)
        return True

    def _drain(self) -> None:
        while self._queue:
            trial = self._queue.popleft()
            worker = self._worker = self._worker or self._launcher.start()
            try:
                judgement = worker.ask(trial)
            except Died as death:
                self._investigate(death, trial)
                continue
            self._history.append(trial)
            self._report(trial, judgement, worker.chatter() if judgement.symptom else "")
            if not worker.usable:
                worker.kill()
                self._worker, self._history = None, []

    def _retire(self) -> None:
        if self._worker:
            try:
                self._worker.finish()
                self._worker, self._history = None, []
            except Died as death:
                self._investigate(death, None)

    def _investigate(self, death: Died, in_flight: Trial | None) -> None:
        history, self._history, self._worker = self._history, [], None
        if in_flight and not history:
            self._blame(in_flight, death, "")
            return
        guilty = in_flight is not None and not self.isolate(in_flight)
        if guilty and not self._replay_always:
            return
        witnesses = [in_flight] if in_flight and not guilty else []
        if in_flight is None and self._death_of([]):
            self.incidents.append(f"with no call made, the worker still {death.cause} at exit")
            return

        culprits = self._halve(history, witnesses)
        if not (culprits or guilty) and len(history) <= _MAX_SINGLE_RERUNS:
            singly = ((trial, self._death_of([trial, *witnesses])) for trial in history)
            culprits = [(trial, its_death) for trial, its_death in singly if its_death]
        for culprit, its_death in culprits:
            self._blame(culprit, its_death, "returned, but did damage: later ")

        if culprits:  # What ran after the damage may have been spoiled by it.
            blamed = [culprit for culprit, _ in culprits]
            later = history[history.index(blamed[0]) :]
            self._queue.extendleft(reversed([trial for trial in later if trial not in blamed]))
        elif not guilty:
            when = f"in {in_flight.case}" if in_flight else "at exit"
            incident = f"the worker {death.cause} {when}, and no one call repeats that"
            self.incidents.append(f"{incident}\n{death.chatter}".strip())

    def _halve(self, suspects: list[Trial], witnesses: list[Trial]) -> list[tuple[Trial, Died]]:
        death = self._death_of([*suspects, *witnesses]) if suspects else None
        if death is None:
            return []
        if len(suspects) == 1:
            return [(suspects[0], death)]
        middle = len(suspects) // 2
        return self._halve(suspects[:middle], witnesses) + self._halve(suspects[middle:], witnesses)

    def _death_of(self, trials: Sequence[Trial]) -> Died | None:
        worker = self._launcher.start()
        try:
            for trial in trials:
                worker.ask(trial)
            worker.finish()
        except Died as death:
            return death
        return None

    def _blame(self, trial: Trial, death: Died, circumstance: str) -> None:
        cause = f"{circumstance}the worker {death.cause}"
        outcome = Outcome(kind=death.kind, message=cause)
        judgement = Judgement(death.kind, outcome, death.kind, cause, trial.expected())
        self._report(trial, judgement, death.chatter)
