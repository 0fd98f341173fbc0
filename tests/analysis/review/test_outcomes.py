"""Reviewers' decisions: reading them, holding them against the bank, the report, and the gate."""

import json
import re
import zipfile
from pathlib import Path

import numpy as np
import pytest
from helpers import (
    BUILT_IN,
    FORMATS,
    ROOT,
    csv_rows,
    done,
    everything_in,
    imported,
    read_json,
    run,
    save,
    snapshot,
    workbook,
)
from python_calamine import CalamineWorkbook

from icc_report import Decision, analyze, load_bank, make_bank, write_report
from icc_report.support import limits

BANK = """
items:
- {id: Q1, a: 1.2, b: 0, stem: 'What is 2 + 2?', options: ['3', '4'], key: B}
- {id: Q2, a: -1, b: 0, stem: Falls}
- {id: Q3, a: 1, b: 1}
- {id: Q4, a: 1, thresholds: [-1, 1]}
"""


@pytest.fixture
def bank():
    return save("bank.yaml", BANK)


def reviewed(*files, bank="bank.yaml", **options):
    return analyze(load_bank(bank, plugins=BUILT_IN), decisions=files, **options)


def decisions_of(analysis):
    return {result.item.id: list(result.decisions) for result in analysis.everything if result.decisions}


def fingerprints(bank="bank.yaml", *options):
    done("build", bank, "-o", "seen.json", *options)
    report = read_json("seen.json")
    return {item["id"]: item["fingerprint"] for item in [*report["items"], *report["unestimated"]]}


def accepting(seen, name="ann.csv"):
    return save(name, "id,decision,fingerprint\n" + "".join(f"{each},accept,{seen[each]}\n" for each in seen))


def test_reviewers_are_merged_and_one_who_disagrees_makes_a_dispute(bank):
    ann = save("ann.csv", "id,decision,note\nQ1,accept,\nQ2,reject,Wrong key\nQ3,,Unsure\nQ4,,")
    bo = save("other.csv", "id,decision,reviewer\nQ1,accept,Bo\nQ2,revise,")
    done("build", bank, "--decisions", ann, "--decisions", bo, "-o", "report.json", "-o", "report.txt")
    items = read_json("report.json")["items"]
    assert [item["outcome"] for item in items] == ["accept", "disputed", "none", "none"]
    assert items[1]["decisions"] == [
        {"reviewer": "ann", "decision": "reject", "note": "Wrong key", "stale": False},
        {"reviewer": "Bo", "decision": "revise", "note": "", "stale": False},
    ]
    assert items[2]["decisions"] == [{"reviewer": "ann", "decision": None, "note": "Unsure", "stale": False}]
    text = everything_in("report.txt")
    assert "Decisions: 1 to accept, 0 to revise, 0 to reject, 1 disputed and 2 undecided." in text
    assert Path("bank.yaml").read_text() == BANK.lstrip()


def test_the_disputed_come_first_and_notes_stand_on_the_cards(bank):
    ann = save("ann.csv", "id,decision,note\nQ1,accept,Fine\nQ2,revise,\nQ3,reject,\nQ4,accept,")
    write_report(reviewed(ann, save("bo.csv", "id,decision,note\nQ4,reject,Too long")), "report.html")
    page = everything_in("report.html")
    chapter = page.partition('id="decisions"')[2].partition("</section>")[0]
    assert re.findall(r'href="#item-(\w+)"', chapter) == ["Q4", "Q3", "Q2", "Q1"]
    assert "<b>bo · Reject</b> Too long" in page.partition('<article id="item-Q4"')[2].partition("</article>")[0]


@pytest.mark.parametrize(
    "text",
    [
        "ID;Decision;Note\r\nq1;ACCEPT;a, b\r\n;;\r\n",
        "Review of the autumn test\n\nItem\tDecision\tComments\tSeen\n Q1 \tAccepted\ta, b\tyes\n",
        'note,id,decision\n"a, b",Q1,accept\nnote,id,decision\n"a, b",Q1,accept\n',
        '题号,决定,备注\nQ1,采用,"a, b"\n',
    ],
)
def test_a_file_as_people_save_it(bank, text):
    assert decisions_of(reviewed(save("ann.csv", text))) == {"Q1": [Decision("ann", "accept", "a, b", False)]}


