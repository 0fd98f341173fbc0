"""A second round of review, and work that must not be lost or credited to another person."""

from itertools import permutations
from pathlib import Path
from urllib.parse import unquote

import pytest
from helpers import BUILT_IN, csv_rows, done, read_json, run, save, workbook
from python_calamine import CalamineWorkbook

from icc_report import analyze, load_bank

BANK = """
title: Rounds
items:
- {id: Q1, a: 1, b: -1, stem: Cats, topic: x}
- {id: Q2, a: -1, b: 0, stem: Dogs, topic: x}
- {id: Q3, a: 1, b: 1, stem: Hens, topic: y}
"""
RELEASED = Path(__file__).parent / "released/0.2.0/banks"
KEEP_DOWNLOAD = """() => {
    URL.createObjectURL = (blob) => { document.body.blob = blob; return "#" };
    HTMLAnchorElement.prototype.click = () => {};
}"""


@pytest.fixture
def width():
    return 1280


def given(files):
    return [part for file in files for part in ("--decisions", file)]


def show(tab, *options, bank=BANK):
    done("build", save("bank.yaml", bank), "-o", "report.html", *options)
    tab.navigate("about:blank")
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


def filled(name, earlier, **decisions):
    done("build", "bank.yaml", *given(earlier), "-o", "report.xlsx")
    rows = CalamineWorkbook.from_path("report.xlsx").get_sheet_by_name("items").to_python()
    for row in rows[1:]:
        row[1], row[3] = decisions.get(row[0], ""), "Cy"
    return workbook(name, items=rows)


def test_two_rounds_of_three_reviewers_two_of_whom_share_a_browser(tab):
    show(tab)
    sign(tab, "Ann")
    decide(tab, Q1="accept", Q2="reject", Q3="revise")
    files = [saved(tab, "ann-1.csv")]
    sign(tab, "Bo", "apart")
    assert pressed(tab) == []
    decide(tab, Q1="accept", Q2="accept")
    files += [saved(tab, "bo-1.csv"), filled("cy-1.xlsx", [], Q2="revise", Q3="revise")]
    show(tab, "--cards", "review", *given(files))
    sign(tab, "Ann", "apart")
    assert pressed(tab) == ["reject"]
    decide(tab, Q2="accept")
    files += [saved(tab, "ann-2.csv"), filled("cy-2.xlsx", files, Q2="accept", Q3="reject")]
    assert sorted(row["id"] for row in csv_rows("ann-2.csv")) == ["Q1", "Q2", "Q3"]
    for order in (files, files[::-1]):
        analysis = analyze(load_bank("bank.yaml", plugins=BUILT_IN), decisions=order)
        assert [each.outcome for each in analysis.everything] == ["accept", "accept", "disputed"]
        assert not analysis["Q2"].needs_review


def test_a_name_is_asked_for_and_marks_outlast_a_title_a_small_move_and_a_selection(tab):
    show(tab)
    decide(tab, Q1="accept", Q3="revise")
    tab.click("[name=save]")
    assert tab.ask(".said", "it.textContent") == "Type your name, and then save."
    sign(tab, "Ann")
    show(tab, "--where", "topic=y", bank=BANK.replace("Rounds", "Spring").replace("b: 1,", "b: 1.04,"))
    assert pressed(tab) == ["revise"]
    assert sorted(row["id"] for row in csv_rows(saved(tab, "ann.csv"))) == ["Q1", "Q3"]


def test_keys_need_an_item_in_view_and_a_filter_can_be_finished(tab):
    show(tab)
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
    assert tab.ask(".progress", "it.textContent") == "All decided"


def test_a_loaded_file_follows_the_commands_rules_and_an_unseen_flag_reopens_its_item(tab):
    show(tab)
    text = "题号,decision,comment,flags\nQ1,采用,Fine,\nQ2,accept,,\n"
    pick = """(text) => {
        const transfer = new DataTransfer(), picker = document.querySelector("#review-bar [type=file]");
        transfer.items.add(new File([text], "ann.csv"));
        picker.files = transfer.files;
        picker.dispatchEvent(new Event("change"));
    }"""
    tab.run(pick, text)
    tab.settle()
    assert tab.ask("#item-Q1 textarea", "it.value") == "Fine"
    assert tab.ask(".progress", "it.textContent") == "2 of 3 left · 1 to confirm"
    assert run("check", "bank.yaml", "--decisions", save("ann.csv", text), "--fail-on", "review").exit_code == 1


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
    for outcome, ids in {"accept": ["Q1", "Q3"], "none": ["Q2"]}.items():
        part = analyze(load_bank(bank, plugins=BUILT_IN), decisions="ann.csv", where={"decision": outcome}, redact=True)
        assert list(part) == ids and part.outcomes == {outcome: len(ids)}
        assert part.undecided_left_out == (outcome == "accept")


def test_an_accept_without_a_list_of_flags_leaves_dif_open():
    bank = RELEASED / "year-1.yaml"
    save("old.csv", "id,decision\n" + "".join(f"{item.id},accept\n" for item in load_bank(bank).items))
    options = ["--responses", RELEASED / "year-1.csv", "--group", "language", "--fail-on", "undecided"]
    result = run("check", bank, "--decisions", "old.csv", *options)
    assert result.exit_code == 1 and "dif" in result.stdout


def test_a_disputed_item_without_parameters_is_in_the_filter_and_the_summary(tab):
    bank = BANK.replace("a: -1", "a: 1") + "- {id: U1, unestimated: no-answers, stem: Owls}\n"
    files = [save(f"{word}.csv", f"id,decision\nQ1,{word}\nU1,{word}") for word in ("accept", "reject")]
    show(tab, *given(files), bank=bank)
    tab.choose("Disputed")
    assert tab.ask_all(".card h3 a") == ["Q1", "U1"]
    text = tab.ask("body", "it.innerText")
    assert "2 disputed" in text and "No item needs review" not in text
