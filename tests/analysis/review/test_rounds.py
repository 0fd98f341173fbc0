"""A second round of review, and work that must not be lost or credited to another person."""

import re
from dataclasses import replace
from itertools import permutations
from pathlib import Path
from urllib.parse import unquote

import pytest
from helpers import BUILT_IN, ROOT, csv_rows, done, read_json, run, save, workbook
from python_calamine import CalamineWorkbook

from icc_report import Responses, analyze, calibrate, load_bank, write_report

BANK = """
title: Rounds
items:
- {id: Q1, a: 1, b: -1, stem: Cats, topic: x}
- {id: Q2, a: -1, b: 0, stem: Dogs, topic: x}
- {id: Q3, a: 1, b: 1, stem: Hens, topic: y}
"""
RELEASED = ROOT / "tests/released/0.2.0"
KEEP_DOWNLOAD = """() => {
    URL.createObjectURL = (blob) => { document.body.blob = blob; return "#" };
    HTMLAnchorElement.prototype.click = function () { document.body.dataset.file = this.download };
}"""
PICK = """async (text) => {
    const transfer = new DataTransfer(), picker = document.querySelector("#review-bar [type=file]");
    transfer.items.add(new File([text], "ann.csv"));
    picker.files = transfer.files;
    picker.dispatchEvent(new Event("change"));
    while (picker.value && !document.querySelector("dialog")) await new Promise(requestAnimationFrame);
}"""


@pytest.fixture
def width():
    return 1280


def given(files):
    return [part for file in files for part in ("--decisions", file)]


@pytest.fixture(scope="module")
def pages():
    return {}


@pytest.fixture
def show(tab, pages):
    """A function that puts a page at report.html, and opens it for review. Each is built once."""

    def show(*options, bank=BANK):
        save("bank.yaml", bank)
        if (bank, options) not in pages or "--decisions" in options:
            done("build", "bank.yaml", "-o", "report.html", "--force", *options)
            pages[bank, options] = Path("report.html").read_bytes()
        reviewing(tab, pages[bank, options])

    return show


@pytest.fixture(scope="module")
def exams(tmp_path_factory):
    """Pages of an untitled exam: from its parameters, with responses and groups, and with one person more."""
    folder = tmp_path_factory.mktemp("exams")
    rows = (RELEASED / "banks/year-1.csv").read_text("utf-8").splitlines(keepends=True)
    analyses = {}
    for name, people in {"first": rows[:-1], "one more": rows}.items():
        responses = Responses(save(folder / "answers.csv", "".join(people)), group="language")
        bank = replace(calibrate(responses, plugins=BUILT_IN), title="")
        analyses[name] = analyze(bank, responses=responses)
    analyses["parameters"] = analyze(bank)
    for name, analysis in analyses.items():
        write_report(analysis, folder / f"{name}.html")
    return folder, bank, responses


def reviewing(tab, page):
    tab.navigate("about:blank")
    Path("report.html").write_bytes(page)
    tab.open("report.html")
    if not tab.ask_all("#review-bar"):
        tab.click("#review-switch")


def sign(tab, name, answer=None):
    tab.click("[name=reviewer]")
    tab.ask("[name=reviewer]", "it.select()")
    tab.type(name)
    tab.click(".progress")
    if answer:
        tab.click(f"dialog [name={answer}]")


def decide(tab, **decisions):
    for item, word in decisions.items():
        tab.click(f"#item-{item} [value={word}]")


def pressed(tab):
    return tab.ask_all(".my-review [aria-pressed=true]", "it.value")


def saved(tab, name):
    tab.run(KEEP_DOWNLOAD)
    tab.click("[name=save]")
    Path(name).write_bytes(unquote(tab.run("async () => encodeURI(await document.body.blob.text())")).encode())
    return name


def load(tab, text, answer=None):
    tab.run(PICK, text)
    if answer:
        tab.click(f"dialog [name={answer}]")
    assert not tab.ask_all("dialog")


def left(tab):
    return tab.ask(".progress", "it.textContent")


def filled(name, earlier, **decisions):
    done("build", "bank.yaml", *given(earlier), "-o", "report.xlsx")
    rows = CalamineWorkbook.from_path("report.xlsx").get_sheet_by_name("items").to_python()
    for row in rows[1:]:
        row[1], row[3] = decisions.get(row[0], ""), "Cy"
    return workbook(name, items=rows)


