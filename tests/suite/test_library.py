"""The public functions, as a test or a notebook calls them."""

import asyncio
import functools
import importlib
import os
import resource
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import cloudpickle
import numpy as np
import psutil
import pytest

from onehot_suite import InputError, check, port, probe, run, scan
from onehot_suite.engine.environments.interpreter import OWN
from onehot_suite.spec.case import Case
from onehot_suite.spec.numbers import INDEX_TYPES

VALID = [{"id": "valid", "indices": [0, 2], "depth": 3}]
NEGATIVE = [*VALID, {"id": "negative", "indices": [0, -1], "depth": 3}]


def encode(labels, depth):
    return (labels[..., None] == np.arange(depth)).astype(np.float32)


def shifted(labels, depth, *, by):
    return encode(labels + by, depth)


class Encoder:
    def __call__(self, labels, depth):
        assert depth > 0  # pytest rewrites this.
        return encode(labels, depth)


def verdicts(results):
    return {(row.target, row.case): row.verdict for row in results.to_pandas().itertuples()}


def test_importing_the_package_imports_nothing_heavy():
    code = "import sys, onehot_suite; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pydantic", "onehot_suite.api"} & set(loaded)


def test_every_sort_of_callable_is_a_target():
    by = 1
    targets = [
        encode,
        Encoder(),
        functools.partial(shifted, by=0),
        lambda x, n: shifted(x, n, by=by),
        lambda x, n: os.abort(),
    ]
    found = run(targets, VALID).to_pandas()
    assert dict(zip(found.target, found.verdict, strict=True)) == {
        **dict.fromkeys(("encode", "Encoder", "shifted"), "pass"),
        **{"<lambda>": "fail", "<lambda>#2": "crash"},
    }


def test_a_compiled_function_with_no_signature_is_a_target():
    import torch

    assert check(torch.nn.functional.one_hot, NEGATIVE, contract="torch", arrays="torch")


def test_a_function_that_is_called_in_the_wrong_way_is_told_the_right_one():
    text = run([lambda x, n: x.long(), lambda x: x], VALID).explain()
    tensors, arguments = text.split("<lambda>#2")
    assert "name their framework with arrays." in tensors
    assert "It must take just the indices and the depth" in arguments


def test_an_install_between_two_calls_is_seen(tmp_path, monkeypatch):
    (packages := tmp_path / "site-packages").mkdir()
    os.utime(packages, (0, 0))
    monkeypatch.syspath_prepend(packages)
    assert "newcomer" not in OWN.versions(["newcomer"])
    (packages / "newcomer.py").touch()
    assert "newcomer" in OWN.versions(["newcomer"])


def test_a_default_timeout_for_sockets_does_not_reach_the_worker():
    socket.setdefaulttimeout(30)
    try:
        assert check(encode, VALID)
    finally:
        socket.setdefaulttimeout(None)


def test_a_caller_that_cannot_see_a_crash_at_exit_gets_no_verdict(cli):
    earlier = signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    try:
        with pytest.raises(InputError, match="ignores SIGCHLD"):
            run(encode, VALID)
        assert cli("probe", "--indices=0", "--depth=1", "--target=cpp").status == 0
    finally:
        signal.signal(signal.SIGCHLD, earlier)


def test_a_probe_judges_a_function_by_its_contract():
    wraps = lambda x, n: encode(x % n, n)  # noqa: E731
    assert probe([-1], 2, targets=["cpp", wraps], contract="onnx")
    assert "select=" not in probe([-1], 2, targets=wraps).explain()


def test_an_expect_that_did_not_apply_is_shown():
    case = {"indices": [-1], "depth": 2, "expect": [[0, 1]], "contract": "onnx"}
    assert "did not apply to encode" in repr(run(encode, [case]))


