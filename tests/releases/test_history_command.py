"""`history` on releases that uv really lists and installs."""

import json

import pytest

WRAPS = "RELEASE = '1.0'"
NO_WHEEL = {"tag": "cp27-cp27m-win32"}
MINUS_ONE = {"id": "minus-one", "indices": [-1], "depth": 3}


@pytest.fixture
def history(suite, write, tmp_path):
    def search(*arguments, case=MINUS_ONE):
        ran = suite("history", "madeup", write(case), *arguments)
        path = tmp_path / "onehot-results/history.json"
        assert path.exists(), ran.stderr
        return ran.returncode, json.loads(path.read_text())

    return search


def versions(saved):
    return [each["version"] for each in saved["releases"]]


def test_a_regression_fails_and_a_fix_does_not(release, history):
    release("1.0", then=WRAPS)
    release("1.1")
    release("1.2", then=WRAPS)
    assert history("--to=1.1")[0] == 0
    status, saved = history("--from=1.1")
    assert (status, saved["changes"][0]["kind"]) == (1, "regressed")


@pytest.mark.parametrize(
    "fault", [NO_WHEEL, {"needs": ["withdrawn"]}, {"then": "raise ImportError"}], ids=str
)
def test_a_release_that_was_named_and_not_tried_fails(release, history, fault):
    release("1.0")
    release("1.1")
    release("1.2", **fault)
    status, saved = history("--to=1.2")
    assert (status, [each["releases"] for each in saved["skipped"]]) == (3, ["1.2"])


def test_only_a_release_in_the_range_has_to_be_tried(release, history):
    for version in ("0.9", "1.1", "1.5"):
        release(version, **NO_WHEEL)
    for version in ("1.0", "1.2", "1.4", "1.4.1rc1"):
        release(version)
    release("1.3", marks="data-yanked")
    assert history("--to=1.2")[0] == 3
    status, saved = history("--from=1.2")
    assert (status, [each["releases"] for each in saved["skipped"]]) == (0, [">1.4", ">1.2,<1.4"])


def test_the_users_cutoff_does_not_hide_a_named_release(release, history, monkeypatch):
    release("1.0")
    release("1.1")
    release("1.2", "2023-01-01")
    monkeypatch.setenv("UV_EXCLUDE_NEWER", "2022-01-01")
    status, saved = history("--to=1.2")
    assert (status, "exclude-newer" in saved["skipped"][0]["reason"]) == (3, True)


def test_a_case_that_was_never_made_fails(release, history):
    release("1.0")
    release("1.1")
    status, saved = history(case=MINUS_ONE | {"depth": None, "indices": [1]})
    assert (status, saved["not_tried"]) == (1, ["minus-one"])


def test_an_edited_expectation_is_not_answered_from_the_cache(release, history):
    release("1.0", then=WRAPS)
    release("1.1")
    saved = [history(case=MINUS_ONE | {"expect": [[0, 0, last]]})[1] for last in (0, 1)]
    assert [each["changes"][0]["kind"] for each in saved] == ["fixed", "changed"]


def test_a_named_prerelease_and_a_post_release_are_listed(release, history):
    release("1.0")
    release("1.0.post1")
    release("1.2rc1")
    status, saved = history("--from=1.0", "--to=1.2rc1")
    assert (status, versions(saved)) == (0, ["1.0", "1.0.post1", "1.2rc1"])


@pytest.mark.parametrize("ends", [(), ("--from=1.0+cpu", "--to=1.2")])
def test_an_index_like_torchs_is_listed(release, history, ends):
    builds = ["1.0+cpu", "1.1+cpu", "1.2+cpu"]
    for build in builds:
        release(build, None)
    status, saved = history(*ends)
    assert (status, versions(saved), saved.get("skipped")) == (0, builds, None)


def test_the_users_resolution_does_not_cut_the_list(release, history, monkeypatch):
    for version in ("1.0", "1.1", "1.2"):
        release(version)
    monkeypatch.setenv("UV_RESOLUTION", "lowest-direct")
    assert versions(history()[1]) == ["1.0", "1.1", "1.2"]


def test_an_interrupted_search_leaves_a_finished_one_alone(release, history, tmp_path):
    release("1.0")
    release("1.1")
    _, finished = history()
    release("1.2", then="import os, time\nos.kill(os.getppid(), 2)\ntime.sleep(60)")
    assert history() == (130, finished)
    assert (tmp_path / "onehot-results/unfinished-1/history.json").exists()