def test_two_rounds_of_three_reviewers_two_of_whom_share_a_browser(tab, show):
    show()
    sign(tab, "Ann")
    decide(tab, Q1="accept", Q2="reject", Q3="revise")
    files = [saved(tab, "ann-1.csv")]
    sign(tab, "Bo", "apart")
    assert pressed(tab) == []
    decide(tab, Q1="accept", Q2="accept")
    files += [saved(tab, "bo-1.csv"), filled("cy-1.xlsx", [], Q2="revise", Q3="revise")]
    show("--cards", "review", *given(files))
    sign(tab, "Ann", "apart")
    assert pressed(tab) == ["reject"]
    decide(tab, Q2="accept")
    files += [saved(tab, "ann-2.csv"), filled("cy-2.xlsx", files, Q2="accept", Q3="reject")]
    assert sorted(row["id"] for row in csv_rows("ann-2.csv")) == ["Q1", "Q2", "Q3"]
    for order in (files, files[::-1]):
        analysis = analyze(load_bank("bank.yaml", plugins=BUILT_IN), decisions=order)
        assert [each.outcome for each in analysis.everything] == ["accept", "accept", "disputed"]
        assert not analysis["Q2"].needs_review


def test_a_name_is_asked_for_and_marks_outlast_a_title_a_small_move_and_a_selection(tab, show):
    show()
    decide(tab, Q1="accept", Q3="revise")
    tab.click("[name=save]")
    assert tab.ask(".said", "it.textContent") == "Type your name, and then save."
    sign(tab, "Ann")
    show("--where", "topic=y", bank=BANK.replace("Rounds", "Spring").replace("b: 1,", "b: 1.04,"))
    assert pressed(tab) == ["revise"]
    assert sorted(row["id"] for row in csv_rows(saved(tab, "ann.csv"))) == ["Q1", "Q3"]


def test_keys_need_an_item_in_view_and_a_filter_can_be_finished(tab, show):
    show()
    decide(tab, Q3="accept")
    tab.run("() => scrollTo(0, 0)")
    tab.settle()
    tab.type("3")
    assert pressed(tab) == ["accept"]
    tab.scroll_to("#item-Q3 [value=accept]")
    tab.type("3")
    assert pressed(tab) == ["reject"]
    tab.click("#review-bar [name=undo]")
    assert pressed(tab) == ["accept"]
    tab.search("Hens")
    assert left(tab) == "All decided"


def test_the_latest_decision_stands_in_any_order_and_can_be_taken_back():
    bank = load_bank(save("bank.yaml", BANK), plugins=BUILT_IN)
    rows = [
        "Q1,reject,Ann,\nQ2,reject,Ann,",
        "Q1,revise,ann,2026-01-01",
        "Q1,accept,Ann,2026-01-02\nQ2,undecided,,2026-01-02",
    ]
    files = [save(f"{at}.csv", f"id,decision,reviewer,decided_at\n{row}") for at, row in enumerate(rows)]
    for order in permutations(files):
        assert [each.outcome for each in analyze(bank, decisions=order).everything] == ["accept", "none", "none"]


def test_a_reopened_item_is_undecided_everywhere_and_keeps_its_accept():
    bank = save("bank.yaml", BANK)
    files = given([save("ann.csv", "id,decision,flags\nQ1,accept,\nQ2,accept,\nQ3,accept,")])
    result = run("check", bank, *files, "--fail-on", "undecided")
    assert result.exit_code == 1 and "A new flag has reopened it" in result.stdout
    assert "2 accepted, 0 to revise, 0 rejected, 0 disputed, 1 undecided" in result.stderr
    done("build", bank, *files, "-o", "all.json", "-o", "all.txt")
    reopened = read_json("all.json")["items"][1]
    assert reopened["outcome"] == "none"
    assert reopened["decisions"] == [{"reviewer": "ann", "decision": "accept", "note": "", "stale": False}]
    text = Path("all.txt").read_text("utf-8")
    for line in ("Reopened by a new flag: Q2", "without a note: Q1, Q3", "and undecided: Q2", "ann · Accept"):
        assert line in text
    assert text.count("Reopened by a new flag") == 2  # on its card too
    for outcome, ids in {"accept": ["Q1", "Q3"], "none": ["Q2"]}.items():
        part = analyze(load_bank(bank, plugins=BUILT_IN), decisions="ann.csv", where={"decision": outcome}, redact=True)
        assert list(part) == ids and part.outcomes == {outcome: len(ids)}
        assert part.undecided_left_out == (outcome == "accept")


def test_a_reviewers_earlier_and_later_files_load_in_either_order(tab, show):
    header = "id,decision,reviewer,decided_at\n"
    earlier = header + "".join(f"Q{n},reject,Ann,2026-01-01\n" for n in (1, 2, 3))
    later = header + "Q1,accept,Ann,2026-02-01\nQ2,undecided,Ann,2026-02-01"
    show()
    for first, second, answer in [(earlier, later, None), (later, earlier, "keep")]:
        tab.run("() => localStorage.clear()")
        load(tab, first)
        load(tab, second, answer)
        assert pressed(tab) == ["accept", "reject"]
        rows = [(row["decision"], row["decided_at"][:7]) for row in csv_rows(saved(tab, "ann.csv"))]
        assert rows == [("accept", "2026-02"), ("undecided", "2026-02"), ("reject", "2026-01")]


