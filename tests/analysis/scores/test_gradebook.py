"""The gradebook has a row for every person of a file, says who they are, and records its rules."""

import random
import re
from pathlib import Path

import exports
import numpy as np
import pyreadstat
import pytest
from exports import EXPORTS, Question, as_csv, quiz
from helpers import BUILT_IN, csv_rows, done, run, save
from python_calamine import CalamineWorkbook

from icc_report import IccReportError, Responses, make_bank, read_responses, score, write_scores
from icc_report.support.questions import QuestionError

ITEMS = [f"Q{n}" for n in range(1, 9)]
NAMES = [
    f"{first}{last}" for first in ("Ad", "Ber", "Col", "Dun", "Ev", "Far") for last in ("a", "en", "is", "o", "um")
]
NUMBERS = [f"0{100 + at}" for at in range(len(NAMES))]
COLUMNS = ["person", "scale", "answered", "total", "theta", "se", "reported", "level"]
NEW_COLUMNS = ["maximum", "percent", "form", "original_total", "status"]


def marks(top=1):
    """Return the marks of a class in which nobody has all or none."""
    rng, rows = random.Random(3), []
    while len(rows) < len(NAMES):
        chance = rng.uniform(0.2, 0.8)
        row = [sum(rng.random() < chance for _ in range(top)) for _ in ITEMS]
        rows += [row] if 1 < sum(row) < top * len(ITEMS) - 1 else []
    return rows


def sheet(rows=None, **about):
    about = about or {"name": NAMES}
    people = zip(*about.values(), rows or marks(), strict=True)
    return [[*about, *ITEMS], *([*cells, *row] for *cells, row in people)]


def bank(top=1, each=lambda at: {}, **settings):
    curve = {"b": 0} if top == 1 else {"steps": [step - top / 2 for step in range(top)]}
    items = [{"id": name, "a": 1, **curve, **each(at)} for at, name in enumerate(ITEMS)]
    return make_bank({**settings, "items": items}, plugins=BUILT_IN)


def scored(table, of=None, keep=(), wide=False, **options):
    return score(of or bank(), Responses(as_csv("answers", table), **options), keep=keep, wide=wide)


def column(name, *arguments, **options):
    return list(scored(*arguments, **options).columns[name])


def offers(*arguments, **options):
    """Return the options of each reading of the one question that is asked."""
    with pytest.raises(QuestionError) as caught:
        scored(*arguments, **options)
    (question,) = caught.value.questions
    return [" ".join(reading.options) for reading in question.readings if reading.options]


def through_the_command(table, *options):
    done("score", as_csv("answers", table), *options)
    return csv_rows("scores.csv")


@pytest.mark.parametrize("name", ["moodle-grades", "moodle-responses", "canvas", "blackboard", "blackboard-long"])
def test_a_later_attempt_keeps_its_row_and_has_no_marks(name):
    truth = EXPORTS[name].truth()
    rows = through_the_command(EXPORTS[name].rows(truth), "--model", "rasch")
    if name.startswith("moodle"):
        assert rows.pop(0)["status"] == "unfinished"
    attempts = truth.attempts[::-1] if "blackboard" in name else truth.attempts
    expected = [
        (each.person, *(("scored", each.total) if each.number == 1 else ("repeated", None))) for each in attempts
    ]
    found = [
        (int(re.search(r"\d+", row["person"])[0]), row["status"], float(row["total"]) if row["total"] else None)
        for row in rows
    ]
    assert found == expected


@pytest.mark.parametrize("language", exports.MOODLE)
def test_moodle_keeps_who_people_are_and_its_own_grade_in_any_language(language):
    truth = quiz()
    table = exports.moodle_grades(truth, language)
    rows = through_the_command(table, "--model", "rasch")
    assert list(rows[0]) == [*COLUMNS, *NEW_COLUMNS, *table[0][:3]]
    assert [list(row.values())[-3:] for row in rows] == [row[:3] for row in table[1 : len(rows) + 1]]
    assert [float(row["original_total"]) for row in rows[1:]] == [each.total for each in truth.attempts]


def test_canvas_keeps_its_ids_and_section():
    table = exports.canvas(quiz())
    rows = through_the_command(table, "--model", "rasch")
    for name in ("name", "id", "sis_id", "section", "section_id"):
        assert [row[name] for row in rows] == [str(row[table[0].index(name)]) for row in table[1:]]


def test_someone_who_handed_nothing_to_gradescope_is_absent():
    rows = through_the_command(exports.gradescope(quiz()), "--model", "rasch")
    assert {row["status"] for row in rows if not row["total"]} == {"absent"}


