import time

import psutil
import pytest

from onehot_suite.bench import rounds
from onehot_suite.engine.remote_target import RemoteTarget
from onehot_suite.judge.caller import Declined, NoMemory
from onehot_suite.report.reading import read

WORKLOADS = [
    {"id": "fine", "indices": {"random": [0, 5]}, "shape": [64], "depth": 5},
    {"id": "trigger", "indices": {"random": [0, 7]}, "shape": [64], "depth": 7},
]


def timed(cli, write, *targets, workloads=WORKLOADS[:1], processes=1):
    named = [f"--target={target}" for target in targets]
    ran = cli("bench", write(workloads=workloads), *named, "--processes", processes)
    return ran, read(ran.folder / "timings.json")


def series(timings, target):
    its = [t for t in timings.timings if t.target == target and t.processes[0].turns]
    [numbers] = {tuple(process.series for process in timing.processes) for timing in its}
    return numbers


def test_the_targets_and_the_fills_take_turns_in_the_same_rounds(cli, write):
    ran, timings = timed(cli, write, "cpp", "numpy", processes=2)
    assert (ran.status, timings.in_turns) == (0, True)
    assert {(t.target, t.regime) for t in timings.timings} == {
        (target, memory) for target in ("cpp", "numpy", "ceiling") for memory in ("fresh", "reused")
    }
    assert {series(timings, target) for target in ("cpp", "numpy", "ceiling")} == {(0, 1)}
    assert {len(p.turns) for t in timings.timings for p in t.processes} - {0} == {4}
    assert timings.workloads["fine"].output_bytes == 64 * 5 * 4
    assert "<svg" in (ran.folder / "index.html").read_text()


def test_a_slow_form_sits_out_the_later_rounds(cli, write, monkeypatch):
    monkeypatch.setattr(RemoteTarget, "turn", lambda remote, form: 0.12)
    _, timings = timed(cli, write, "numpy")
    assert {len(p.turns) for t in timings.timings for p in t.processes} - {0} == {3}


def test_targets_that_do_not_fit_in_memory_together_each_meet_the_fills(cli, write, monkeypatch):
    monkeypatch.setattr(rounds, "_has_room_for_another", lambda call: False)
    ran, timings = timed(cli, write, "cpp", "numpy")
    numbers = [series(timings, target) for target in ("cpp", "numpy", "ceiling")]
    assert (ran.status, numbers) == (0, [(0,), (1,), (0, 1)])
    for name in ("index.html", "report.md"):
        assert "timed in groups on fine" in (ran.folder / name).read_text()


def test_a_worker_that_waits_for_its_turn_takes_no_core(cli, write, monkeypatch):
    take_turns, states = rounds.take_turns, []

    def watched(*given):
        take_turns(*given)
        time.sleep(0.2)  # A signal takes a moment to arrive.
        states.extend(child.status() for child in psutil.Process().children(recursive=True))

    monkeypatch.setattr(rounds, "take_turns", watched)
    timed(cli, write, "numpy")
    assert states.count(psutil.STATUS_STOPPED) == 2


def test_a_kernel_that_goes_wrong_in_the_rounds_gets_no_timing(cli, write, tmp_path, monkeypatch):
    (tmp_path / "late.py").write_text(
        "import os, numpy\n"
        "def one_hot(indices, depth):\n"
        f"    return numpy.eye(depth, dtype='f')[indices] + os.path.exists(r'{tmp_path}/begun')\n"
    )
    take_turns = rounds.take_turns
    monkeypatch.setattr(
        rounds, "take_turns", lambda *given: (tmp_path / "begun").touch() or take_turns(*given)
    )
    ran, timings = timed(cli, write, f"{tmp_path}/late.py:one_hot")
    assert (ran.status, {timing.target for timing in timings.timings}) == (1, {"ceiling"})
    assert [untimed.wrong for untimed in timings.untimed] == [True]


def test_peak_memory_counts_the_output_whatever_ran_before(cli, write):
    shapes = {"first": [4096], "second": [4000]}
    workloads = [
        {"id": name, "indices": {"random": [0, 1024]}, "shape": shape, "depth": 1024}
        for name, shape in shapes.items()
    ]
    ran = cli("bench", write(workloads=workloads), "--target", "cpp", "--processes", 1)
    timings = read(ran.folder / "timings.json").timings
    assert {t.workload for t in timings} == set(shapes)
    for timing in (t for t in timings if t.target == "cpp"):
        output_bytes = shapes[timing.workload][0] * 1024 * 4
        assert timing.processes[0].peak_bytes == pytest.approx(output_bytes, rel=0.3), timing.form


