"""The layout on the screen and on paper: in Chromium and Firefox, on a desktop and on a phone."""

import math
import re
import time

import pytest
from helpers import BUILT_IN, pdf_text, save
from pages import listed, numbered_items, only_on_a_desktop, report_of, row_link, shown_values, tick_box

from icc_report import analyze, load_bank, write_report

LONG_ID = "Mathematics_Grade08_Algebra_LinearEquations_FormB_Item007"
CLEAR = "#filters [type=reset]"
SORT_BY_ID = ".index thead th button"
INDEX_BOX = ".scroll:has(.index)"


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    return report_of(numbered_items(2000), tmp_path_factory.mktemp("large"))


@pytest.fixture(scope="module")
def long(tmp_path_factory):
    """Return a report with the most rows that the page shows at once, and with a long id."""
    items = [*numbered_items(300), {"id": LONG_ID, "a": 1, "b": 0, "c": 0.2, "topic": "Algebra"}]
    return report_of(items, tmp_path_factory.mktemp("long"))


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    bank = f"""
        scales: {{Points: {{population: {{mean: 520, sd: 90}}}}}}
        items:
        - {{id: Q1, scale: Logits, a: 1, b: -1, topic: Algebra, stem: "The author’s view"}}
        - {{id: Q2, scale: Logits, a: 1, b: 1, topic: Geometry, stem: Café prices}}
        - {{id: Q3, scale: Logits, steps: [0, 1], topic: Algebra, stem: "The author's cafe"}}
        - {{id: Q4, scale: Logits, a: 1, b: 0, topic: Data & chance}}
        - {{id: Q5, scale: Logits, a: -1, b: 0, topic: Algebra}}
        - {{id: Q6, scale: Logits, a: 2, b: 0, c: 0.2, topic: Data & chance}}
        - {{id: <img src=x>, scale: Logits, a: 1, b: 2, topic: Geometry}}
        - {{id: P1, scale: Points, a: 0.01, b: 600, topic: Geometry}}
        - {{id: {LONG_ID}, scale: Logits, a: -1, b: 1, topic: Algebra}}
    """
    write_report(analyze(load_bank(save(folder / "bank.yaml", bank), plugins=BUILT_IN)), folder / "report.html")
    return folder / "report.html"


def ids(first, last):
    return [f"Q{n}" for n in range(first, last + 1)]


def numbers_in(tab, selector):
    return [int(digits.replace(",", "")) for digits in re.findall(r"\d[\d,]*", tab.ask(selector, "it.textContent"))]


def assert_landed_on(tab, heading):
    assert 0 <= tab.box(heading).top - tab.box("nav").bottom < 40
    assert tab.ask(heading, "it === document.activeElement")


def logistic(logit):
    return pytest.approx(1 / (1 + math.exp(-logit)), abs=0.0051)


def test_a_link_lands_on_its_heading(tab, large):
    tab.open(large)
    flagged = tab.ask_all(".attention a[href^='#item-']", "it.getAttribute('href')")
    for link in (flagged[-1], flagged[1]):
        tab.click(f".attention a[href='{link}']")
        assert_landed_on(tab, f"{link} h3")
        tab.search("d7.")
        assert listed(tab) == ["Q7"]
    tab.click(CLEAR)
    tab.click("nav a[href='#method']")
    assert_landed_on(tab, "#method")


def test_more_and_earlier_go_on_from_a_linked_item(tab, large):
    tab.open(large, "#item-Q1700")
    assert_landed_on(tab, "#item-Q1700 h3")
    assert numbers_in(tab, "#filters output") == [1601, 1700, 2000]
    for button, edge, after in (
        ("#card-list + .later button", "#item-Q1700", ids(1601, 1800)),
        (".earlier:has(+ #card-list) button", "#item-Q1601", ids(1501, 1800)),
    ):
        tab.scroll_to(button)
        top = tab.box(edge).top
        tab.click(button)
        assert listed(tab) == after and tab.box(edge).top == pytest.approx(top, abs=2)
    tab.click("#index-and-overlay .later button")
    assert tab.sees(row_link("Q1801")) and tab.ask(row_link("Q1801"), "it === document.activeElement")
    tab.click(row_link("Q1801"))
    tab.go("reload")
    assert_landed_on(tab, "#item-Q1801 h3")
    assert numbers_in(tab, "#filters output") == [1501, 1900, 2000]


