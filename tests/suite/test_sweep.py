import itertools
import math
import random
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from onehot_suite import InputError, check, probe, run
from onehot_suite.api.choosing import choose_targets
from onehot_suite.engine import target_run
from onehot_suite.engine.corpus import load
from onehot_suite.engine.target_run import Options
from onehot_suite.explore import sweep_failures
from onehot_suite.explore.calls import as_case, call_for
from onehot_suite.explore.drawing import stream
from onehot_suite.explore.factors import SIZES, Factors, factors_of
from onehot_suite.explore.finding_files import finding_text
from onehot_suite.explore.search import Search
from onehot_suite.explore.sweep import may_match, rows_of, sweep
from onehot_suite.explore.variations import output_bytes
from onehot_suite.judge.prepared_case import PreparedCase
from onehot_suite.spec.contract import Signature
from onehot_suite.spec.loading.contracts import find_contract
from onehot_suite.spec.loading.selection import matching
from onehot_targets.worker.layouts import LaidOut

SMALL = "sweep/ and not large and not neighbours"
FEW = "sweep/0 and not large"
NEIGHBOURS = "sweep/neighbours and not large"


@pytest.fixture
def kernel(root):
    return lambda name: f"{root / 'tests/fakes/optimised.py'}:{name}"


@pytest.mark.parametrize("seed", range(3))
def test_any_three_levels_meet_in_some_row(seed):
    counts = {"a": 5, "b": 4, "c": 3, "d": 3, "e": 2, "f": 1}
    usual, apart = {key: range(n) for key, n in counts.items()}, {"a": [8, 9], "e": [7]}
    rows = list(rows_of(Factors(usual, apart), random.Random(seed)))
    for keys in itertools.combinations(usual, 3):
        wanted = itertools.product(*([*usual[key], *apart.get(key, ())] for key in keys))
        assert {tuple(row[key] for key in keys) for row in rows} == set(wanted)
    assert len(rows) < 7 * 4 * 3 * 3 * 3 / 4


def test_the_same_seed_gives_the_same_cases_in_another_process():
    listing = (
        "from onehot_suite.explore.sweep import sweep;"
        "from onehot_suite.spec.loading.contracts import find_contract;"
        "print(*(case.id for case in sweep(find_contract('tensorflow'), 0)))"
    )
    there = subprocess.check_output([sys.executable, "-c", listing], text=True).split()
    first, second = ([c.id for c in sweep(find_contract("tensorflow"), seed)] for seed in (0, 1))
    assert first == there
    assert not {c.id for c in sweep(find_contract("tensorflow"), -1)} & set(second)
    assert not set(first) & set(second)


@pytest.mark.parametrize("name", ["onehot", "torch", "onnx", "mnn"])
def test_a_contract_has_an_answer_for_each_call_of_its_sweep(name):
    contract = find_contract(name)
    small = [case for case in sweep(contract, 0) if "large" not in case.tags]
    prepared = [PreparedCase.of(case, contract) for case in small[::3]]
    assert {(each.adapted.outside, each.adapted.impossible) for each in prepared} == {(None, None)}
    kinds = [each.expectation.kind for each in prepared]
    assert "undefined" not in kinds
    assert kinds.count("value") > len(kinds) * (0.5 if name == "torch" else 0.98)


def test_tens_of_megabytes_are_reached_in_each_width_with_and_without_an_off_value():
    reached = {
        (case.output_type.itemsize, bool(case.off_value))
        for case in sweep(find_contract("onehot"), 0)
        if math.prod(case.index_shape) * (case.depth or 0) * case.output_type.itemsize >= 2**25
    }
    assert reached >= set(itertools.product((1, 2, 4, 8), (True, False)))


def test_a_search_reaches_large_outputs():
    calls = itertools.islice(stream(0, find_contract("onehot"), ["one_hot"]), 200)
    assert any(2**25 <= output_bytes(call) < 2**30 for call in calls)


