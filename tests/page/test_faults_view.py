"""The overview, the faults and the releases, on a desktop and on a phone."""

import re
from contextlib import chdir

import pytest
from playwright.sync_api import expect

from onehot_suite.cli import main

BUG = "narrow-index/uint8-depth-300"
CAUSE = "jax/classes-counted-in-the-index-type"


@pytest.fixture(scope="module")
def two_of_jax(tmp_path_factory, pytestconfig):
    """A run that passes, with one bug on two targets, and JAX's published history."""
    folder = tmp_path_factory.mktemp("two")
    history = pytestconfig.rootpath / "reports/history/jax/history.json"
    with chdir(folder):
        main(["run", "--target=jax", "--target=jax-jit", "-k", BUG, "--out=a"])
        main(["report", "a/results.json", str(history), "--out=b"])
    return folder / "b"


def test_the_first_screen_says_what_a_bad_index_gives_and_that_the_run_fails(visit):
    view = visit("")
    for words in ("Index -1, depth 3", "The run fails"):
        expect(view.get_by_text(words)).to_be_in_viewport()
    expect(view.locator("dd")).to_have_count(2)
    for answer in view.locator("dd").all():
        expect(answer).to_be_in_viewport(ratio=1)
    for words in ("3 targets", "1 distinct bug", "cases did not run on", "4 huge cases"):
        expect(view).to_contain_text(words)


def test_nothing_is_green_above_a_known_bug(visit, two_of_jax):
    found = visit("", two_of_jax).locator(".card").first
    expect(found).to_contain_text(re.compile(r"(\d) of \1 outcomes broke a promise"))
    expect(found.locator(".pass")).to_have_count(0)


def test_a_faults_example_and_script_are_those_of_the_chosen_target(visit, two_of_jax):
    view = visit(f"view=faults&open={CAUSE}", two_of_jax)
    for choice, target in ("", "jax"), ("jax-jit", "jax-jit"), ("jax", "jax"):
        view.locator("[name=target]").select_option(choice)
        expect(view.get_by_role("link", name=BUG)).to_have_text([f"{BUG} on {target}"])
        script = view.get_by_role("link", name="standalone script").get_attribute("href")
        assert f"Seen in '{target}'" in (two_of_jax / script).read_text()


def test_a_release_says_from_what_to_what_before_it_is_opened(visit, two_of_jax):
    change = visit("view=releases", two_of_jax).locator("summary", has_text="regressed")
    expect(change).to_contain_text("From 0.9.0.1 to 0.9.1")
    expect(change).to_contain_text(re.compile("RuntimeError.*after, it crashes"))


@pytest.mark.parametrize("name", ["overview", "differences", "targets", "faults"])
def test_ours_is_marked_wherever_it_is_named(visit, name):
    text = " ".join(visit(f"view={name}").text_content().split())
    assert set(re.findall(r"numpy.{0,7}", text)) == {"numpy (ours)"}


def test_a_failure_of_the_sweep_is_shown_shrunk(cli, visit, root):
    kernel = f"{root}/tests/fakes/optimised.py:has_two_faults"
    ran = cli("run", "--target", kernel, "-k", "sweep/0 and not large")
    view = visit("view=faults", ran.folder)
    failure = ran.file["shrunk"][0]
    view.get_by_text("shrunk to the smallest call").first.click()
    for words in (failure["calls"][-1], failure["text"], "rerun: onehot-suite run"):
        expect(view.locator("details[open]")).to_contain_text(words)
    assert failure["calls"][-1] in (ran.folder / "report.md").read_text()
