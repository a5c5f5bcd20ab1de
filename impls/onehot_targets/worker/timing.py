"""Keeps a target's timed forms ready for their turns. The parent verifies the outputs."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from onehot_targets.call import Call
from onehot_targets.interface import Form, Misuse, Refusal, Target, Unsupported
from onehot_targets.worker import memory
from onehot_targets.worker.channel import Message
from onehot_targets.worker.clock import Clock

_POISON = 0xA5


class TimedForms:
    """Those of one call. A form is known by its place among all that the target offers."""

    def __init__(self, target: Target, call: Call, skip: Collection[int]) -> None:
        self._call, self._indices = call, call.indices.copy()
        offered = enumerate(target.forms(replace(call, indices=self._indices)))
        self._wanted = ((number, form) for number, form in offered if number not in skip)
        self._ready: dict[int, tuple[Form, Clock]] = {}
        self._sent: object = None

    def prepare_next(self) -> Message:
        self._sent = None
        growth, started = memory.Growth(), time.perf_counter()
        for number, form in self._wanted:
            setup, clock = time.perf_counter() - started, Clock(form.run)
            with _framework():
                process = {"setup": round(setup, 6), **_first_calls(form, clock, growth)}
            self._ready[number] = form, clock
            facts = {"memory": form.memory, "role": form.role, "extra_steps": form.extra_steps}
            return {
                "kind": "form",
                "number": number,
                "name": form.name,
                **facts,
                "process": process,
            }
        return {"kind": "done"}

    def turn(self, number: int) -> Message:
        with _framework():
            return {"kind": "turn", "seconds": self._ready[number][1].turn()}

    def output(self, number: int) -> Message:
        """That of one more call like the timed ones."""
        form, self._sent = self._ready[number][0], None
        with _framework():
            # Or an earlier call's output would vouch for this one.
            if form.memory == "reused" and (earlier := form.fetch(form.run())).flags.writeable:
                earlier.view(np.uint8)[...] = _POISON
            self._sent = form.run()  # The output may be a view that dies with it.
            output = form.fetch(self._sent)
        if self._indices.tobytes() != self._call.indices.tobytes():
            raise Misuse("changed-input", "changed its indices")
        return {"kind": "form-output", "output": output, "dense": bool(output.flags.c_contiguous)}

    def keep(self, numbers: Collection[int]) -> None:
        self._ready, self._sent = {number: self._ready[number] for number in numbers}, None


def _first_calls(form: Form, clock: Clock, growth: memory.Growth) -> Message:
    growth.end_setup()
    started = time.perf_counter()
    result = form.run()
    first_call, peak_bytes = time.perf_counter() - started, growth.peak()
    started = time.perf_counter()
    output = form.fetch(result)
    fetch, untouched = time.perf_counter() - started, memory.untouched_share(output)
    del result, output
    return {
        "samples": [clock.turn()],
        "iterations": clock.iterations,
        "first_call": round(first_call, 6),
        "fetch": round(fetch, 6),
        "peak_bytes": peak_bytes,
        "untouched": untouched,
    }


@contextmanager
def _framework() -> Iterator[None]:
    """A form calls the framework bare, to keep `stage` off the clock."""
    try:
        yield
    except (Refusal, Unsupported, Misuse):
        raise
    except Exception as error:
        raise Refusal("run", error) from error
