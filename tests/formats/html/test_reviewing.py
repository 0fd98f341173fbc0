"""Reviewing in the HTML report, and reports with fewer cards than items."""

from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from helpers import BUILT_IN, csv_rows, done, read_json, save
from playwright.sync_api import expect

from icc_report import analyze, make_bank, write_report
from icc_report.support.tables.read import guarded

BANK = """
    title: Fractions
    items:
    - {id: Q1, a: 1, b: -1, stem: One half}
    - {id: Q2, a: -1, b: 0, stem: One third}
    - {id: "007", a: 1, b: 1, stem: One quarter}
    - {id: "=4", a: 1, b: 0.5, stem: One fifth}
    - {id: U1, unestimated: no-answers, stem: One sixth}
"""
UNTITLED = BANK.replace("title: Fractions", "")
NOTE = '=1+1; "<img src=x>",\n第二行'
BLOCKED = "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('', 'SecurityError') } })"
FILL_STORAGE = """for (let size = 2 ** 23, n = 0; size >= 1; n++)
    try { localStorage.setItem(n, "x".repeat(size)) } catch { size /= 2 }"""


def built(bank=BANK, *options):
    done("build", save("bank.yaml", bank), "-o", "report.html", *options)
    return Path("report.html").resolve()


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("review")
    done("build", save(folder / "bank.yaml", BANK), "-o", folder / "report.html")
    return folder / "report.html"


@pytest.fixture
def page(report, visit):
    return reviewing(visit(report))


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def reviewing(page):
    press(page, "Review items")
    return page


def controls(page, item):
    return page.get_by_role("group", name=f"Your decision on {item}", exact=True)


def decide(page, item, word, note=""):
    press(controls(page, item), word)
    if note:
        controls(page, item).get_by_role("textbox").fill(note)


def marks(page):
    """Return the pressed button and the note of each visible item that has either."""
    shown = page.locator(".my-review").evaluate_all("""(all) => all.map((it) => [
        it.ariaLabel.split(" ").pop(), it.querySelector("[aria-pressed=true]")?.value ?? "",
        it.querySelector("textarea").value])""")
    return {item: (decision, note) for item, decision, note in shown if decision or note}


def saved(page, name="saved.csv"):
    if not page.get_by_label("Your name").input_value():
        page.get_by_label("Your name").fill("Ann")
        page.get_by_label("Your name").blur()
        if page.get_by_role("dialog").count():
            press(page, "Yes, it is mine")
            expect(page.get_by_role("dialog")).to_have_count(0)
    with page.expect_download() as download:
        press(page, "Save decisions")
    download.value.save_as(name)
    return Path(name)


def load(page, content):
    with page.expect_file_chooser() as chooser:
        press(page, "Load a file")
    data = content.encode() if isinstance(content, str) else content
    chooser.value.set_files({"name": "mine.csv", "mimeType": "text/csv", "buffer": data})


def expect_left(page, words):
    expect(page.locator(".progress")).to_have_text(words)


def decisions_in(file, bank=BANK):
    done("build", save("bank.yaml", bank), "--decisions", file, "-o", "decided.json")
    data = read_json("decided.json")
    return {item["id"]: item["decisions"] for item in data["items"] + data["unestimated"] if item["decisions"]}


def test_work_survives_a_reload_a_file_and_a_build(page, report, visit):
    page.get_by_label("Your name").fill("@Wu")
    decide(page, "Q1", "Accept")
    decide(page, "=4", "Revise", NOTE)
    decide(page, "U1", "Reject")
    controls(page, "Q2").get_by_role("textbox").fill("Not sure")
    made = {"Q1": ("accept", ""), "Q2": ("", "Not sure"), "=4": ("revise", NOTE), "U1": ("reject", "")}
    page.reload()
    assert marks(page) == made
    expect_left(page, "2 of 5 left")
    file = saved(page)
    assert file.read_bytes().startswith(b"\xef\xbb\xbfid,decision,note,reviewer,fingerprint,decided_at,flags\r\n")
    assert [list(row.values())[:4] for row in csv_rows(file)] == [
        [guarded(item), decision, guarded(note), "'@Wu"] for item, (decision, note) in made.items()
    ]
    fresh = reviewing(visit(report))
    assert marks(fresh) == {}
    load(fresh, file.read_bytes())
    expect_left(fresh, "2 of 5 left")
    assert marks(fresh) == made and saved(fresh, "again.csv").read_bytes() == file.read_bytes()
    assert decisions_in(file) == {
        item: [{"reviewer": "@Wu", "decision": decision or None, "note": note, "stale": False}]
        for item, (decision, note) in made.items()
    }


