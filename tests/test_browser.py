"""The published report in Chromium. Needs it on the PATH, and the playwright package."""

import shutil

import pytest

from programs import ROOT, stratbench

pytestmark = pytest.mark.xdist_group("browser")


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if (chromium := shutil.which("chromium")) is None:
        pytest.skip("chromium is not installed")
    with playwright.sync_playwright() as started:
        yield started.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def lone_page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    stratbench("report", ROOT / "results" / "h100", "--out", folder)
    return (folder / "report.html").rename(tmp_path_factory.mktemp("alone") / "report.html")


@pytest.mark.parametrize(("width", "height"), [(1366, 768), (390, 844)], ids=["desktop", "phone"])
def test_the_page_works_alone_and_fits_the_screen(browser, lone_page, width, height):
    page = browser.new_page(viewport={"width": width, "height": height}, offline=True)
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(lone_page.as_uri())

    assert [url for url in requested if not url.startswith("data:")] == [lone_page.as_uri()]
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth > 0).length") > 20
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    answers = page.locator("table").first
    assert answers.locator("th").all_text_contents() == [
        "Question",
        "Answer on this GPU",
        "Gain over the usual code",
        "Gain over the best rival",
    ]
    box = answers.bounding_box()
    assert box["y"] + (box["height"] if width > 1000 else 200) < height

    answers.get_by_role("link").first.click()
    assert page.locator(":target").bounding_box()["y"] < 100
    page.get_by_text("simplest first, and their source").first.click()
    page.locator("details[open] details summary").first.click()
    assert "#pragma once" in page.locator("pre:visible").inner_text()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