def test_a_pasted_note_loses_only_what_cannot_be_printed(bank):
    ann = save("ann.csv", 'id,decision,note\nQ1,revise,"one\x0btwo\x07, three"')
    assert reviewed(ann)["Q1"].decisions[0].note == "one\ntwo, three"


def test_two_files_of_one_name_are_two_reviewers(bank):
    files = [save(f"{name}/review.csv", "id,decision\nQ1,accept") for name in ("ann", "bo")]
    assert [each.reviewer for each in reviewed(*files)["Q1"].decisions] == ["ann/review.csv", "bo/review.csv"]


def test_ids_that_a_spreadsheet_has_changed_find_their_items():
    ids = ["007", "1.10", "1.1", "1-2", "12"]
    seen = fingerprints(save("bank.yaml", "".join(f"- {{id: '{name}', b: {b}}}\n" for b, name in enumerate(ids))))
    typed = zip(["7", "1.1", "1.1", "02-Jan", "12.0"], ids, strict=True)
    rows = "".join(f"{cell},accept,{name},{seen[name]}\n" for cell, name in typed)
    found = decisions_of(reviewed(save("ann.csv", "id,decision,note,fingerprint\n" + rows)))
    assert found == {name: [Decision("ann", "accept", name, False)] for name in ids}


def test_each_mistake_is_named_with_its_line_and_nothing_is_written(bank):
    save("ann.csv", "id,decision\nQ1,accept\n\nQ33,accept\nQ2,maybe\n,reject")
    before = snapshot()
    result = run("build", bank, "--decisions", "ann.csv")
    assert result.exit_code == 2 and snapshot() == before
    assert result.stderr.splitlines() == [
        "ann.csv:4: The bank has no item 'Q33'. Did you mean 'Q3'?",
        "ann.csv:5: The decision is 'maybe'. Write one of: accept, revise, reject.",
        "ann.csv:6: This row has no id.",
        "Error: the decisions have 3 problems.",
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("id,verdict\nQ1,accept", "needs the columns id and decision. It has: 'id', 'verdict'"),
        ("id,decision,decision\nQ1,accept,reject", "ann.csv:1: There are two columns for the decision"),
        ("id,decision,note\nQ1,accept,fine\nQ2,accept,good, but long", "ann.csv:3: This row has 4 cells"),
        ("id,decision,note\nQ1,accept," + "x" * 20_001, "past the limit of 20,000 characters"),
    ],
    ids=range(4),
)
def test_a_file_that_cannot_be_read_names_the_cause(bank, text, words):
    result = run("build", bank, "--decisions", save("ann.csv", text))
    assert result.exit_code == 2 and words in result.stderr


def test_too_many_decisions_are_refused(bank, monkeypatch):
    monkeypatch.setattr(limits, "DECISIONS", 1)
    result = run("build", bank, "--decisions", save("ann.csv", "id,decision\nQ1,accept\nQ2,accept"))
    assert result.exit_code == 2 and "past the limit of 1" in result.stderr


def test_an_item_may_leave_the_bank_but_another_banks_file_is_refused(bank):
    ann = accepting(fingerprints())
    result = done("build", save("fewer.yaml", BANK.replace("- {id: Q3, a: 1, b: 1}\n", "")), "--decisions", ann)
    assert "ann.csv:4: Item 'Q3' is no longer in the bank" in result.stderr
    assert run("build", save("other.yaml", "- {id: X, b: 0}"), "--decisions", ann).exit_code == 2


def test_no_output_replaces_a_reviewers_file(bank):
    ann = save("ann.csv", "id,decision\nQ1,accept")
    assert run("build", bank, "--decisions", ann, "-o", ann, "--force").exit_code == 2
    assert ann.read_text() == "id,decision\nQ1,accept"


