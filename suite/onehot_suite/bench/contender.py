"""One target on one workload: its forms take turns, and count only if their output is right."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from onehot_suite.engine.remote_target import PreparedForm, RemoteTarget
from onehot_suite.engine.worker import Worker
from onehot_suite.judge import oracle
from onehot_suite.judge.caller import Declined, Died, Misused, NoMemory, Raised, SuiteFault
from onehot_suite.judge.comparison import find_mismatch
from onehot_suite.judge.outcomes import death_outcome, error_outcome, shareable
from onehot_suite.judge.verdicts import Judgement, judge_misuse
from onehot_suite.stored.results import Outcome
from onehot_suite.stored.timings import Timing, Untimed
from onehot_targets.call import Call

# After each trial, a form stays if it is within this factor of the best, and among so many best.
_TRIALS = ((6, 8), (3, 8), (2, 6), (1.5, 3))


def largest_output(call: Call) -> int:
    """In bytes. torch goes through int64, whatever type is asked for."""
    return math.prod(call.shape) * max(call.dtype.itemsize, 8)


def best_time(form: PreparedForm) -> float:
    return min(form.process.samples)


class Contender:
    """Its worker is paused whenever it is not being asked."""

    def __init__(
        self,
        worker: Worker,
        target: str,
        workload: str,
        expected: oracle.Expectation,
        is_excused: Callable[[Judgement], bool],
    ) -> None:
        self.target, self._workload = target, workload
        self._worker, self._remote = worker, RemoteTarget(worker.ask)
        self._expected, self._is_excused = expected, is_excused
        self.forms: dict[int, PreparedForm] = {}
        """Those that take turns."""
        self.records: list[Timing | Untimed] = []
        self.shortage: str | None = None

    def prepare(self, skip: Sequence[int]) -> None:
        call = self._expected.call
        with self._asking():
            for form in self._remote.prepare_forms(call, largest_output(call), skip):
                self.forms[form.number] = form

    def drop_slow_forms(self) -> list[int]:
        """And give their numbers. Wrong ones go first, so that none can displace a right one."""
        if not self.forms:
            return []
        self._verify(form for form in self._each_form() if len(self._rivals(form)) > 1)
        slow = []
        for factor, most in _TRIALS:
            for form in self._each_form():
                if len(self._rivals(form)) > 1:
                    with self._asking(form):
                        form.process.samples.append(self._remote.turn(form.number))
            for form in self._each_form():
                times = sorted(map(best_time, self._rivals(form)))
                if best_time(form) > min(factor * times[0], times[:most][-1]):
                    slow.append(form.number)
                    self.records.append(self._timing(self.forms.pop(form.number)))
        self._release_the_rest()
        return slow

    def take_turn(self, form: PreparedForm, series: int) -> None:
        if form.number in self.forms:
            with self._asking(form):
                form.process.turns.append(self._remote.turn(form.number))
                form.process.series = series

    def finish_series(self) -> None:
        self._verify(self._each_form())
        self.records += map(self._timing, self.forms.values())

    def release(self) -> None:
        if self.forms:
            self.forms = {}
            self._release_the_rest()

    def _release_the_rest(self) -> None:
        if self._worker.usable:
            with self._asking():
                self._remote.keep_forms(list(self.forms))

    def _each_form(self) -> Iterator[PreparedForm]:
        """But for those that are lost on the way."""
        return (form for form in list(self.forms.values()) if form.number in self.forms)

    def _rivals(self, form: PreparedForm) -> list[PreparedForm]:
        return [f for f in self.forms.values() if (f.memory, f.role) == (form.memory, form.role)]

    def _timing(self, form: PreparedForm) -> Timing:
        process = form.process.model_copy(deep=True)
        form.process.turns.clear()  # The fills go on into the next series.
        return Timing(
            workload=self._workload,
            target=self.target,
            form=form.name,
            regime=form.memory,
            role=form.role,
            extra_steps=form.extra_steps,
            processes=[process],
        )

    def _verify(self, forms: Iterable[PreparedForm]) -> None:
        for form in (form for form in forms if form.role != "ceiling"):
            with self._asking(form):
                given = self._remote.form_output(form.number)
                if wrong := find_mismatch(given.output, self._expected):
                    value = Outcome(kind="value")
                    failure = Judgement("fail", value, wrong.symptom, wrong.detail, also=wrong.also)
                    self._fail(failure, form)
                elif not given.dense:
                    self._forfeit(form, reason="its output is a view, and not dense")

    @contextmanager
    def _asking(self, form: PreparedForm | None = None) -> Iterator[None]:
        """An error costs the form that raised it. A death or a misuse costs them all."""
        self._worker.resume()
        try:
            yield
        except Died as death:
            outcome = death_outcome(death)
            self._fail(Judgement(death.kind, outcome, death.kind, outcome.headline))
            self.forms = {}
        except Misused as misuse:
            self._fail(judge_misuse(misuse))
            self.forms = {}
        except NoMemory as shortage:
            self.shortage = str(shortage)
            self._forfeit(form, reason=self.shortage)
        except SuiteFault as fault:
            reason = f"a fault of the suite or an adapter: {_in_brief(fault)}"
            self._forfeit(None, reason=reason, unjudged=True)
            self.forms = {}
        except Declined as reason:
            self._fail(Judgement("fail", Outcome(kind="error"), "declined", str(reason)), form)
        except Raised as error:
            self._fail(Judgement("fail", error_outcome(error), "error", _in_brief(error)), form)
        self._worker.pause()
        if not self._worker.usable:
            for lost in self._each_form():
                self._forfeit(lost, reason="an error had spoiled its process")

    def _fail(self, failure: Judgement, form: PreparedForm | None = None) -> None:
        self._forfeit(form, reason=failure.detail, wrong=not self._is_excused(failure))

    def _forfeit(
        self, form: PreparedForm | None, reason: str, *, wrong: bool = False, unjudged: bool = False
    ) -> None:
        where = {"workload": self._workload, "target": self.target, "reason": reason}
        name = form.name if form else None
        self.records.append(Untimed(**where, form=name, wrong=wrong, unjudged=unjudged))
        if form:
            del self.forms[form.number]


def _in_brief(error: Raised | SuiteFault) -> str:
    return " ".join(shareable(str(error)).split())[:200] or error.type_name
