"""The published report in Chromium. Needs it on the PATH, and the playwright package."""

import json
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


@pytest.fixture(params=[(1366, 768), (390, 844)], ids=["desktop", "phone"])
def page(request, browser, lone_page):
    width, height = request.param
    page = browser.new_page(viewport={"width": width, "height": height}, offline=True)
    requested, errors = [], []
    page.on("request", lambda each: requested.append(each.url))
    page.on("pageerror", errors.append)
    page.goto(lone_page.as_uri())
    yield page
    assert [url for url in requested if not url.startswith("data:")] == [lone_page.as_uri()]
    assert errors == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_page_works_alone_and_fits_the_screen(page):
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth > 0).length") > 20
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert page.locator("h3").all_text_contents() == [
        "Loops and launches",
        "Moving data",
        "Inside the kernel",
        "Prices",
    ]
    first_answer = page.locator("table").first.locator("td").nth(1)
    assert " is best " in first_answer.inner_text()
    gains = page.locator("img").first
    assert gains.get_attribute("alt").count(" and ") > 13
    assert gains.bounding_box()["y"] + gains.bounding_box()["height"] < page.viewport_size["height"]

    page.locator("table").first.get_by_role("link").first.click()
    section = page.locator(":target")
    assert section.bounding_box()["y"] < 100
    assert section.locator("img:visible").count() == 1
    assert section.locator("table:visible").count() == 0
    page.get_by_text("simplest first, and their source").first.click()
    page.locator("details[open] details summary").first.click()
    assert "#pragma once" in page.locator("pre:visible").inner_text()


def test_a_reader_types_a_size_and_sees_what_export_would_choose(page, tmp_path):
    stratbench("export", "reduce_loop", "--from=h100", "--out", tmp_path)
    exported = json.loads((tmp_path / "reduce_loop_choice.json").read_text())
    usual = [r for r in exported["ranges"] if r["from"] | {"sites": 10000} == exported["defaults"]]
    assert len({each["strategy"] for each in usual}) > 2

    def verdict(typed):
        page.locator("#reduce_loop input").fill(typed)
        return page.locator("#reduce_loop output").inner_text()

    for each in usual:
        for end in ("from", "to"):
            assert f"({each['strategy']})" in verdict(str(int(each[end]["sites"])))
    assert verdict("16384") == verdict(" 16,384 ") == verdict("2^14") == verdict("16 KiB")
    assert "no verdict" in verdict("1e12")
    assert "Type a number" in verdict("<b>1,5")
    assert "whole number" in verdict("1000.5")

    in_double = verdict("1e3")
    page.locator("#reduce_loop select").select_option(label="precision float")
    assert "no verdict" not in in_double
    assert "no verdict" in page.locator("#reduce_loop output").inner_text()
