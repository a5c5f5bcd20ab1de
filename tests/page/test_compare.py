"""The page's comparison of two targets, in a real browser."""

import json
from contextlib import chdir
from itertools import permutations
from pathlib import Path

import pytest
from playwright.sync_api import expect

from onehot_suite import port
from onehot_suite.cli import main
from onehot_suite.report.changes import changes, notes
from onehot_suite.report.reading import Runs, read
from onehot_suite.report.result_pairs import advice

FAKES = Path(__file__).parent.parent / "fakes"
TARGETS = ("numpy", "cpp", "cpp@onnx", "cpp@torch", "onnxruntime", "k.py:wraps")
CASES = (
    "range/minus-depth or range/minus-one or range/depth or minus-100-of-150 or 255-of-19"
    " or largest-plus-one or float-index/half or bad-label-later or operations/minus-one"
    " or axis/minus-two"
)
ON_DESKTOP = pytest.mark.parametrize("screen", ["desktop"], indirect=True)
MARKUP = "</script><img src=x onerror=alert(1)>"
READ_ALL = """addresses => addresses.map((address) => {
  const all = (node, selector) => [...node.querySelectorAll(selector)];
  const view = document.getElementById("comparison");
  const cases = (node) => all(node, "small").map((each) => each.textContent);
  go(`#${new URLSearchParams({ view: "compare", ...address })}`, { replace: true });
  const open = all(view, "details").map(({ dataset }) => dataset.key);
  go(addressWith({ open }), { replace: true });
  return {
    headline: view.querySelector(".headline").textContent,
    kinds: all(view, ".kind").map((kind) =>
      [kind.querySelector("h3").firstChild.data, kind.matches(".silent"), cases(kind)]),
    notes: all(view, ":scope > details").map((note) => [note.firstChild.textContent, cases(note)]),
    workarounds: all(view, ".workaround pre").map((code) => code.textContent),
  };
})"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compare")
    (folder / "k.py").symlink_to(FAKES / "faulty.py")
    (folder / "l.py").symlink_to(FAKES / "lookups.py")
    with chdir(folder):
        targets = [f"--target={name}" for name in TARGETS]
        main(["run", *targets, "-k", f"{CASES} or pipeline/take-nothing", "--out=a"])
        main(["run", "--target=numpy@onnx", "-k", "minus-100-of-150", "--out=b"])
        lookups = ["--target=l.py:checked@torch", "--operation=embedding"]
        main(["run", *lookups, "-k", "operations/minus-one", "--out=c"])
        main(["report", *(f"{run}/results.json" for run in "abc"), "--out=page"])
    return folder


@pytest.fixture
def compare(page, folder):
    def open_view(address, report=folder / "page"):
        page.goto(f"{(report / 'index.html').as_uri()}#view=compare&{address}")
        return page.locator("section:visible")

    return open_view


@pytest.fixture
def read_all(compare, page):
    compare("")
    return lambda addresses: page.evaluate(READ_ALL, addresses)


@ON_DESKTOP
def test_the_page_has_the_changes_of_port_for_every_pair(read_all, folder):
    results = Runs.of([read(folder / f"{run}/results.json") for run in "abc"]).results
    pairs, seen = list(permutations(results.targets, 2)), set()
    for operation in ("one_hot", "embedding"):
        kept = [
            result
            for result in results.results
            if results.cases[result.case].operation == operation and "pipeline" not in result.case
        ]
        its = results.model_copy(update={"results": kept})
        able = {result.target for result in kept if result.outcome}
        chosen = [(old, new) for old, new in pairs if new in able]
        shown = read_all([{"from": old, "to": new, "operation": operation} for old, new in chosen])
        for (old, new), found in zip(chosen, shown, strict=True):
            groups = changes(its, old, new)
            assert [(kind.lower(), *rest) for kind, *rest in found["kinds"]] == [
                (group[0].kind.lower(), group[0].silent, [each.case for each in group])
                for group in groups
            ]
            lost = (each.lost_meaning for group in groups for each in group)
            assert found["workarounds"] == [each.code for each in advice(lost, new)]
            assert {
                note.replace(" (ours)", "").rpartition(" in ")[0]: cases
                for note, cases in found["notes"]
                if "did not run" not in note
            } == {" ".join(note): cases for note, cases in notes(its, old, new).items()}
            seen |= {group[0].kind for group in groups}
    assert len(seen) > 10
    assert "a negative index uses a row, where it gave an error" in seen


@ON_DESKTOP
@pytest.mark.parametrize(
    ("old", "new", "operation"),
    [("cpp@torch", "cpp@onnx", "one_hot"), ("onnxruntime", "numpy", "embedding")],
)
def test_the_page_counts_as_the_command_does(read_all, old, new, operation):
    [found] = read_all([{"from": old, "to": new, "operation": operation}])
    ported = port(old, new, select=CASES, operation=operation)
    share = f"{sum(map(len, ported.changes))} of {ported.compared} cases"
    words = share if ported.changes else "Nothing was compared"
    assert words in ported.headline
    assert words in found["headline"]


def test_two_targets_that_both_pass_are_shown_to_differ(compare, page):
    view = compare("from=cpp&to=onnxruntime&operation=one_hot")
    first = view.locator(".kind").first
    expect(first.locator("h3")).to_contain_text("A negative label becomes a class")
    for number, words in enumerate(["-1 at depth 3: class 2", "-100 at depth 150: class 50"]):
        old, new = first.locator(".pair").nth(number).locator("> div").all()
        expect(old).to_contain_text("cpp (ours) ✓ pass")
        expect(old).to_contain_text("all off")
        expect(new).to_contain_text("onnxruntime ✓ pass")
        expect(new).to_contain_text(words)
        expect(new).to_contain_text("float32, shape (3, ")
        assert old.bounding_box()["y"] == new.bounding_box()["y"]
    expect(first.locator("pre mark")).to_have_text(["[0.0, 0.0, 0.0]]", "[0.0, 0.0, 1.0]]"])
    expect(first.get_by_text("-1 at depth 3: class 2")).to_be_in_viewport()
    expect(view.locator(".workaround")).to_contain_text("spare class")
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


def test_a_later_call_is_compared_and_a_cell_opens_over_the_list(compare, page):
    first = compare("from=cpp&to=onnxruntime").locator(".kind").first
    first.locator("summary").click()
    example = first.locator(".pair", has_text="bad-label-later")
    expect(example).to_contain_text("In call 2: indices=")
    example.get_by_role("link", name="onnxruntime").click()
    expect(page.get_by_role("dialog")).to_contain_text("bad-label-later on onnxruntime")
    page.keyboard.press("Escape")
    expect(example).to_be_in_viewport()
    page.reload()
    expect(example).to_have_count(1)


@ON_DESKTOP
def test_what_was_not_compared_is_said(compare):
    view = compare("from=cpp&to=numpy@onnx")
    expect(view.locator(".headline")).to_contain_text("1 of 1 case")
    expect(view).to_contain_text("numpy@onnx (ours) did not run the case in")
    view.get_by_role("link", name="Swap the two").click()
    expect(view.locator(".headline")).to_contain_text("From numpy@onnx (ours) to cpp (ours)")
    expect(view.locator(".workaround")).to_contain_text("count from the end")


def test_the_view_opens_on_a_pair_and_follows_its_controls(compare):
    view = compare("")
    expect(view.locator(".headline")).to_contain_text("From numpy (ours) to cpp (ours), 0 of")
    view.get_by_label("Operation").select_option("data pipelines")
    expect(view.locator(".headline")).to_contain_text("0 of 1 case of data pipelines")
    view.locator("[name=from]").select_option("numpy")
    view.locator("[name=to]").select_option("numpy")
    expect(view.locator(".headline")).to_have_text("Choose two different targets.")
    expect(compare("from=cpp").locator(".headline")).to_contain_text("cpp (ours) to numpy (ours)")


@ON_DESKTOP
def test_a_users_text_stays_text(compare, folder, tmp_path):
    stored = (folder / "a/results.json").read_text()
    for name in ("cpp@onnx", "range/minus-one"):
        stored = stored.replace(json.dumps(name), json.dumps(MARKUP))
    (tmp_path / "results.json").write_text(stored)
    main(["report", str(tmp_path / "results.json"), f"--out={tmp_path}/page"])
    view = compare("", tmp_path / "page")
    view.locator("[name=to]").select_option(MARKUP)
    expect(view.locator(".pair").first.get_by_role("link", name=MARKUP)).to_have_count(2)
    expect(view.locator("img")).to_have_count(0)


@ON_DESKTOP
def test_another_operation_is_said_to_be_shown_as_a_one_hot(compare):
    pair = "from=l.py:checked@torch&to=onnxruntime"
    view = compare(f"{pair}&operation=embedding")
    expect(view).to_contain_text("the one-hot that it implies")
    expect(view).to_contain_text("NaN also stands for")
    expect(compare("from=numpy&to=onnxruntime")).not_to_contain_text("implies")
