"""Lookups, scatters and losses, judged by the one-hot that they imply."""

from types import SimpleNamespace

import numpy as np
import pytest

from onehot_suite import InputError, check, probe, run
from onehot_suite.cli.probe import _say_group
from onehot_suite.judge import oracle
from onehot_suite.judge.adapting import as_written
from onehot_suite.spec.case import Case
from onehot_suite.spec.loading.contracts import find_contract
from onehot_targets.operands import OPERAND_NAMES
from onehot_targets.operations import implied_one_hot


def call_of(operation, indices, depth):
    case = Case(id="case", operation=operation, indices=indices, depth=depth)
    return as_written(case, find_contract("torch").for_operation(operation).signature)


def by_its_one_hot(call, hot):
    """Each operation, written as the product that it stands for."""
    operand = call.operand.astype(np.float64)
    if call.operation == "scatter":
        return hot * operand[..., None]
    if call.operation == "index_add":
        return hot.reshape(-1, call.depth).T @ operand.reshape(call.indices.size, -1)
    if call.operation == "cross_entropy":
        operand = np.log(np.exp(operand).sum(-1, keepdims=True)) - operand
    return hot @ operand if OPERAND_NAMES[call.operation] == "table" else (hot * operand).sum(-1)


@pytest.mark.parametrize("operation", OPERAND_NAMES)
@pytest.mark.parametrize("depth", [2, 150, 2**17])
def test_the_one_hot_is_read_back_from_the_result(operation, depth):
    used = np.random.default_rng(depth).integers(0, depth, (2, 3))
    used[0] = 0, depth - 1, -1  # The last uses no row.
    call, hot = call_of(operation, [[0] * 3] * 2, depth), used[..., None] == np.arange(depth)
    result = by_its_one_hot(call, hot).astype(np.float32)
    assert np.array_equal(implied_one_hot(call, result), hot)


@pytest.mark.parametrize("operation", OPERAND_NAMES)
@pytest.mark.parametrize("foreign", [np.nan, np.inf, -0.5, 1e9])
def test_a_value_of_no_row_is_nan(operation, foreign):
    call = call_of(operation, [1], 3)
    result = by_its_one_hot(call, np.array([[0, 1, 0]])).astype(np.float32)
    result.flat[-1] = foreign
    assert np.isnan(implied_one_hot(call, result)).all()


@pytest.mark.parametrize("operation", ["take_along_axis", "cross_entropy"])
def test_a_read_of_the_row_before_does_not_pass_for_counting_from_the_end(operation):
    call, last = call_of(operation, [2, -1], 3), np.array([[0, 0, 1]] * 2)
    of_the_first = by_its_one_hot(call, last)[[0, 0]].astype(np.float32)
    assert not np.array_equal(implied_one_hot(call, of_the_first)[1], last[1])


@pytest.mark.parametrize(
    ("contract", "operation", "classes"),
    [
        ("jax", "embedding", [oracle.NAN, 50, 149, oracle.NAN]),
        ("jax", "index", [0, 50, 149, 149]),
        ("torch", "cross_entropy", [oracle.REFUSED, oracle.OFF, oracle.REFUSED, oracle.REFUSED]),
        ("tensorflow", "index_add", [oracle.OFF, oracle.OFF, oracle.OFF, oracle.REFUSED]),
    ],
)
def test_each_operation_has_its_own_rules(contract, operation, classes):
    call = call_of(operation, [-151, -100, -1, 150], 150)
    rules = find_contract(contract).for_operation(operation)
    assert oracle.expect(call, rules).classes.tolist() == classes


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"operation": "cross_entropy", "on_value": 2}, 'cross_entropy has no "on_value"'),
        ({"operation": "embedding", "axis": -1}, 'embedding has no "axis"'),
        ({"operation": "scatter", "table_at": "run"}, "only embedding and index have it"),
        ({"table_at": "run"}, 'one_hot has no "table_at"'),
        ({"operation": "embedding", "indices": [0.5]}, "takes integers"),
        ({"operation": "embedding", "depth": None}, "its number of rows"),
        ({"operation": "cross_entropy", "depth": 1}, "from 2 to 131,072"),
        ({"operation": "take_along_axis", "indices": [0] * 5, "depth": 2**22}, "past the limit"),
        ({"operation": "gather"}, "take_along_axis"),
        ({"operation": "index", "then": [{"indices": [0], "depth": 4}]}, "has the same depth"),
        ({"operation": "index", "indices": [3], "expect": [[0] * 4]}, "one-hot that index implies"),
    ],
)
def test_a_field_that_the_operation_lacks_is_refused_at_loading(fields, message):
    with pytest.raises(InputError, match=message):
        run("numpy", {"indices": [0], "depth": 3} | fields)


