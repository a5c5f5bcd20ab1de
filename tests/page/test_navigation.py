"""Finding a target, keeping one's place, and seeing all of a table."""

import json
import tomllib
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from onehot_suite.cli import main

BUG = "narrow-index/uint8-depth-300"
FAULT = "jax/classes-counted-in-the-index-type"
IS_ON_TOP = """(node) => {
  const { left, right, top, bottom } = node.getBoundingClientRect();
  const [x, y] = [(left + right) / 2, (top + bottom) / 2];
  return [[x, top + 2], [x, bottom - 2], [left + 2, y], [right - 2, y]]
    .every((point) => node.contains(document.elementFromPoint(...point)));
}"""
PLACE = """() => {
  const { scrollLeft, scrollTop } = document.getElementById("frame");
  return [scrollY, scrollLeft, scrollTop, document.activeElement.outerHTML];
}"""


@pytest.fixture(scope="module")
def wide(report, root, tmp_path_factory):
    """The kernel's results under each shipped target's name and description, and numpy's twice."""
    run = json.loads((report.parent / "a/results.json").read_text())
    entries = {}
    for manifest in sorted(root.glob("impls/onehot_targets/frameworks/*/manifest.toml")):
        entries |= tomllib.loads(manifest.read_text())["targets"]
    record = run["targets"]["k.py:wraps"]
    its = [result for result in run["results"] if result["target"] == "k.py:wraps"]
    failed = next(result for result in its if result["verdict"] == "fail")
    its = [result for result in its if result["verdict"] != "fail"] + [failed]
    run["targets"] = {
        name: record | {"about": entry["about"], "kind": entry["kind"]}
        for name, entry in entries.items()
    }
    run["results"] = [result | {"target": name} for name in entries for result in its]
    run["groups"] = run["shrunk"] = []
    folder = tmp_path_factory.mktemp("wide")
    (folder / "all.json").write_text(json.dumps(run))
    main(["report", f"{folder}/all.json", f"{report.parent}/a/results.json", f"--out={folder}"])
    return folder


def columns(page):
    return page.locator("#matrix thead a").all_inner_texts()


def test_every_search_finds_a_target_by_what_people_call_it(page, visit, wide):
    names = {
        "ONNX Runtime": "onnxruntime",
        "ort": "onnxruntime",
        "PyTorch": "torch",
        "pytorch ONNX": "torch-onnx",
        "Torch compile": "torch-compile",
        "TensorFlow Lite": "tflite",
        "tf  lite": "tflite",
        "Tensor Flow": "tensorflow",
        "scikit learn": "sklearn",
        "PaddlePaddle": "paddle",
    }
    for query, name in names.items():
        visit(urlencode({"view": "cases", "q": query}), wide)
        assert columns(page)[0] == name
        assert "pandas" not in columns(page)
        for view_name in "targets", "faults":
            view = visit(urlencode({"view": view_name, "q": query}), wide)
            items = view.locator("[data-item]:visible")
            found = items.evaluate_all("(all) => all.map((n) => JSON.parse(n.dataset.item).target)")
            assert found[0] == [name], (view_name, query)
            assert ["pandas"] not in found


def test_a_search_takes_targets_and_cases_together(page, visit, wide):
    visit("view=cases&q=TensorFlow+Lite+range/minus-one+JAX", wide)
    assert {"tflite", "litert", "jax"} <= set(columns(page))
    assert "torch" not in columns(page)
    for name in page.locator("#matrix tbody th").all_inner_texts():
        assert name.startswith("range/minus-one")


def test_a_cleared_search_gives_the_first_order_back(visit, wide):
    view = visit("view=targets", wide)
    before = view.inner_text()
    for query in "PyTorch", "":
        view.get_by_role("searchbox").fill(query)
    assert view.inner_text() == before


