"""A reader can find an item and return to the same position, in Chromium and Firefox."""

import pytest
from helpers import BUILT_IN, SAMPLE, pdf_text, save
from pages import listed, numbered_items, only_on_a_desktop, report_of, row_link, shown_values, tick_box

from icc_report import Registry, Responses, analyze, calibrate, make_bank, write_report

CHAPTERS = """
from icc_report import Paragraph, Section, hookimpl

@hookimpl
def icc_sections():
    return [Section(f"more-{n}", f"Further findings {n}", blocks=lambda _: [Paragraph("Text")]) for n in range(8)]
"""


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    stems = [r"Is $\frac{3}{8}$ less?", "Solve $2x + 3 = 7$.", r"价格增加 $25\%$ 后", "Add 3 and 8.", "Eat ⅜."]
    items = [
        {"id": f"Q{n}", "a": -1 if n == 4 else 1, "b": 0, "topic": "Algebra" if n < 3 else "Data", "stem": stem}
        for n, stem in enumerate(stems, 1)
    ]
    return report_of(items, tmp_path_factory.mktemp("small"))


@pytest.fixture(scope="module")
def paged(tmp_path_factory):
    items = [item | {"stem": "Why?"} for item in numbered_items(450)]
    return report_of(items, tmp_path_factory.mktemp("paged"))


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    """Return a folder with the report of an exam with groups, with short cards and with full ones."""
    folder = tmp_path_factory.mktemp("exam")
    responses = Responses(SAMPLE.parent / "examples" / "year-1.csv", group="language")
    analysis = analyze(calibrate(responses, plugins=BUILT_IN), responses=responses)
    write_report(analysis, folder / "short.html")
    write_report(analysis, folder / "full.html", cards="full")
    return folder


@only_on_a_desktop
def test_back_returns_the_focus_to_the_link(tab, small):
    tab.open(small, "#item-Q1")
    for link in (row_link("Q4"), ".attention a[href='#item-Q4']"):
        tab.click(link)
        tab.go("back")
        tab.settle()
        assert tab.ask(link, "it === document.activeElement") and tab.sees(link)
        tab.press("Tab")
        tab.settle()
        assert not tab.ask(":focus", "it.closest('.card') !== null")


@only_on_a_desktop
def test_each_printed_sheet_of_the_index_has_the_headings(tab, paged):
    tab.open(paged, "?topic=Algebra")
    tab.run("() => document.querySelector('#card-list').style.display = 'none'")  # to print less
    tab.print_to("printed.pdf")
    sheets = [sheet for sheet in pdf_text("printed.pdf").split("\f") if sheet.count("Algebra") > 10]
    assert len(sheets) > 1 and all("Curve" in sheet and "Difficulty" in sheet for sheet in sheets)


@only_on_a_desktop
def test_search_finds_formulas_flags_and_lists_of_ids(tab, small):
    tab.open(small)
    flag = tab.ask("#item-Q4 .flag b", "it.textContent").split(" · ")[0]
    searches = {"3/8": "Q1 Q5", "2x+3": "Q2", "增加25%": "Q3", flag: "Q4", "q1 Q3": "Q1 Q3", "Q2, Q5": "Q2 Q5"}
    for words, found in searches.items():
        tab.search(words)
        assert listed(tab) == found.split()


@only_on_a_desktop
def test_a_link_matches_in_any_case_or_says_what_is_missing(tab, small):
    tab.open(small, "?Topic=ALGEBRA#item-q2")
    assert listed(tab) == ["Q1", "Q2"] and tab.ask("#item-Q2 h3", "it === document.activeElement")
    assert tab.ask("#not-found", "it.textContent") == ""
    tab.open(small, "?topic=Poetry#item-Q99")
    message = tab.ask("#not-found", "it.textContent")
    assert tab.sees("#not-found") and message.count("“Poetry”") == message.count("“Q99”") == 1
    tab.open(small, "?Overlay=q3&OVERLAY=Q98#q2")
    assert tab.ask_all("#overlay li") == ["Q3"] and tab.ask("#item-Q2 h3", "it === document.activeElement")
    assert "“Q98”" in tab.ask("#not-found", "it.textContent")
    assert tab.run("() => location.search") == "?overlay=Q3"
    tab.open(small, "#Q99")
    assert tab.sees("#not-found") and "“Q99”" in tab.ask("#not-found", "it.textContent")


