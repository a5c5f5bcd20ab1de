"""What `port` counts as a change, and the words that it has for one."""

import pytest

from onehot_suite import port
from onehot_suite.report.result_pairs import advice, change, notes
from onehot_suite.stored.results import Result

ERROR = {"kind": "error", "type": "IndexError", "message": "too far"}
CRASH = {"kind": "crash", "message": "the worker was killed by SIGABRT"}


def gives(*hot, index=-1, **more):
    rows = [{"index": index, "hot": hot}]
    value = {"kind": "value", "shape": [1, 3], "dtype": "float32", "depth": 3}
    return value | {"rows": rows, "pattern": repr(hot)} | more


def result(outcome, *calls, **more):
    made = [{"expected": {"kind": "value"}, "outcome": each} for each in calls]
    fields = {"case": "c", "target": "t", "verdict": "pass", "known": False, "adapted": []}
    return Result(**fields | more, outcome=outcome, calls=made)


def test_a_label_that_changes_only_in_a_later_call_is_found():
    case = {"indices": [0, 1], "depth": 3, "then": [{"indices": [0, -1]}]}
    [[found]] = port("cpp", "cpp@onnx", [case]).changes
    assert found.sentence == "in call 2, label -1 becomes class 2 at depth 3"
    assert (found.before, found.silent) == ("an all-off row", True)


def test_a_silent_change_is_not_hidden_by_a_loud_one_before_it():
    old, new = result(gives(), gives(), gives(), gives()), result(gives(), gives(), ERROR, gives(2))
    assert change(old, new, "one_hot").call == 3


def test_two_that_refuse_the_same_later_call_agree_whatever_their_verdicts():
    old, new = result(gives(), gives(), ERROR), result(ERROR, gives(), ERROR, verdict="fail")
    assert change(old, new, "one_hot") is None
    assert notes(old, new, "one_hot") == [("t", "agrees but breaks its contract")]


def test_an_error_that_breaks_the_contract_is_a_kind_of_its_own():
    broken = result(ERROR, verdict="fail", symptom="error")
    found = change(result(gives()), broken, "one_hot")
    assert found.kind == "the call raises against its contract, where it gave a value"


def test_a_target_that_raised_nothing_is_not_said_to_raise():
    overrun = {"kind": "error", "type": "overrun", "message": "it wrote past its output"}
    found = change(result(ERROR), result(overrun, verdict="fail", symptom="overrun"), "one_hot")
    assert (found.kind, found.silent) == ("the call gives an unusable result", True)
    unjudged = result(ERROR, verdict="fail", symptom="suite-error")
    assert change(result(gives()), unjudged, "one_hot") is None
    assert "fault of the suite" in notes(result(gives()), unjudged, "one_hot")[0].predicate


def test_a_crash_after_the_last_call_is_a_change():
    old, new = result(gives(), gives(), gives()), result(CRASH, gives(), gives(), verdict="crash")
    assert change(old, new, "one_hot").sentence == "crashes: the worker was killed by SIGABRT"


@pytest.mark.parametrize(
    ("operation", "old", "new", "kind", "sentence"),
    [
        ("one_hot", gives(0), gives(2), "a negative label becomes another class", "class 2 at"),
        (
            "embedding",
            ERROR,
            gives(2),
            "uses a row, where it gave an error",
            "index -1 uses row 2",
        ),
        ("scatter", ERROR, gives(index=3), "past the depth gives a dropped update", "at depth 3"),
        ("one_hot", gives(), ERROR, "a negative label raises", "raises IndexError: too far"),
        ("one_hot", gives(), gives(2, shape=[3]), "another shape", "float32 of shape (3,)"),
    ],
)
def test_a_change_is_told_in_the_words_of_its_operation(operation, old, new, kind, sentence):
    found = change(result(old), result(new), operation)
    assert kind in found.kind
    assert sentence in found.sentence


def test_a_type_is_a_change_only_if_it_is_not_the_targets_default():
    old, wide = result(gives()), gives(dtype="int64")
    assert change(old, result(wide), "one_hot") is None
    assert notes(old, result(wide), "one_hot") == [
        ("t", "gives int64 by default, in place of float32")
    ]
    wrong = result(wide, verdict="fail", symptom="wrong-dtype")
    assert change(old, wrong, "one_hot").kind == "the output has another type"
    assert change(result(wide), wrong, "one_hot") is None


def test_the_workaround_counts_from_the_end_if_any_refused_label_did():
    [workaround] = port("cpp@onnx", "cpp@torch", [{"indices": [-4, -1], "depth": 3}]).workarounds
    assert "count from the end" in workaround.aim


@pytest.mark.parametrize("name", ["torch-onnx", "torch-onnx+mnn", "torch-onnx==2.9.0@onnx #2"])
def test_an_exporter_gets_a_workaround_that_survives_the_export(name):
    assert "torch.arange" in advice(["all off"], name)[0].code
    assert "torch.arange" not in advice(["all off"], "torch")[0].code