@pytest.mark.parametrize("status", ["scored", "dropped", "credited"])
def test_an_answer_without_a_mark_holds_back_a_level_only_if_it_counts(status):
    truth = quiz().with_question(Question("Why?", "", 2), lambda each: (each.own_words, [None, 0, 2][each.person % 3]))
    key = save("key.csv", f"id,status\nQ7,{status}")
    rows = through_the_command(exports.moodle_grades(truth), "--key", key, "--cut", "pass=50%")
    rows = [row for row in rows if row["total"]]
    waits = [status == "scored" and each.person % 3 == 0 for each in truth.first]
    assert [row["status"] for row in rows] == ["unmarked" if each else "scored" for each in waits]
    assert [not row["level"] for row in rows] == waits


@pytest.mark.parametrize("blank", [None, "wrong"])
@pytest.mark.parametrize("has_a_total", [False, True])
def test_absentees_have_not_failed_and_are_in_no_sample(blank, has_a_total):
    rows = marks()
    absent = [["ABS"] * 8, ["absent", *[""] * 7], ["", "缺考", "缺考", *[""] * 5], [""] * 8, ["Abs."] * 8, ["DNS"] * 8]
    table = sheet([*absent[:3], *rows[3:-3], *absent[3:]])
    if has_a_total:
        table = [[*row, sum(cell == 1 for cell in row) if at else "Total"] for at, row in enumerate(table)]
    scores = scored(table, bank(cut_scores={"pass": {"total": 4}}), blank=blank)
    levels = ["pass" if sum(row) >= 4 else "below pass" for row in rows[3:-3]]
    assert list(scores.columns["status"]) == ["absent"] * 3 + ["scored"] * 24 + ["absent"] * 3
    assert list(scores.columns["level"]) == ["", "", "", *levels, "", "", ""]
    record = read_responses(Responses(as_csv("answers", table), blank=blank)).record
    assert (record.people, record.items) == (24, 8)


def test_the_last_absentee_keeps_a_row_however_unusual_their_name():
    table = [*sheet(), ["Anna van der Berg", *[""] * 8], ["* handed in late", *[""] * 8]]
    assert column("person", table) == [*NAMES, "Anna van der Berg"]


def test_absent_is_an_answer_where_it_is_an_option():
    table = sheet([["Present" if mark else "Absent" for mark in row] for row in [[0] * 8, *marks()[1:]]])
    symptoms = bank(each=lambda at: {"options": ["Absent", "Present"], "key": "B"})
    assert next(iter(scored(table, symptoms)))["total"] == 0


def test_one_abs_among_answers_is_still_a_question():
    table = sheet()
    table[5][3] = "ABS"
    assert "--missing ABS" in offers(table)


def test_a_repeated_id_keeps_its_row_and_the_user_can_choose_which_counts():
    table = sheet(id=[*NUMBERS[:-1], NUMBERS[0]])
    statuses = ["scored"] * 29 + ["repeated"]
    assert "--map person=id" in offers(table)
    assert "--map person=id" in offers([table[0], table[1], table[-1]])
    assert column("status", table, columns={"person": "id"}) == statuses
    assert column("status", table, rows={"repeated": 2}) == statuses[::-1]


def test_namesakes_in_moodle_are_a_question_unless_an_id_tells():
    table = [row[:2] + row[3:] for row in exports.moodle_grades(quiz())]
    path = as_csv("answers", table)
    lines = ",".join(map(str, range(3, 3 + exports.RETAKERS)))
    message = run("score", path).output
    assert f"--row repeated={lines}" in message and f"--row person={lines}" in message
    for role, repeated in (("repeated", exports.RETAKERS), ("person", 0)):
        rows = through_the_command(table, "--row", f"{role}={lines}")
        assert sum(row["status"] == "repeated" for row in rows) == repeated
    numbered = [[*row[:2], re.sub(r"\D", "", row[1]) if at else "ID number", *row[2:]] for at, row in enumerate(table)]
    assert sum(row["status"] == "repeated" for row in through_the_command(numbered)) == exports.RETAKERS


def test_a_pupil_without_a_number_is_a_person():
    rows = [*marks()[:-1], [1] * 7 + [0]]
    assert column("total", sheet(rows, name=NAMES, id=[*NUMBERS[:-1], ""])) == list(map(sum, rows))


@pytest.mark.parametrize("at", [0, 9, 29])
def test_a_named_row_is_not_dropped_for_having_the_mean_marks(at):
    rows = marks(top=5)
    rows[at] = np.mean(rows[:at] + rows[at + 1 :], axis=0).round(1).tolist()
    path = as_csv("answers", sheet(rows))
    assert read_responses(path).record.people == 29
    assert f"--row person={at + 2}" in run("score", path).output
    totals = [float(row["total"]) for row in through_the_command(sheet(rows), "--row", f"person={at + 2}")]
    assert totals == pytest.approx(list(map(sum, rows)))
    assert len(through_the_command(sheet(rows), "--row", f"skip={at + 2}")) == 29