def test_a_lookup_that_reads_outside_its_table_is_seen():
    def unchecked(table, ids):
        return np.lib.stride_tricks.as_strided(table, (len(table) + 1, table.shape[1]))[ids]

    [answer] = probe([0, 3], 3, targets=[unchecked], operation="embedding").answers
    assert answer.behaviour == "NaN"


def test_a_function_is_held_to_the_contract_of_its_operation():
    def lookup(ids, table):
        return table[ids]

    check(lookup, operation="index", contract="torch", select="not mask")
    with pytest.raises(AssertionError, match="expected an error"):
        check(lookup, operation="embedding", contract="torch", select="minus-one")
    with pytest.raises(InputError, match="has no rules for embedding"):
        check(lookup, operation="embedding")


def test_a_row_where_nan_is_promised_fails():
    case = {"operation": "embedding", "indices": [0, 3], "depth": 3}
    clamped = lambda table, ids: table[ids.clip(0, 2)]  # noqa: E731
    zeros = lambda table, ids: table[ids.clip(0, 2)] * (ids < 3)[:, None]  # noqa: E731
    nan = lambda table, ids: np.where((ids < 3)[:, None], table[ids % 3], np.nan)  # noqa: E731
    found = run([clamped, zeros, nan], case, contract="jax").to_pandas()
    assert list(found.verdict) == ["fail", "fail", "pass"]


def test_a_one_hot_is_never_given_another_operation():
    cases = [{"indices": [0], "depth": 3, "operation": each} for each in ("one_hot", "scatter")]
    found = run(["numpy", lambda i, n: i[..., None] == np.arange(n)], cases, contract="tensorflow")
    assert list(found.to_pandas().verdict) == ["pass", "unsupported"] * 2
    assert not found.ok


VALID = {"indices": [2, 0], "depth": 3}


def test_a_function_that_changes_its_table_fails():
    def lookup(ids, table):
        rows = table[ids]
        table[1] = 0
        return rows

    found = run(lookup, VALID | {"operation": "embedding"}, contract="torch").to_pandas()
    assert list(found.symptom) == ["changed-input"]


def test_the_result_itself_is_watched_and_not_the_one_hot_that_is_read_from_it():
    buffer = np.empty((2, 4), np.float32)
    reusing = lambda ids, table: np.take(table, ids, 0, out=buffer)  # noqa: E731
    sharing = lambda ids, table: np.broadcast_to(table[ids[0]], (2, 4))  # noqa: E731
    found = run([reusing, sharing], VALID | {"operation": "embedding"}, contract="torch")
    assert list(found.to_pandas().symptom) == ["overwritten-result", "shared-rows"]


def test_an_index_add_of_nothing_must_give_zeros():
    case = {"operation": "index_add", "indices": [], "shape": [0], "depth": 3}
    unwritten = lambda ids, updates, depth: np.ones((depth, 1), np.float32)  # noqa: E731
    assert list(run(unwritten, case, contract="torch").to_pandas().symptom) == ["wrong-value"]


def test_a_contract_that_changes_one_rule_of_an_operation_inherits_the_rest(tmp_path):
    (path := tmp_path / "ours.yaml").write_text(
        "name: ours\nabout: Ours.\nextends: onnx\n"
        "operations: {embedding: {out_of_range: {rule: clamp, basis: Our manual.}}}\n"
    )
    ours, onnx = find_contract(str(path)).operations, find_contract("onnx").operations
    assert ours["embedding"].out_of_range.rule == "clamp"
    assert ours["embedding"].negative == onnx["embedding"].negative
    assert ours["scatter"] == onnx["scatter"]
    assert not find_contract("onnx-opset9").operations


def test_a_misspelt_operation_in_a_contract_is_named(tmp_path):
    (path := tmp_path / "ours.yaml").write_text(
        "name: ours\nabout: Ours.\nextends: onnx\noperations: {embeding: {}}\n"
    )
    with pytest.raises(InputError, match=r"ours\.yaml:4: embeding: input should be"):
        find_contract(str(path))


def test_probe_does_not_call_a_right_answer_a_broken_contract(tmp_path, capsys):
    (path := tmp_path / "ours.yaml").write_text(
        "cases: [{id: ours/valid, indices: [0], depth: 3}]\n"
        "deviations: [{id: ours/spoils, title: It spoils, reason: It does., when: [{}],\n"
        "  seen_in: {numpy: '1'}, corrupts_memory: true}]\n"
    )
    results = run("numpy", path).data
    _say_group(SimpleNamespace(behaviour="", targets=[], results=results.results), results)
    assert "numpy may corrupt memory on such a call" in capsys.readouterr().out