@only_on_a_desktop
def test_paging_jumps_to_a_position(tab, paged):
    tab.open(paged)
    tab.click("#index-and-overlay .later input")
    tab.type("370")
    tab.ask(":focus", "it.blur()")
    tab.settle()
    assert listed(tab)[0] == "Q301" and tab.sees(row_link("Q370"))


@only_on_a_desktop
def test_the_address_keeps_the_overlay(tab, small):
    tab.open(small)
    for item in ("Q3", "Q1"):
        tab.click(tick_box(item))
    assert tab.run("() => location.search") == "?overlay=Q3&overlay=Q1"
    tab.go("reload")
    assert tab.ask_all("#overlay li") == ["Q3", "Q1"] and tab.ask(tick_box("Q1"), "it.checked")
    tab.click("#overlay button")
    assert tab.run("() => location.search") == ""


def test_what_is_too_wide_wraps_or_scrolls_with_a_sign(tab, exam):
    tab.open(exam / "short.html")
    assert tab.run("() => document.documentElement.scrollWidth") <= tab.window.right
    assert tab.sees("nav a:last-of-type") == (tab.window.right == 1280)
    assert all(tab.ask_all("nav div, .scroll", "getComputedStyle(it).backgroundImage.includes('gradient')"))
    assert min(tab.ask_all(".wide .chart", "it.width")) > 700


def test_a_short_card_takes_a_link_and_the_pointer_and_opens(tab, exam):
    tab.open(exam / "short.html")
    card = "#" + tab.ask(".card:has(details)", "it.id")
    tab.click(f".index a[href='{card}']")
    tab.tap_at(*tab.box(f"{card} figure svg").point())
    assert 0 < shown_values(tab)["P"] < 1
    tab.click(f"{card} summary")
    assert tab.ask(f"{card} details", "it.open && it.scrollWidth <= it.clientWidth")


@only_on_a_desktop
def test_full_cards_are_printed_whole(tab, exam):
    tab.open(exam / "full.html")
    tab.print_to("printed.pdf")
    assert "".join(pdf_text("printed.pdf", "-raw").split()).count("alphawithoutit") == 24


@pytest.fixture(scope="module", params=["en", "zh-CN"])
def many_scales(request, tmp_path_factory):
    """Return a page with long names of scales, and a plugin's chapters beside its own."""
    name = "Perceived_usefulness_of_learning_online" if request.param == "en" else "在线学习环境的感知有用性"
    folder = tmp_path_factory.mktemp("scales")
    items = [{"id": f"Q{n}", "scale": f"{name} {name} {name} {n}", "b": 0} for n in range(5)]
    plugins = Registry([save(folder / "chapters.py", CHAPTERS)], installed=False)
    write_report(analyze(make_bank(items, plugins=plugins), language=request.param), folder / "report.html")
    return folder / "report.html"


@only_on_a_desktop
def test_a_long_menu_and_the_table_of_scales_are_whole(tab, many_scales):
    tab.open(many_scales)
    count = len(tab.ask_all("nav a"))
    assert count > 12 and all(tab.sees(f"nav a:nth-of-type({n})") for n in range(1, count + 1))
    assert tab.sees("#review-switch") and "Further" in tab.ask("nav", "it.textContent")
    assert tab.ask("html", "it.scrollWidth <= it.clientWidth")
    assert tab.ask(".scroll:has(a[href^='#scale'])", "it.scrollWidth <= it.clientWidth")
