"""The page's timings."""

import csv

import pytest
from playwright.sync_api import expect


def cells(row):
    return {
        cell.get_attribute("data-heading"): cell.inner_text() for cell in row.locator("td").all()
    }


@pytest.mark.parametrize("target", ["numpy", "jax"])
def test_both_views_and_the_csv_give_one_figure_for_a_reused_output(visit, report, target):
    with (report / "timings.csv").open() as file:
        [row] = [
            r for r in csv.DictReader(file) if (r["target"], r["regime"]) == (target, "reused")
        ]
    view = visit("view=speed&output=reused&workload=small")
    shown = cells(view.get_by_role("row").filter(has=view.page.get_by_role("link", name=target)))
    own_view = visit(f"view=target&name={target}")
    assert cells(own_view.locator("table.times").last.get_by_role("row").last) == shown
    share = float(shown["share of the ceiling"].partition("%")[0])
    assert share == pytest.approx(100 * float(row["share_of_ceiling"]), abs=0.51)
    assert "fastest peer" in (report / "ceiling-reused.svg").read_text()


def test_what_was_not_timed_is_named_with_true_versions(visit):
    view = visit("")
    view.get_by_role("link", name="what it did not time").click()
    expect(view.get_by_text("no timing in this run: k.py:wraps")).to_be_visible()
    expect(view.get_by_text("No GPU was timed.").first).to_be_visible()
    expect(visit("view=target&name=numpy")).to_contain_text("onehot_kernels 0.1.0, numpy 2.")


def test_a_targets_name_is_on_screen_beside_its_ratio(visit):
    row = visit("view=speed&workload=small").get_by_role("row", name="jax")
    row.scroll_into_view_if_needed()
    expect(row.locator("th")).to_be_in_viewport(ratio=0.9)
    expect(row.locator("td").first).to_be_in_viewport(ratio=0.9)
