"""What the page says of each cell, checked on every cell of a real run and of an old file."""

import json
import re
import shlex
from contextlib import chdir
from pathlib import Path

import pytest

from onehot_suite import run
from onehot_suite.api.choosing import choose_cases
from onehot_suite.explore.sweep import may_match
from onehot_suite.report.cell_text import NOT_SHOWN, calls_of
from onehot_suite.report.explaining import rerun_command, rerun_words
from onehot_suite.report.matrix_data import matrix_json
from onehot_suite.report.outcome_groups import by_case, group_by_outcome
from onehot_suite.report.reading import read
from onehot_suite.spec.loading.selection import select
from onehot_suite.spec.verdict import FAILURES
from onehot_suite.stored.results import Results

KERNELS = """
import numpy as np

def eye(labels, depth):
    return (labels[..., None] == np.arange(depth)).astype(np.float32)

def wraps(labels, depth):
    return eye(np.where(labels < 0, labels + depth, labels), depth)

def spills(labels, depth):
    hot = eye(labels, depth)
    if (labels < 0).any():
        hot.reshape(-1)[depth - 1] = 1
    return hot

def halves_class_two(labels, depth):
    return eye(labels, depth) / np.where(np.arange(depth) == 2, 2, 1).astype(np.float32)

def refuses(labels, depth):
    if (labels < 0).any():
        raise ValueError("negative")
    return eye(labels, depth)

def gives_none(labels, depth):
    return None if (labels < 0).any() else eye(labels, depth)

seen = {}
def remembers(labels, depth):
    return seen.setdefault(id(labels), (labels, eye(labels, depth)))[1].copy()
"""
SERIES = "dynamic-shape/bad-label-later"
NEW_FIELDS = {"calls", "extra", "difference", "elements", "depth"}


@pytest.fixture(scope="module")
def today(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cells")
    (folder / "k.py").write_text(KERNELS)
    kernels = [f"k.py:{name}@tensorflow" for name in re.findall(r"def (\w+)", KERNELS)]
    few = "dynamic-shape/ or range/minus or ignore-label/255 or pipeline/ignore or pipeline/batch"
    with chdir(folder):
        return run([*kernels, "onnx-reference"], select=few).data


@pytest.fixture(scope="module", params=["today", "without the newer fields", "the oldest file"])
def results(request, today):
    if request.param == "the oldest file":
        return read(Path(__file__).parent.parent / "stored/results-1.json")
    if request.param == "today":
        return today

    def older(record):
        return {key: value for key, value in record.items() if key not in NEW_FIELDS}

    return Results.model_validate(json.loads(today.model_dump_json(), object_hook=older))


def cells(results):
    return [(each, calls_of(each, results.cases[each.case])) for each in results.results]


def headings(results, case):
    groups = group_by_outcome(by_case(results)[case], results.cases[case])
    return {re.sub(r"k.py:|@.*", "", name): g.behaviour for g in groups for name in g.targets}


def test_a_failing_cell_shows_a_difference_or_says_that_it_does_not(results):
    failing = [calls for result, calls in cells(results) if result.verdict in FAILURES]
    assert failing
    for calls in failing:
        assert calls[-1].title == "The call that failed" or any(
            call.expected != call.actual and "is right" not in call.actual for call in calls
        )


def test_every_wrong_output_of_today_shows_where_it_is_wrong(today):
    wrong = [(result, calls) for result, calls in cells(today) if result.verdict == "fail"]
    assert {"extra-hot", "wrong-value", "stale-result"} <= {result.symptom for result, _ in wrong}
    for result, calls in wrong:
        given = "\n".join(call.actual for call in calls)
        assert NOT_SHOWN not in given
        if result.symptom in ("extra-hot", "missing-hot", "moved-hot", "wrong-value"):
            assert given.count("the first element that differs") == 1


def test_an_expected_value_has_its_type(today):
    for result, calls in cells(today):
        # A function of two arguments may give any type.
        if calls and result.expected.kind == "value" and result.target == "onnx-reference":
            assert "float32" in calls[0].expected


def test_no_text_is_the_name_of_a_symptom_or_a_class_without_its_depth(today):
    data = json.loads(matrix_json(today))
    data["texts"] = ["\n".join(data["lines"][at] for at in text) for text in data["texts"]]
    symptoms = {result.symptom for result in today.results if "-" in str(result.symptom)}
    for text in data["texts"]:
        assert not re.search(r"hot at|digest", text)
        assert not re.search(r"\bclass \d", text) or "depth" in text
        assert not any(text.startswith(f"{symptom}:") for symptom in symptoms)


def test_a_heading_names_one_answer_and_passes_no_judgement(results):
    for name, its in by_case(results).items():
        words = [group.behaviour for group in group_by_outcome(its, results.cases[name])]
        assert len(set(words)) == len(words)
        assert not re.search("wrong|expected|extra", " ".join(words))


def test_a_pipelines_heading_counts_its_elements_and_gives_them_no_shape_as_a_whole(today):
    pipelines = [name for name in today.cases if name.startswith("pipeline/")]
    words = {each for name in pipelines for each in headings(today, name).values()}
    assert any(re.match(r"\d+ elements? of shape", each) for each in words)
    assert not any(each.startswith("shape") for each in words)


def test_targets_are_grouped_by_every_call_of_a_case(today):
    first = "shape (2, 3), then "
    assert headings(today, SERIES) == {
        "eye": first + "all off",
        "refuses": first + "error",
        "gives_none": first + "returned a NoneType, which does not behave as an array",
        "spills": first + "all off for indices -1 and 3; classes 0 and 2 for index 0, at depth 3",
        **dict.fromkeys(
            ["wraps", "onnx-reference"],
            first + "class 2 for index -1; all off for index 3, at depth 3",
        ),
        "halves_class_two": "the value 0.5 in the row of index 2",
        "remembers": "shape (2, 3)",
    }


def test_no_cell_points_to_what_it_does_not_show(results):
    texts = json.loads(matrix_json(results))["lines"]
    assert [text for text in texts if text == "value" or re.search(r"(below|above)\.", text)] == []


def test_an_old_file_says_that_it_has_one_call_of_several(results):
    for result, calls in cells(results):
        if result.case == SERIES and not result.calls and result.verdict == "pass":
            assert "only one of the case's calls" in calls[0].title


def test_each_rerun_command_selects_exactly_its_case(today):
    shipped = choose_cases(None, None, print).corpus.cases
    for case in shipped:
        _, expression, *_ = rerun_words(case.id, today.cases[SERIES])
        assert (select(shipped, expression), may_match(expression)) == ([case], False)


def test_a_rerun_command_runs_one_generated_case(cli):
    sample = run("numpy", select="sweep/00 and not large").data
    result = sample.results[0]
    ran = cli(*shlex.split(rerun_command(result, sample))[1:])
    assert ran.verdicts == {result.case: result.verdict}
