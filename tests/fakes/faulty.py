"""Kernels that misbehave on depth 7 and are right otherwise, to test the harness."""

import atexit
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from onehot_kernels import one_hot
from onehot_targets import Target, Unsupported, stage

TRIGGER = 7
ENVIRONMENT_AT_IMPORT = dict(os.environ)
damage = []


def right(indices, depth, **arguments):
    return one_hot(indices, depth, backend="numpy", **arguments)


def on_trigger(misdeed):
    def kernel(indices, depth, **arguments):
        output = right(indices, depth, **arguments)
        if depth == TRIGGER:
            misdeed(indices, output)
        return output

    return kernel


@on_trigger
def aborts(indices, output):
    print("about to abort", file=sys.stderr)
    os.abort()


@on_trigger
def exits(indices, output):
    os._exit(0)


@on_trigger
def hangs(indices, output):
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
    Path("pids.partial").write_text(f"{os.getpid()} {child.pid}")
    Path("pids.partial").rename("pids")
    time.sleep(600)


@on_trigger
def babbles(indices, output):
    os.write(1, b"\x80\x04\x95 not a message\n" * 100_000)
    os.write(2, b"\xff\x1b[2J")


@on_trigger
def changes_input(indices, output):
    indices += 1


@on_trigger
def shifts(indices, output):
    output[...] = np.roll(output, 1, -1)


@on_trigger
def damages_the_exit(indices, output):
    atexit.register(os.abort)


@on_trigger
def refuses(indices, output):
    raise ValueError("not this depth")


@on_trigger
def declines(indices, output):
    raise Unsupported("not this depth")


def dies_once_and_then_refuses(**arguments):
    dies_once(**arguments)
    return refuses(**arguments)


def damages_a_later_call(indices, depth, **arguments):
    if damage and depth != TRIGGER:
        os.abort()
    damage.extend([True] * (depth == TRIGGER))
    return right(indices, depth, **arguments)


def dies_once(indices, depth, **arguments):
    if depth == TRIGGER and not Path("died").exists():
        Path("died").touch()
        os.abort()
    return right(indices, depth, **arguments)


def raises(**arguments):
    raise RuntimeError("no")


def returns_nothing(**arguments):
    return None


def quotes_markup(**arguments):
    raise RuntimeError("</script><img src=x onerror=alert(1)> | =cmd \x1b]0;title\x07")


def needs_telemetry_off(**arguments):
    assert ENVIRONMENT_AT_IMPORT["CI"] == "true"
    assert ENVIRONMENT_AT_IMPORT["ORT_DISABLE_TELEMETRY"] == "1"
    return right(**arguments)


def wraps(**arguments):
    return right(negative="wrap", **arguments)


def dies_on_every_other_trigger(indices, depth, **arguments):
    """Across workers too, so that a rerun lives and the one after it dies."""
    if depth == TRIGGER:
        with Path("triggers").open("a") as count:
            count.write(".")
        if Path("triggers").stat().st_size % 2:
            os.abort()
    return right(indices, depth, **arguments)


def dies_on_the_trigger_after_any_call(indices, depth, **arguments):
    if depth == TRIGGER and damage:
        os.abort()
    damage.extend([True] * (depth != TRIGGER))
    return right(indices, depth, **arguments)


def spoils_later_answers(indices, depth, **arguments):
    output = right(indices, depth, **arguments)
    spoiled = bool(damage) and depth != TRIGGER
    damage.extend([True] * (depth == TRIGGER))
    return np.roll(output, 1, -1) if spoiled else output


class SpoilsLaterAnswers(Target):
    spoiled = False

    def one_hot(self, call):
        arguments = {"on_value": call.on_value, "off_value": call.off_value, "dtype": call.dtype}
        with stage("run"):
            output = right(call.indices, call.depth, axis=call.axis, **arguments)
        self.spoiled |= call.depth == TRIGGER
        return np.roll(output, 1, -1) if self.spoiled and call.depth != TRIGGER else output


def two_depths_damage_the_exit(indices, depth, **arguments):
    damage.append(depth)
    if {TRIGGER, 5} <= set(damage):
        atexit.register(os.abort)
    return right(indices, depth, **arguments)


def checks_only_its_first_call(indices, depth, **arguments):
    damage.append(depth)
    return right(indices, abs(depth) if damage[1:] else depth, **arguments)


@on_trigger
def shifts_once(indices, output):
    if not Path("shifted").exists():
        Path("shifted").touch()
        output[...] = np.roll(output, 1, -1)


def shifts_in_a_worker(**arguments):
    return (shifts if "onehot_targets.worker" in sys.modules else right)(**arguments)


def aborts_on_valid_depth_3(indices, depth, **arguments):
    if depth == 3:
        os.abort()
    return right(indices, depth, **arguments)


def shifts_in_float64(indices, depth, **arguments):
    return shifts(indices, depth, **arguments).astype(np.float64)
