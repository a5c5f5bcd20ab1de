"""Real frameworks, through the command. None is mocked."""

import csv

import psutil
import pytest

from onehot_suite.bench import rounds
from onehot_suite.engine.corpus import load
from onehot_suite.report.reading import read


def targets(*names):
    return [f"--target={name}" for name in names]


def test_mnns_second_case_has_three_right_answers(cli):
    all_off = ("numpy", "cpp", "opencl", "tensorflow", "jax", "mnn")
    ran = cli("run", "-k", "mnn/", *targets(*all_off, "torch", "cpp@onnx"))
    assert {result["verdict"] for result in ran.file["results"]} == {"pass"}
    outcomes = {t: ran.result("mnn/negative-index", t)["outcome"] for t in ran.file["targets"]}
    assert [outcomes[name]["values"][2] for name in all_off] == [[0, 0, 0]] * len(all_off)
    assert outcomes["cpp@onnx"]["values"][2] == [0, 0, 5]
    assert outcomes["torch"]["type"] == "RuntimeError"
    assert ran.result("mnn/negative-index", "torch")["adapted"] == ["index_dtype", "values"]


def test_jaxs_two_hot_elements_are_a_known_fail(cli):
    arguments = ("run", "--target", "jax", "-k", "narrow-index/uint8-depth-300")
    ran = cli(*arguments)
    [result] = ran.file["results"]
    assert (ran.status, result["verdict"], result["known"]) == (0, "fail", True)
    ran = cli(*arguments, "--no-deviations")
    assert "expected class 1, got classes 1 and 257" in ran.out
    assert ran.status == 1


def test_the_upstream_pipelines_pass_in_their_own_engines(cli):
    selection = "mindspore-tfrecord or noop-elimination or no-op[take"
    ran = cli("run", "-k", selection, *targets("tensorflow", "mindspore-dataset"))
    mindspore = ran.result("pipeline/mindspore-tfrecord", "mindspore-dataset")
    assert mindspore["verdict"] == "pass"
    assert [row.index(1) for row in mindspore["outcome"]["values"]] == [3, 0, 9]
    outcome = ran.result("pipeline/tensorflow-noop-elimination", "tensorflow")["outcome"]
    assert (outcome["values"], outcome["graph"]) == ([-3, -2, -1, 0, 1, 2], [])
    assert (
        "take" in ran.result("pipeline/no-op[take:no-optimize]", "tensorflow")["outcome"]["graph"]
    )


def test_two_export_routes_make_the_ignore_label_class_50(cli):
    case, routes = "ignore-label/minus-100-of-150", ("torch-onnx-legacy", "tensorflow-onnx")
    ran = cli("run", "-k", case, *targets(*routes, "torch", "torch-vmap"))
    for route in routes:
        result = ran.result(case, route)
        assert (result["verdict"], result["known"]) == ("fail", True)
        assert result["outcome"]["rows"] == [{"index": -100, "hot": [50]}]
    with (ran.folder / "modes.csv").open() as file:
        changes = {row["target"]: row["change"] for row in csv.DictReader(file)}
    assert changes["torch-vmap"].endswith("becomes an all-off row, where it gave an error")


@pytest.mark.parametrize(
    "place", [0, *(pytest.param(place, marks=pytest.mark.nightly) for place in (2, 4))]
)
def test_mindspores_corruption_is_blamed_on_its_case_with_no_deviation_to_tell(cli, write, place):
    cases = [{"id": f"innocent-{n}", "indices": [0, n], "depth": 256} for n in range(4)]
    cases.insert(place, {"id": "guilty", "indices": [-1], "index_dtype": "int8", "depth": 256})
    # Under its location the adapter is a user's target, and no shipped deviation applies to it.
    target = "onehot_targets.frameworks.mindspore.dataset:MindSporeDataset@mindspore-dataset"
    verdicts = cli("run", write(*cases), "--target", target).verdicts
    assert verdicts.pop("guilty") == "crash"
    assert set(verdicts.values()) == {"pass"}


def test_search_finds_jaxs_narrow_index_and_shrinks_it_to_one(cli):
    ran = cli("search", "--target=jax", "--operation=one_hot", "--no-deviations", "--examples", 60)
    narrow = [c for c in load([ran.folder]).cases if c.index_type.name in ("int8", "uint8")]
    assert [(len(case.indices), case.depth > 128) for case in narrow] == [(1, True)]


UNEVEN_WORKLOADS = [  # Neither can be divided equally between two threads.
    {"id": "rows", "indices": {"random": [0, 7]}, "shape": [37, 5], "depth": 7},
    {"id": "planes", "indices": {"random": [0, 5]}, "shape": [3, 67, 3], "depth": 5, "axis": 1},
]


@pytest.mark.parametrize(
    ("target", "fresh", "reused"),
    [
        ("tvm", 3, 2),
        ("jax-jit", 1, 1),
        ("openvino", 2, 1),
        ("onnxruntime", 1, 1),
        ("tract", 1, 0),
        pytest.param("iree-onnx", 2, 1, marks=pytest.mark.nightly),
        pytest.param("litert", 1, 1, marks=pytest.mark.nightly),
        pytest.param("mindspore", 1, 0, marks=pytest.mark.nightly),
        pytest.param("executorch", 1, 1, marks=pytest.mark.nightly),
        pytest.param("torch-compile", 2, 0, marks=pytest.mark.nightly),
    ],
)
def test_every_timed_form_of_a_peer_gives_the_right_output(cli, write, target, fresh, reused):
    ran = cli("bench", write(workloads=UNEVEN_WORKLOADS), "--target", target, "--processes", 1)
    timings = read(ran.folder / "timings.json")
    assert (ran.status, timings.untimed) == (0, [])
    for workload in timings.workloads:
        kinds = [t.regime for t in timings.timings if (t.target, t.workload) == (target, workload)]
        assert (kinds.count("fresh"), kinds.count("reused")) == (fresh, reused)


def test_a_peers_worker_is_timed_with_the_variables_of_its_manifest(cli, write, monkeypatch):
    take_turns, found = rounds.take_turns, set()

    def look(*given):
        workers = psutil.Process().children()
        found.update(each.environ().get("THP_MEM_ALLOC_ENABLE") for each in workers)
        take_turns(*given)

    monkeypatch.setattr(rounds, "take_turns", look)
    ran = cli("bench", write(workloads=UNEVEN_WORKLOADS[:1]), "--target=torch", "--processes", 1)
    assert (ran.status, found) == (0, {"1", None})  # The fills have a worker too.