def test_history_restores_the_filters_and_the_place(tab, small):
    def assert_filtered():
        assert listed(tab) == ["Q3", "Q1"] and tab.ask("#filters input", "it.value") == "author"
        assert "Algebra" in tab.ask_all("#filters option:checked")

    tab.open(small, "#item-Q2")
    tab.choose("Algebra")
    tab.search("author")
    tab.click(SORT_BY_ID)
    tab.click(SORT_BY_ID)
    tab.scroll_to(row_link("Q1"))
    row_top = tab.box(row_link("Q1")).top
    tab.click(row_link("Q1"))
    tab.go("back")
    assert_filtered()
    assert tab.box(row_link("Q1")).top == pytest.approx(row_top, abs=2)
    tab.go("forward")
    assert_landed_on(tab, "#item-Q1 h3")
    tab.go("reload")
    assert_filtered()
    tab.open(save("other.html", "<p>Elsewhere"))
    tab.go("back")
    assert_filtered()
    assert tab.run("() => location.search") == "?topic=Algebra&search=author&sort=item&order=descending"
    tab.click(".attention a[href='#item-Q5']")
    assert len(listed(tab)) == 9
    tab.go("back")
    assert_filtered()


@only_on_a_desktop
def test_an_address_opens_with_its_filters(tab, small):
    tab.open(small, "?topic=Data+%26+chance&sort=item&order=descending&model=gone#item-Q4")
    assert listed(tab) == ["Q6", "Q4"]
    assert_landed_on(tab, "#item-Q4 h3")
    tab.run("() => { location.hash = '#item-Q2' }")
    tab.settle()
    assert_landed_on(tab, "#item-Q2 h3")


def test_clearing_the_filters_keeps_the_count(tab, small):
    tab.open(small)
    tab.search("view")
    assert numbers_in(tab, "#filters output") == [1, 9]
    tab.click(CLEAR)
    assert numbers_in(tab, "#filters output") == [9, 9] and tab.window.holds(tab.box("#filters output"))


def test_search_overlooks_accents_and_the_shape_of_quotes(tab, small):
    tab.open(small)
    for words, found in {"author's": ["Q1", "Q3"], "cafe": ["Q2", "Q3"], "CAFÉ r’s": ["Q3"]}.items():
        tab.search(words)
        assert listed(tab) == found


def test_a_tap_shows_a_cards_values_above_the_finger(tab, small):
    tab.open(small, "#item-Q2")
    x, y = tab.box("#item-Q2 figure svg").point(0.7)
    tab.tap_at(x, y)
    values = shown_values(tab)
    assert values["P"] == logistic(values["θ"] - 1)
    assert (tab.box("#pointer").bottom < y) == tab.has_touch


@only_on_a_desktop
def test_the_wheel_brings_the_next_cards_values(tab, small):
    tab.open(small, "#item-Q1")
    first, second = (tab.box(f"#item-{item} figure svg") for item in ("Q1", "Q2"))
    tab.point_at(*first.point())
    before = shown_values(tab)
    assert before["P"] == logistic(before["θ"] + 1)
    tab.wheel_at(*first.point(), round(second.top - first.top))
    deadline = time.monotonic() + 5
    while tab.box("#item-Q2 figure svg").top > first.top + 20 and time.monotonic() < deadline:
        tab.settle()  # the wheel scrolls in its own time
    assert shown_values(tab)["P"] == logistic(before["θ"] - 1)


def test_the_overlay_gives_each_items_values_and_its_scales_ticks(tab, small):
    chart = "#overlay svg[role=img]"
    tab.open(small)
    for item in ("Q1", "Q3"):
        tab.click(tick_box(item))
    tab.point_at(*tab.box(chart).point(0.7))
    values = shown_values(tab)
    theta = values["θ"]
    weights = [1, math.exp(theta), math.exp(2 * theta - 1)]
    share = pytest.approx((weights[1] / 2 + weights[2]) / sum(weights), abs=0.0051)
    assert values == {"θ": theta, "Q1": logistic(theta + 1), "Q3": share}

    tab.click("#overlay button")
    tab.click(tick_box("P1"))
    for tick in ("#overlay .ticks :first-child", "#overlay .ticks :last-child"):
        tab.point_at(tab.box(tick).point()[0], tab.box(chart).point()[1])
        assert shown_values(tab)["θ"] == pytest.approx(numbers_in(tab, tick)[0], abs=13)  # it stops every 22.5


