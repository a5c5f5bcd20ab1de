"""What results.json keeps of each call, and of the place where an output is wrong."""

import pytest

KERNELS = """
import os
import numpy as np
from onehot_targets import Target

def eye(labels, depth):
    return (labels[..., None] == np.arange(depth)).astype(np.float32)

def wraps(labels, depth):
    return eye(labels % depth, depth)

def dies_on_a_negative(labels, depth):
    if (labels < 0).any():
        os.abort()
    return eye(labels, depth)

def refuses_a_negative(labels, depth):
    if (labels < 0).any():
        raise ValueError("negative")
    return eye(labels, depth)

def spoils_a_negative(labels, depth):
    return eye(labels, depth) if (labels >= 0).all() else None

seen = {}
def remembers(labels, depth):
    return seen.setdefault(id(labels), (labels, eye(labels, depth)))[1].copy()

class DropsClassTwo(Target):
    def one_hot(self, call):
        hot = eye(np.where(call.indices == 2, -1, call.indices), call.depth)
        return np.moveaxis(hot, -1, call.axis).astype(call.dtype)
"""
SERIES = {"indices": [0, 2], "depth": 3, "then": [{"indices": [1, -1]}, {"indices": [1, 1]}]}


@pytest.fixture
def run(cli, write, tmp_path):
    def run(target, **case):
        (file := tmp_path / "kernels.py").write_text(KERNELS)
        ran = cli("run", write({"id": "a"} | case), f"--target={file}:{target}@tensorflow")
        assert ran.status < 2, ran.err
        return ran.result("a")

    return run


def test_each_call_of_a_series_is_kept(run):
    calls = run("eye", **SERIES)["calls"]
    assert [call["outcome"]["shape"] for call in calls] == [[2, 3]] * 3
    assert calls[1]["outcome"]["rows"] == calls[1]["expected"]["rows"] == [{"index": -1, "hot": []}]
    assert not any(call.get("failed") for call in calls)


@pytest.mark.parametrize(
    ("target", "kind"),
    [
        ("wraps", "value"),
        ("refuses_a_negative", "error"),
        ("dies_on_a_negative", "crash"),
        ("spoils_a_negative", "error"),
    ],
)
def test_a_series_shows_the_call_that_failed_and_those_not_made(run, target, kind):
    first, second, third = run(target, **SERIES)["calls"]
    assert (first["outcome"]["values"], first.get("failed")) == ([[1, 0, 0], [0, 0, 1]], None)
    assert (second["outcome"]["kind"], second["failed"]) == (kind, True)
    assert second["expected"]["values"] == [[0, 1, 0], [0, 0, 0]]
    assert "outcome" not in third


def test_the_first_wrong_element_is_kept_with_its_index(run):
    result = run("DropsClassTwo", indices=[[0, 1, 1], [1, 1, 2]], depth=300, axis=1)
    assert result["difference"] == {
        **{"place": [1, 2, 2], "expected": 1, "got": 0},
        **{"row": {"index": 2, "hot": []}, "depth": 300},
    }
    assert result["detail"] == "for indices[1, 2] = 2 at depth 300, expected class 2, got all off"
    assert result["expected"]["dtype"] == "float32"


def test_an_extra_call_that_fails_is_kept_beside_the_case_s_own(run):
    result = run("remembers", indices=[0, 2], depth=3)
    extra = result["extra"]
    assert extra["outcome"]["values"] == result["outcome"]["values"] == [[1, 0, 0], [0, 0, 1]]
    assert extra["expected"]["values"] == [[0, 0, 1], [1, 0, 0]]
    assert "refilled" in extra["circumstance"]
