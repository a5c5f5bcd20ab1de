"""The page's timings."""

import csv

import pytest
from playwright.sync_api import expect


def test_a_reused_output_has_the_fastest_peer_of_the_csv(visit, report):
    with (report / "timings.csv").open() as file:
        key = ("numpy", "reused")
        [row] = [r for r in csv.DictReader(file) if (r["target"], r["regime"]) == key]
    view = visit("view=speed&output=reused&workload=small")
    expect(view.get_by_role("row", name=row["fastest_peer"])).to_contain_text("1.00x")
    shown = view.get_by_role("row", name="numpy").locator("td").first.inner_text()
    assert float(shown[:-1]) == pytest.approx(float(row["times_fastest_peer"]), abs=0.011)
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
