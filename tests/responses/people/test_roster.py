"""The roster holds each person's id as it is in the file, and no other result holds any id."""

import logging
import pickle

import exports
import pytest
from exports import EXPORTS, MOODLE, STATISTICAL_FILES, as_csv, quiz
from grouped_tables import ITEMS, MARKS, PEOPLE, cycled, long, marks, read, refusal, wide
from helpers import save

from icc_report import analyze, calibrate

NUMBERS = [f"{at:03}" for at in range(PEOPLE)]
ADDRESSES = [f"p{at}@example.org" for at in range(PEOPLE)]
FIRST, LAST = ([f"{part}{chr(97 + at // 26)}{chr(97 + at % 26)}" for at in range(PEOPLE)] for part in ("Jo", "Mc"))
NAMES = [f"{first} {last}" for first, last in zip(FIRST, LAST, strict=True)]
COUNTED = [str(at + 1) for at in range(PEOPLE)]
IDS = {
    "moodle": lambda attempt: attempt.email,
    "canvas": lambda attempt: f"user{attempt.person}",
    "new": lambda attempt: f"user{attempt.person}",
    "blackboard": lambda attempt: f"user{attempt.person}",
    "google": lambda attempt: attempt.email,
    "microsoft": lambda attempt: attempt.email,
    "gradescope": lambda attempt: str(7000 + attempt.person),
    "zipgrade": lambda attempt: str(400 + attempt.person),
    "qualtrics": lambda attempt: attempt.email,
    "wjx": lambda attempt: str(exports.PEOPLE - attempt.person),
}


def ids(table, **options):
    roster = read(table, **options).roster
    return [person for person, at in zip(roster.ids, roster.places, strict=True) if at >= 0]


@pytest.mark.parametrize("saver", ["csv", "totals", "pandas"])
@pytest.mark.parametrize("name", EXPORTS)
def test_each_export_gives_its_people_with_their_own_marks(name, saver):
    layout = EXPORTS[name]
    truth = layout.truth()
    data = read(exports.SAVERS[saver](layout.file, layout.rows(truth)))
    earned = list(zip(*marks(data).values(), strict=True))
    rows = zip(data.roster.ids, data.roster.places, strict=True)
    found = [(person, list(earned[at])) for person, at in rows if at >= 0]
    assert not data.questions
    expected = [(IDS[name.split("-")[0]](attempt), attempt.marks) for attempt in truth.first]
    assert found == (expected[::-1] if "blackboard" in name else expected)


@pytest.mark.parametrize("language", MOODLE)
def test_moodle_in_each_language_with_addresses_and_without(language):
    truth = quiz()
    rows = exports.moodle_grades(truth, language)
    assert ids(rows) == [attempt.email for attempt in truth.first]
    name = "Family{0} Given{0}" if language in ("zh", "ja") else "Given{0} Family{0}"
    assert ids([row[:2] + row[3:] for row in rows]) == [name.format(attempt.person) for attempt in truth.first]


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"Name": NAMES, "E-mail": ADDRESSES, "Student No.": NUMBERS}, NUMBERS),
        ({"Name": NAMES, "E-mail": ADDRESSES, "Student No.": cycled("")}, ADDRESSES),
        ({"email": ADDRESSES, "pupil": NUMBERS}, NUMBERS),
        ({"pupil": NAMES, "email": ADDRESSES}, ADDRESSES),
        ({"Surname": LAST, "First name": FIRST}, NAMES),
        ({"序号": COUNTED, "姓名": NAMES}, NAMES),
        ({"": NAMES}, NAMES),
        ({"subject": cycled("maths", "art"), "teacher": NAMES}, COUNTED),
    ],
)
def test_the_header_shows_the_ids(columns, expected):
    assert ids(wide(**columns)) == expected


def test_an_item_is_never_the_id():
    table = wide(name=cycled(*range(40)))
    assert ids(table, items=["name", "Q*"]) == COUNTED


@pytest.mark.parametrize("people", [NUMBERS, NAMES])
@pytest.mark.parametrize("footnote", ["* absent", "Marked by the head of the department"])
def test_absent_people_are_listed_and_other_rows_are_not(people, footnote):
    table, nothing = wide(id=people), [""] * 6
    table[3][1:] = table[-1][1:] = nothing
    table += [[footnote, *nothing]]
    table.insert(1, ["Out of", *[1] * 6])
    roster = read(table).roster
    assert list(roster.ids) == people
    assert roster.places.tolist() == [0, 1, -1, *range(2, PEOPLE - 2), -1]


def test_the_column_that_is_named_is_not_an_item():
    codes = [f"{at}/2026" for at in range(PEOPLE)]
    data = read(wide(id=NUMBERS, Q7=codes), person="q7")
    assert (list(data.roster.ids), list(data.items)) == (codes, ITEMS)
    assert [note.names for note in data.record.notes] == [("id",)]
    assert "--person 'di' matches no column" in refusal(wide(id=NUMBERS), person="di")


def test_a_long_table():
    table, people = long(lambda at, n: ADDRESSES[at]), [f"P{at}" for at in range(PEOPLE)]
    table[0][1] = "email"
    assert ids(table) == people
    assert ids(table, person="email") == ADDRESSES
    table[0][:2] = "Prüfling", "Post"
    assert ids(table, person="prüfling") == people


def test_tables_without_a_header_and_answer_strings():
    strings = ["".join(map(str, row)) for row in MARKS]
    pairs = list(zip(NUMBERS, strings, strict=True))
    assert ids([[name, *row] for name, row in zip(NAMES, MARKS, strict=True)]) == NAMES
    assert ids(MARKS) == COUNTED
    assert ids(save("scan.dat", "".join(f"{number}  {text}\n" for number, text in pairs))) == NUMBERS
    assert ids([["sheet", "answers"], *pairs]) == NUMBERS
    assert ids([[text] for text in strings]) == COUNTED


def test_json_lines_with_a_subject_that_has_no_responses():
    truth = quiz(weights=[1])
    roster = read(save("runs.jsonlines", '{"subject_id": 7, "responses": {}}\n' + exports.json_lines(truth))).roster
    assert list(roster.ids) == ["7", *(attempt.name for attempt in truth.first)]
    assert roster.places.tolist() == list(range(-1, exports.PEOPLE))


def test_spss():
    assert ids(STATISTICAL_FILES / "survey.sav") == [attempt.name for attempt in exports.survey(4).first]


def test_ids_stay_in_the_roster_and_wait_until_they_are_wanted(caplog):
    caplog.set_level(logging.DEBUG, "icc_report")
    data = read(as_csv("answers", wide(email=ADDRESSES)))
    analysis = analyze(calibrate(data), responses=data)
    assert "ids" not in vars(data.roster)
    assert "example.org" not in f"{data!r} {data.roster!r} {caplog.text} {pickle.dumps(analysis)!r}"
    assert list(pickle.loads(pickle.dumps(data)).roster.ids) == ADDRESSES
