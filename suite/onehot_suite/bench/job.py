"""Times one workload on one target, inside that target's worker."""

import math
import time
from dataclasses import dataclass, replace

import numpy as np

from onehot_suite.bench import clock, memory
from onehot_suite.judging import oracle
from onehot_suite.judging.checking import find_mismatch
from onehot_suite.model.contract import Contract
from onehot_suite.timings import Process, Timing, Untimed
from onehot_targets.interface import Call, Form, Misconduct, Target, Unsupported

_POISON = 0xA5


@dataclass(frozen=True, eq=False)
class TimingJob:
    workload: str
    target: str
    call: Call
    contract: Contract

    def output_bytes(self) -> int:
        return 2 * math.prod(self.call.shape) * max(self.call.dtype.itemsize, 8)

    def perform(self, target: Target) -> list[Timing | Untimed]:
        expected = oracle.expect(self.call, self.contract)
        indices = self.call.indices.copy()
        records: list[Timing | Untimed] = []
        try:
            growth, started = memory.Growth(), time.perf_counter()
            for form in target.forms(replace(self.call, indices=indices)):
                records.append(self._time(form, expected, growth, time.perf_counter() - started))
                growth, started = memory.Growth(), time.perf_counter()
            if not np.array_equal(indices, self.call.indices, equal_nan=True):
                return [self._untimed("changed its indices", wrong=True)]
        except Unsupported as reason:
            records.append(self._untimed(str(reason)))
        except Exception as error:
            records.append(self._untimed(_headline(error), wrong=isinstance(error, Misconduct)))
        return records

    def _time(
        self, form: Form, expected: oracle.Expectation, growth: memory.Growth, setup: float
    ) -> Timing | Untimed:
        growth.end_setup()
        started = time.perf_counter()
        result = form.run()
        first_call = time.perf_counter() - started
        peak_bytes = growth.peak()
        if form.regime == "reused":  # Or the first call's output would vouch for all the others.
            form.fetch(result).view(np.uint8)[...] = _POISON
        del result

        measured = clock.measure(form.run)

        started = time.perf_counter()
        output = form.fetch(measured.last_result)
        fetch = time.perf_counter() - started
        untouched = memory.untouched_share(output)
        if form.role != "ceiling":
            if mismatch := find_mismatch(output, expected):
                return self._untimed(mismatch.detail, form=form.name, wrong=True)
            if not output.flags.c_contiguous:
                return self._untimed("its output is a view, and not dense", form=form.name)
        process = Process(
            samples=measured.samples,
            iterations=measured.iterations,
            setup=round(setup, 6),
            first_call=round(first_call, 6),
            fetch=round(fetch, 6),
            peak_bytes=peak_bytes,
            untouched=untouched,
        )
        return Timing(
            workload=self.workload,
            target=self.target,
            form=form.name,
            regime=form.regime,
            role=form.role,
            extra_steps=list(form.extra_steps),
            processes=[process],
        )

    def _untimed(self, reason: str, form: str | None = None, wrong: bool = False) -> Untimed:
        return Untimed(
            workload=self.workload, target=self.target, reason=reason, form=form, wrong=wrong
        )


def _headline(error: Exception) -> str:
    return " ".join(str(error).split())[:200] or type(error).__name__
