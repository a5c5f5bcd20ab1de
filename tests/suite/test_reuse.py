"""What is done once to save time: indices, imports, exports and compilation."""

import os
from dataclasses import asdict, replace

import numpy as np
import psutil
import pytest

from onehot_suite.engine.compilation_cache import cache_variables
from onehot_suite.engine.environments.interpreter import OWN
from onehot_suite.engine.remote_target import RemoteTarget
from onehot_suite.engine.worker import Cancelled, CouldNotStart, Launcher
from onehot_suite.judge import comparison, oracle
from onehot_suite.judge.caller import Died
from onehot_suite.spec.kept_arrays import KeptArrays
from onehot_suite.spec.loading.contracts import find_contract
from onehot_targets.call import Call
from onehot_targets.interface import Exporter, Settings

KERNEL = """
import atexit, os, time
import numpy as np
with open({imports!r}, "a") as file:
    file.write("x")
calls = []
def one_hot(indices, depth):
    calls.append(depth)
    print("at depth", depth)
    if depth == 7:
        os.abort()
    if depth == 8:
        atexit.register(os._exit, 5)
    if depth == 9:
        time.sleep(600)
    return np.array([len(calls), os.getpid()])
"""
CALL = Call(np.array([0, 1]), 3, -1, np.float32(1), np.float32(0), np.dtype("float32"))
pytestmark = pytest.mark.fresh_workers


@pytest.fixture
def launcher(tmp_path):
    def of(last_lines=""):
        source = KERNEL.format(imports=str(tmp_path / "imports")) + last_lines
        (tmp_path / "counted.py").write_text(source)
        load = {"op": "load", "adapter": "counted:one_hot", "runtime": None, "cores": None}
        load["settings"] = asdict(Settings())
        return Launcher(OWN.command("__main__.py"), {"PYTHONPATH": str(tmp_path)}, load, 60)

    return of


def ask(worker, depth=3):
    return RemoteTarget(worker.ask).one_hot(replace(CALL, depth=depth), 8).tolist()


def test_forked_workers_share_one_import_and_no_call(launcher, tmp_path):
    with launcher().forking() as forking:
        first, second = forking.start(), forking.start()
        assert [ask(worker)[0] for worker in (first, first, second)] == [1, 2, 1]
        first.finish()
        second.finish()
    assert (tmp_path / "imports").read_text() == "x"


def test_the_death_of_a_forked_worker_is_told_as_any_other(launcher):
    with launcher().forking() as forking:
        with pytest.raises(Died, match="was killed by SIGABRT") as death:
            ask(forking.start(), 7)
        assert death.value.printed == "at depth 7"
        ask(worker := forking.start(), 8)
        with pytest.raises(Died, match="exited with status 5"):
            worker.finish()


def test_a_cancelled_call_leaves_no_forked_worker(launcher):
    with launcher().forking() as forking:
        pid = ask(worker := forking.start())[1]
        forking.cancel.set()
        with pytest.raises(Cancelled):
            ask(worker, 9)
        assert not psutil.pid_exists(pid)


def test_a_process_with_a_thread_is_not_forked(launcher, tmp_path):
    thread = "import threading; threading.Thread(target=time.sleep, args=[99], daemon=True).start()"
    with launcher(thread).forking() as forking:
        worker = forking.start()
        assert psutil.Process(ask(worker)[1]).ppid() == os.getpid()
        worker.finish()


def test_an_import_that_fails_in_the_fork_server_is_reported(launcher):
    with (
        launcher("raise ImportError('libfoo.so is missing')").forking() as forking,
        pytest.raises(CouldNotStart, match="libfoo"),
    ):
        forking.start()


def test_only_calls_that_differ_in_their_indices_values_share_an_export():
    class Counting(Exporter):
        count = 0

        def export(self, call):
            self.count += 1
            return bytes([self.count])

    others = [
        {"indices": np.array([0, 1, 2])},
        {"indices": np.array([0, 1], np.uint64)},
        {"indices": np.array([0, 1])[::-1]},
        {"off_value": np.float32(-0.0)},
        {"depth": 4},
        {"dynamic_axes": (0,)},
    ]
    calls = [CALL, *(replace(CALL, **other) for other in others)]
    calls.append(replace(CALL, indices=np.array([2, -1])))
    assert b"".join(map(Counting().exported, calls)) == bytes([1, 2, 3, 4, 5, 6, 7, 1])


def test_each_release_has_a_compilation_cache_if_one_can_be_made(tmp_path, monkeypatch):
    name = "JAX_COMPILATION_CACHE_DIR"
    monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("ONEHOT_SUITE_CACHE", str(tmp_path))
    folders = {cache_variables({"jax": version})[name] for version in ("0.8", "0.9")}
    assert folders == set(map(str, tmp_path.glob("compiled/*")))
    assert (len(folders), cache_variables({"torch": "2.9"})) == (2, {})
    monkeypatch.setenv(name, "mine")
    assert cache_variables({"jax": "0.8"})[name] == "mine"
    monkeypatch.setenv("ONEHOT_SUITE_CACHE", os.devnull)
    assert cache_variables({"jax": "0.8"}) == {}


def test_indices_are_kept_while_there_is_room_and_their_case_lives():
    kept, builds = KeptArrays(most_bytes=8), []

    def build():
        builds.append(None)
        return np.zeros(1)

    first, second = set(), set()
    for owner in (first, first, second, second):
        kept.get(owner, build)[0] = 1
    assert (kept.get(first, build).tolist(), len(builds)) == ([0], 3)
    del first
    assert [kept.get(second, build)[0] for _ in range(3)] == [0, 0, 0]
    assert len(builds) == 4


def test_the_quick_comparison_passes_just_the_right_output(monkeypatch):
    monkeypatch.setattr(comparison, "_CACHED_ELEMENTS", 5)
    draw, values = np.random.default_rng(0), np.float32([0, -0.0, 1, np.nan])
    for _ in range(300):
        on, off = draw.choice(values, 2)
        indices = draw.integers(-1, 4, draw.integers(1, 4, 2))
        call = replace(CALL, indices=indices, axis=draw.integers(3), on_value=on, off_value=off)
        expected = oracle.expect(call, find_contract("onehot"))
        output = (right := expected.output()).copy()
        output.flat[draw.integers(output.size, size=2)] = draw.choice(values, 2)
        is_right = output.tobytes() == right.tobytes()
        assert (comparison.find_mismatch(output, expected) is None) == is_right
