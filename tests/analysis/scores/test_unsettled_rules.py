"""Nobody is graded by a rule that the file contradicts or leaves open."""

import re
from pathlib import Path

import exports
import numpy as np
import pytest
from helpers import csv_rows, done, run, save
from plain_tables import named, simulated, write

RIGHT = simulated(1, 80, 8)
WEIGHTS = np.array([1, 1, 1, 1, 1, 1, 5, 5])
HALF = ("--cut", "pass=50%")


def column(name):
    return [row[name] for row in csv_rows("scores.csv")]


def numbers(name):
    return [float(cell) for cell in column(name)]


def test_a_total_that_weights_the_items_is_a_question():
    path = write(named(RIGHT) | {"Total": RIGHT @ WEIGHTS})
    for command in ("score", "build"):
        result = run(command, path, *HALF)
        assert result.exit_code == 2 and "5 for Q7, Q8" in result.stderr and "--ignore Total" in result.stderr
    done("score", path, *HALF, "--key", save("key.csv", "id,points\nQ7,5\nQ8,5"))
    assert numbers("total") == list(RIGHT @ WEIGHTS)
    assert column("level").count("pass") == (RIGHT @ WEIGHTS >= 8).sum()
    done("score", path, *HALF, "--map", "total=Total", "--ignore", "Total")
    assert numbers("total") == list(RIGHT.sum(axis=1))


def test_a_bank_without_the_totals_weights_is_a_question():
    path = write(named(RIGHT) | {"Total": RIGHT @ WEIGHTS})
    done("calibrate", path, "-o", "plain.yaml")
    assert "5 for Q7, Q8" in run("score", "plain.yaml", "--responses", path).stderr
    done("calibrate", path, "--key", save("key.csv", "id,points\nQ7,5\nQ8,5"), "-o", "weighted.yaml")
    done("score", "weighted.yaml", "--responses", path)
    assert numbers("total") == list(RIGHT @ WEIGHTS)


def test_options_that_a_row_of_maximums_weights_need_no_question():
    people = {"name": [f"Person {at}" for at in range(80)]}
    table = people | named(np.where(RIGHT, "A", "B")) | {"Total": RIGHT @ WEIGHTS}
    done("score", write(table, ["KEY", *"A" * 8, ""], ["Out of", *WEIGHTS, 16]), *HALF)
    assert numbers("total") == list(RIGHT @ WEIGHTS)


def with_five_blanks(blank=""):
    table = simulated(1, 80, 10).astype(object)
    table[0] = [1] * 5 + [0] * 5
    totals = table.sum(axis=1)
    table[0, 5:] = blank
    return named(table), totals


@pytest.mark.parametrize(
    ("options", "percent", "status"),
    [((), "", "incomplete"), (("--blank", "wrong"), "50", "scored"), (("--blank", "missing"), "100", "scored")],
)
def test_blanks_give_no_percent_until_their_meaning_is_stated(options, percent, status):
    result = done("score", write(with_five_blanks()[0]), *options)
    assert (column("total")[0], column("percent")[0], column("status")[0]) == ("5", percent, status)
    assert set(column("status")[1:]) == {"scored"} and all(column("theta"))
    assert ("--blank wrong" in result.stderr) == (not options)


@pytest.mark.parametrize("blank", ["", "-", "\u2013"])
def test_a_dash_beside_a_total_is_asked_about_like_an_empty_cell(blank):
    columns, totals = with_five_blanks(blank)
    message = run("score", write(columns | {"Total": totals})).stderr
    wrong, missing = (line for line in message.splitlines() if "That gives" in line)
    assert "not given" not in wrong and "Answers that count as not given: 5" in missing


def bank_without_two_items():
    """Calibrate with a pass mark of 5 of 8, and delete Q1 and Q2 from the bank."""
    done("calibrate", write(named(RIGHT)), "--cut", "pass=5", "-o", "bank.yaml")
    text, count = re.subn(r"- \{?id: Q[12]\b.*\n(  .*\n)*", "", Path("bank.yaml").read_text("utf-8"))
    assert count == 2
    return save("edited.yaml", text)


