"""The page, used as its readers use it, on a desktop and on a phone."""

import json
from urllib.parse import urlencode

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

BUG = "narrow-index/uint8-depth-300"
OPEN_CELL = f"view=cases&case={BUG}&on=jax"
VIEWS = [
    *(f"view={name}" for name in ("overview", "differences", "targets", "releases", "glossary")),
    "view=faults&open=jax/classes-counted-in-the-index-type",
    "view=target&name=jax",
    "view=cases&q=range",
    "view=speed&open=not-timed-1",
    "view=speed&output=reused&workload=small",
    f"view=overview&case={BUG}&on=jax",
    f"view=overview&case={BUG}",
]


def rows(page):
    return page.locator("#matrix tbody th").all_inner_texts()


def columns(page):
    return page.locator("#matrix thead a").all_inner_texts()


def control(view, name):
    return view.locator(f"[name={name}]")


def tab_to(page, text):
    for _ in range(60):
        page.keyboard.press("Tab")
        if text in page.evaluate("document.activeElement.textContent"):
            return
    pytest.fail(f"Tab never reaches {text}")


@pytest.mark.parametrize("how", ["mouse", "touch", "Enter", "Escape", "backdrop", "back"])
def test_an_open_cell_closes(page, visit, how):
    visit(f"view=cases&q={BUG}").get_by_role("button", name="jax: known").click()
    expect(page.locator("dialog")).to_be_visible()
    close = page.get_by_role("button", name="Close")
    touch = close.tap if page.evaluate("navigator.maxTouchPoints") else close.click
    ways = {"mouse": close.click, "touch": touch, "back": page.go_back}
    ways["backdrop"] = lambda: page.mouse.click(1, 1)
    ways.get(how, lambda: page.keyboard.press(how))()
    expect(page.locator("dialog")).to_be_hidden()
    page.wait_for_url(lambda url: "case=" not in url)
    expect(page.get_by_role("button", name="jax: known")).to_be_focused()


def test_a_search_for_a_target_gives_its_column_and_its_faults(page, visit):
    control(visit("view=cases"), "q").fill("jax")
    assert columns(page) == ["jax"]
    assert rows(page)
    view = visit("view=faults")
    everyones = view.locator("summary:visible").count()
    control(view, "q").fill("jax")
    found = view.locator("summary:visible").all_inner_texts()
    control(view, "q").fill("")
    control(view, "target").select_option("jax")
    assert view.locator("summary:visible").all_inner_texts() == found
    assert 0 < len(found) < everyones


@pytest.mark.parametrize("name", ["uint8", "int8"])
def test_a_search_for_a_type_gives_every_case_with_it(page, visit, report, name):
    cases = json.loads((report.parent / "a/results.json").read_text())["cases"]
    with_it = {id for id, c in cases.items() if f"({name})" in c["call"] or f"={name}" in c["call"]}
    visit(f"view=cases&q={name}&rows=999")
    assert set() < with_it <= set(rows(page))
    assert (BUG in rows(page)) == (name == "uint8")


@pytest.mark.parametrize("name", ["cases", "faults", "targets"])
def test_a_search_for_something_absent_says_so_and_can_be_cleared(visit, name):
    view = visit(f"view={name}")
    before = view.inner_text()
    control(view, "q").fill("zebra")
    expect(view.get_by_text("matches these filters")).to_be_visible()
    expect(view.locator("thead:visible")).to_have_count(0)
    view.get_by_role("button", name="Clear the filters").click()
    assert view.inner_text() == before


def test_back_and_reload_keep_the_controls_and_the_rows_together(page, visit):
    view = visit("view=cases")
    everything = rows(page)
    control(view, "q").press_sequentially("mnn/")
    searched = rows(page)
    control(view, "verdict").select_option("fail")
    failing = rows(page)
    assert len(everything) > len(searched) > len(failing) > 0
    for step, query, verdict, shown in [
        (page.reload, "mnn/", "fail", failing),
        (page.go_back, "mnn/", "", searched),
        (page.go_back, "", "", everything),
    ]:
        step()
        expect(control(view, "q")).to_have_value(query)
        expect(control(view, "verdict")).to_have_value(verdict)
        assert rows(page) == shown