@pytest.mark.parametrize(
    ("old", "new", "stale"),
    [
        ("2 + 2", "2 + 3", ["Q1"]),
        ("'4']", "'5']", ["Q1"]),
        ("key: B", "key: A", ["Q1"]),
        ("b: 1}", "b: 1.2}", ["Q3"]),
        ("b: 1}", "b: 1, stem: Now worded}", ["Q3"]),
        ("a: -1", "a: 1", ["Q2"]),
        ("[-1, 1]", "[-1, 0, 1]", ["Q4"]),
        ("items:", "D: 1.7\nitems:", ["Q1", "Q2", "Q3", "Q4"]),
        ("2 + 2", "2  +  2", []),
        ("key: B", "key: b", []),
        ("a: 1.2, b: 0,", "b: 0.004, a: 1.203, se: {a: 0.1}, topic: Sums, meta: {year: 2027},", []),
        ("items:", "title: New\nlanguage: zh-CN\nitems:\n- {id: Q0, b: 2}", []),
    ],
)
def test_a_decision_goes_stale_when_its_item_really_changes(bank, old, new, stale):
    ann = accepting(fingerprints())
    save("bank.yaml", BANK.replace(old, new))
    analysis = reviewed(ann)
    assert [name for name, (decision,) in decisions_of(analysis).items() if decision.stale] == stale
    assert all(analysis[name].outcome == "none" for name in stale)


def test_mending_one_key_leaves_the_other_decisions_standing():
    answers, key = ROOT / "examples/answers.csv", ROOT / "examples/quiz.yaml"
    ann = accepting(fingerprints(answers, "--key", key, "--blank", "wrong"))
    mended = re.sub(r"(id: Q9,.*key: )\w", r"\1B", key.read_text())
    assert mended != key.read_text()
    done(
        "build", answers, "--key", save("key.yaml", mended), "--blank", "wrong", "--decisions", ann, "-o", "report.json"
    )
    assert [item["id"] for item in read_json("report.json")["items"] if item["outcome"] != "accept"] == ["Q9"]


def test_a_new_decision_counts_beside_a_stale_one(bank):
    old = save("old.csv", f"id,decision,fingerprint\nQ2,revise,{fingerprints()['Q2']}")
    save("bank.yaml", BANK.replace("Falls", "Falls as meant"))
    assert reviewed(old, accepting(fingerprints()))["Q2"].outcome == "accept"


@pytest.mark.parametrize(
    ("ann", "bo", "gate", "status"),
    [
        ("", "", "review", 1),
        ("accept", "", "review", 0),
        ("accept", "accept", "note,negative-discrimination,rejected,undecided", 0),
        ("accept", "revise", "review", 1),
        ("revise", "", "review", 1),
        ("revise", "", "rejected,undecided,disputed", 0),
        ("revise", "", "revise", 1),
        ("reject", "", "rejected", 1),
        ("accept", "reject", "rejected", 1),
        ("accept", "revise", "undecided", 1),
        ("accept", "revise", "disputed", 1),
        ("", "", "undecided", 1),
    ],
)
def test_the_gate(bank, ann, bo, gate, status):
    save("ann.csv", f"id,decision\nQ1,accept\nQ3,accept\nQ4,accept\nQ2,{ann}")
    save("bo.csv", f"id,decision\nQ2,{bo}")
    assert run("check", bank, "--decisions", "ann.csv", "--decisions", "bo.csv", "--fail-on", gate).exit_code == status


def test_a_stale_accept_does_not_pass_the_gate(bank):
    gate = ["check", bank, "--decisions", accepting(fingerprints()), "--format", "json", "--fail-on", "review"]
    assert "Decisions: 4 accepted, 0 to revise, 0 rejected, 0 disputed, 0 undecided." in done(*gate).stderr
    save("bank.yaml", BANK.replace("Falls", "Rises"))
    result = run(*gate)
    found = [(each["item"], each["line"], each["code"], each["fails"]) for each in json.loads(result.stdout)]
    assert result.exit_code == 1 and found == [("Q2", 3, "negative-discrimination", True), ("Q2", 3, "stale", False)]


@pytest.mark.parametrize("words", [["check", "--fail-on", "undecided"], ["build", "--where", "decision=accept"]])
def test_what_needs_decisions_asks_for_them(bank, words):
    result = run(*words, bank)
    assert result.exit_code == 2 and "--decisions FILE" in result.stderr


def test_where_selects_by_outcome(bank):
    files = save("a.csv", "id,decision\nQ1,accept\nQ2,reject\nQ3,accept"), save("b.csv", "id,decision\nQ3,revise")
    for wanted, ids in {"accept": ["Q1"], "reject": ["Q2"], "Disputed": ["Q3"], "none": ["Q4"]}.items():
        assert list(reviewed(*files, where={"decision": wanted})) == ids
    write_report(reviewed(*files, where={"decision": ["accept", "revise"]}), "report.txt")
    assert "This report covers 1 of 4 items." in everything_in("report.txt")
    assert "1 undecided item is left out." in everything_in("report.txt")
    assert reviewed(*files, where={"decision": iter(["accept"])}).undecided_left_out == 1