def test_back_forward_and_reload_keep_the_place_in_the_matrix(page, visit, wide):
    page.set_viewport_size(page.viewport_size | {"width": 360})
    visit("view=cases", wide)
    cell = page.locator("#matrix tbody tr").nth(40).get_by_role("button", name="torch:").last
    cell.focus()
    page.evaluate("scrollTo(0, 150)")
    place = page.evaluate(PLACE)
    assert all(place)
    page.evaluate("location.hash = 'view=cases&q=range'")  # The matrix is drawn anew.
    page.evaluate("location.hash = 'view=targets'")
    page.evaluate("scrollTo(0, 900)")
    page.go_back()
    for step in page.go_back, page.reload:
        step()
        assert page.evaluate(PLACE) == place
    page.go_forward()
    page.go_forward()
    assert page.evaluate("scrollY") == 900


def test_back_returns_to_the_link_that_was_followed(page, visit, wide):
    link = visit("view=targets", wide).get_by_role("link", name="tvm", exact=True)
    link.scroll_into_view_if_needed()
    box = link.bounding_box()
    link.click()
    expect(page.get_by_role("heading", level=1)).to_be_focused()
    assert page.evaluate("scrollY") == 0
    page.go_back()
    expect(link).to_be_focused()
    assert link.bounding_box() == box


@pytest.mark.parametrize("how", ["back", "close"])
def test_an_example_opens_over_its_fault(page, visit, how):
    view = visit(f"view=faults&kind=bug&open={FAULT}")
    example = view.get_by_role("link", name=f"{BUG} on jax")
    example.scroll_into_view_if_needed()
    box = example.bounding_box()
    example.click()
    expect(page.locator("dialog h2")).to_have_text(f"{BUG} on jax")
    page.go_back() if how == "back" else page.keyboard.press("Escape")
    expect(example).to_be_focused()
    expect(view.locator("[name=kind]")).to_have_value("bug")
    assert example.bounding_box() == box


def test_a_link_to_something_absent_says_so(page, visit):
    for address, heading in {
        "view=zebra": "",
        "zebra": "",
        "view=target&name=zebra": "Targets",
        "view=cases&target=zebra": "Cases",
        "view=cases&verdict=zebra": "Cases",
        "view=cases&case=zebra&on=jax": "Cases",
        f"view=cases&case={BUG}&on=zebra": "Cases",
        "view=faults&open=zebra": "Faults",
        "view=speed&workload=zebra": "Speed",
        "view=glossary&zebra=1": "Glossary",
    }.items():
        expect(visit(address).locator("h1")).to_contain_text(heading)
        expect(page.get_by_role("alert")).to_contain_text("“zebra”")
        expect(page.get_by_role("alert")).to_be_in_viewport()
        expect(page.locator("dialog")).to_be_hidden()


def test_the_next_choice_leaves_what_is_absent_behind(page, visit):
    visit(f"view=cases&target=zebra&q={BUG}").get_by_role("button", name="jax: known").click()
    expect(page.locator("dialog")).to_be_visible()
    expect(page.locator("#unknown")).to_be_empty()
    assert "zebra" not in page.url


def test_no_link_of_the_page_leads_to_something_absent(page, visit):
    visit("")
    broken = page.evaluate("""() => {
      const links = new Set([...document.querySelectorAll('a[href^="#"]')].map((a) => a.hash));
      return [...links].filter((hash) => {
        history.replaceState(null, "", hash);
        dispatchEvent(new PopStateEvent("popstate"));
        return document.getElementById("unknown").textContent;
      });
    }""")
    assert broken == []


