"""The rule of docs/contracts.md by which causes are sorted and called silent."""

import pytest

from onehot_suite.engine.corpus import load_cases
from onehot_suite.spec.deviation import Deviation

CORPUS = load_cases([])
KINDS = {cause.id: cause.kind for cause in CORPUS.causes}


@pytest.mark.parametrize(
    ("shows", "effect"),
    [
        (["extra-hot", "wrong-dtype"], "silent wrong answer"),
        (["accepted"], "silent wrong answer"),
        (["malformed-sparse"], "malformed result"),
        (["accident"], "needless error"),
        (["error", "bad-status"], "needless error"),
        (["error", "extra-hot"], "error or wrong answer"),
        (["overrun"], "memory corruption"),
        (["crash", "extra-hot"], "crash or hang"),
    ],
)
def test_only_a_result_that_looks_right_is_silent(shows, effect):
    fields = {"id": "a", "title": "A", "reason": "B.", "seen_in": {"jax": "1"}, "when": [{}]}
    assert Deviation.model_validate(fields | {"shows": shows, "message": "c"}).effect == effect


@pytest.mark.parametrize(
    "cause",
    [
        "mindspore/empty-input-is-refused",
        "tf2onnx/falls-back-to-a-table",
        "torch-onnx/data-dependent-depth",
    ],
)
def test_a_limit_that_the_framework_states_is_documented(cause):
    assert KINDS[cause] == "documented"


@pytest.mark.parametrize(
    "cause",
    [
        "iree/choice-of-equal-values-is-folded",
        "iree/float64-buffers-are-taken-for-float32",
        "jax/size-overflow-aborts",
        "keras-encoding/indices-cast-to-float",
        "mnn/rank-is-not-checked",
        "onnx/shape-inference-crashed-on-an-empty-depth",
        "openvino/constants-are-flushed",
        "openvino/text-is-taken-for-numbers",
        "sklearn/categories-cast-to-the-data-type",
        "tflite/empty-tensor-cannot-be-read",
    ],
)
def test_a_fault_that_is_not_one_hots_own_is_disputed(cause):
    assert KINDS[cause] == "disputed"


def test_a_depth_that_is_cut_to_32_bits_sorts_alike_in_every_framework():
    causes = {d.cause for d in CORPUS.deviations if d.id.endswith("/depth-cut-to-32-bits")}
    assert [KINDS[cause] for cause in causes] == ["disputed"] * 3


def test_a_missing_type_is_no_bug():
    assert "bug" not in {KINDS[d.cause] for d in CORPUS.deviations if d.missing_support}


def test_a_report_says_beside_the_count_that_a_model_sorted_the_causes(cli):
    ran = cli("run", "-k", "float-index/half", "--target", "onnx-reference")
    for name in "report.md", "index.html":
        lines = (ran.folder / name).read_text().splitlines()
        [line] = [line for line in lines if "come from 1 distinct bug (1 silent)" in line]
        assert "A language model sorted" in line