def test_the_accepted_items_have_their_own_totals_and_alpha():
    rng = np.random.default_rng(5)
    scores = (rng.logistic(size=(200, 4)) < 1.5 * rng.normal(size=(200, 1))).astype(int)
    save("answers.csv", "Q1,Q2,Q3,Q4\n" + "\n".join(",".join(map(str, row)) for row in scores))
    ann = save("ann.csv", "id,decision\nQ1,accept\nQ2,accept\nQ3,accept\nQ4,reject")
    done("build", "answers.csv", "--decisions", ann, "--where", "decision=accept", "-o", "a.json", "-o", "a.txt")
    kept, evidence = scores[:, :3], read_json("a.json")["scales"][0]["evidence"]
    assert evidence["mean"] == pytest.approx(kept.sum(axis=1).mean())
    assert evidence["alpha"] == pytest.approx(1.5 * (1 - kept.var(axis=0).sum() / kept.sum(axis=1).var()))
    assert "based on all the items" not in everything_in("a.txt")


def sheet(path, name):
    return CalamineWorkbook.from_path(path).get_sheet_by_name(name).to_python()


def test_the_workbook_is_filled_in_and_read_back(bank):
    done("build", bank, "--decisions", save("bo.csv", "id,decision\nQ1,reject"), "-o", "report.xlsx")
    rows = sheet("report.xlsx", "items")
    assert rows[0][:4] == ["id", "decision", "note", "reviewer"] and {row[1] for row in rows[1:]} == {""}
    xml = zipfile.ZipFile("report.xlsx").read("xl/worksheets/sheet1.xml").decode()
    assert re.search(r'<dataValidation type="list"[^>]*sqref="B2:B5"><formula1>"accept,revise,reject"', xml)
    rows[1][1:4], rows[3][1:3] = ["accept", "'tis fine", "Ann"], ["Revise", ""]
    filled = workbook(
        "filled.xlsx", items=rows, **{name: sheet("report.xlsx", name) for name in ("scales", "decisions")}
    )
    save("bank.yaml", BANK.replace("b: 1}", "b: 2}"))
    assert decisions_of(reviewed(filled)) == {
        "Q1": [Decision("Ann", "accept", "'tis fine", False)],
        "Q3": [Decision("Ann", "revise", "", True)],
    }
    assert [dict(item.meta) for item in imported(filled, "").items] == [{}] * 4


@pytest.mark.slow
def test_names_and_notes_stay_text(bank, visit):
    note = "=1+1 <img src=x onerror=alert(1)> *a* $x$ {{ 7*7 }}"
    write_report(reviewed(save("ann.csv", f"id,decision,note,reviewer\nQ1,revise,'{note},@<b>me")), *FORMATS)
    assert f"@<b>me · Revise {note}" in visit("report.html").text_content("#item-Q1")
    assert csv_rows("report.csv")[0]["outcome_text"] == f"'@<b>me · Revise {note}"
    assert sheet("report.xlsx", "decisions")[1] == ["Q1", "@<b>me", "revise", note, "false"]
    assert "<f>" not in everything_in("report.xlsx") and "<img src=x" not in Path("report.md").read_text()


@pytest.mark.slow
def test_a_redacted_copy_keeps_the_decisions_but_no_name_and_no_note(bank):
    files = [
        save("wilhelmina.csv", "id,decision,note\nQ1,reject,SECRET one\nQ2,accept,SECRET two\nQ3,,SECRET three"),
        save("b.csv", "id,decision,reviewer\nQ1,accept,Zacharias"),
    ]
    analysis = reviewed(*files, redact=True)
    write_report(analysis, *FORMATS, "report.txt")
    found = " ".join([repr(analysis.items[0].decisions), *map(everything_in, [*FORMATS, "report.txt"])]).lower()
    assert [word for word in ("secret", "wilhelmina", "zacharias") if word in found] == []
    assert [result.outcome for result in analysis.items] == ["disputed", "accept", "none", "none"]
    assert analysis["Q1"].decisions == reviewed(*files[::-1], redact=True)["Q1"].decisions


