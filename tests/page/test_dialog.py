"""One cell and one case in the dialog, and the Differences view."""

import shlex
from contextlib import chdir

import pytest
from playwright.sync_api import expect

from onehot_suite.cli import main

SERIES = "dynamic-shape/bad-label-later"
BUG = "narrow-index/uint8-depth-300"


@pytest.fixture(scope="module")
def series(tmp_path_factory, root):
    folder = tmp_path_factory.mktemp("series")
    (folder / "k.py").symlink_to(root / "tests/fakes/faulty.py")
    targets = ["--target=numpy", "--target=onnx-reference", "--target=k.py:wraps"]
    with chdir(folder):
        main(["run", *targets, "-k", f"{SERIES} or operations/one-past[embedding]", "--out=a"])
    return folder / "a"


def test_a_series_shows_each_call_and_which_one_failed(page, visit, series):
    visit(f"view=cases&case={SERIES}&on=k.py:wraps", series)
    calls = page.locator("dialog .call")
    expect(calls.locator("h3")).to_have_text(["Call 1 of 2", "Call 2 of 2, which failed"])
    expect(calls.first).to_contain_text("Every element is as its contract says.")
    expect(calls.last.locator("pre")).to_contain_text(
        ["indices=[0, -1, 3]", "index -1 at depth 3: all off", "index -1 at depth 3: class 2"]
    )


def test_a_case_groups_the_targets_by_all_its_calls_and_marks_ours(page, visit, series):
    visit(f"view=cases&case={SERIES}", series)
    group = page.locator("dialog dt", has_text="then all off").locator("+ dd")
    expect(group.get_by_role("link")).to_have_text(["✓ numpy (ours): pass"])


def test_a_large_output_shows_the_first_element_that_differs(page, visit):
    visit(f"view=cases&case={BUG}&on=jax")
    for words in ("float32, shape (", ", 257] = 0.0", ", 257] = 1.0, the first element"):
        expect(page.locator("dialog")).to_contain_text(words)


def test_close_stays_in_sight_at_the_end_of_a_long_cell(page, visit, series):
    visit(f"view=cases&case={SERIES}&on=k.py:wraps", series)
    page.get_by_role("link", name="This case on every target").scroll_into_view_if_needed()
    assert page.locator("dialog").evaluate("(dialog) => dialog.scrollTop") > 100
    expect(page.get_by_role("button", name="Close")).to_be_in_viewport(ratio=1)


def test_the_command_of_a_cell_runs_that_case_alone(page, visit, cli):
    visit("view=cases&case=range/minus-one&on=numpy")
    command = page.locator("dialog pre").last.inner_text()
    assert cli(*shlex.split(command)[1:]).verdicts == {"range/minus-one": "pass"}


def test_each_question_accounts_for_every_target(visit):
    cards = visit("view=differences").locator(".card").all()
    assert any("Not run: jax." in card.inner_text() for card in cards)
    for card in cards:
        for name in ("numpy (ours)", "k.py:wraps", "jax"):
            assert card.inner_text().count(name) == 1
