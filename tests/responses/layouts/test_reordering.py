"""Test versions with shuffled questions or options are put back into one order."""

import random
from collections import Counter

import exports
import pytest
from helpers import csv_rows, done, run, save

from icc_report import IccReportError, Responses, read_responses

IDS = [f"Q{number}" for number in range(1, 13)]
RANDOM = random.Random(3)
KEYS = RANDOM.choices("ABCD", k=12)
POSITIONS = {"A": list(range(12)), "B": RANDOM.sample(range(12), 12), "C": RANDOM.sample(range(12), 12)}
OPTIONS = {name: ["ABCD" if name == "A" else "".join(RANDOM.sample("ABCD", 4)) for _ in IDS] for name in POSITIONS}
# What each person meant, by the labels of version A. The questions get harder.
MEANT = [
    [key if RANDOM.random() > at / 12 else RANDOM.choice("ABCD") for at, key in enumerate(KEYS)] for _ in range(240)
]
MARKS = {name: [int(row[at] == KEYS[at]) for row in MEANT] for at, name in enumerate(IDS)}


def as_printed(version, answers):
    printed = {POSITIONS[version][at]: "ABCD"[OPTIONS[version][at].index(answer)] for at, answer in enumerate(answers)}
    return [printed[position] for position in range(12)]


def scan(with_keys=True, versions="ABC" * 80):
    keys = [["KEY", name, *as_printed(name, KEYS)] for name in POSITIONS if with_keys]
    people = [
        [f"S{at:04}", name, *as_printed(name if name in POSITIONS else "A", MEANT[at])]
        for at, name in enumerate(versions)
    ]
    exports.as_csv("scan", [["StudentID", "Version", *IDS], *keys, *people])
    return "scan.csv"


def order(options=False, versions="BC", **others):
    columns = {"id": IDS} | {f"position {name}": [position + 1 for position in POSITIONS[name]] for name in versions}
    columns |= {f"options {name}": OPTIONS[name] for name in versions if options} | others
    exports.as_csv("order", [list(columns), *map(list, zip(*columns.values(), strict=True))])
    return "order.csv"


def marks(file, key):
    return {name: each.marks().tolist() for name, each in read_responses(Responses(file, key=key)).items.items()}


def test_the_question_says_how_to_give_the_order():
    asked = run("calibrate", scan(), "-o", "bank.yaml")
    assert asked.exit_code == 2 and "Give --key a table with the columns id and 'position B'" in asked.output


def test_versions_are_one_analysis_whose_options_are_not_pooled_without_their_order():
    assert marks(scan(), order()) == MARKS
    assert not any(each.choices for each in read_responses(Responses(scan(), key=order())).items.values())


@pytest.mark.parametrize("with_keys", [True, False])
def test_options_are_analysed_by_their_usual_labels(with_keys):
    key = order(options=True) if with_keys else order(options=True, key=KEYS)
    assert marks(scan(with_keys), key) == MARKS
    choices = read_responses(Responses("scan.csv", key=key)).items["Q9"].choices
    assert Counter(choices.labels[at] for at in choices.chosen) == Counter(row[8] for row in MEANT)


def test_a_regrade_applies_to_every_version():
    found = marks(scan(), [order(options=True), save("regrade.csv", 'id,key\nQ9,"A, B"\n')])
    assert found == MARKS | {"Q9": [int(row[8] in "AB") for row in MEANT]}


def test_a_regrade_is_refused_if_the_order_of_the_options_is_not_known():
    with pytest.raises(IccReportError, match="cannot apply to Q9, as each version has its own key"):
        marks(scan(), [order(), save("regrade.csv", "id,key\nQ9,B\n")])


def test_questions_may_have_names_of_their_own():
    names = [f"cell-{letter}" for letter in "abcdefghijkl"]
    assert marks(scan(), order(versions="ABC", id=names)) == dict(zip(names, MARKS.values(), strict=True))


def test_a_saved_bank_needs_the_order_again():
    calibrated = done("calibrate", scan(False), "--key", order(options=True, key=KEYS), "-o", "bank.yaml")
    assert calibrated.output.strip().endswith("--key order.csv")
    command = ("score", "bank.yaml", "--responses", "scan.csv", "-o", "scores.csv")
    assert "What is the order here?" in run(*command).output
    done(*command, "--key", "order.csv")
    assert [int(row["total"]) for row in csv_rows("scores.csv")] == list(map(sum, zip(*MARKS.values(), strict=True)))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"position B": [1, *range(1, 12)]}, "several questions at Q1 in version B"),
        ({"position B": range(2, 14)}, "the question '13', which has no column"),
        ({"position B": range(12, 0, -1)}, "The key's order is wrong"),
        ({"versions": "B"}, "no order for the version"),
        ({"options": True, "options B": ["ABCD"] * 12}, "keys name different options"),
        ({"options B": ["ABBD"] * 12}, "must have each label once"),
    ],
)
def test_a_wrong_table_is_not_used(changes, message):
    with pytest.raises(IccReportError, match=message):
        marks(scan(), order(**changes))


def test_nobodys_version_is_guessed():
    with pytest.raises(IccReportError, match=r"scan\.csv:241: The key gives no order for the version ''"):
        marks(scan(False, [*"ABC" * 79, "A", "B", ""]), order(options=True, key=KEYS))