def test_a_failure_is_shrunk_to_a_file_and_its_conditions_are_named(cli, kernel):
    ran = cli("run", "--target", kernel("clears_wide_outputs"), "-k", SMALL)
    needs = "only from 128 KiB, with an 8-byte type and an off value that is not 0"
    assert (ran.status, f"It fails {needs}." in " ".join(ran.out.split())) == (1, True)
    [path] = ran.folder.glob("*.yaml")
    [case] = load([path]).cases
    assert math.prod(case.index_shape) == math.ceil(2**17 / 8 / case.depth)
    for name, status in (("clears_wide_outputs", 1), ("right", 0)):
        assert cli("run", path, "--target", kernel(name), "--out", name).status == status


@pytest.mark.parametrize(
    ("name", "selection", "needs"),
    [
        ("reads_past_a_crop", SMALL, "and the layout "),
        ("forgets_off_in_its_key", NEIGHBOURS, "after a call that differs in its off_value"),
        ("reuses_a_buffer_that_is_alive", NEIGHBOURS, "while its result is alive"),
    ],
)
def test_the_saved_case_and_its_script_show_the_fault_alone(cli, kernel, name, selection, needs):
    ran = cli("run", "--target", kernel(name), "-k", selection)
    shrunk = ran.file["shrunk"][0]
    assert needs in shrunk["needs"]
    [case] = load([path := ran.folder / f"{shrunk['name']}.yaml"]).cases
    assert math.prod(case.index_shape) <= 32
    for each, said in ((name, "It shows the failure"), ("right", "It shows no failure")):
        again = cli("repro", case.id, path, "--target", kernel(each), "--out", each)
        assert (again.status, said in again.out) == (0, True)


def test_two_faults_with_one_symptom_are_both_told(kernel, tmp_path):
    ran = run(kernel("has_two_faults"), select=FEW, out=tmp_path)
    size, layout = sorted((each.needs for each in ran.data.shrunk), key=lambda x: "reversed" in x)
    assert size.startswith("only from about 12,288 elements of output")
    assert "the layout reversed" in layout
    assert f"over {len(ran.data.cases)} cases" in (tmp_path / "report.md").read_text()

    left = ran.data.shrunk.pop().cases  # As if there had been no time for it.
    assert any(f"FAIL  {kernel('has_two_faults')}  {case}" in ran.explain() for case in left)


def test_a_neighbour_that_is_wrong_by_itself_is_not_put_down_to_the_call_before(kernel):
    [target] = choose_targets(kernel("is_wrong_at_depth_5"), print)
    fields = {"indices": {"cycle": [0]}, "shape": [1], "index_dtype": "int64", "depth": 3}
    search = Search(target, Options(), with_scripts=False)
    search.run([fields | {"neighbour": {"depth": 5}}], 60)
    [found] = search.findings
    assert (found.calls, found.needs) == ([fields | {"depth": 5}], "only with a depth such as 5")


def test_a_call_that_there_was_no_time_to_shrink_names_no_conditions(kernel):
    [target] = choose_targets(kernel("is_wrong_at_depth_5"), print)
    fields = {"indices": {"cycle": [0]}, "shape": [2, 3], "index_dtype": "int64", "depth": 5}
    search = Search(target, Options(), with_scripts=False)
    search.run([fields], -60)
    assert [(found.calls, found.needs) for found in search.findings] == [([fields], "")]


@pytest.mark.parametrize("stop", [KeyboardInterrupt, ZeroDivisionError])
def test_what_stops_the_shrinking_does_not_cost_the_results(cli, kernel, monkeypatch, stop):
    def stopped(*_):
        raise stop

    monkeypatch.setattr(Search, "run", stopped)
    ran = cli("run", "--target", kernel("has_two_faults"), "-k", "sweep/00 and not large")
    assert (ran.status, "FAIL" in ran.out, "fail" in ran.verdicts.values()) == (1, True, True)
    assert ("could not be shrunk" in ran.out) == (stop is ZeroDivisionError)


def test_a_kernel_that_keeps_dying_is_spared_the_rest_of_the_sweep(kernel, monkeypatch):
    monkeypatch.setitem(target_run._MOST_DEATHS, "crash", 2)
    monkeypatch.setattr(sweep_failures, "_SECONDS", 0)
    ran = run(kernel("aborts"), select=FEW)
    assert [result.verdict for result in ran.data.results] == ["crash"] * 2
    assert f"the sweep was stopped, with {len(ran.data.cases) - 2} cases not run" in ran.explain()