def test_the_matrix_counts_the_columns_out_of_sight_and_leads_to_each(page, visit, wide):
    page.set_viewport_size({"width": min(page.viewport_size["width"], 900), "height": 900})
    visit("view=cases", wide)
    page.locator("#later").evaluate("(button) => button.scrollIntoView()")
    headings = page.locator("#matrix thead th + th")
    in_sight = f"(all) => all.filter({IS_ON_TOP}).map((heading) => heading.textContent)"
    seen = set(headings.evaluate_all(in_sight))
    later = page.locator("#later")
    expect(later).to_contain_text(f"{headings.count() - len(seen)} more targets")
    while later.is_enabled():
        before = later.inner_text()
        later.click()
        expect(later).not_to_have_text(before)
        seen |= set(headings.evaluate_all(in_sight))
    assert seen == set(columns(page))
    expect(page.locator("#earlier")).to_be_enabled()
    visit("view=cases&q=pandas", wide)
    expect(later).to_be_hidden()


def test_more_rows_follow_the_last_one(page, visit):
    visit("view=cases")
    rows, more = page.locator("#matrix tbody th"), page.get_by_role("button", name="Show more")
    count = rows.count()
    more.scroll_into_view_if_needed()
    expect(rows.last).to_be_in_viewport()
    more.click()
    expect(rows.nth(count - 1)).to_be_in_viewport()
    expect(rows.nth(count).get_by_role("button")).to_be_focused()


def test_the_focus_stays_in_sight_in_the_matrix(page, visit, wide):
    visit("view=cases", wide)
    page.locator("#matrix tbody button").first.focus()
    for key, times in ("Tab", 30), ("Shift+Tab", 28), ("End", 1), ("ArrowLeft", 40):
        for _ in range(times):
            page.keyboard.press(key)
            assert page.evaluate(f"({IS_ON_TOP})(document.activeElement)"), key


def test_a_verdict_picks_the_cells_that_have_its_sign(page, visit):
    choice = visit("view=cases&rows=999").locator("[name=verdict]")
    for words in choice.locator("option").all_inner_texts()[1:]:
        choice.select_option(label=words)
        signs = page.locator("#matrix td button:not(.quiet)").all_inner_texts()
        assert set(signs) <= set(words.split()), words
    choice.select_option("known crash")
    assert page.locator("#matrix tbody th").all_inner_texts() == ["reported/absurd-depth"]


def test_a_targets_counts_lead_to_as_many_cases(page, visit):
    chips = visit("view=target&name=jax").locator(".legend .chip")
    assert chips.count() > 1
    for chip in chips.all():
        count = chip.inner_text().split()[1]
        chip.click()
        expect(page.locator("#count")).to_contain_text(f" of {count} case")
        page.go_back()


def test_each_target_leads_to_its_comparison_with_another(visit):
    for name in "numpy", "k.py:wraps", "jax":
        view = visit(f"view=target&name={name}")
        view.get_by_role("link", name="Compare it with another target").click()
        expect(view.locator("[name=from]")).to_have_value(name)
        expect(view.locator("[name=to]")).not_to_have_value(name)


def test_no_column_vanishes(visit):
    row = visit("view=targets").get_by_role("row").filter(has_text="jax.nn.one_hot")
    expect(row.locator("td:visible")).to_have_count(5)
    assert row.locator("td").first.get_attribute("data-heading") == "version"


def test_the_header_leaves_the_screen_to_the_view(page, visit):
    assert visit("").locator("h1").bounding_box()["y"] < 80
    for link in page.locator("nav a").all():
        expect(link).to_be_in_viewport(ratio=1)


def test_our_targets_are_marked(page, visit):
    options = visit("view=cases").locator("[name=target] option").all_inner_texts()
    assert options[1:] == columns(page) == ["numpy (ours)", "k.py:wraps", "jax"]
    expect(visit("view=targets")).to_contain_text("numpy (ours)")
    expect(visit("view=target&name=numpy").locator("h1")).to_have_text("numpy (ours)")


def test_a_second_run_of_a_target_is_explained(page, visit, wide):
    note = page.get_by_text("a further run of the same target")
    visit("view=cases", wide)
    assert "numpy #2 (ours)" in columns(page)
    expect(note).to_contain_text("numpy #2")
    visit("view=cases")
    expect(note).to_have_count(0)
