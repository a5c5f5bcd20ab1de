"""Workers that die, hang or babble at each step of the protocol."""

import json
import socket
import sys

import ml_dtypes
import numpy as np
import pytest

from onehot_suite.bench import rounds
from onehot_suite.engine import worker
from onehot_suite.engine.environments.interpreter import Environment
from onehot_targets.worker.channel import Channel

DEATHS = ["dies", "dies-in-mid-line"]
HANGS = ["hangs", "hangs-in-mid-line"]
BABBLE = ["sends-no-json", "sends-another-id", "sends-an-unknown-kind"]
RARER_BABBLE = ["sends-a-list", "leaves-out-fields", "names-an-array-it-did-not-send"]
ONE_OF_EACH = [DEATHS[0], HANGS[0], BABBLE[0]]
PATIENCE = 1.5


@pytest.fixture
def misbehave(root, monkeypatch):
    def at(step, misdeed):
        command = [sys.executable, str(root / "tests/fakes/worker.py"), step, misdeed]
        monkeypatch.setattr(Environment, "command", lambda *_: command)
        if misdeed in HANGS:
            limit = {"hello": "START_SECONDS", "load": "START_SECONDS", "exit": "EXIT_SECONDS"}
            if step in limit:
                monkeypatch.setattr(worker, limit[step], PATIENCE)
            monkeypatch.setattr(rounds, "_TIMEOUT", 2 * PATIENCE)

    return at


def calls(*depths):
    return [{"id": f"depth-{depth}", "indices": [0, 1], "depth": depth} for depth in depths]


def status_for(misdeed):
    return 1 if misdeed in DEATHS + HANGS else 4


def assert_told_apart(result, misdeed):
    if misdeed in DEATHS + HANGS:
        assert result["verdict"] == ("crash" if misdeed in DEATHS else "timeout")
    else:
        assert (result["verdict"], result["symptom"]) == ("fail", "suite-error")
        assert "broke the protocol" in result["detail"]


@pytest.mark.parametrize("misdeed", [*DEATHS, HANGS[0], *BABBLE])
@pytest.mark.parametrize("step", ["hello", "load"])
def test_a_worker_that_fails_before_any_call_could_not_start(cli, write, misbehave, step, misdeed):
    misbehave(step, misdeed)
    ran = cli("run", write(*calls(3)), "--target", "numpy")
    assert (ran.status, ran.verdicts) == (3, {})
    assert ("a fault of the suite or the environment" in ran.err) == (step == "hello")


@pytest.mark.parametrize("misdeed", DEATHS + HANGS + BABBLE + RARER_BABBLE)
def test_a_bad_reply_to_a_call_costs_only_that_case(cli, write, misbehave, misdeed):
    misbehave("call", misdeed)
    ran = cli("run", write(*calls(7, 3)), "--target", "numpy", "--timeout", PATIENCE)
    assert_told_apart(ran.result("depth-7"), misdeed)
    assert (ran.status, ran.verdicts["depth-3"]) == (status_for(misdeed), "pass")


@pytest.mark.parametrize("misdeed", ONE_OF_EACH)
def test_a_bad_reply_to_a_repeated_call_costs_only_that_case(cli, write, misbehave, misdeed):
    misbehave("again", misdeed)
    ran = cli("run", write(*calls(7, 3)), "--target", "numpy", "--timeout", PATIENCE)
    assert_told_apart(ran.result("depth-7"), misdeed)
    assert (ran.status, ran.verdicts["depth-3"]) == (status_for(misdeed), "pass")


@pytest.mark.parametrize("misdeed", ONE_OF_EACH)
def test_a_bad_reply_to_a_pipeline_costs_only_that_case(cli, write, misbehave, misdeed):
    misbehave("pipeline", misdeed)
    pipeline = {"id": "trigger", "input": {"list": [0, 1]}, "stages": [{"one_hot": {"depth": 7}}]}
    cases = write(*calls(3), pipelines=[pipeline])
    ran = cli("run", cases, "--target", "onnxruntime", "--timeout", PATIENCE)
    assert_told_apart(ran.result("trigger"), misdeed)
    assert (ran.status, ran.verdicts["depth-3"]) == (status_for(misdeed), "pass")


@pytest.mark.parametrize("misdeed", ONE_OF_EACH)
@pytest.mark.parametrize("step", ["time", "turn"])
def test_a_bad_reply_under_the_clock_forfeits_that_timing(cli, write, misbehave, step, misdeed):
    misbehave(step, misdeed)
    ran = cli("bench", write(workloads=calls(7)), "--target", "numpy", "--processes", 1)
    saved = json.loads((ran.folder / "timings.json").read_text())
    assert (ran.status, saved["timings"]) == (4, [])  # The ceiling, which is ours, fails too.
    assert "numpy" in {untimed["target"] for untimed in saved["untimed"]}


@pytest.mark.parametrize("misdeed", [DEATHS[0], HANGS[0]])
def test_a_bad_exit_that_no_call_caused_is_an_incident(cli, write, misbehave, misdeed):
    misbehave("exit", misdeed)
    ran = cli("run", write(*calls(3)), "--target", "numpy")
    assert (ran.status, ran.verdicts) == (1, {"depth-3": "pass"})
    assert "with no call made" in ran.out


def test_a_worker_of_another_version_is_refused(cli, write, monkeypatch):
    monkeypatch.setattr(worker, "VERSION", 99)
    ran = cli("run", write(*calls(3)), "--target", "numpy")
    assert ran.status == 3
    assert "does not speak version 99" in ran.err


def test_a_fault_of_an_adapter_is_not_the_targets(cli, write, tmp_path):
    (tmp_path / "adapter.py").write_text(
        "from onehot_targets import Target\n"
        "class Adapter(Target):\n"
        "    def one_hot(self, call): return call.no_such_field\n"
    )
    ran = cli("run", write(*calls(3)), "--target", "adapter.py:Adapter")
    assert ran.result("depth-3")["symptom"] == "suite-error"
    assert "SUITE FAULT" in ran.out


@pytest.mark.parametrize(
    "array",
    [
        np.arange(24, dtype=np.int16).reshape(2, 3, 4).T,
        np.array(-0.0),
        np.zeros((2, 0), np.complex64),
        np.array([1.5, np.nan], ml_dtypes.bfloat16),
        np.array([1, 2], ">i4"),
    ],
    ids=lambda array: f"{array.dtype}{array.shape}",
)
def test_an_array_arrives_bit_for_bit(array):
    near, far = map(Channel, socket.socketpair())
    near.send({"before": np.ones(3, np.uint8), "array": array})
    got = far.receive()["array"]
    assert (got.dtype, got.shape, got.tobytes()) == (array.dtype, array.shape, array.tobytes())


def test_a_large_array_is_never_written_over_while_a_view_of_it_is_held():
    near, far = map(Channel, socket.socketpair())
    held = {}
    for number in range(20):
        sent = np.full(2**17 - number, number, np.uint8)
        near.send({"array": sent})
        got = far.receive()["array"]
        assert np.array_equal(got, sent)
        if number % 3 == 0:
            held[number] = got[1:]
        del got
    assert [number for number, view in held.items() if (view != number).any()] == []


def test_arrays_travel_in_a_python_without_memfd_create(cli, monkeypatch):
    monkeypatch.delattr("os.memfd_create", raising=False)
    assert cli("run", "--target", "numpy", "-k", "mnn/vector").verdicts == {"mnn/vector": "pass"}