def test_a_known_fault_that_only_the_sweep_shows_is_in_the_report(cli, kernel, write):
    deviation = {"id": "ours", "title": "A stray 77", "reason": "A test.", "shows": ["wrong-value"]}
    deviation |= {"seen_in": {kernel("has_two_faults"): "1"}, "when": [{"expects": ["value"]}]}
    ran = cli("run", write(deviations=[deviation]), "--target", kernel("has_two_faults"), "-k", FEW)
    assert (ran.status, "A stray 77" in (ran.folder / "report.md").read_text()) == (0, True)


def test_a_saved_nan_keeps_its_sign(tmp_path):
    fields = {"indices": {"cycle": [math.nan]}, "shape": [40], "depth": 3, "on_value": math.nan}
    found = SimpleNamespace(calls=[fields], result=SimpleNamespace(detail=""))
    (path := tmp_path / "a.yaml").write_text(finding_text(found, SimpleNamespace(name=""), "a", ""))
    [case] = load([path]).cases
    assert case.array().tobytes() == np.full(40, np.nan, np.float32).tobytes()
    assert not np.signbit(case.values(case.output_type)[0])


@pytest.mark.parametrize(
    "changes",
    [
        {"max_rank": 0, "dtypes": ("float32",), "arguments": frozenset()},
        {"dtypes": (), "default_dtype": "index", "arguments": frozenset({"values"})},
    ],
)
def test_the_calls_for_a_narrow_contract_are_native_to_it(changes):
    widest, rng = find_contract("onehot"), random.Random(0)
    contract = widest.taking(widest.signature.model_copy(update=changes))
    rows = (factors_of(contract).draw(rng) | {"size": SIZES[0]} for _ in range(40))
    calls = [PreparedCase.of(as_case(call_for(row, contract, rng)), contract) for row in rows]
    assert {(each.adapted.outside, each.adapted.steps) for each in calls} == {(None, ())}


def test_a_contract_with_no_index_type_is_refused():
    with pytest.raises(ValueError, match="at least one type"):
        Signature(basis="None.", arguments=frozenset(), index_dtypes=(), default_dtype="float32")