def test_a_redacted_fingerprint_says_nothing_of_the_content_and_still_comes_back():
    one = "- {id: Is it so?, b: 0, stem: One, key: A}"
    seen = fingerprints(save("bank.yaml", one), "--redact")
    assert seen == fingerprints(save("other.yaml", "- {id: Is it not?, b: 0, stem: Two, key: B}"), "--redact")
    assert decisions_of(reviewed(accepting(seen))) == {"Is it so?": [Decision("ann", "accept", "", False)]}
    save("bank.yaml", one.replace("b: 0", "b: 1"))
    assert reviewed("ann.csv").items[0].decisions[0].stale


def test_an_item_without_parameters_takes_decisions_too():
    bank = make_bank([{"id": "Q1", "b": 0}, {"id": "Q2", "unestimated": "same-score"}], plugins=BUILT_IN)
    analysis = analyze(bank, decisions=save("ann.csv", "id,decision,note\nQ2,accept,A warm-up"))
    write_report(analysis, "report.html")
    assert analysis.to_review == 0
    assert "<b>ann · Accept</b> A warm-up" in everything_in("report.html").partition('id="item-Q2"')[2]


def test_an_id_that_only_looks_like_a_date_is_not_overruled_by_a_copied_fingerprint():
    seen = fingerprints(save("bank.yaml", "[{id: NUM-01, b: 0}, {id: NUM-02, b: 1}]"))
    copied = save("ann.csv", f"id,decision,fingerprint\nNUM-02,reject,{seen['NUM-01']}")
    assert decisions_of(reviewed(copied)) == {"NUM-02": [Decision("ann", "reject", "", True)]}


@pytest.mark.parametrize(("item", "cell"), [("007", "7"), ("1-2", "02-Jan")])
def test_an_item_may_leave_the_bank_after_a_spreadsheet_has_changed_its_id(item, cell):
    seen = fingerprints(save("bank.yaml", f"[{{id: Q1, b: 0}}, {{id: '{item}', b: 1}}]"))
    ann = save("ann.csv", f"id,decision,fingerprint\nQ1,accept,{seen['Q1']}\n{cell},reject,{seen[item]}")
    result = done("check", save("bank.yaml", "[{id: Q1, b: 0}]"), "--decisions", ann)
    assert f"ann.csv:3: Item '{cell}' is no longer in the bank" in result.stderr


def test_an_old_note_is_no_stale_decision(bank):
    ann = save("ann.csv", f"id,decision,note,fingerprint\nQ3,,Unsure,{fingerprints()['Q3']}")
    save("bank.yaml", BANK.replace("b: 1}", "b: 2}"))
    analysis = reviewed(ann, save("bo.csv", "id,decision\nQ1,accept"))
    write_report(analysis, "report.txt")
    text = Path("report.txt").read_text("utf-8")
    assert "Comment (stale)" in text and "decision is stale" not in text
    assert re.search(r"(?m)^ *ann +0 +0 +0 +0$", text) and not analysis["Q3"].is_unsettled


def test_a_position_in_a_redacted_copy_does_not_pass_to_the_next_item():
    first, second = "- {id: Is it so?, b: 0}\n", "- {id: Is it not?, b: 0.05}\n"
    ann = accepting({"[1]": fingerprints(save("bank.yaml", first + second), "--redact")["[1]"]})
    save("bank.yaml", second)
    assert reviewed(ann).items[0].outcome == "none"


def test_a_deleted_items_decision_does_not_pass_to_one_whose_id_is_the_same_number():
    seen = fingerprints(save("bank.yaml", "- {id: '1.1', b: 0}\n- {id: '1.10', b: 0}\n- {id: '2', b: 0}"))
    ann = save("ann.csv", f"id,decision,fingerprint\n1.1,reject,{seen['1.10']}\n2,accept,{seen['2']}")
    save("bank.yaml", "- {id: '1.1', b: 0}\n- {id: '2', b: 0}")
    assert list(decisions_of(reviewed(ann))) == ["2"]


def test_a_redacted_copy_does_not_say_that_a_withheld_note_was_never_written(bank):
    ann = save("ann.csv", "id,decision,note\nQ1,accept,Checked against the syllabus")
    done("build", bank, "--decisions", ann, "--redact", "-o", "report.txt")
    text = Path("report.txt").read_text()
    assert "Accepted: Q1" in text
    assert "without a note" not in text
