"""Series of calls, shape inference, text, sparse output, and functions of two arguments."""

import numpy as np
import pytest

from onehot_suite.judge.extra_calls import check_inferred_shape
from onehot_targets.interface import InferredShape

KERNELS = """
import numpy as np
from onehot_targets import Target, stage
from onehot_targets.interface import Sparse

def eye(labels, num_classes):
    return (labels[..., None] == np.arange(num_classes)).astype(np.float64)

def wraps(labels, num_classes, smoothing=0):
    return np.eye(num_classes, dtype=np.uint8)[labels]

class Right(Target):
    def one_hot(self, call):
        return eye(call.indices, call.depth).astype(call.dtype)

class KeepsTheFirstDepth(Right):
    def build(self, first):
        return lambda call: eye(call.indices, first.depth).astype(call.dtype)

class ChecksOnlyWhenBuilt(Right):
    def build(self, first):
        return super().one_hot

    def one_hot(self, call):
        with stage("run"):
            if (call.indices >= call.depth).any():
                raise ValueError("no such class")
        return super().one_hot(call)

def sparse(*coordinates):
    class Kernel(Target):
        def one_hot(self, call):
            return Sparse(np.array(coordinates), np.ones(len(coordinates), call.dtype), (2, 3))
    return Kernel

Unsorted = sparse([1, 2], [0, 0])
Repeats, Outside = sparse([0, 0], [1, 2], [1, 2]), sparse([0, 0], [1, 3])
"""


@pytest.fixture
def kernel(tmp_path):
    (tmp_path / "kernels.py").write_text(KERNELS)
    return lambda name: f"--target=kernels.py:{name}"


def test_a_function_of_indices_and_depth_is_a_target_as_it_stands(cli, kernel):
    ran = cli(
        "run",
        "--strict",
        kernel("eye"),
        "-k",
        "mnn/ or values/ or axis/every or text/ or pipeline/",
    )
    assert (ran.status, ran.result("mnn/negative-index")["adapted"]) == (0, ["values"])
    assert ran.result("text/inner-axis")["outcome"]["values"][0][0] == ["on", "off"]


def test_such_a_function_is_still_held_to_the_range_rules(cli, kernel):
    ran = cli("run", kernel("wraps"), "-k", "range/minus-one or mnn/vector")
    assert (ran.verdicts["mnn/vector"], ran.verdicts["range/minus-one"]) == ("pass", "fail")
    for case, status in (("mnn/vector", 0), ("range/minus-one", 1)):
        assert f"exits with {status}" in cli("repro", case, kernel("wraps")).out


@pytest.mark.parametrize(
    ("name", "symptom"),
    [
        ("Right", None),
        ("KeepsTheFirstDepth", "wrong-shape"),
        ("ChecksOnlyWhenBuilt@paddle", "accepted"),
    ],
)
def test_later_calls_are_made_on_what_was_built_for_the_first(cli, kernel, name, symptom):
    result = cli("run", kernel(name), "-k", "run-time-depth/past").result(
        "run-time-depth/past-the-depth"
    )
    assert result.get("symptom") == symptom
    assert ("depth=3" in result.get("failed_call", "")) == bool(symptom)


@pytest.mark.parametrize("name", ["Unsorted", "Repeats", "Outside"])
def test_a_sparse_output_must_be_well_formed(cli, kernel, write, name):
    cases = write({"id": "a", "indices": [0, 2], "depth": 3})
    assert cli("run", cases, kernel(name)).result("a")["symptom"] == "malformed-sparse"


def test_a_well_formed_sparse_output_must_equal_the_dense_one(cli, write):
    cases = write({"id": "a", "indices": [0, 2], "depth": 3})
    assert cli("run", cases, "--target=sklearn").result("a")["outcome"]["values"][1] == [0, 0, 1]


@pytest.mark.parametrize(
    ("shape", "dtype", "is_wrong"),
    [
        ((None, 3), "int8", False),
        ((2, 4), "int8", True),
        ((2, 3, 1), "int8", True),
        ((2, 3), "int64", True),
    ],
)
def test_what_is_inferred_must_be_what_is_given(shape, dtype, is_wrong):
    class Inferring:
        def infer_shape(self, call):
            return InferredShape(shape, dtype)

    assert bool(check_inferred_shape(Inferring(), None, np.zeros((2, 3), np.int8))) == is_wrong


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"then": [{"indices": [[0]]}]}, "must have indices of rank 1"),
        ({"then": [{"indices": [0], "depth": 4}]}, "depth_at: run"),
        ({"dynamic_axes": [1]}, "only 1 axes"),
        ({"depth": None, "depth_at": "run"}, "cannot be left out"),
        ({"defaults": True, "axis": 0}, "nothing but indices and a depth"),
        ({"dtype": "string", "on_value": "a"}, "needs both"),
        ({"dtype": "string", "on_value": "a", "off_value": 0}, "Put it in quotes"),
        ({"dtype": "string", "on_value": "a" * 65, "off_value": ""}, "at most 64 characters"),
    ],
)
def test_a_call_that_makes_no_sense_is_refused(cli, write, fields, cause):
    ran = cli("run", write({"id": "a", "indices": [0, 2], "depth": 3} | fields), "--target=cpp")
    assert (ran.status, cause in ran.err) == (2, True)