def test_with_no_folder_the_message_holds_the_case(kernel, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(AssertionError, match=r"(?s)As a case file:.*neighbour: \{off_value"):
        check(kernel("forgets_off_in_its_key"), select=NEIGHBOURS)
    assert list(tmp_path.iterdir()) == []


def test_a_kernel_takes_the_sweep_unasked_and_a_framework_only_when_asked():
    some = "/00 or mnn/"
    swept = {
        (select, full): set(frame[frame.case.str.startswith("sweep/")].target)
        for select, full in ((some, False), (some, True), ("sweep/00", False))
        for frame in [run(["cpp", "pandas"], select=select, full=full).to_pandas()]
    }
    assert list(swept.values()) == [{"cpp"}, {"cpp", "pandas"}, {"cpp", "pandas"}]


def test_the_sweep_of_one_target_is_not_missing_from_another(cli):
    ran = cli("run", "--target=cpp", "--target=pandas", "-k", "/00 or mnn/", "--seed", 1)
    assert [target.get("not_run", 0) for target in ran.file["targets"].values()] == [0, 0]
    assert ran.file["targets"]["cpp"]["rerun_with"] == ["--seed=1"]
    assert pd.read_csv(ran.folder / "verdicts.csv")["not run"].tolist() == [0, 0]
    report = (ran.folder / "report.md").read_text()
    assert ("The sweep did not run on pandas" in report, "cases did not run" in report) == (
        True,
        False,
    )


def test_a_function_of_two_arguments_gets_only_calls_that_it_takes_as_they_are():
    results = run(
        lambda i, n: i[..., None] == np.arange(n),
        select="sweep/0 and not large",
        contract="tensorflow",
    )
    assert results.ok
    assert set(results.to_pandas().adapted) == {""}


@pytest.mark.parametrize(
    "select",
    [
        "mnn/",
        "not sweep/",
        "range/ or negative",
        "not empty",
        "large",
        "sweep/0 and not once",
        "c3",
        "sweep/0 and f",
        "neighbours",
    ],
)
def test_no_sweep_is_made_for_a_selection_that_cannot_pick_from_it(select):
    assert may_match(select) == bool(matching(sweep(find_contract("onehot"), 0), select))


def test_a_selection_that_matches_no_generated_case_is_refused():
    with pytest.raises(InputError, match="no case matches"):
        run("cpp", select="sweep/nothing")


def test_generated_cases_can_be_selected_without_the_word_sweep():
    ran = run("cpp", select="neighbours/0 and not large")
    assert ran.ok
    assert {name[:-9] for name in ran.data.cases} == {"sweep/neighbours/0"}


@pytest.mark.parametrize(
    ("contract", "fields"),
    [
        ("onehot", {"indices": [[[[0, 1], [2, 0]]]], "axis": 3, "output_shape": [1, 2, 2, 3]}),
        ("mindspore-dataset", {"indices": [[0, 1], [2, 0]], "depth": 3}),
    ],
)
def test_a_layout_for_each_axis_holds_where_the_suite_changes_the_rank(contract, fields):
    def encode(indices, depth):
        if indices.ndim == 2:
            raise ValueError("it takes no matrix")
        return (indices[..., None] == np.arange(depth)).astype(indices.dtype)

    rank = np.ndim(fields["indices"])
    laid_out = {"layout": ["cropped"] * rank, "memory_order": [*range(rank)][::-1]}
    [result] = run(encode, fields | laid_out, contract=contract).data.results
    assert (result.verdict, result.detail) == ("pass", "")


def test_a_file_of_indices_may_have_an_empty_put(tmp_path):
    np.save(path := tmp_path / "labels.npy", np.array([0, 2]))
    assert run("cpp", [{"indices": {"file": str(path), "put": {}}, "depth": 3}]).ok
    with pytest.raises(InputError, match="taken as they are"):
        run("cpp", [{"indices": {"file": str(path), "same_along": [0]}, "depth": 3}])


def test_a_crop_of_a_batch_has_the_strides_of_one():
    masks, crop = np.zeros((2, 4, 6), np.int64), np.arange(30).reshape(2, 3, 5)
    view = LaidOut(crop, ("dense", "cropped", "cropped"), ()).view
    assert (view.strides, view.tolist()) == (masks[:, :3, :5].strides, crop.tolist())


def test_every_layout_for_each_axis_keeps_the_indices():
    indices = np.arange(24, dtype=np.int16).reshape(2, 3, 4)
    for layouts in itertools.product(("dense", "strided", "cropped", "reversed"), repeat=3):
        for order in itertools.permutations(range(3)):
            view = LaidOut(indices, layouts, order).view
            assert view.tolist() == indices.tolist()
            assert tuple(np.argsort([-abs(s) for s in view.strides])) == order
            assert [s < 0 for s in view.strides] == [each == "reversed" for each in layouts]


def test_a_generator_repeats_its_indices_and_keeps_them_the_same_along_an_axis():
    indices = {"cycle": [0, 1, 2], "repeat": 2, "same_along": [0]}
    [answer] = probe(indices, 3, shape=[2, 5], targets="cpp", layout="broadcast").data.results
    assert np.argmax(answer.outcome.values, -1).tolist() == [[0, 0, 1, 1, 2]] * 2


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"layout": ["cropped"]}, "have 2 axes, and this lists 1"),
        ({"layout": ["dense", "padded"]}, "an axis's layout: input should be 'dense'"),
        ({"layout": "padded"}, "layout: input should be 'dense'"),
        ({"memory_order": [1, 0]}, 'needs a "layout" for each axis'),
        ({"layout": ["dense", "dense"], "memory_order": [1, 1]}, "lists each axis once"),
        ({"neighbour": {"keep_results": True}}, "give a field that changes"),
        ({"neighbour": {"of_value": 2}}, 'Did you mean "off_value"'),
        ({"dtype": "uint8", "neighbour": {"off_value": -1}}, "uint8 cannot hold -1"),
        ({"neighbour": {"depth": 4}, "then": [{"indices": [[0]]}]}, 'without "then"'),
    ],
)
def test_a_wrong_layout_or_neighbour_is_refused_with_its_cause(fields, message):
    with pytest.raises(InputError, match=message):
        run("cpp", [{"indices": [[0, 1], [2, 0]], "depth": 3, **fields}])
