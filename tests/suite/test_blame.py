"""A failure is put on the call that had it, and no result is lost on the way."""

import json
import os
import pty
import resource
import signal
import subprocess
import sys
import time

import pytest

from onehot_suite.cli import progress
from onehot_suite.errors import InputError
from onehot_suite.stored.files import claim_folder, write_text

CASES = [
    {"id": "first", "indices": [0, 1], "depth": 2},
    {"id": "second", "indices": [1, 0], "depth": 4},
    {"id": "trigger", "indices": [0, 1], "depth": 7},
    {"id": "last", "indices": [1, 1], "depth": 5},
]
COMMAND = (sys.executable, "-m", "onehot_suite", "run")


@pytest.mark.parametrize(
    "kernel", ["dies_once", "dies_on_every_other_trigger", "dies_on_the_trigger_after_any_call"]
)
def test_a_crash_that_does_not_always_recur_spares_the_innocent(cli, write, fake, kernel):
    ran = cli("run", write(*CASES), "--target", fake(kernel))
    assert ran.verdicts == {"first": "pass", "second": "pass", "trigger": "crash", "last": "pass"}
    assert ran.status == 1


def test_a_crash_that_no_call_repeats_is_flaky_and_its_suspects_are_named(cli, write, fake):
    ran = cli("run", write(*CASES), "--target", fake("dies_once"))
    assert ran.result("trigger")["flaky"]
    assert "FLAKY CRASH" in ran.out
    assert "The suspects, latest first: trigger, second, first." in ran.out


def test_a_failure_of_the_control_call_shows_that_calls_arguments(cli, write, fake):
    arguments = (
        write({"id": "a", "indices": [1], "depth": -2}),
        "--target",
        fake("aborts_on_valid_depth_3"),
    )
    ran = cli("run", *arguments)
    assert ran.result("a")["failed_call"] == "indices=[1] (int64), depth=3, dtype=float32"
    assert "depth=3" in ran.out
    assert "in the control call" in ran.out
    assert cli("repro", "a", *arguments).status == 0
    assert "depth=3," in (ran.folder / "repro.py").read_text()


def test_a_case_that_the_machine_has_no_memory_for_is_not_run_and_not_green(write, tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))

    large = {"id": "large", "indices": [0], "depth": 2**30}
    command = [*COMMAND, write(CASES[0], large), "--target", "numpy"]
    ran = subprocess.run(command, cwd=tmp_path, preexec_fn=limit, capture_output=True, text=True)
    saved = json.loads((tmp_path / "onehot-results/results.json").read_text())
    assert [result["case"] for result in saved["results"]] == ["first"]
    assert "NOT RUN  numpy  large: it needs about 8 GiB" in ran.stdout
    assert ran.returncode == 1


def test_a_known_wrong_type_does_not_hide_a_wrong_value(cli, write, fake):
    target = fake("shifts_in_float64")
    deviation = {"id": "a", "title": "It widens", "reason": "A test.", "seen_in": {target: "1"}}
    deviation |= {"when": [{}], "shows": ["wrong-dtype"]}
    ran = cli("run", write(*CASES, deviations=[deviation]), "--target", target)
    assert [result["known"] for result in ran.file["results"]] == [True, True, False, True]
    assert ran.result("trigger")["symptom"] == "moved-hot"


@pytest.mark.parametrize(("recorded", "status"), [("moved-hot", 0), ("wrong-dtype", 1)])
def test_the_benchmark_excuses_only_the_recorded_symptom(cli, write, fake, recorded, status):
    deviation = {"id": "a", "title": "A", "reason": "A test.", "seen_in": {fake("shifts"): "1"}}
    deviation |= {"when": [{"depth": {"min": 7}}], "shows": [recorded]}
    file = write(workloads=CASES[1:3], deviations=[deviation])
    assert cli("bench", file, "--target", fake("shifts"), "--processes", 1).status == status


def start_hanging(write, fake, tmp_path, **streams):
    command = [*COMMAND, write(*CASES), "--target", fake("hangs")]
    parent = subprocess.Popen(command, cwd=tmp_path, **streams)
    while not (tmp_path / "pids").exists():
        assert parent.poll() is None
        time.sleep(0.05)
    return parent


def finished_cases(tmp_path):
    saved = json.loads((tmp_path / "onehot-results/results.json").read_text())
    return [result["case"] for result in saved["results"]]


def test_results_survive_any_number_of_ctrl_cs(write, fake, tmp_path):
    parent = start_hanging(write, fake, tmp_path, stdout=subprocess.DEVNULL)
    while parent.poll() is None:
        parent.send_signal(signal.SIGINT)
        time.sleep(0.01)
    assert finished_cases(tmp_path) == ["first", "second"]


def test_results_survive_a_closed_terminal(write, fake, tmp_path):
    window, terminal = pty.openpty()
    parent = start_hanging(write, fake, tmp_path, stdout=terminal, stderr=terminal)
    os.close(window)
    os.close(terminal)
    parent.send_signal(signal.SIGHUP)
    assert parent.wait(60) == 130
    assert finished_cases(tmp_path) == ["first", "second"]


def test_a_second_run_cannot_take_the_folder_of_the_first(cli, write, tmp_path):
    with claim_folder(tmp_path / "onehot-results"):
        ran = cli("run", write(*CASES), "--target", "numpy")
    assert (ran.status, "another run is writing" in ran.err) == (2, True)
    assert cli("run", write(*CASES), "--target", "numpy").status == 0


def test_a_write_that_fails_leaves_no_file_behind(tmp_path):
    (tmp_path / "results.json").mkdir()
    with pytest.raises(InputError):
        write_text(tmp_path / "results.json", "{}")
    assert [path.name for path in tmp_path.iterdir()] == ["results.json"]


def test_a_rerun_leaves_the_results_of_the_whole_run(cli, write, fake):
    ran = cli("run", write(*CASES), "--target", fake("shifts"))
    rerun = cli(*ran.out.partition("rerun: onehot-suite ")[2].splitlines()[0].split())
    assert (len(ran.verdicts), rerun.verdicts) == (4, {"trigger": "fail"})


def test_a_log_shows_progress(cli, write, fake, monkeypatch):
    monkeypatch.setattr(progress, "LOG_SECONDS", 0.2)
    ran = cli("run", write(*CASES), "--target", fake("hangs"), "--timeout", 1)
    assert "hangs 2/4" in ran.err
