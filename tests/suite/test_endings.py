"""A command that is cut short, or fails by itself, loses no results and claims no finding."""

import errno
import json
import os
import resource
import signal
import subprocess
import sys

import pytest

from onehot_suite.bench.rounds import Benchmark
from onehot_suite.engine.target_run import TargetRun
from onehot_suite.explore.search import Search

CALLS = [{"id": "a", "indices": [0, 1], "depth": 3}]
COMMAND = (sys.executable, "-m", "onehot_suite")


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.mark.parametrize(
    ("command", "step", "name"),
    [
        ("run", (TargetRun, "_run"), "results.json"),
        ("bench", (Benchmark, "_worker"), "timings.json"),
    ],
)
def test_an_interrupted_run_replaces_nothing(cli, write, monkeypatch, command, step, name):
    arguments = [command, write(*CALLS, workloads=[CALLS[0] | {"id": "w"}]), "--target", "numpy"]
    arguments += ["--processes", 1] if command == "bench" else []
    finished = files_in(folder := cli(*arguments).folder)

    def interrupt(*_):
        signal.getsignal(signal.SIGINT)()

    with monkeypatch.context() as patched:
        patched.setattr(*step, interrupt)
        for aside in ("unfinished-1", "unfinished-2"):
            ran = cli(*arguments)
            assert (ran.status, files_in(folder)) == (130, finished)
            assert f"{aside}/{name}" in ran.out
            assert json.loads((folder / aside / name).read_text())["complete"] is False
    (folder / name).write_text("stale")
    cli(*arguments)
    assert json.loads((folder / name).read_text())["complete"] is True


def test_an_interrupted_search_replaces_no_finding(cli, fake, tmp_path, monkeypatch):
    search = Search.run

    def interrupted(*arguments):
        search(*arguments)
        raise KeyboardInterrupt

    (folder := tmp_path / "onehot-results").mkdir()
    (folder / (name := "faulty-py-wraps-1-extra-hot.yaml")).write_text("an earlier finding")
    monkeypatch.setattr(Search, "run", interrupted)
    assert cli("search", "--target", fake("wraps"), "--examples", 60).status == 130
    assert files_in(folder) == {name: b"an earlier finding"}
    assert name in files_in(folder / "unfinished-1")


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (MemoryError(), "ran out of memory"),
        (OSError(errno.EMFILE, "Too many open files"), "Too many open files"),
        (KeyError("slip"), "onehot-suite itself failed"),
        (SystemExit(1), "onehot-suite itself failed"),
    ],
)
def test_a_failure_in_a_thread_of_the_suite_is_no_finding(cli, write, monkeypatch, error, message):
    def fail(*_):
        raise error

    monkeypatch.setattr(TargetRun, "execute", fail)
    ran = cli("run", write(*CALLS), "--target", "numpy")
    assert (ran.status, message in ran.err) == (4, True)
    assert ("Traceback" in ran.err) != isinstance(error, MemoryError)


def test_output_that_cannot_be_written_is_no_finding():
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as closed, open("/dev/full", "w") as full:  # noqa: PTH123
        for command in ("include-dir", "targets"):
            assert subprocess.run([*COMMAND, command], stdout=closed).returncode == 141
        assert subprocess.run([*COMMAND, "include-dir"], stdout=full).returncode == 4


@pytest.mark.parametrize(("start", "message"), [(b"PK", "not a result file"), (b"{", "too large")])
def test_a_huge_file_is_refused(tmp_path, start, message):
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))

    (path := tmp_path / "huge.json").write_bytes(start)
    os.truncate(path, 2**32)
    command = [*COMMAND, "compare", path, path]
    ran = subprocess.run(command, preexec_fn=limit, capture_output=True, text=True)
    assert (ran.returncode, f"{path}: {message}" in ran.stderr) == (2, True)