def test_the_overlay_is_clear_of_the_index_and_folds(tab, long):
    tab.open(long)
    tab.click(tick_box("Q12"))
    assert tab.sees("#overlay") and tab.sees(tick_box("Q12"))
    assert not tab.box("#overlay").overlaps(tab.box(INDEX_BOX))
    assert tab.run("() => document.documentElement.scrollWidth") <= tab.window.right
    tab.click("#overlay summary")
    folded = tab.box("#overlay")
    assert folded.bottom - folded.top < 50 and not folded.overlaps(tab.box(INDEX_BOX))


def test_the_overlay_keeps_its_colours_and_says_why_a_box_is_disabled(tab, small):
    def looks():
        styles = tab.ask_all(
            "#overlay .lines path", "getComputedStyle(it).stroke + it.getAttribute('stroke-dasharray')"
        )
        return dict(zip(tab.ask_all("#overlay li"), styles, strict=True))

    def stated_reason(item):
        reason = tab.ask(tick_box(item), "it.disabled && it.title")
        assert reason and reason in tab.ask("#overlay", "it.innerText")
        return reason

    tab.open(small)
    for item in ids(1, 5):
        tab.click(tick_box(item))
    before = looks()
    tab.click(tick_box("Q1"))
    assert looks() == {item: before[item] for item in ids(2, 5)}
    other_scale = stated_reason("P1")
    tab.click(tick_box("Q6"))
    tab.click(".index tbody tr:nth-child(7) input")
    assert len(set(looks().values())) == 6 and "<img src=x>" in looks()
    assert stated_reason("Q1") != other_scale


def test_the_index_keeps_its_ids_and_header_in_view(tab, long):
    last_header = ".index thead th:last-child"
    tab.open(long)
    tab.scroll_to(INDEX_BOX)
    tab.ask(INDEX_BOX, "it.scrollBy(0, 99999)")
    assert tab.box(".index thead th").right < 0.45 * tab.window.right
    assert tab.sees(SORT_BY_ID)
    assert tab.sees(last_header) == (tab.window.right == 1280)
    tab.ask(INDEX_BOX, "it.scrollBy(9999, 0)")
    assert tab.sees(last_header) and tab.sees(row_link(LONG_ID))

    sign = "['width', 'clipPath', 'transform'].map((name) => getComputedStyle(it, '::after')[name])"
    signs = [tab.ask(SORT_BY_ID, sign)]
    for _ in range(2):
        tab.click(SORT_BY_ID)
        signs.append(tab.ask(SORT_BY_ID, sign))
    assert len(set(map(tuple, signs))) == 3 and all(width.endswith("px") for width, *_ in signs)


def test_print_is_whole_and_says_that_it_is_filtered(tab, small):
    tab.open(small)
    tab.choose("Algebra")
    # This leaves room on the sheet for the first scale's heading, but not for its charts.
    spacer = '<div style="break-before: page; height: 22cm"></div>'
    tab.ask("section:has(> #scales)", f"it.insertAdjacentHTML('beforebegin', '{spacer}')")
    scale, chart = (tab.ask(f"#scales ~ .one-scale {part}", "it.textContent") for part in ("h3", ".charts b"))
    index, cards = (tab.ask(heading, "it.textContent") for heading in ("#index", "#cards"))
    last_column = [cell for cell in tab.ask_all(".index tr > :last-child", "it.textContent.trim()") if cell]
    tab.print_to("printed.pdf")
    text = pdf_text("printed.pdf")

    rows = re.search(rf"^\s*{index}$(.*?)^\s*{cards}$", text, re.MULTILINE | re.DOTALL)[1]
    line_ends = re.findall(r"\S+$", rows, re.MULTILINE)
    assert [end for end in line_ends if end in last_column] == last_column
    sheet = next(sheet for sheet in text.split("\f") if re.search(rf"^\s*{scale}$", sheet, re.MULTILINE))
    assert chart in " ".join(sheet.split())
    assert text.count("“Algebra”") == 2 and "Café" not in text


@only_on_a_desktop
def test_print_has_every_match_and_the_page_then_returns_to_its_range(tab, large):
    tab.open(large, "?topic=Algebra#item-Q1701")
    shown = listed(tab)
    tab.run("() => dispatchEvent(new Event('beforeprint'))")
    assert len(listed(tab)) == 666
    tab.run("() => dispatchEvent(new Event('afterprint'))")
    tab.settle()
    assert listed(tab) == shown and tab.sees("#item-Q1701 h3")