def test_a_function_is_tested_with_its_modules_present_state(tmp_path, monkeypatch):
    (tmp_path / "their_table.py").write_text("from numpy import eye")
    source = "import their_table\nBY = 0\ndef f(x, n): return their_table.eye(n)[x - BY]"
    (tmp_path / "their_kernel.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    kernel = importlib.import_module("their_kernel")
    assert run(kernel.f, VALID).ok
    kernel.BY = 1
    assert not run(kernel.f, VALID).ok


def test_a_function_with_a_frameworks_name_is_not_that_framework():
    def numpy(labels, depth):
        return np.eye(depth)[labels]

    found = verdicts(run(["numpy", numpy], NEGATIVE))
    assert (found["numpy", "negative"], found["numpy#2", "negative"]) == ("pass", "fail")


def test_a_callable_that_cannot_be_sent_is_bad_input():
    class Fragile(Encoder):
        def __reduce__(self):
            return int, ("only the worker finds this out",)

    lock = threading.Lock()
    with pytest.raises(InputError, match=r'"<lambda>" cannot be sent.*lock'):
        run(lambda x, n: lock, VALID)
    with pytest.raises(InputError, match=r'(?s)"Fragile" cannot be sent.*only the worker'):
        run(Fragile(), VALID)


def test_check_raises_with_the_failures_of_the_named_contract():
    assert check(lambda x, n: encode(x % n, n), cases=NEGATIVE, contract="onnx").ok
    with pytest.raises(AssertionError) as raised:
        check(encode, cases=NEGATIVE, contract="onnx")
    assert "FAIL  encode@onnx  negative" in str(raised.value)
    assert "expected class 2, got all off" in str(raised.value)
    assert "onehot-suite run" not in str(raised.value)


def test_check_fails_on_a_case_that_was_not_tried():
    with pytest.raises(AssertionError, match="NOT TRIED"):
        check("cpp@onnx", [*VALID, {"indices": [0], "depth": None}])


@pytest.mark.parametrize("arrays", ["torch", "tensorflow", "jax"])
def test_tensors_have_the_types_of_the_case(arrays):
    def describes(indices, depth, axis, on_value, off_value, dtype):
        values = np.asarray(indices).tolist() if depth == 2 else None
        raise ValueError(type(indices).__module__, values, indices.dtype, on_value.dtype, dtype)

    cases = [
        {"id": name, "indices": [1], "depth": 3, "index_dtype": name, "dtype": name}
        for name in INDEX_TYPES
    ]
    layouts = ["dense", "strided", "reversed", "byte-swapped", "read-only"]
    cases.append({"indices": [1, 2**32], "depth": 2, "matrix": {"layout": layouts}})
    rows = list(run(describes, cases, arrays=arrays).to_pandas().itertuples())
    assert len(rows) == len(INDEX_TYPES) + len(layouts)
    for row in rows:
        assert row.observed.startswith(f"ValueError: ('{arrays}")
        if row.case in INDEX_TYPES:
            assert row.observed.count(row.case) == 3, row.observed
        else:
            assert f"[1, {2**32}]" in row.observed


def test_arrays_is_a_flag_and_a_change_to_a_tensor_shows(cli, write, tmp_path):
    (tmp_path / "k.py").write_text(
        "import torch\n"
        "def good(x, n): return torch.eye(n, requires_grad=True)[x.long()]\n"
        "def changes(x, n): return good(x.clamp_(max=1), n)\n"
    )
    targets = ("--target=k.py:good", "--target=k.py:changes")
    ran = cli("run", write(*VALID), *targets, "--arrays=torch")
    assert ran.result("valid", "k.py:good")["verdict"] == "pass"
    assert ran.result("valid", "k.py:changes")["symptom"] == "changed-input"
    assert "--arrays=torch" in ran.out
    again = cli("repro", "valid", "cases.yaml", targets[0], "--arrays=torch")
    assert "It shows no failure, as the suite does" in again.out


def test_a_wrong_type_does_not_head_the_group_of_a_wrong_value():
    def wraps(indices, depth, axis, on_value, off_value, dtype):
        return np.eye(depth, dtype=np.float64 if depth > 2 else dtype)[indices]

    cases = [
        {"id": "value", "indices": [0, 1, -1], "depth": 3},
        {"indices": [0], "matrix": {"depth": list(range(1, 9))}},
    ]
    groups = run(wraps, cases).data.groups
    assert [group.cases[0] for group in groups if "value" in group.cases] == ["value"]


def test_cases_may_be_paths_and_dicts_with_arrays(write):
    cases = [
        write(*VALID),
        {"id": "narrow", "indices": np.array([1, 255], np.uint8), "depth": np.int64(2)},
        {"id": "empty", "indices": np.zeros((0, 2), np.int32), "depth": 2, "dtype": np.int8},
        {"id": "left-out", "indices": (0, 1), "depth": 2},
    ]
    table = run("cpp", cases, select="not left").to_pandas()
    assert list(table.call) == [
        "indices=[0, 2] (int64), depth=3",
        "indices=[1, 255] (uint8), depth=2",
        "indices=<shape (0, 2)> (int32), depth=2, dtype=int8",
    ]
    assert list(table.verdict) == ["pass"] * 3
    assert not table.known.any()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: run("cpp", select="no-such-case"), "no case matches select='no-such-case'"),
        (lambda: run("cpp", python="."), "python='.': this folder has no bin/python"),
        (lambda: run(encode, python=sys.executable), "a callable runs only in the Python"),
        (lambda: run([], VALID), "targets: the list is empty"),
        (lambda: run("cpp", []), "cases: the list is empty"),
        (lambda: run([3], VALID), "targets: expected a name or a function, got int"),
        (lambda: run({"cpp": shifted}, VALID), "targets: expected a name or a function, got dict"),
        (lambda: run("cpp", VALID, deviations="ours.yaml"), "deviations: got str, and expected"),
        (lambda: run("cpp", VALID, out=True), "out: got bool, and expected a path"),
        (lambda: scan(b"a model's bytes"), "model: got bytes, and expected the path of a file"),
        (lambda: run("cpp", [{"indices": [0], "dept": 1}]), 'Did you mean "depth"'),
        (lambda: run("cpp", VALID * 2), "duplicate id"),
        (lambda: run("cpp", VALID, timeout=0), "timeout=0: expected a positive"),
        (lambda: run("cpp", VALID, arrays="torch"), "no target is a Python function"),
        (lambda: check(encode, arrays="pytorch"), 'arrays: unknown value "pytorch"'),
        (lambda: check(encode, contract="tf"), 'unknown contract "tf"'),
        (lambda: probe([0], 2, dtype="int8", on_value=300), "on_value: int8 cannot hold 300"),
        (lambda: probe([0], 2, num_classes=2), 'Did you mean "depth"'),
    ],
)
def test_bad_input_is_named_in_the_callers_words(call, message):
    with pytest.raises(InputError, match=message) as raised:
        call()
    assert " --" not in f" {raised.value}"


