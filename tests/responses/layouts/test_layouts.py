"""Any table can be described by its rows and columns, and a table whose rows may not be people is asked about."""

import shlex
from pathlib import Path

import numpy as np
import pytest
from exports import as_csv
from helpers import done, pdf_text, read_json, run, save, workbook
from plain_tables import AGREEMENT, answered, item_means, means, named, report, simulated, truth, write

from icc_report import IccReportError

PEOPLE = 80
RIGHT = simulated(1, PEOPLE)
TRUTH = truth(named(RIGHT))
IDS = list(TRUTH)
NAMES = [
    f"{first} {last}" for first in ("Ann", "Bo", "Cy", "Di") for last in map("Ma{}a".format, "bcdfghjklmnpqrstvwxz")
]
KEY = list("BADCAB")
OTHER_KEY = list("CBADBC")
WRONG = np.random.default_rng(2).choice(list("EF"), RIGHT.shape)
CHOSEN = np.where(RIGHT == 1, KEY, WRONG)
VERSIONS = ["AB"[at % 2] for at in range(PEOPLE)]
BY_VERSION = np.where(RIGHT == 1, [KEY, OTHER_KEY] * (PEOPLE // 2), WRONG)


def table(*parts, name="t"):
    return as_csv(name, [list(row) for part in parts for row in part])


def people(cells, *before):
    return [[name, *(column[at] for column in before), *cells[at]] for at, name in enumerate(NAMES)]


def test_the_version_of_a_scanners_file_is_not_an_item():
    path = table([["Name", "Version", *IDS], ["KEY", "A", *KEY]], people(CHOSEN, "A" * PEOPLE))
    assert means(path) == TRUTH


def test_each_version_may_have_its_row_of_keys():
    keys = [["KEY", "A", *KEY], ["KEY", "B", *OTHER_KEY]]
    assert means(table([["Name", "Version", *IDS]], keys, people(BY_VERSION, VERSIONS))) == TRUTH


def test_rows_of_keys_with_an_unknown_label_are_not_taken_for_perfect_pupils():
    rows = [[*row, total] for row, total in zip(people(BY_VERSION, VERSIONS), RIGHT.sum(axis=1), strict=True)]
    path = table([["Name", "Version", *IDS, "Score"], ["Ключ", "A", *KEY], ["Ключ", "B", *OTHER_KEY]], rows)
    assert item_means(answered(path, choices=["--row key=2,3"])[1]) == TRUTH


def test_a_key_file_may_have_a_row_for_each_version():
    key = table([["Form", *IDS], ["A", *KEY], ["B", *OTHER_KEY]], name="key")
    assert means(table([["Name", "Form", *IDS]], people(BY_VERSION, VERSIONS)), key=key) == TRUTH


def test_one_key_for_several_versions_is_a_question():
    path = table([["Name", "Version", *IDS], ["KEY", "", *KEY]], people(BY_VERSION, VERSIONS))
    assert "There is one key, but 'Version' has the versions a, b" in run("build", path).stderr


@pytest.mark.parametrize("versions", ["AB", "01", "12", "23"])
def test_different_keys_that_name_no_version_are_refused(versions):
    first, *others = people(BY_VERSION, versions * (PEOPLE // 2))
    path = table([["Name", "Version", *IDS], first, ["KEY", "", *KEY], ["KEY", "", *OTHER_KEY]], others)
    with pytest.raises(IccReportError, match=r":3: There are 2 rows of keys that differ"):
        means(path)


def test_a_version_without_a_key_is_refused():
    keys = [["KEY", "A", *KEY], ["KEY", "B", *OTHER_KEY]]
    with pytest.raises(IccReportError, match=r":83: The version 'c' in 'Version' has no key"):
        means(table([["Name", "Version", *IDS]], keys, people(BY_VERSION, [*VERSIONS[:-1], "C"])))


@pytest.mark.parametrize("text", [",".join(KEY), "\n".join(KEY), "key\n" + "\n".join(KEY), "".join(KEY)])
def test_a_key_may_be_one_bare_row_or_column(text):
    assert means(write(named(CHOSEN)), key=save("key.csv", text)) == TRUTH


def test_a_bare_key_of_another_length_is_refused():
    with pytest.raises(IccReportError, match="5 keys and no ids, but there are 6 items"):
        means(write(named(CHOSEN)), key=save("key.csv", ",".join(KEY[1:])))


def test_a_key_may_stand_above_a_sparse_header():
    unused = list(range(7, 40))
    assert means(table([["KEY", *KEY], ["", *IDS, *[""] * len(unused)]], people(CHOSEN))) == TRUTH


def test_rows_without_labels_can_be_named():
    path = table([["x", *KEY], ["Name", *IDS], ["Trial", *"FFFFFF"]], people(CHOSEN))
    assert item_means(report(path, "--row", "key=1", "--row", "header=2", "--row", "skip=3")) == TRUTH


@pytest.mark.parametrize(("label", "top"), [("Te behalen", 9), ("Max", 1), ("erreichbar", 1)])
def test_a_first_row_of_top_marks_under_an_unknown_label_is_a_question(label, top):
    marks = simulated(top, PEOPLE)
    path = table([["Name", *IDS], [label, *[top] * 6]], people(marks))
    assert item_means(answered(path, choices=["--row maximum=2"])[1]) == truth(named(marks))


def test_a_pupil_with_top_marks_may_come_first():
    marks = np.vstack([np.ones(6, int), RIGHT[1:]])
    assert means(table([["Name", *IDS]], people(marks))) == truth(named(marks))


def test_answer_strings_may_follow_ids_of_any_length():
    lines = [f"{at} {''.join(row)}" for at, row in enumerate(CHOSEN)]
    assert means(save("a.txt", "\n".join(["KEY " + "".join(KEY), *lines]))) == truth(named(RIGHT, ""))


def side_by_side(*tables):
    return np.stack(tables, axis=2).reshape(PEOPLE, -1).tolist()


@pytest.mark.parametrize(
    "headers", [("Q {} Options", "Q {} Key", "Q {} Marks"), ("answer.{}", "solution.{}", "points.{}")]
)
def test_a_question_may_have_an_answer_a_key_and_a_mark(headers):
    header = ["Name", *(each.format(number) for number in range(1, 7) for each in headers)]
    data = report(table([header], people(side_by_side(CHOSEN, np.tile(KEY, (PEOPLE, 1)), RIGHT))))
    assert item_means(data) == TRUTH and [item["key"] for item in data["items"]] == KEY


def test_such_columns_can_be_mapped_and_the_bank_remembers_that():
    header = ["Name", *(f"{part} {number}" for number in range(1, 7) for part in ("Gekozen", "Behaald"))]
    path = table([header], people(side_by_side(CHOSEN, RIGHT)))
    data = report(path, "--map", "answer=Gekozen *", "--map", "score=Behaald *", "--save-bank", "bank.yaml")
    assert item_means(data) == TRUTH and [item["key"] for item in data["items"]] == KEY
    assert report("bank.yaml", "--responses", path)["items"] == data["items"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--map", "score=Z*"], "matches no column"),
        (["--map", "person=Z"], "Z"),
        (["--map", "person=Name", "--map", "scores=Q*"], "Did you mean"),
        (["--map", "answer=Q*", "--map", "key=Name"], "one column of each role"),
        (["--row", "key=900"], "ends in row 81"),
        (["--row", "key=two"], "not 'two'"),
        (["--row", "keys=2"], "Did you mean"),
        (["--row", "header=70"], "first 30 rows"),
    ],
)
def test_a_role_that_cannot_apply_is_an_error(options, words):
    result = run("build", table([["Name", *IDS]], people(RIGHT)), *options)
    assert result.exit_code == 2 and words in result.stderr


@pytest.mark.parametrize("corner", ["", "Question", "Quesito"])
@pytest.mark.parametrize("has_totals", [False, True])
def test_a_transposed_table_is_a_question(corner, has_totals):
    rows = [[corner, *NAMES, "Total"], *([name, *marks, sum(marks)] for name, marks in named(RIGHT).items())]
    path = table(rows if has_totals else [row[:-1] for row in rows])
    message, data = answered(path, "--save-bank", "bank.yaml", choices=["--transpose"])
    assert item_means(data) == TRUTH and "80 people and 6 items" in message
    assert NAMES[0] not in message + Path("bank.yaml").read_text() + Path("report.json").read_text("utf-8")
    assert item_means(report("bank.yaml", "--responses", path)) == TRUTH


def long_rows():
    return [[NAMES[person], IDS[item], mark] for (person, item), mark in np.ndenumerate(RIGHT)]


def test_a_long_table_with_unknown_headers_is_read_by_answering_its_questions():
    path = table([["Speler", "Vraag", "Goed"]], long_rows())
    assert "--map person=Speler --map item=Vraag" in run("build", path).stderr
    _, data = answered(path, "--map", "person=Speler", "--map", "item=Vraag", choices=["--map score=Goed"])
    assert item_means(data) == TRUTH


def test_spacing_makes_no_other_person_in_a_long_table():
    rows = long_rows()
    rows[0][0], rows[1][0] = "Ann\N{NO-BREAK SPACE}Maba", "Ann  Maba"
    assert report(table([["student", "item", "score"]], rows))["data"]["people"] == PEOPLE


def test_every_column_that_may_name_the_items_is_offered():
    order = np.random.default_rng(0).permuted(np.tile(np.arange(6), (PEOPLE, 1)), axis=1).ravel()
    rows = [[position, *row] for position, row in zip(order, long_rows(), strict=True)]
    message = run("build", table([["Trial", "Who", "Word", "Hit"]], rows)).stderr
    assert "item=Trial" in message and "item=Word" in message


def test_a_log_with_several_rows_for_one_answer_is_not_read():
    rows = [[*row[:2], mark, click] for row in long_rows() for click, mark in enumerate((1 - row[2], row[2]))]
    result = run("build", table([["student", "item", "score", "click"]], rows))
    assert result.exit_code == 2 and ":3: This person has another answer to the same item on line 2" in result.stderr


def test_a_sheet_that_was_scanned_twice_counts_once():
    rows = people(RIGHT, range(4000, 4000 + PEOPLE))
    assert means(table([["Name", "Student ID", *IDS]], rows, rows[:6])) == TRUTH


def test_a_repeated_id_with_other_answers_is_a_question():
    path = table(
        [["Name", "Student ID", *IDS]], people(RIGHT, range(4000, 4000 + PEOPLE)), [["Ed", 4000, *1 - RIGHT[0]]]
    )
    assert item_means(answered(path, choices=["--map 'person=Student ID'"])[1]) == TRUTH
    assert answered(path, choices=["--ignore 'Student ID'"])[1]["data"]["people"] == PEOPLE + 1


def test_answers_are_found_behind_a_sheet_of_notes_and_rival_sheets_are_listed():
    marks = [["Name", *IDS], *people(RIGHT.tolist())]
    assert item_means(report(workbook("a.xlsx", Notes=[["Read me"], ["Marks follow"]], Marks=marks))) == TRUTH
    _, data = answered(workbook("b.xlsx", Mock=marks[:30], Exam=marks), choices=["--sheet Exam"])
    assert item_means(data) == TRUTH


def test_not_applicable_is_never_a_rating():
    codes = simulated(4, PEOPLE) + 1
    cells = np.array([f"{word} ({code})" for code, word in enumerate(AGREEMENT, 1)])[codes - 1]
    cells[::9, 1] = "Not Applicable (6)"
    result = run("build", write(named(cells)), "-o", "report.json")
    if result.exit_code:
        answered("t.csv", choices=[shlex.join(["--missing", "Not Applicable (6)"])])
    assert item_means(read_json("report.json"))["Q2"] == np.delete(codes[:, 1], np.s_[::9]).mean()


def test_control_characters_in_a_header_are_dropped():
    path = write({"\x1b]0;TITLE\x07note": [f"x{at} y" for at in range(PEOPLE)]} | named(RIGHT, "Q\x1b\x08"))
    built, shown = run("build", path, "-o", "report.pdf"), run("inspect", path)
    assert built.exit_code == shown.exit_code == 0
    assert not {"\x1b", "\x07", "\x08"} & set(built.output + shown.output) and "Q6" in pdf_text("report.pdf")


def test_too_many_columns_are_refused():
    path = table([map("Q{}".format, range(60_000))], np.eye(8, 60_000, dtype=int).tolist())
    result = run("build", path)
    assert result.exit_code == 2 and "may have 50,000 columns" in result.stderr


def test_inspect_shows_the_roles_and_writes_nothing():
    rows = [[*row, total] for row, total in zip(people(CHOSEN, "x" * PEOPLE), RIGHT.sum(axis=1), strict=True)]
    path = table([["Quiz 3"], ["Name", "Room", *IDS, "Total"], ["KEY", "", *KEY]], rows, [["Mean", *[""] * 7, 3.1]])
    lines = [" ".join(line.split()) for line in run("inspect", path).stdout.splitlines()]
    assert lines[:5] == [
        "person - answer answer answer answer answer total",
        "1 - Quiz 3",
        "2 header Name Room Q1 Q2 Q3 Q4 Q6 Total",
        "3 key KEY B A D C B",
        f"4 person Ann Maba x {' '.join(np.delete(CHOSEN[0], 4))} {RIGHT[0].sum()}",
    ]
    assert "Later rows that are not people: 84 (summary)." in lines
    assert "The columns add up to the file's total 'Total': 80 of 80 people agree." in lines
    assert f"That gives 80 people and 6 items, with a mean total of {RIGHT.sum(axis=1).mean():.2f}." in lines
    assert list(Path().iterdir()) == [path]


def test_inspect_shows_the_table_before_its_question():
    result = run("inspect", write(named(RIGHT) | {"ELL": [0, 1] * 40}))
    assert result.exit_code == 2 and "header" in result.stdout and "--ignore ELL" in result.stderr


def test_inspect_says_what_a_table_of_parameters_holds():
    assert "2 2pl" in run("inspect", save("p.csv", "id,a,b\nx,1.2,0.31\ny,0.87,-1.2")).stdout
    done("inspect", save("bank.yaml", "- {id: x, b: 0}"))
