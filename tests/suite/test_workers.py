import json
import signal
import subprocess
import sys
import time

import psutil
import pytest

CASES = [
    {"id": "before", "indices": [0, 1], "depth": 3},
    {"id": "trigger", "indices": [0, 1], "depth": 7},
    {"id": "after", "indices": [1, 0], "depth": 4},
    {"id": "last", "indices": [1, 1], "depth": 5},
]
INNOCENT = {"before": "pass", "after": "pass", "last": "pass"}
pytestmark = pytest.mark.fresh_workers


@pytest.mark.parametrize(
    ("kernel", "verdict", "detail"),
    [
        ("aborts", "crash", "was killed by SIGABRT"),
        ("exits", "crash", "exited with status 0"),
        ("hangs", "timeout", "gave no answer within 3 s"),
        ("changes_input", "fail", "changed its indices"),
        ("shifts", "fail", "expected class 0, got class 1"),
        ("damages_a_later_call", "crash", "returned, but did damage"),
        ("damages_the_exit", "crash", "returned, but did damage"),
    ],
)
def test_a_misdeed_is_blamed_on_its_case_and_the_run_goes_on(
    cli, write, fake, kernel, verdict, detail
):
    ran = cli("run", write(*CASES), "--target", fake(kernel), "--timeout", 3)
    assert ran.verdicts == INNOCENT | {"trigger": verdict}
    assert detail in ran.result("trigger")["detail"]
    assert ran.status == 1


def test_noise_does_not_reach_the_channel_or_the_terminal(cli, write, fake):
    ran = cli("run", write(*CASES), "--target", fake("babbles"))
    assert ran.verdicts == INNOCENT | {"trigger": "pass"}
    assert "not a message" not in ran.out + ran.err


def test_a_failure_shows_the_chatter_and_a_command_that_repeats_it(cli, write, fake):
    ran = cli("run", write(*CASES), "--target", fake("aborts"))
    assert "| about to abort" in ran.out
    command = ran.out.partition("rerun: onehot-suite ")[2].splitlines()[0]
    assert cli(*command.split()).verdicts == {"trigger": "crash"}


def test_raising_on_everything_does_not_pass_a_case_that_wants_an_error(cli, write, fake):
    cases = write({"id": "invalid", "indices": [0], "depth": -2}, CASES[0])
    ran = cli("run", cases, "--target", fake("raises"))
    assert ran.verdicts == {"invalid": "fail", "before": "fail"}


def test_returning_no_array_fails(cli, write, fake):
    ran = cli("run", write(CASES[0]), "--target", fake("returns_nothing"))
    assert ran.verdicts == {"before": "fail"}


def test_workers_start_with_telemetry_off(cli, write, fake, monkeypatch):
    monkeypatch.setenv("CI", "false")
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    for command in ("run", "port"):
        targets = ["--target"] if command == "run" else ["numpy"]
        assert cli(command, *targets, fake("needs_telemetry_off"), write(*CASES)).status == 0


def test_a_target_that_cannot_start_leaves_the_others_results(cli, write, tmp_path):
    (tmp_path / "broken.py").write_text("raise ImportError('libfoo.so is missing')")
    ran = cli("run", write(*CASES), "--target", "broken.py:f", "--target", "numpy")
    assert ran.status == 3
    assert "libfoo.so is missing" in ran.err
    assert list(ran.verdicts.values()) == ["pass"] * 4


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_keeps_its_results_and_leaves_no_worker(write, fake, tmp_path, how):
    command = [sys.executable, "-m", "onehot_suite", "run", write(*CASES), "--target"]
    parent = subprocess.Popen([*command, fake("hangs")], cwd=tmp_path, stderr=subprocess.PIPE)
    while not (tmp_path / "pids").exists():
        assert parent.poll() is None
        time.sleep(0.05)
    workers = [psutil.Process(int(pid)) for pid in (tmp_path / "pids").read_text().split()]
    parent.send_signal(how)

    assert b"Traceback" not in parent.communicate(timeout=60)[1]
    assert parent.returncode == 130
    saved = json.loads((tmp_path / "onehot-results/results.json").read_text())
    assert saved["complete"] is False
    assert [result["case"] for result in saved["results"]] == ["before"]
    left = psutil.wait_procs(workers, timeout=1)[1]
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in left)


def test_the_parent_imports_no_framework(write, tmp_path):
    script = f"""
import sys
from onehot_suite.cli import main
main(["targets"])
assert main(["run", {str(write(CASES[0]))!r}, "--target", "opencl"]) == 0
assert not sys.modules.keys() & {{"torch", "tensorflow", "jax", "openvino", "MNN", "pyopencl"}}
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
