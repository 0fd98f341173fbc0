"""A percent or a level never rests on the highest mark earned where the test's maximum says otherwise."""

import exports
import pytest
from exports import Question, as_csv, quiz
from helpers import csv_rows, done, run, save

HALF = ("--cut", "pass=50%")


def with_essay(truth, stem="Essay", best=4):
    return truth.with_question(Question(stem, "", 10), lambda attempt: (attempt.own_words, attempt.person % (best + 1)))


def sheet(truth, total="Total"):
    header = ["name", *(f"Q{n}" for n in truth.numbers), total]
    return [header, *([each.name, *each.marks, each.total] for each in truth.first)]


def assert_graded(truth, rows, *options):
    """Check each percent and level against the questions' true full marks."""
    done("score", as_csv("quiz", rows), *HALF, *options)
    found = [row for row in csv_rows("scores.csv") if row["status"] == "scored"]
    for row, attempt in zip(found, truth.first, strict=True):
        most = sum(question.maximum for question, _, _ in exports.drawn(truth, attempt))
        assert float(row["percent"]) == pytest.approx(100 * attempt.total / most, abs=1e-4)
        assert (row["level"] == "pass") == (2 * attempt.total >= most)


@pytest.mark.parametrize(
    "write",
    [
        exports.new_quizzes,
        exports.zipgrade,
        lambda truth: sheet(truth, "Total /18"),
        lambda truth: sheet(truth, "Score out of 18"),
        lambda truth: sheet(truth, "Total (18)"),
        lambda truth: sheet(truth, "TOTAL_18"),
        lambda truth: sheet(truth, "总分（18）"),
    ],
)
def test_the_only_essay_is_worth_the_rest_of_the_maximum(write):
    truth = with_essay(quiz(weights=[1, 2, 1]))
    assert_graded(truth, write(truth))


def test_a_question_that_nobody_got_right_is_worth_the_rest():
    truth = quiz(options="ABCD").with_question(Question("Hard", "A", 5), lambda attempt: ("B", 0))
    assert_graded(truth, exports.zipgrade(truth))


def test_a_question_for_which_the_maximum_leaves_nothing_does_not_count():
    truth = quiz().with_question(Question("Was it fun?", "", 0), lambda attempt: ("AB"[attempt.person % 2], 0))
    assert_graded(truth, exports.new_quizzes(truth))


def test_essays_whose_highest_marks_reach_the_maximum_need_no_question():
    truth = with_essay(with_essay(quiz(), best=10), "Another essay", best=10)
    assert_graded(truth, exports.new_quizzes(truth))


def test_two_essays_that_fall_short_of_the_maximum_are_a_question():
    truth = with_essay(with_essay(quiz()), "Another essay")
    path = as_csv("quiz", exports.new_quizzes(truth))
    message = run("score", path).stderr
    assert "28.5 marks can be earned" in message and "add up to 16.5" in message and "Q7, Q8" in message
    assert_graded(truth, exports.new_quizzes(truth), "--key", save("key.csv", "id,out_of\nQ7,10"))
    done("score", path, "--ignore", "PointsPossible")


def test_an_ignored_question_leaves_the_essay_its_full_mark():
    done("score", as_csv("quiz", exports.new_quizzes(with_essay(quiz()))), "--ignore", "Q1")
    assert {row["maximum"] for row in csv_rows("scores.csv")} == {"", "17.5"}


def test_a_percentage_needs_the_full_marks_if_an_export_has_no_maximum():
    truth, write = with_essay(quiz()), exports.microsoft_quiz
    path = as_csv("quiz", write(truth))
    message = run("score", path, *HALF).stderr
    assert "does not show the full marks of Q7." in message and "--cut pass=6.25" in message
    done("score", path, "--cut", "pass=6.25")
    assert_graded(truth, write(truth), "--key", save("key.csv", "id,out_of\nQ7,10"))


def test_a_keys_out_of_gives_a_plain_table_its_full_mark():
    truth = with_essay(quiz())
    assert_graded(truth, sheet(truth), "--key", save("key.csv", "id,out_of\nQ7,10"))


@pytest.mark.parametrize("write", [exports.microsoft_quiz, sheet])
def test_right_or_wrong_marks_show_their_full_marks(write):
    assert_graded(quiz(), write(quiz()))


def test_a_percentage_needs_the_full_mark_of_an_essay_in_a_plain_table():
    truth = with_essay(quiz(), best=8)
    assert "does not show the full marks of Q7." in run("score", as_csv("quiz", sheet(truth)), *HALF).stderr
    assert_graded(truth, sheet(truth), "--key", save("key.csv", "id,out_of\nQ7,10"))


def test_a_row_of_marks_after_slashes_gives_the_full_marks():
    truth = with_essay(quiz(weights=[1]))
    header, *people = sheet(truth)
    assert_graded(truth, [header, ["", *["/1"] * 6, "/10", "/16"], *people])


@pytest.mark.parametrize(("weight", "points", "maximum"), [(1, "", 18), (2, "Q7,20", 28)])
def test_a_weighted_total_gives_the_essay_the_rest_of_its_maximum(weight, points, maximum):
    truth = with_essay(quiz(weights=[1]))
    header, *people = sheet(truth, f"Total /{maximum}")
    people = [[*row[:-1], row[-1] + row[1] + row[2] + (weight - 1) * row[7]] for row in people]
    key = save("key.csv", f"id,points\nQ1,2\nQ2,2\n{points}")
    done("score", as_csv("quiz", [header, *people]), "--key", key)
    found = [(float(row["total"]), float(row["maximum"])) for row in csv_rows("scores.csv")]
    assert found == [(row[-1], maximum) for row in people]
