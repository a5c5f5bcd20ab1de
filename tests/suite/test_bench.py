import json

import pytest

from onehot_suite.engine.remote_target import RemoteTarget
from onehot_suite.judge.caller import NoMemory
from onehot_suite.report.reading import read
from onehot_suite.report.timing_tables import timing_table

WORKLOADS = [
    {"id": "fine", "indices": {"random": [0, 5]}, "shape": [64], "depth": 5},
    {"id": "trigger", "indices": {"random": [0, 7]}, "shape": [64], "depth": 7},
]


def test_a_run_keeps_raw_samples_of_each_regime_and_of_the_ceiling(cli, write):
    ran = cli("bench", write(workloads=WORKLOADS[:1]), "--target", "cpp", "--processes", 2)
    saved = json.loads((ran.folder / "timings.json").read_text())
    assert ran.status == 0
    assert {(t["target"], t["regime"]) for t in saved["timings"]} == {
        (target, regime) for target in ("cpp", "ceiling") for regime in ("fresh", "reused")
    }
    for timing in saved["timings"]:
        also_beside_cpp = timing["target"] == "ceiling" and not timing["form"].endswith("/1")
        assert len(timing["processes"]) == (4 if also_beside_cpp else 2)
        assert timing["processes"][0]["samples"]
    assert saved["workloads"]["fine"]["output_bytes"] == 64 * 5 * 4
    assert "<svg" in (ran.folder / "index.html").read_text()


def test_peak_memory_counts_the_output_whatever_ran_before(cli, write):
    shapes = {"first": [4096], "second": [4000]}
    workloads = [
        {"id": name, "indices": {"random": [0, 1024]}, "shape": shape, "depth": 1024}
        for name, shape in shapes.items()
    ]
    ran = cli("bench", write(workloads=workloads), "--target", "cpp", "--processes", 1)
    timings = read(ran.folder / "timings.json").timings
    assert {t.workload for t in timings} == set(shapes)
    for timing in timings:
        output_bytes = shapes[timing.workload][0] * 1024 * 4
        assert timing.processes[0].peak_bytes == pytest.approx(output_bytes, rel=0.3), timing.form


def test_the_callers_pytest_settings_do_not_reach_the_clock(cli, write, monkeypatch):
    monkeypatch.setenv("PYTEST_XDIST_WORKER", "gw0")
    monkeypatch.setenv("PYTEST_ADDOPTS", "--benchmark-skip")
    monkeypatch.setenv("PYTEST_PLUGINS", "not_installed")
    ran = cli("bench", write(workloads=WORKLOADS[:1]), "--target", "cpp", "--processes", 1)
    timings = read(ran.folder / "timings.json")
    assert {t.target for t in timings.timings} == {"cpp", "ceiling"}
    assert not timings.untimed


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
    measure = RemoteTarget.measure

    def short_of_memory(remote, call, room):
        if call.depth == 7:
            raise NoMemory("it needs about 8 GiB")
        return measure(remote, call, room)

    monkeypatch.setattr(RemoteTarget, "measure", short_of_memory)
    ran = cli("bench", write(workloads=WORKLOADS), "--target", "numpy", "--processes", 1)
    assert {t.workload for t in read(ran.folder / "timings.json").timings} == {"fine"}
    assert (ran.status, "it needs about 8 GiB" in ran.out) == (1, True)


def test_a_later_process_does_not_wipe_out_a_crash(cli, write, fake):
    target = fake("dies_once_and_then_refuses")
    deviation = {"id": "a", "title": "A", "reason": "A test.", "seen_in": {target: "1"}}
    deviation |= {"when": [{}], "shows": ["error"], "message": "not this depth"}
    file = write(workloads=[WORKLOADS[1]], deviations=[deviation])
    ran = cli("bench", file, "--target", target, "--processes", 2)
    [untimed] = read(ran.folder / "timings.json").untimed
    assert (untimed.wrong, "SIGABRT" in untimed.reason) == (True, True)


def test_the_ceiling_is_the_best_that_any_process_saw(timings):
    """The host was quick for one process of the fill and for two of the kernel."""
    medians = {("ceiling", "fresh"): [5, 3, 5], ("cpp", "fresh"): [4, 4, 6]}
    table = timing_table(read(timings(medians)))
    assert table[table["target"] == "cpp"]["share_of_ceiling"].tolist() == [0.75]


def test_ratios_are_to_the_ceiling_and_to_the_fastest_peer(timings):
    file = timings(
        {
            ("ceiling", "fresh"): [4],
            ("ceiling", "reused"): [1],
            ("cpp", "fresh"): [5],
            ("cpp", "reused"): [2],
            ("numpy", "fresh"): [6],
            ("torch", "fresh"): [20],
            ("torch", "reused"): [12],
            ("jax", "fresh"): [9, 10, 50],
        }
    )
    rows = timing_table(read(file)).set_index(["target", "regime"]).loc["cpp"]
    assert rows["share_of_ceiling"].to_dict() == {"fresh": 0.8, "reused": 0.5}
    assert rows["times_fastest_peer"].to_dict() == {"fresh": 2, "reused": 5}
    assert set(rows["fastest_peer"]) == {"jax"}