@pytest.mark.parametrize("kernel", ["shifts", "aborts", "changes_input", "refuses", "declines"])
def test_a_wrong_output_gets_no_timing(cli, write, fake, kernel):
    ran = cli("bench", write(workloads=WORKLOADS), "--target", fake(kernel), "--processes", 1)
    timings = read(ran.folder / "timings.json")
    assert [t.workload for t in timings.timings if t.target == fake(kernel)] == ["fine"]
    assert {(u.workload, u.wrong) for u in timings.untimed} == {("trigger", True)}
    assert ran.status == 1


def test_a_named_target_that_gets_no_timing_is_not_green(cli, write):
    labels = {"id": "padded", "indices": [0, -1], "depth": 3}
    targets = ("--target", "cpp", "--target", "numpy@onnx")
    ran = cli("bench", write(workloads=[labels]), *targets, "--processes", 1)
    assert "There is no timing of numpy@onnx" in ran.out
    assert ran.status == 1


def test_a_shipped_deviation_does_not_excuse_a_workload_of_the_users(cli, write):
    narrow = {"id": "narrow", "indices": [1], "index_dtype": "uint8", "depth": 300}
    ran = cli("bench", write(workloads=[narrow]), "--target", "jax", "--processes", 1)
    assert (ran.status, "FAIL  jax  narrow" in ran.out) == (1, True)


def test_a_workload_that_there_is_no_memory_for_costs_no_other(cli, write, monkeypatch):
    prepare = RemoteTarget.prepare_forms

    def short_of_memory(remote, call, *others):
        if call.depth == 7:
            raise NoMemory("it needs about 8 GiB")
        return prepare(remote, call, *others)

    monkeypatch.setattr(RemoteTarget, "prepare_forms", short_of_memory)
    ran = cli("bench", write(workloads=WORKLOADS), "--target", "numpy", "--processes", 1)
    assert {t.workload for t in read(ran.folder / "timings.json").timings} == {"fine"}
    assert (ran.status, "it needs about 8 GiB" in ran.out) == (1, True)


def test_a_first_workload_that_there_is_no_memory_for_is_no_fault_of_the_suite(
    cli, write, monkeypatch
):
    def short_of_memory(*_):
        raise NoMemory("it needs about 8 GiB")

    monkeypatch.setattr(RemoteTarget, "prepare_forms", short_of_memory)
    ran, timings = timed(cli, write, "numpy")
    assert (ran.status, {each.reason for each in timings.untimed}) == (1, {"it needs about 8 GiB"})


def test_a_dropped_form_is_no_timing_of_a_target_that_lost_its_best(cli, write, monkeypatch):
    prepare, turn = RemoteTarget.prepare_forms, RemoteTarget.turn

    def as_rivals(remote, *given):
        for form in prepare(remote, *given):
            if form.role != "ceiling":
                form.role, form.memory, remote.rivals = "result", "fresh", {}
                form.process.samples = [100.0**form.number]
            yield form

    def declining_in_the_rounds(remote, number):
        if not hasattr(remote, "rivals"):
            return turn(remote, number)
        if number in remote.rivals:
            raise Declined("not now")
        return remote.rivals.setdefault(number, 100.0**number)

    monkeypatch.setattr(RemoteTarget, "prepare_forms", as_rivals)
    monkeypatch.setattr(RemoteTarget, "turn", declining_in_the_rounds)
    ran, timings = timed(cli, write, "numpy")
    assert [(each.form, each.wrong) for each in timings.untimed] == [("one_hot", False)]
    assert (ran.status, "There is no timing of numpy" in ran.out) == (1, True)


def test_a_later_process_does_not_wipe_out_a_crash(cli, write, fake):
    target = fake("dies_once_and_then_refuses")
    deviation = {"id": "a", "title": "A", "reason": "A test.", "seen_in": {target: "1"}}
    deviation |= {"when": [{}], "shows": ["error"], "message": "not this depth"}
    file = write(workloads=[WORKLOADS[1]], deviations=[deviation])
    ran = cli("bench", file, "--target", target, "--processes", 2)
    [untimed] = read(ran.folder / "timings.json").untimed
    assert (untimed.wrong, "SIGABRT" in untimed.reason) == (True, True)
