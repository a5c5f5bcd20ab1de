"""One report of real runs, and Chromium to read it in."""

import json
import shutil
from contextlib import chdir
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from onehot_suite.cli import main

TESTS = Path(__file__).parent.parent
SCREENS = {
    "desktop": {"viewport": {"width": 1280, "height": 720}},
    "phone": {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True},
}
WORKLOAD = {"id": "small", "indices": {"random": [0, 5]}, "shape": [64], "depth": 5}


@pytest.fixture(scope="session")
def report(tmp_path_factory, few_rounds):
    """Of JAX's known bug and crash, a kernel's unexpected failures, timings and a history."""
    folder = tmp_path_factory.mktemp("report")
    (folder / "k.py").symlink_to(TESTS / "fakes/faulty.py")
    (folder / "w.json").write_text(json.dumps({"workloads": [WORKLOAD]}))
    with chdir(folder):
        few = "mnn/ or range/ or narrow-index/ or uint8 or shape/"
        main(["run", "--target=numpy", "--target=k.py:wraps", "-k", few, "--out=a"])
        few = "range/minus-one or narrow-index/uint8-depth-300 or reported/absurd-depth"
        few += " or operations/one-past[embedding]"
        main(["run", "--target=jax", "-k", few, "--out=b"])
        main(["bench", "w.json", "--target=numpy", "--target=jax", "--processes=1", "--out=c"])
        history = str(TESTS / "stored/history-1.json")
        main(["report", "a/results.json", "b/results.json", "c/timings.json", history, "--out=d"])
    return folder / "d"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("chromium is not on the path")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module", params=SCREENS)
def screen(request, browser):
    permissions = ["clipboard-read", "clipboard-write"]
    with browser.new_context(**SCREENS[request.param], permissions=permissions) as context:
        context.set_default_timeout(10_000)
        yield context


@pytest.fixture
def page(screen):
    """It fails the test on any console error or outside request."""
    problems = []
    with screen.new_page() as page:
        page.on("console", lambda m: m.type == "error" and problems.append(m.text))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda r: r.url.startswith("file:") or problems.append(r.url))
        yield page
    assert problems == []


@pytest.fixture
def visit(page, report):
    """Opens an address, and gives whichever view is on screen."""

    def open_address(address, folder=report):
        page.goto(f"{(folder / 'index.html').as_uri()}#{address}")
        return page.locator("section:visible")

    return open_address