@pytest.mark.parametrize("bank", [BANK, UNTITLED], ids=["titled", "untitled"])
def test_the_decision_on_an_edited_item_is_stale_until_confirmed(visit, bank):
    page = reviewing(visit(built(bank)))
    decide(page, "Q1", "Accept")
    decide(page, "Q2", "Revise", "Too vague")
    before = saved(page, "before.csv")
    edited = bank.replace("One third", "A third of nine")
    fresh = reviewing(visit(built(edited)))
    load(fresh, before.read_bytes())
    page.reload()
    for each in (page, fresh):
        expect_left(each, "4 of 5 left · 1 to confirm")
        expect(controls(each, "Q2")).to_contain_text("Your review (Revise) was of another version")
        assert csv_rows(saved(each)) == csv_rows(before)
    assert [own[0]["stale"] for own in decisions_in(before, edited).values()] == [False, True]
    press(page, "Confirm")
    assert marks(page) == {"Q1": ("accept", ""), "Q2": ("revise", "Too vague")}
    assert [own[0]["stale"] for own in decisions_in(saved(page), edited).values()] == [False, False]


def test_other_banks_and_a_redacted_copy_at_the_same_path_are_kept_apart(visit):
    page = visit(built(UNTITLED))
    others = [(UNTITLED.replace("One", "Two"),), (BANK.replace("One", "Six"),), (BANK, "--redact")]
    for bank in others:
        decide(reviewing(page), "Q1", "Reject", "The key is B")
        press(page, "Stop reviewing")
        built(*bank)
        page.reload()
        assert marks(reviewing(page)) == {}
        press(page, "Stop reviewing")
    built(UNTITLED)
    page.reload()
    assert marks(reviewing(page)) == {"Q1": ("reject", "The key is B")}


def test_two_banks_of_one_title_are_kept_apart(visit):
    page = reviewing(visit(built("title: Quiz\nitems:\n- {id: Q1, b: 0, stem: Cats}\n- {id: Q2, b: 0, stem: Dogs}")))
    decide(page, "Q1", "Reject")
    built("title: Quiz\nitems:\n- {id: Q1, b: 0, stem: Rome}\n- {id: Q2, b: 0, stem: Paris}")
    page.reload()
    expect(page.locator("#review-bar .progress")).to_have_text("2 of 2 left")
    built("title: Quiz\nitems:\n- {id: Q1, b: 1, stem: Cats}\n- {id: Q2, b: 1, stem: Dogs}")
    page.reload()
    expect(page.locator("#review-bar .progress")).to_have_text("2 of 2 left · 1 to confirm")


def test_two_tabs_keep_each_others_marks(browser, report):
    with browser.new_context() as profile:
        first, second = profile.new_page(), profile.new_page()
        for tab in (first, second):
            tab.goto(report.as_uri())
        decide(reviewing(first), "Q1", "Accept")
        decide(reviewing(second), "Q2", "Reject")
        expect_left(first, "3 of 5 left")
        assert [row["id"] for row in csv_rows(saved(first))] == ["Q1", "Q2"]


@pytest.mark.parametrize("failure", [BLOCKED, FILL_STORAGE], ids=["blocked", "full"])
def test_storage_that_fails_is_said_and_leaving_is_asked(browser, report, failure):
    with browser.new_context() as profile:
        page, asked = profile.new_page(), []
        page.add_init_script(failure)
        page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
        page.goto(report.as_uri())
        expect(reviewing(page).get_by_role("alert")).to_contain_text("cannot store your work")
        decide(page, "Q1", "Accept")
        assert [row["id"] for row in csv_rows(saved(page))] == ["Q1"]
        page.reload()
        assert asked == []
        decide(reviewing(page), "Q2", "Accept")
        page.reload()
        assert asked == ["beforeunload"]


