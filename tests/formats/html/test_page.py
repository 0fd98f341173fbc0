"""The HTML report in Chromium. The `visit` fixture also fails on any console error or request."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from helpers import BUILT_IN, analysis_of
from playwright.sync_api import expect

from icc_report import analyze, make_bank, write_report


@pytest.fixture
def page(sample, visit):
    return visit(sample / "report.html")


def listed(page):
    rows = page.locator(".index tbody th a").all_text_contents()
    assert page.locator(".card h3 a").all_text_contents() == rows
    return rows


def test_search(page):
    page.get_by_label("Search").fill("LADDER wall")
    assert listed(page) == ["GEO-02"]
    expect(page.locator("output")).to_have_text("Showing 1 of 16 items.")
    page.get_by_role("button", name="Clear filters").click()
    assert len(listed(page)) == 16


def test_filters_combine(page):
    def choose(name, label):
        page.locator(f"label:text-matches('^{name}') select").select_option(label=label)
        return listed(page)

    assert choose("Flag", "Any to review") == ["NUM-04", "GEO-03", "DAT-03"]
    assert choose("Model", "2PL") == ["NUM-04", "DAT-03"]
    assert choose("Discrimination", "negative") == ["NUM-04"]
    assert choose("Topic", "Data") == []


def test_sort_by_keyboard_puts_blanks_last(page):
    header = page.get_by_role("button", name="Difficulty")
    header.press("Enter")
    assert listed(page)[::15] == ["NUM-02", "NUM-04"]
    header.press("Enter")
    assert listed(page)[::15] == ["GEO-02", "NUM-04"]


def test_a_link_reaches_a_card_that_is_filtered_out(page):
    page.get_by_label("Search").fill("ladder")
    page.locator(".attention").get_by_role("link", name="DAT-03").click()
    expect(page.locator("#item-DAT-03")).to_be_in_viewport()


def test_overlay_keeps_to_one_scale(visit):
    write_report(analysis_of("[{b: 0, scale: A}, {steps: [0, 1], scale: A}, {b: 1, scale: B}]"), "report.html")
    page = visit("report.html")
    page.get_by_label("Overlay 1").check()
    page.get_by_label("Overlay 2").press("Space")
    assert page.locator("#overlay li").all_text_contents() == ["1", "2"]
    expect(page.locator("#overlay .lines path")).to_have_count(2)
    expect(page.get_by_label("Overlay 3")).to_be_disabled()
    page.locator("#overlay button").click()
    expect(page.locator("#overlay")).to_be_hidden()


def test_values_under_the_pointer(page):
    chart = page.locator("#item-NUM-01 svg")
    chart.scroll_into_view_if_needed()
    chart.hover(position={"x": chart.bounding_box()["width"] * 9 / 16, "y": 50})
    expect(page.locator("#pointer")).to_have_text("θ = 0.00 P = 0.85 Info = 0.38")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 1280), ("light", 360)])
def test_accessible_and_no_wider_than_the_screen(sample, visit, scheme, width):
    page = visit(sample / "report.html", color_scheme=scheme, viewport={"width": width, "height": 800})
    page.get_by_label("Overlay NUM-01").check()
    page.evaluate("document.querySelectorAll('.card').forEach((card) => card.style.contentVisibility = 'visible')")
    violations = Axe().run(page, options={"preload": False}).response["violations"]
    assert [(v["id"], v["nodes"][0]["html"]) for v in violations if v["impact"] in ("serious", "critical")] == []
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_a_large_report_is_whole_with_and_without_scripts(visit):
    items = [{"id": f"题 {n}", "b": n / 500, "stem": f"</noscript> word{n}."} for n in range(500)]
    write_report(analyze(make_bank(items, plugins=BUILT_IN)), "report.html")
    page = visit("report.html", java_script_enabled=False)
    assert len(listed(page)) == 500
    heading, cell = (page.locator(f".index {part} tr > :last-child:visible").first for part in ("thead", "tbody"))
    assert heading.bounding_box()["x"] == cell.bounding_box()["x"]
    page = visit("report.html", "#item-题~20~432")
    expect(page.get_by_text("</noscript> word432.")).to_be_in_viewport()
    page.get_by_label("Search").fill("word17.")
    assert listed(page) == ["题 17"]
    page.get_by_label("Search").fill("")
    page.get_by_role("button", name="Show more").first.click()
    assert len(listed(page)) == 200