def test_a_command_is_found_and_copied_by_keyboard_alone(page, visit):
    visit("")
    tab_to(page, "Cases")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Cases")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.type("mnn/negative")
    tab_to(page, "mnn/negative-index")
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("dialog")).to_contain_text("index -1 at depth 3: class 2")
    tab_to(page, "Copy the command")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Copied.")).to_be_visible()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.startswith("onehot-suite run --target k.py:wraps -k id=mnn/negative-index")


def test_dragging_past_the_edge_leaves_the_cell_open(page, visit):
    visit(OPEN_CELL)
    page.locator("dialog pre").last.hover()
    page.mouse.down()
    page.mouse.move(1, 1)
    page.mouse.up()
    expect(page.locator("dialog")).to_be_visible()


def test_only_a_failing_cell_speaks_of_faults(page, visit):
    visit(OPEN_CELL)
    expect(page.locator("dialog")).to_contain_text("The known fault")
    page.get_by_role("link", name="This case on every target").click()
    page.locator("dialog").get_by_role("link", name="numpy").click()
    expect(page.locator("dialog h2")).to_have_text(f"{BUG} on numpy (ours)")
    for word in ("fault", "mistake", "wrong"):
        expect(page.locator("dialog")).not_to_contain_text(word)


def test_a_target_has_a_view_of_its_own(visit):
    view = visit("view=targets")
    view.get_by_role("link", name="jax", exact=True).click()
    for words in ("jax.nn.one_hot", "A negative index gives an all-off row.", "regressed", "small"):
        expect(view).to_contain_text(words)
    view.get_by_role("link", name="JAX counts the classes in the type of the indices").click()
    expect(view.get_by_role("link", name=f"{BUG} on jax")).to_be_visible()


def test_one_question_shows_how_the_targets_differ(page, visit):
    view = visit("view=differences")
    control(view, "question").select_option(label="Index -1, depth 3")
    assert view.locator("dt:visible").all_inner_texts() == ["all off", "class 2 at depth 3"]
    view.get_by_role("link", name="k.py:wraps").click()
    expect(page.locator("dialog")).to_contain_text("What is wrong")
    page.keyboard.press("Escape")
    expect(view.locator("dt:visible")).to_have_count(2)


def test_the_overview_leads_to_the_table_of_other_operations(page, visit):
    view = visit("view=overview")
    view.get_by_role("link", name="what a bad index gives").click()
    expect(view.locator(".card:visible td")).to_contain_text(["NaN"])
    view.get_by_role("link", name="Index 150, 150 rows").click()
    expect(page.locator("dialog")).to_contain_text("Gave: NaN")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_view_fits_the_screen_and_has_no_serious_violation(page, visit, scheme):
    page.emulate_media(color_scheme=scheme)
    visit("")
    page.evaluate(Axe().axe_script)
    for address in VIEWS:
        visit(address)
        expect(page.locator("#unknown")).to_be_empty()
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
        found = page.evaluate("axe.run({resultTypes: ['violations']}).then((r) => r.violations)")
        serious = [v for v in found if v["impact"] in ("serious", "critical")]
        assert [(v["id"], v["nodes"][0]["html"]) for v in serious] == [], address


def test_markup_in_an_id_or_an_error_stays_text(cli, write, fake, page, visit):
    markup = "</script><img src=x onerror=alert(1)>'\"&on=#"
    case = {"id": markup, "about": markup, "question": markup, "indices": [0], "depth": 2}
    folder = cli("run", write(case), "--target", fake("quotes_markup")).folder
    view = visit("view=faults", folder)
    view.locator("summary").click()
    view.get_by_role("link", name=markup).click()
    expect(page.locator("dialog h2")).to_contain_text(markup)
    visit(urlencode({"view": "cases", "q": markup, "target": markup}), folder)
    expect(page.get_by_role("alert")).to_contain_text(markup)
    assert rows(page) == [markup]
    assert page.locator("img").count() == 0


def test_the_published_page_is_under_3_mb(root):
    assert (root / "reports/index.html").stat().st_size < 3_000_000