@pytest.mark.parametrize("at", [0, 9, 29])
def test_someone_called_key_is_asked_about_wherever_they_stand(at):
    table = sheet([["A" if mark else "B" for mark in row] for row in marks()])
    table[at + 1][0] = "Key"
    keyed = bank(each=lambda at: {"key": "A"})
    assert offers(table, keyed) == [f"--row key={at + 2}", f"--row person={at + 2}"]
    assert column("total", table, keyed, rows={"person": at + 2}) == list(map(sum, marks()))


def test_someone_called_mean_is_asked_about_if_they_have_a_number():
    table = sheet(name=[*NAMES[:5], "Mean", *NAMES[6:]], id=NUMBERS)
    assert offers(table) == ["--row skip=7", "--row person=7"]
    table[6][1] = ""
    assert len(scored(table)) == 29


def test_rows_of_maximums_and_means_are_no_people():
    header, *people = sheet()
    table = [header, ["Full marks", *[1] * 8], *people, ["Average", *np.mean(marks(), axis=0).round(2)]]
    assert column("person", table) == NAMES


@pytest.mark.parametrize(("top", "slip"), [(1, 11), (1, 10), (5, 44), (5, -33)])
def test_a_cell_far_outside_its_column_is_a_question(top, slip):
    rows = marks(top)
    rows[2][1] = slip
    result = run("score", as_csv("answers", sheet(rows)))
    assert result.exit_code == 2 and f"answers.csv:4: item Q2 has '{slip}'" in result.output
    assert f"--valid {slip}" in result.output
    assert [float(row["total"]) for row in through_the_command(sheet(rows), "--valid", slip)] == list(map(sum, rows))


def test_an_item_that_is_worth_more_than_the_others_is_no_question():
    rows = [[*row[:-1], 10 * row[-1]] for row in marks()]
    assert [float(row["total"]) for row in through_the_command(sheet(rows))] == list(map(sum, rows))


@pytest.mark.parametrize(
    ("header", "ids"), [("ResponseNo", NUMBERS), ("Leerling", NAMES), ("Élève", NAMES), ("School ID", NUMBERS)]
)
def test_the_only_column_that_can_name_people_does(header, ids):
    others = {"Klas": ["4a", "4b"] * 15, "Begin": [f"9:{at:02}" for at in range(30)]}
    assert column("person", sheet(**{header: ids}, **others)) == ids
    assert column("person", [[*row[1:], row[0]] for row in sheet(**{header: ids})]) == ids


def test_the_first_row_of_a_transposed_table_names_people():
    table = [list(row) for row in zip(*sheet(Question=NAMES), strict=True)]
    assert column("person", table, transpose=True) == NAMES


def test_two_columns_that_can_name_people_are_a_question_for_scores_alone():
    table = sheet(Leerling=NAMES, Stamnummer=NUMBERS)
    assert offers(table) == ["--person Leerling", "--person Stamnummer"]
    assert column("person", table, person="Stamnummer") == NUMBERS
    done("build", as_csv("answers", table), "-o", "report.json")


