"""Times each of a target's forms. The parent verifies the outputs."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from onehot_targets.call import Call
from onehot_targets.interface import Form, Misuse, Refusal, Target, Unsupported
from onehot_targets.worker import clock, memory
from onehot_targets.worker.channel import Message

_POISON = 0xA5


def measure_forms(target: Target, call: Call) -> Iterator[Message]:
    indices = call.indices.copy()
    growth, started = memory.Growth(), time.perf_counter()
    for form in target.forms(replace(call, indices=indices)):
        yield _measure(form, growth, time.perf_counter() - started)
        growth, started = memory.Growth(), time.perf_counter()
    if indices.tobytes() != call.indices.tobytes():
        raise Misuse("changed-input", "changed its indices")


def _measure(form: Form, growth: memory.Growth, setup: float) -> Message:
    growth.end_setup()
    started = time.perf_counter()
    try:
        result = form.run()
    except (Refusal, Unsupported, Misuse):
        raise
    except Exception as error:  # A form calls the framework bare, to keep `stage` off the clock.
        raise Refusal("run", error) from error
    first_call = time.perf_counter() - started
    peak_bytes = growth.peak()
    if form.memory == "reused":  # Or the first call's output would vouch for all the others.
        form.fetch(result).view(np.uint8)[...] = _POISON
    del result

    measured = clock.measure(form.run)

    started = time.perf_counter()
    output = form.fetch(measured.last_result)
    fetch = time.perf_counter() - started
    untouched = memory.untouched_share(output)
    return {
        "kind": "timing",
        "form": form.name,
        "regime": form.memory,
        "role": form.role,
        "extra_steps": form.extra_steps,
        # A copy, as the output may be a view that dies with the result.
        "output": None if form.role == "ceiling" else output.copy(),
        "dense": bool(output.flags.c_contiguous),
        "process": {
            "samples": measured.samples,
            "iterations": measured.iterations,
            "setup": round(setup, 6),
            "first_call": round(first_call, 6),
            "fetch": round(fetch, 6),
            "peak_bytes": peak_bytes,
            "untouched": untouched,
        },
    }