def test_a_file_in_doubt_names_the_cause_and_changes_nothing(page):
    decide(page, "Q1", "Accept", "Mine")
    for content, cause in [
        ("id,decision,note\nQ2,accept,很好".encode("gbk"), "not UTF-8. If “很好” looks wrong"),
        (b"PK\x03\x04\x14", "a workbook"),
        ("name,score\nAl,3", "needs the columns id and decision"),
        ("id,decision\nZ1,accept", "another bank"),
        ("id,decision,fingerprint\nQ2,accept,fp-0", "may be for another bank"),
        ('id,decision,note\nQ2,accept,"a\nb"\n<b>Z,accept,', "Line 4: this report has no item “<b>Z”"),
        ("id,decision\n\nQ2,maybe", "Line 3: the decision is “maybe”"),
        ("id,decision\nQ2,accept\nQ2,reject", "Line 2: another row with the same time disagrees on “Q2”"),
        ('id,decision,note\nQ2,accept,"open', "Line 2 cannot be read"),
        ("id,decision,note\nQ2,accept,a,b", "Line 2 has more cells"),
        ("id,decision,reviewer\nQ2,accept,Al\n007,accept,Bo", "several reviewers"),
        ("id,decision\nQ1,accept", "Q1: the notes differ"),
    ]:
        load(page, content)
        expect(page.get_by_role("dialog")).to_contain_text(cause)
        page.keyboard.press("Escape")
        assert marks(page) == {"Q1": ("accept", "Mine")}


def test_marks_that_differ_are_replaced_only_on_request(page):
    decide(page, "Q1", "Accept")
    for choice, first in [("Load, and keep mine", "accept"), ("Load, and replace mine", "reject")]:
        load(page, "id,decision\nQ1,reject\nQ2,revise")
        expect(page.get_by_role("dialog")).to_contain_text("Q1: Accept here, Reject in the file")
        press(page, choice)
        expect(controls(page, "Q1")).to_have_attribute("data-decision", first)
        expect_left(page, "3 of 5 left")


def test_keys_the_filter_and_clearing(page):
    page.get_by_label("My review").select_option(label="Undecided")
    press(page, "Next undecided")
    page.keyboard.type("1n3")
    page.keyboard.press("Tab")
    page.keyboard.type("no 1")
    page.keyboard.press("Escape")
    page.keyboard.type("n")
    assert page.locator(".card h3 a").all_text_contents() == ["007", "=4", "U1"]
    page.get_by_label("My review").select_option(label="Reject")
    expect(page.locator("#item-U1")).to_be_hidden()
    press(controls(page, "Q2"), "Clear")
    expect_left(page, "4 of 5 left")
    press(controls(page, "Q2"), "Undo")
    assert marks(page) == {"Q2": ("reject", "no 1")}
    press(page, "Stop reviewing")
    expect(page.locator(".card")).to_have_count(5)


def test_readers_and_paper_see_no_controls(page, report, visit):
    parts = ".my-review:visible, .my-sign:visible, #review-bar:visible, #review-switch:visible"
    decide(page, "Q1", "Accept")
    page.emulate_media(media="print")
    assert page.locator(parts).count() == 0
    assert visit(report, java_script_enabled=False).locator(parts).count() == 0
    assert visit(report).locator(parts).all_text_contents() == ["Review items"]


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 375)])
def test_accessible_with_reviewing_off_and_on(report, visit, scheme, width):
    def check():
        violations = Axe().run(page, options={"preload": False}).response["violations"]
        assert [(v["id"], v["nodes"][0]["html"]) for v in violations if v["impact"] in ("serious", "critical")] == []
        assert page.evaluate("document.documentElement.scrollWidth") == width

    page = visit(report, color_scheme=scheme, viewport={"width": width, "height": 800})
    page.evaluate("document.querySelectorAll('.card').forEach((card) => card.classList.add('laid-out'))")
    check()
    load(reviewing(page), "id,decision,fingerprint\nQ1,accept,\nQ2,revise,\n007,reject,\nU1,accept,old")
    expect_left(page, "2 of 5 left · 1 to confirm")
    check()