def two_scales():
    return bank(each=lambda at: {"scale": "ab"[at // 4], "topic": "xyzz"[at // 2]})


def test_the_new_columns_follow_the_old():
    table = [[*row, sum(row[1:]) if at else "Total"] for at, row in enumerate(sheet())]
    scores = scored(table, two_scales())
    assert list(scores.columns) == [*COLUMNS, *NEW_COLUMNS[:-1], "topic:x", "topic:y", "topic:z", "status", "name"]
    names = ["name", "total", "maximum", "percent", "original_total", "topic:x", "topic:z"]
    found = [[None if row[name] != row[name] else row[name] for name in names] for row in scores]
    for name, row, a, b in zip(NAMES, marks(), found[::2], found[1::2], strict=True):
        assert a == [name, sum(row[:4]), 4, 25 * sum(row[:4]), sum(row), sum(row[:2]), None]
        assert b == [name, sum(row[4:]), 4, 25 * sum(row[4:]), sum(row), None, sum(row[4:])]


def test_wide_has_one_row_for_each_person():
    rows = marks()
    columns = scored(sheet([[""] * 8, [1] * 4 + [""] * 4, *rows[2:]]), two_scales(), wide=True, blank="missing").columns
    assert list(columns["person"]) == NAMES and "scale" not in columns
    assert list(columns["total:a"][2:]) == [sum(row[:4]) for row in rows[2:]]
    assert list(columns["total:b"][2:]) == list(columns["topic:z"][2:]) == [sum(row[4:]) for row in rows[2:]]
    assert list(columns["status"][:3]) == ["absent", "incomplete", "scored"]


def kept_table():
    return sheet(
        **{"Student ID": NUMBERS, "=room": ["=1+1", "Zoë 李"] * 15},
        age=[17, -1.5] * 15,
        seat=["007", "8"] * 15,
        level=["x", "y"] * 15,
    )


def test_kept_columns_stay_as_they_were_in_every_format():
    scores = scored(kept_table(), keep=["=room", "AGE", "seat", "level", "Q1"])
    write_scores(scores, "s.csv", "s.xlsx", "s.sav")
    headers = ["Student ID", "=room", "age", "seat", "original_level", "Q1"]
    first = ["0100", "=1+1", 17, "007", "x", marks()[0][0]]
    rows = csv_rows("s.csv")
    assert list(rows[0].items())[-6:-2] == [("Student ID", "0100"), ("'=room", "'=1+1"), ("age", "17"), ("seat", "007")]
    assert rows[1]["age"] == "-1.5" and float(rows[0]["total"]) == sum(marks()[0])
    cells = CalamineWorkbook.from_path("s.xlsx").get_sheet_by_name("scores", load_merged_cells=False).to_python()
    assert (cells[0][-6:], cells[1][-6:]) == (headers, first)
    variables, about = pyreadstat.read_sav("s.sav", output_format="dict")
    assert about.column_labels == list(scores.columns)
    assert list(variables)[-6:] == ["Student_ID", "room", "age", "seat", "original_level", "Q1"]
    for read, written in zip(variables.values(), scores.columns.values(), strict=True):
        found = [np.nan if cell is None else cell for cell in read]
        assert found == pytest.approx(list(written), abs=1e-6, nan_ok=True)


def test_spss_gets_names_that_it_allows_and_no_text_is_cut():
    about = {"id": NUMBERS, "Total": list(map(sum, marks())), "by": NAMES, "1st": NAMES, "班级": ["é" * 127] * 30}
    write_scores(scored(sheet(**about), keep=list(about)), "s.sav")
    variables, _ = pyreadstat.read_sav("s.sav", output_format="dict")
    assert list(variables)[-4:] == ["Total_2", "v_by", "v_1st", "班级"] and variables["班级"][-1] == "é" * 127
    with pytest.raises(IccReportError, match="'note' has a longer one"):
        write_scores(scored(sheet(id=NUMBERS, note=["é" * 128] * 30), keep="note"), "long.sav")


def test_keeping_a_column_that_is_not_there_is_refused():
    with pytest.raises(IccReportError, match=r"--keep 'sit' matches no column.*seat"):
        scored(kept_table(), keep="sit")


def test_a_workbook_records_the_rules_and_the_command_says_what_it_counted():
    items = "".join(f"- {{id: {name}, a: 1, b: 0, key: A}}\n" for name in ITEMS)
    path = save("bank.yaml", f"cut_scores: {{pass: 50%}}\nitems:\n{items}")
    key = save("regrade.csv", "id,points,status\nQ1,2,\nQ7,,credited\nQ8,,dropped")
    table = sheet([["ABS"] * 8, *(["A" if mark else "B" for mark in row] for row in marks()[1:])])
    options = ["--responses", as_csv("answers", table), "--key", key, "--blank", "wrong", "--method", "wle"]
    said = done("score", path, *options, "-o", "s.xlsx").output
    cells = CalamineWorkbook.from_path("s.xlsx").get_sheet_by_name("rules", load_merged_cells=False).to_python()
    rules = {row[0]: row[1:5] for row in cells}
    stated = {"bank": "bank.yaml", "key": "regrade.csv", "method": "wle", "blanks": "wrong"}
    assert {name: rules[name][0] for name in stated} == stated and rules["pass"][1] == "50%"
    assert [rules["Q1"], rules["Q8"]] == [["", "A", 2, "scored"], ["", "A", 1, "dropped"]]
    passed = sum(row[0] + sum(row[:6]) + 1 >= 4 for row in marks()[1:])
    assert [line.strip() for line in said.splitlines()[-6:]] == [
        "Items counted: 7 (Q1 to Q7).",
        "Credited to everyone: Q7.",
        "Not counted, as dropped: Q8.",
        "Rows: 29 scored, 1 absent.",
        "Total needed, of 8: pass 4.",
        f"Levels: {29 - passed} below pass, {passed} pass.",
    ]
    assert not Path("scores.csv").exists()


def test_a_column_that_was_taken_for_an_item_is_named():
    table = sheet()
    table[0][1:] = ["Tides", "Magnets", "Cells", "Acids", "Waves", "Forces", "Light", "ESL"]
    assert "Forces, Light, ESL)." in done("score", as_csv("answers", table)).output
