import itertools

import numpy as np
import pytest

from onehot_suite.engine.remote_target import RemoteTarget
from onehot_suite.engine.resolving import resolve
from onehot_suite.explore.calls import as_case
from onehot_suite.explore.drawing import stream
from onehot_suite.explore.variations import output_bytes
from onehot_suite.judge import oracle
from onehot_suite.judge.caller import Raised
from onehot_suite.judge.extra_calls import Checks
from onehot_suite.judge.outcomes import error_outcome
from onehot_suite.judge.prepared_case import PreparedCase
from onehot_suite.spec.call_properties import oddities_of
from onehot_suite.spec.case import Case
from onehot_suite.spec.describing import describe_call
from onehot_suite.spec.loading.contracts import find_contract
from onehot_targets import Settings, Target, stage
from onehot_targets.loader import load
from onehot_targets.worker import memory
from onehot_targets.worker.session import Session


def prepared(contract, **fields):
    return PreparedCase.of(
        Case.model_validate({"id": "a", "depth": 3} | fields), find_contract(contract)
    )


@pytest.fixture(autouse=True, scope="module")
def no_memory_limit():
    """It is meant for a worker, and would outlast these tests in pytest's process."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(memory, "allow_for", lambda output_bytes: None)
        yield


def in_this_process(target):
    session = Session()
    session.target = target
    return RemoteTarget(session.answer)


class Gives(Target):
    """Returns one fixed output. Without one, it raises unless every index is 0."""

    def __init__(self, output=None, dtype="float32"):
        super().__init__(Settings())
        self.output = output if output is None else np.array(output, dtype)

    def one_hot(self, call):
        with stage("run"):
            if self.output is None and call.indices.any():
                raise ValueError("refused")
        return np.zeros(call.shape) if self.output is None else self.output


@pytest.mark.parametrize(
    ("contract", "classes"),
    [
        ("tensorflow", [oracle.OFF, oracle.OFF, 2, oracle.OFF]),
        ("onnx", [oracle.OFF, 2, 2, oracle.OFF]),
        ("torch", [oracle.REFUSED, oracle.REFUSED, 2, oracle.REFUSED]),
        ("mnn", [oracle.OFF, oracle.OFF, 2, oracle.UNDEFINED]),
    ],
)
def test_the_oracle_follows_each_contract(contract, classes):
    indices = np.array([-4, -1, 2, 3])
    assert oracle.hot_classes(indices, 3, find_contract(contract)).tolist() == classes


@pytest.mark.parametrize(
    ("contract", "indices", "target", "verdict", "symptom"),
    [
        ("onehot", [1], Gives([[0, 1, 0]]), "pass", None),
        ("onehot", [1], Gives([[-0.0, 1, 0]]), "fail", "wrong-value"),
        ("onehot", [1], Gives([[0, 1, 1]]), "fail", "extra-hot"),
        ("onehot", [1], Gives([0, 1, 0]), "fail", "wrong-shape"),
        ("onehot", [1], Gives([[0, 1, 0]], "float64"), "fail", "wrong-dtype"),
        ("onehot", [1], Gives(), "fail", "error"),
        ("torch", [-1], Gives(), "pass", None),
        ("torch", [-1], Gives([[0, 0, 0]], "int64"), "fail", "accepted"),
        ("torch", [-1], Gives([[0, 0, 1]], "int64"), "fail", "accepted-as-class"),
        ("mnn", [0, 3], Gives([[1, 0, 0], [1, 1, 1]]), "undefined", None),
        ("mnn", [0, 3], Gives([[0, 0, 0], [0, 0, 0]]), "fail", "missing-hot"),
        ("mnn", [0, 3], Gives(), "undefined", None),
        ("torch", [1.5], Gives(), "unsupported", None),
        ("torch", [-1], Target(Settings()), "fail", "suite-error"),
    ],
)
def test_the_table_of_verdicts(contract, indices, target, verdict, symptom):
    judgement = prepared(contract, indices=indices).run(in_this_process(target))
    assert (judgement.verdict, judgement.symptom) == (verdict, symptom)


def test_an_errors_colours_and_folders_are_left_out():
    said = "\x1b[96mfailed\x1b[0m./home/me/.venv/lib/a.py:3, see https://example.org/docs/x/y"
    outcome = error_outcome(Raised("ValueError", said, "run"))
    assert outcome.message == "failed..../a.py:3, see https://example.org/docs/x/y"


@pytest.mark.parametrize("start", ["", "file:///"])
def test_so_are_the_folders_of_a_path_that_has_lost_its_first_slash(tmp_path, start):
    said = f"({start}{str(tmp_path)[1:]}/a.py:3), from aten/src/b.cpp"
    outcome = error_outcome(Raised("ValueError", said, "run"))
    assert outcome.message == f"({start}.../a.py:3), from aten/src/b.cpp"


def test_any_nan_equals_any_nan():
    judgement = prepared("onehot", indices=[1], on_value="nan").run(
        in_this_process(Gives([[0, -np.nan, 0]]))
    )
    assert judgement.verdict == "pass"


@pytest.mark.parametrize(
    ("contract", "fields", "steps"),
    [
        ("torch", {"indices": [1]}, ()),
        ("torch", {"indices": [1], "index_dtype": "int32"}, ("index_dtype",)),
        ("torch", {"indices": [1], "axis": 0, "on_value": 5}, ("axis", "values")),
        ("torch", {"indices": [1], "index_dtype": "int32", "native": True}, ()),
        ("torch", {"indices": [1.5]}, ()),
        ("torch", {"indices": [2**63], "index_dtype": "uint64"}, ()),
        ("jax", {"indices": [2**32 + 1]}, ()),
        ("jax", {"indices": [1], "index_dtype": "uint8"}, ()),
    ],
)
def test_a_call_is_adapted_only_if_it_must_be_and_nothing_is_lost(contract, fields, steps):
    assert prepared(contract, **fields).adapted.steps == steps


@pytest.mark.parametrize("backend", ["numpy", "cpp", "opencl"])
@pytest.mark.parametrize("rules", ["onehot", "onnx", "torch"])
def test_every_backend_agrees_with_the_oracle_bit_for_bit(backend, rules):
    [held] = resolve([f"{backend}@{rules}"])
    contract = held.contract.taking(find_contract("onehot").signature)
    target = load(held.entry.adapter, held.settings)

    for fields in small_calls(contract, 200):
        if rules != "torch" or fields["depth"] != 0:
            case = PreparedCase.of(as_case(fields), contract, Checks(repeating=True))
            judgement = case.run(in_this_process(target))
            assert judgement.verdict in ("pass", "undefined"), (fields, judgement.detail)


def small_calls(contract, count):
    """And those that are too large for any memory."""
    calls = stream(0, contract, ["one_hot"])
    return itertools.islice((c for c in calls if not 2**19 < output_bytes(c) < 2**44), count)


@pytest.mark.parametrize("name", ["torch", "jax", "mnn", "tensorflow"])
def test_undoing_an_adaptation_gives_the_output_of_the_call_as_written(name):
    widest = find_contract("onehot")
    for fields in small_calls(widest, 40):
        adapted = PreparedCase.of(as_case(fields), find_contract(name)).adapted
        sent, written = (oracle.expect(call, widest) for call in (adapted.sent, adapted.written))
        assert sent.kind == written.kind
        if sent.kind == "value":
            assert adapted.restore(sent.output()).tobytes() == written.output().tobytes()


def test_a_rule_for_high_ranks_does_not_bring_a_refused_layout_inside_the_contract():
    fields = {"indices": [[0, 1]], "index_dtype": "int32", "native": True}
    assert prepared("mindspore-dataset", **fields).adapted.outside is None
    swapped = prepared("mindspore-dataset", layout="byte-swapped", **fields)
    assert swapped.adapted.outside == "byte-swapped indices"


def test_a_later_call_is_described_as_it_is_made():
    then = [{"indices": [2], "depth": 4}]
    case = prepared("onnx", indices=[1], layout="strided", depth_at="run", then=then)
    assert list(map(describe_call, (case.adapted.sent, *case.later))) == [
        "indices=[1] (int64), depth=3, depth_at=run, dtype=float32, layout=strided",
        "indices=[2] (int64), depth=4, depth_at=run, dtype=float32",
    ]


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_bfloat16_nan_has_the_properties_of_a_float32_one():
    narrow, wide = (
        prepared("onehot", indices=[1, "nan", -1], index_dtype=name).adapted.sent
        for name in ("bfloat16", "float32")
    )
    assert oddities_of(narrow) == oddities_of(wide)