@pytest.mark.parametrize("packet", [("--cards", "review"), ("--where", "id=Q2")], ids=["cards", "where"])
def test_a_packet_in_another_browser_loses_no_earlier_decision(tab, show, packet):
    earlier = "id,decision,note,decided_at\nQ1,accept,Fine,2026-01-01\nQ2,reject,,2026-01-01\nQ3,revise,,2026-01-01"
    show(*packet)
    sign(tab, "Ann")
    decide(tab, Q2="revise")
    assert len(csv_rows(saved(tab, "alone.csv"))) == 1
    assert re.fullmatch(r"decisions-Rounds-Ann-\d{4}-\d\d-\d\d-\d{6}\.csv", tab.ask("body", "it.dataset.file"))
    load(tab, earlier, "keep")
    for files in ([saved(tab, "all.csv")], ["alone.csv", save("Ann.csv", earlier)]):
        analysis = analyze(load_bank("bank.yaml", plugins=BUILT_IN), decisions=files)
        assert [each.outcome for each in analysis.everything] == ["accept", "revise", "revise"]
        assert analysis["Q1"].decisions[0].note == "Fine"


def test_accepts_outlast_one_more_person_but_not_a_flag_that_was_never_seen(tab, exams):
    folder, bank, responses = exams
    reviewing(tab, (folder / "parameters.html").read_bytes())
    sign(tab, "Ann")
    decide(tab, Q01="accept", Q02="accept")
    load(tab, "id,decision\n" + "".join(f"{item.id},accept\n" for item in bank.everything[2:]))
    assert left(tab) == "All decided"
    analysis = analyze(bank, responses=responses, decisions=saved(tab, "ann.csv"))
    reopened = [each for each in analysis.everything if each.outcome == "none"]
    assert "dif" in {flag.code for each in reopened for flag in each.open_flags}
    assert not any(each.decisions[0].stale for each in analysis.everything)

    reviewing(tab, (folder / "first.html").read_bytes())
    assert tab.ask_all(".card:has(.stale:not([hidden])) h3 a") == [each.item.id for each in reopened]
    assert left(tab) == f"{len(reopened)} of 10 left · {len(reopened)} to confirm"
    assert reopened[0].open_flags[0].title in tab.ask(".stale:not([hidden])", "it.textContent")
    tab.ask_all(".stale:not([hidden]) button", "it.click()")
    reviewing(tab, (folder / "one more.html").read_bytes())
    assert left(tab) == "All decided"
    assert analyze(bank, responses=responses, decisions=saved(tab, "ann.csv")).outcomes == {"accept": 10}


def test_the_marks_that_the_released_page_stored_are_kept(tab, show):
    keys = (RELEASED / "banks/keys.yaml").read_text("utf-8")
    untitled = BANK.replace("title: Rounds", "")
    show()
    sign(tab, "Bo")
    storage = read_json(RELEASED / "decisions/browser-storage.json")
    tab.run("(storage) => { Object.assign(localStorage, storage) }", storage)
    show(bank=keys.replace("Keys of every kind", "Renamed"))
    assert tab.ask("[name=reviewer]", "it.value") == "Reviewer 1"
    rows = {row["id"]: (row["decision"], row["note"]) for row in csv_rows(saved(tab, "first.csv"))}
    assert rows == {"LETTER": ("accept", ""), "CONSTANT": ("reject", ""), "NUMBER": ("revise", "Say “as a decimal”.")}
    assert left(tab) == "6 of 9 left"
    # Another untitled bank has later decisions on the same ids.
    show(bank=untitled)
    assert pressed(tab) == ["accept", "revise"] and tab.ask("[name=reviewer]", "it.value") == ""
    sign(tab, "Cy", "mine")
    tab.go("reload")
    assert pressed(tab) == ["accept", "revise"] and tab.ask("[name=reviewer]", "it.value") == "Cy"


def test_a_disputed_item_without_parameters_is_in_the_filter_and_the_summary(tab, show):
    bank = BANK.replace("a: -1", "a: 1") + "- {id: U1, unestimated: no-answers, stem: Owls}\n"
    files = [save(f"{word}.csv", f"id,decision\nQ1,{word}\nU1,{word}") for word in ("accept", "reject")]
    show(*given(files), bank=bank)
    tab.choose("Disputed")
    assert tab.ask_all(".card h3 a") == ["Q1", "U1"]
    text = tab.ask("body", "it.innerText")
    assert "2 disputed" in text and "No item needs review" not in text
