"""A number in a header is the item's full mark if it is one, however it is typed, and otherwise changes no mark."""

import json

import numpy as np
import pytest
from exports import as_csv
from helpers import csv_rows, done, run, save

RNG = np.random.default_rng(3)
CHANCE = 1 / (1 + np.exp(-RNG.normal(size=(60, 1))))
FULL = [5, 5, 4, 10, 6, 20]
MARKS = RNG.binomial([5, 4, 4, 8, 6, 9], CHANCE)  # nobody earns the full mark on three items
RIGHT = RNG.binomial([1] * 6, CHANCE)


def sheet(headers, cells):
    return as_csv("sheet", [["Student", *headers], *([f"S{n}", *row] for n, row in enumerate(cells.tolist()))])


def headed(form, numbers=FULL):
    return [form.format(position, number) for position, number in enumerate(numbers, 1)]


def assert_out_of(maximum, marks, path, *options):
    done("score", path, *options)
    found = [(float(row["total"]), float(row["maximum"])) for row in csv_rows("scores.csv")]
    assert found == [(sum(row), maximum) for row in marks.tolist()]


@pytest.mark.parametrize(
    "form",
    [
        "Q{} ({} marks)",
        "Q{} ({} MARKS)",
        "Q{} [{}.0 pts]",
        "Q{}(a) ({} Punkte)",
        "第{}题（{}分）",
        "Q{} (Max: {})",
        "Why does case {} fail? ({} points)",
        "Q{} /{}",
        "Question {} / {}",
        "{} / {}",
        "Q{} ({})",
        "Q{} [{}]",
        "Q{}/{}",
        "Q{} (out of {})",
        "Q{} out of {}",
        "Q{} - {} marks",
    ],
)
def test_a_header_gives_the_full_mark(form):
    assert_out_of(sum(FULL), MARKS, sheet(headed(form), MARKS))


def test_a_code_for_a_missing_mark_does_not_hide_the_full_marks():
    coded, marks = MARKS.copy(), MARKS.copy()
    coded[range(6), range(6)], marks[range(6), range(6)] = 99, 0
    done("score", sheet(headed("Q{} ({})"), coded), "--missing", "99")
    found = [(float(row["total"]), float(row["maximum"])) for row in csv_rows("scores.csv")]
    not_given = [*FULL, *[0] * 54]
    assert found == [(sum(row), sum(FULL) - full) for row, full in zip(marks.tolist(), not_given, strict=True)]


@pytest.mark.parametrize(
    ("name", "ending"), [("Q{} ({})", ""), ("Q{} ({} Marks)", ""), ("请解释第{}个实验的结果", "({}分)")]
)
def test_a_bank_whose_scores_stop_below_the_full_marks_still_scores_the_sheet(name, ending):
    """Version 0.2.0 wrote such banks: the ids are the headers, and the scores end at the highest mark earned."""
    tops = MARKS.max(axis=0).tolist()
    items = [
        {"id": header, "model": "gpcm", "a": 1, "steps": np.linspace(-1, 1, top).tolist()}
        for header, top in zip(headed(name), tops, strict=True)
    ]
    bank = save("bank.yaml", json.dumps({"items": items}, ensure_ascii=False))
    renamed = [item | {"id": f"Q{n}"} for n, item in enumerate(items, 1)]
    plain = save("plain.yaml", json.dumps({"items": renamed}))
    done("score", plain, "--responses", sheet(headed("Q{}"), MARKS), "-o", "plain.csv")
    assert_out_of(sum(FULL), MARKS, bank, "--responses", sheet(headed(name + ending), MARKS))
    assert [row["theta"] for row in csv_rows("scores.csv")] == [row["theta"] for row in csv_rows("plain.csv")]


@pytest.mark.parametrize(
    ("form", "in_the_bank", "key"),
    [
        ("Q{} ({} marks)", {}, "id,points\nQ2,10"),
        ("Q{} ({} marks)", {"points": 10}, ""),
        ("Q{}", {}, "id,points,out_of\nQ2,10,5"),
    ],
)
def test_new_points_keep_theta_if_the_scores_stop_below_the_full_mark(form, in_the_bank, key):
    """Q2 is out of 5 and has the scores 0 to 4. With 10 points, each of its marks counts twice."""
    items = [
        {"id": f"Q{n}", "model": "gpcm", "a": 1, "steps": np.linspace(-1, 1, top).tolist()}
        for n, top in enumerate(MARKS.max(axis=0).tolist(), 1)
    ]
    path = sheet(headed(form), MARKS)
    done("score", save("plain.yaml", json.dumps({"items": items})), "--responses", path, "-o", "plain.csv")
    items[1] |= in_the_bank
    options = ["--key", save("key.csv", key)] if key else []
    done("score", save("bank.yaml", json.dumps({"items": items})), "--responses", path, *options)
    rows = csv_rows("scores.csv")
    assert [float(row["total"]) for row in rows] == (MARKS.sum(axis=1) + MARKS[:, 1]).tolist()
    assert [row["theta"] for row in rows] == [row["theta"] for row in csv_rows("plain.csv")]


@pytest.mark.parametrize(
    "headers",
    [
        headed("Q{} ({})", [12, 7, 31, 1, 2, 18]),
        ["Q1 (1)", "Q1 (2)", "Q2 (1)", "Q3 (1)", "Q4 (1)", "Q5 (1)"],
        headed("Question {} points"),
    ],
)
def test_another_number_in_a_header_is_not_a_full_mark(headers):
    assert_out_of(6, RIGHT, sheet(headers, RIGHT))


def test_chosen_options_are_asked_about_though_headers_give_the_number_of_options():
    options = np.random.default_rng(4).integers(1, 5, RIGHT.shape)
    assert "--cells options" in run("score", sheet(headed("Q{} ({})", [4] * 6), options)).stderr


def test_extra_spaces_do_not_turn_a_division_into_a_full_mark():
    questions = [f"What is {n}0  /\N{NO-BREAK SPACE}5" for n in range(1, 7)]
    assert_out_of(6, RIGHT, sheet(questions, RIGHT))


def test_a_question_that_ends_in_a_division_is_worth_one_mark():
    questions = ["What is 20 / 5", "Simplify 2x + x / 3", "What is 12 / 4", "Compute 4 / 2", "1 + 1", "What is 6 / 2"]
    key = save("key.csv", "id,key\n" + "".join(f"{question},A\n" for question in questions))
    assert_out_of(6, RIGHT, sheet(questions, np.where(RIGHT, "A", "B")), "--key", key)