def test_a_users_own_card_can_be_reviewed(visit):
    blocks = "{% block card %}{{ card.item.stem }}{% endblock %}{% block card_footer %}Ours{% endblock %}"
    save("own/report.html.j2", '{% extends "base.html.j2" %}' + blocks)
    page = reviewing(visit(built(BANK, "--templates", "own")))
    page.keyboard.type("nn2")
    assert marks(page) == {"Q2": ("revise", "")}


@pytest.mark.parametrize("width", [375], ids=["phone"])
def test_reviewing_on_a_phone_in_each_browser(tab, report):
    tab.open(report)
    tab.click("#review-switch")
    tab.click("#review-bar [name=next]")
    tab.scroll_to("#item-Q1 [value=revise]")
    tab.tap_at(*tab.box("#item-Q1 [value=revise]").point())
    tab.click("#item-Q1 textarea")
    tab.type("Shorter")
    tab.go("reload")
    assert tab.ask_all("[aria-pressed=true]") == ["Revise"] and tab.ask("#item-Q1 textarea", "it.value") == "Shorter"


def long_report(cards):
    """One item in three needs attention."""
    items = [{"id": f"Q{n}", "a": 1 if n % 3 else -1, "b": n / 450, "stem": f"Word{n}."} for n in range(1, 451)]
    write_report(analyze(make_bank(items, plugins=BUILT_IN)), "report.html", cards=cards)
    return "report.html"


def rows_and_cards(page):
    return [page.locator(each).all_text_contents() for each in (".index tbody th > :is(a, .id)", ".card h3 a")]


def test_a_packet_pages_and_reviews_its_cards(visit):
    page = visit(long_report("review"))
    assert rows_and_cards(page) == [[f"Q{n}" for n in range(1, 101)], [f"Q{n}" for n in range(3, 301, 3)]]
    expect(page.locator("#card-list + .pager")).to_contain_text("Showing 1\u2013100 of 150 cards.")
    press(page.locator("#card-list + .pager"), "Show more")
    assert list(map(len, rows_and_cards(page))) == [100, 150]
    page.get_by_label("Search").fill("Q44")
    assert rows_and_cards(page) == [["Q44", *(f"Q{n}" for n in range(440, 450))], ["Q441", "Q444", "Q447"]]
    expect(page.locator("output")).to_have_text("Showing 11 of 450 items.")
    page = reviewing(visit("report.html"))
    load(page, "id,decision\nQ1,accept\n" + "".join(f"Q{n},accept\n" for n in range(3, 400, 3)))
    expect_left(page, "17 of 150 left")
    page.keyboard.type("n3")
    expect(page.locator("#item-Q402 [aria-pressed=true]")).to_be_in_viewport()


def test_a_report_without_cards_has_a_working_index(visit):
    page = visit(long_report("none"), "#item-Q440")
    expect(page.get_by_label("Overlay Q440")).to_be_in_viewport()
    assert "Word440" not in Path("report.html").read_text("utf-8")
    assert page.get_by_role("button", name="Review items").count() == 0
    press(page, "Show earlier")
    press(page.locator(".index"), "Item")
    press(page.locator(".index"), "Item")
    assert rows_and_cards(page) == [[f"Q{n}" for n in range(450, 350, -1)], []]
    page.get_by_label("Overlay Q449").check()
    chart = page.locator("#overlay figure > svg")
    chart.hover(position={"x": chart.bounding_box()["width"] * 9 / 16, "y": 50})
    expect(page.locator("#pointer")).to_have_text("θ = 0.25 Q449 = 0.32")  # 1 / (1 + exp(449 / 450 - θ))
    dead = "(links) => links.map((it) => it.hash.slice(1)).filter((id) => !document.getElementById(id))"
    assert page.locator("a[href^='#']").evaluate_all(dead) == []


def test_the_overlay_does_not_make_the_index_scroll_sideways(visit):
    bank = "".join(f"- {{b: {n}, a: 1, c: 0.{n}, topic: Algebra and functions {n}}}\n" for n in range(3))
    page = visit(built(bank), viewport={"width": 1100, "height": 800})
    page.get_by_label("Overlay 1").check()
    expect(page.locator("#overlay")).to_be_in_viewport()
    assert page.locator("#index-box").evaluate("(it) => it.scrollWidth - it.clientWidth") == 0