def test_a_notebook_shows_the_users_text_as_text():
    cases = [{"id": "<b>x</b>", "indices": [-1], "depth": 2}]
    wraps = lambda x, n: np.eye(n)[x]  # noqa: E731
    for results in (run(wraps, cases), port("cpp", wraps, cases), probe([-1], 2, targets=wraps)):
        shown = results._repr_html_()
        assert "<table>" in shown
        assert "&lt;lambda&gt;" in shown
        assert "<b>" not in shown
        assert not results
        assert len(repr(results)) < 200


def test_probe_takes_every_field_of_a_case(cli):
    [answer] = probe([0, -1], 2, targets="cpp", axis=0, on_value=5, expect=[[5, 0], [0, 0]]).answers
    assert answer.results[0].outcome.values == [[5, 0], [0, 0]]
    flags = cli("probe", "--help").out
    assert [key for key in Case.model_fields if f"--{key.replace('_', '-')}" not in flags] == []
    ran = cli("probe", "--indices=[0]", "--depth=2", "--depth-at=run", "--target=cpp")
    assert "depth_at=run" in ran.out


def test_port_is_ok_only_if_nothing_changes():
    assert port("cpp", encode, NEGATIVE).ok
    assert port("cpp", lambda x, n: encode(x % n, n), NEGATIVE, contract="onnx").ok
    changed = port("cpp", "cpp@onnx", NEGATIVE)
    assert not changed.ok
    assert set(changed.to_pandas().change) == {"", "label -1 becomes class 2 at depth 3"}


def test_the_caller_is_left_as_it_was(tmp_path, monkeypatch, capfd):
    def state():
        limits = [resource.getrlimit(kind) for kind in (resource.RLIMIT_AS, resource.RLIMIT_CORE)]
        handlers = [signal.getsignal(number) for number in signal.valid_signals()]
        by_value = cloudpickle.list_registry_pickle_by_value()
        return limits, handlers, dict(os.environ), os.getcwd(), list(sys.path), by_value  # noqa: PTH109

    monkeypatch.chdir(tmp_path)
    before = state()
    assert run(["cpp", lambda x, n: print("noise") or encode(x, n)], VALID).ok
    assert list(tmp_path.iterdir()) == []
    assert run(encode, VALID, out="there").folder.samefile(tmp_path / "there")
    assert {"results.json", "index.html"} <= {path.name for path in tmp_path.glob("there/*")}
    assert state() == before
    assert capfd.readouterr() == ("", "")


def test_calls_work_from_threads_and_in_an_event_loop():
    async def cell():
        return run(encode, NEGATIVE).ok

    with ThreadPoolExecutor(2) as pool:
        both = pool.map(lambda by: run(functools.partial(shifted, by=by), VALID).ok, (0, 1))
    assert list(both) == [True, False]
    assert asyncio.run(cell())  # The threads that started the earlier workers are gone.


def test_ctrl_c_propagates_and_leaves_no_worker(tmp_path):
    caller, mark = os.getpid(), tmp_path / "pid"

    def interrupts(labels, depth):
        mark.write_text(str(os.getpid()))
        os.kill(caller, signal.SIGINT)
        signal.pause()

    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            run(interrupts, VALID)
    finally:
        signal.signal(signal.SIGINT, earlier)
    assert not psutil.pid_exists(int(mark.read_text()))