def test_a_total_that_was_set_with_deleted_items_is_a_question():
    bank = bank_without_two_items()
    path = write({name: cells for name, cells in named(RIGHT).items() if name not in ("Q1", "Q2")})
    for arguments in (
        ["score", bank, "--responses", path],
        ["calibrate", path, "--key", bank, "-o", "new.yaml"],
        ["calibrate", path, "--anchor", bank, "-o", "new.yaml"],
    ):
        result = run(*arguments)
        assert result.exit_code == 2 and "no longer has: Q1, Q2" in result.stderr
    save(bank, bank.read_text("utf-8").replace("{total: 5}", "{total: 4, without: [Q1, Q2]}"))
    done("score", bank, "--responses", path)
    assert column("level").count("pass") == (RIGHT[:, 2:].sum(axis=1) >= 4).sum()


def test_a_report_gives_no_pass_rate_if_nobody_has_a_level():
    done("build", bank_without_two_items(), "--responses", write(named(RIGHT)), "-o", "report.txt")
    text = " ".join(Path("report.txt").read_text("utf-8").split())
    assert "Nobody could be given a level" in text
    assert "Observed at or above" not in text and "Levels reached" not in text


def test_ignoring_the_columns_of_deleted_items_does_not_keep_the_total():
    arguments = ["score", bank_without_two_items(), "--responses", write(named(RIGHT))]
    assert "never counted" not in run(*arguments).stderr
    assert "no longer has: Q1, Q2" in run(*arguments, "--ignore", "Q[12]").stderr
    done(*arguments, "--cut", "pass=4")


def half_marked():
    """The essays of persons 30 to 39 have no mark yet, and the tool writes 0 for them."""
    essay = exports.Question("Essay", "", 10)
    return exports.quiz().with_question(
        essay, lambda each: (each.own_words, (each.person < 30) * (10 - each.person % 5))
    )


def test_canvas_zeros_for_written_answers_are_a_question():
    path = exports.as_csv("quiz", exports.canvas(half_marked()))
    done("build", path)
    result = run("score", path)
    assert result.exit_code == 2 and "have a mark of 0: 10, in Q7" in result.stderr and "--valid 0" in result.stderr
    done("score", path, "--key", save("key.csv", "id,status\nQ7,dropped"))
    done("score", path, "--valid", "0")
    assert column("status").count("scored") == 40
    done("calibrate", path, "--valid", "0", "-o", "bank.yaml")
    assert run("score", "bank.yaml", "--responses", path).exit_code == 2  # the next file may be half marked


def test_new_quizzes_says_which_answers_are_graded():
    rows = exports.new_quizzes(half_marked())
    for row in rows[1:]:
        if row[1] >= 335:
            row[-3] = "Pending"
    done("score", exports.as_csv("quiz", rows), *HALF)
    unmarked = [row for row in csv_rows("scores.csv") if row["status"] == "unmarked"]
    assert {row["Name"] for row in unmarked} == {f"Person {n}" for n in range(35, 40)}
    assert not any(row["level"] for row in unmarked)


def test_the_total_needed_is_of_the_items_that_counted():
    done("calibrate", write(named(RIGHT)), *HALF, "-o", "bank.yaml")
    result = done("score", "bank.yaml", "--responses", write(named(RIGHT)), "--ignore", "Q[12]")
    assert "Total needed, of 6: pass 3." in result.stderr


def test_moodle_responses_of_a_tiny_class_ask_for_the_points():
    truth = exports.quiz(people=5)
    path = exports.as_csv("quiz", exports.moodle_responses(truth))
    assert "columns id and points" in run("score", path).stderr
    points = "".join(f"Q{n},{each.maximum}\n" for n, each in enumerate(truth.questions, 1))
    done("score", path, "--key", save("key.csv", f"id,points\n{points}"))
    assert [float(cell) for cell in column("total") if cell] == [each.total for each in truth.first]
