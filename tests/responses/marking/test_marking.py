"""Marks follow the rules of the bank and the keys, and the user is asked about an ambiguous rule."""

from dataclasses import replace

import exports
import numpy as np
import pytest
from exports import Truth, as_csv, quiz
from helpers import BUILT_IN, save
from plain_tables import named, simulated, write

from icc_report import (
    IccReportError,
    QuestionError,
    Responses,
    calibrate,
    load_bank,
    make_bank,
    read_responses,
    score,
    write_bank,
)

RIGHT = simulated(1, 120)
KEYS = list("BADCAB")
LETTERS = np.where(RIGHT == 1, KEYS, np.random.default_rng(4).choice(list("ABCD"), RIGHT.shape))
KEY = "id,key\n" + "".join(f"Q{number},{key}\n" for number, key in enumerate(KEYS, 1))
MARKED = LETTERS == KEYS


def files(*texts):
    return [save(f"key{at}.{'yaml' if text.startswith('-') else 'csv'}", text) for at, text in enumerate(texts)]


def read(table, *keys, bank=None, **options):
    return read_responses(Responses(table, key=files(*keys), **options), bank, plugins=BUILT_IN)


def marks(data, name):
    return data.items[name].marks().tolist()


def totals(table, *keys, bank=None, **options):
    data = read(table, *keys, bank=bank, **options)
    return score(bank or calibrate(data), data).columns["total"].tolist()


def stop(table, *keys, **options):
    with pytest.raises(IccReportError) as caught:
        totals(table, *keys, **options)
    return str(caught.value)


def saved(bank):
    write_bank(bank, "bank.yaml")
    return load_bank("bank.yaml", plugins=BUILT_IN)


@pytest.mark.parametrize(
    "rule", ["id,key\nQ1,B\nQ1,c", 'id,key\nQ1,"B, C"', "id,key\nq 1,B or C", "- {id: Q1, key: [B, C]}"]
)
def test_a_later_key_accepts_either_of_two_answers(rule):
    data = read(named(LETTERS), KEY, rule)
    assert marks(data, "Q1") == np.isin(LETTERS[:, 0], ["B", "C"]).tolist()
    assert marks(data, "Q2") == MARKED[:, 1].tolist() and marks(data.before, "Q1") == MARKED[:, 0].tolist()


def with_ticks(count):
    table = LETTERS.astype("U4")
    table[:count, 0] = np.resize(["B,C", "cb", "B C", "A,B"], count)
    return table


def test_a_plus_means_that_both_are_needed():
    expected = [1, 1, 1, 0] * 10 + [0] * 80
    assert marks(read(named(with_ticks(40)), KEY, "id,key\nQ1,B+C"), "Q1") == expected
    bank = saved(calibrate(read(named(with_ticks(40)), KEY, "- {id: Q1, key: b+c, options: [w, x, y, z]}")))
    assert marks(read(named(with_ticks(40)[:2]), bank=bank), "Q1") == [1, 1]


def test_a_comma_never_comes_to_mean_both():
    rule, table = 'id,key\nQ1,"B, C"', with_ticks(40)
    assert "B+C" in stop(named(table), KEY, rule)
    bank = saved(calibrate(read(named(table), KEY, rule, valid="B, C")))
    assert marks(read(named(table), bank=bank), "Q1") == np.isin(table[:, 0], ["B", "C"]).tolist()


def test_letter_case_counts_in_a_genotype_and_is_asked_about_in_a_symbol():
    table = LETTERS.astype("U2")
    table[:, 0] = np.resize(["Aa", "AA", "aa"], 120)
    assert marks(read(named(table), KEY, "id,key\nQ1,Aa"), "Q1") == [1, 0, 0] * 40
    table[:, 0] = np.resize(["Co", "CO", "Cu"], 120)
    assert "'Co', and the answer 'CO'" in stop(named(table), KEY, "id,key\nQ1,Co")
    listed = KEY.replace("Q1,B\n", ""), "- {id: Q1, key: Co, options: [Co, CO, Cu]}"
    assert marks(read(named(table), *listed), "Q1") == [1, 0, 0] * 40


@pytest.mark.parametrize("key", ["E", "B and C", "B/C"])
def test_a_key_that_nobody_gave_is_a_question(key):
    assert f"Nobody gave item Q1's key, '{key}'" in stop(named(LETTERS), KEY, f"id,key\nQ1,{key}")
    assert totals(named(LETTERS), KEY, f"id,key\nQ1,{key}", valid=key) == MARKED[:, 1:].sum(axis=1).tolist()


def test_a_column_that_the_key_lacks_is_a_question():
    short = KEY.replace("Q6,B\n", "")
    assert "look like items, but are not in the key: Q6" in stop(named(LETTERS), short)
    assert totals(named(LETTERS), short, ignore="Q6") == MARKED[:, :5].sum(axis=1).tolist()


@pytest.mark.parametrize("rule", ["id,weight\nQ1,2\nQ2,2", "id,key,weight,note\nQ1,B,2,see minutes"])
def test_a_column_of_the_key_that_would_be_ignored_is_a_question(rule):
    assert "are not recognised: 'weight'." in stop(named(LETTERS), KEY, rule)
    assert totals(named(LETTERS), KEY, rule, ignore="weight") == MARKED.sum(axis=1).tolist()


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("id,status\nQ16,dropped", "Q16, which is not an item"),
        ("id,status\nQ1,void", "credited"),
        ("id,points\nQ1,2\nQ1,3", "a different value for points in an earlier row"),
        ("id,points\nQ1,-2", "points is -2"),
    ],
)
def test_a_mistaken_rule_is_refused(rule, words):
    assert words in stop(named(LETTERS), KEY, rule)
    rule += "\nQ2,"
    assert words in stop(named(LETTERS), rule.replace("Q2,", "Q2,dropped" * ("Q16" in rule)), bank=bank_of_letters())


def bank_of_letters():
    return calibrate(read(named(LETTERS), KEY))


@pytest.mark.parametrize("misspelt", ["Belonging.", "Belongin"])
def test_a_misspelt_scale_name_is_a_question(misspelt):
    book = "id,scale\n" + "".join(f"Q{n},{misspelt if n == 3 else 'Belonging'}\n" for n in range(1, 7))
    assert f"a scale '{misspelt}', which may be a misspelling of 'Belonging'" in stop(named(simulated(4) + 1), book)


def test_scales_may_differ_by_a_number_or_a_letter():
    book = "id,scale\n" + "".join(f"Q{n},Section {'A' if n < 6 else 'B'}\n" for n in range(1, 7))
    assert len(read(named(simulated(4) + 1), book).content.scales) == 2


POINTS = [2, 1, 1, 0.5, 3, 1]
WEIGHTS = "id,points\n" + "".join(f"Q{number},{points}\n" for number, points in enumerate(POINTS, 1))


@pytest.mark.parametrize(("table", "keys"), [(LETTERS, [KEY]), (MARKED.astype(int), [])])
def test_points_hold_in_a_key_in_the_bank_that_it_makes_and_against_a_bank(table, keys):
    expected = (MARKED @ POINTS).tolist()
    assert totals(named(table), *keys, WEIGHTS) == expected
    assert totals(named(table), bank=saved(calibrate(read(named(table), *keys, WEIGHTS)))) == expected
    assert totals(named(table), WEIGHTS, bank=calibrate(read(named(table), *keys))) == expected


def test_points_may_be_written_in_a_bank_and_changed_again():
    bank = make_bank([{"id": "Q1", "b": 0, "points": 3}, {"id": "Q2", "steps": [0, 1], "points": 1}], plugins=BUILT_IN)
    table = {"Q1": [1, 0, 1], "Q2": [2, 1, 0]}
    assert saved(bank) == bank and totals(table, bank=bank) == [4, 0.5, 3]
    assert totals(table, "id,points\nQ1,1", bank=bank) == [2, 0.5, 1]


def test_a_rule_for_one_item_leaves_the_other_columns_in():
    assert totals(named(RIGHT), "id,points\nQ2,4") == (RIGHT @ [1, 4, 1, 1, 1, 1]).tolist()
    path = write({"Name": [f"P{at}" for at in range(120)]} | named(LETTERS), ["KEY", *KEYS])
    assert totals(path, "id,key\nQ1,C") == (["C", *KEYS[1:]] == LETTERS).sum(axis=1).tolist()


def test_points_need_the_full_mark_of_an_item_with_partial_credit():
    sheet = simulated(4, 120)
    assert "the file does not show their full marks: Q1" in stop(named(sheet), "id,points\nQ1,10")
    assert totals(named(sheet), "id,points,out_of\nQ1,10,5") == (sheet @ [2, 1, 1, 1, 1, 1]).tolist()
    assert "what these items are worth: Q1" in stop(named(sheet), "id,status\nQ1,credited")


def test_zeros_and_ones_against_other_marks_are_a_question():
    bank = make_bank([{"id": f"Q{n}", "b": 0, "marks": [0, 2]} for n in range(1, 7)], plugins=BUILT_IN)
    assert "has the marks 0 and 2, but the file has 0 and 1" in stop(named(RIGHT), bank=bank)
    assert totals(named(2 * RIGHT), bank=bank) == (2 * RIGHT).sum(axis=1).tolist()


def test_one_person_at_the_floor_is_a_question_unless_the_bank_says_where_scores_start():
    bank = make_bank([{"id": f"Q{n}", "a": 2, "thresholds": [-1, 0, 1]} for n in range(1, 7)], plugins=BUILT_IN)
    alone = named(np.ones((1, 6), int))
    with pytest.raises(QuestionError, match="--lowest-score 1"):
        read(alone, bank=bank)
    for start in (0, 1):
        calibrated = saved(calibrate(named(simulated(3, 120) + start), "grm", plugins=BUILT_IN))
        assert totals(alone, bank=calibrated) == [6]


def test_a_bank_remembers_that_digits_are_options():
    digits = np.searchsorted(list("ABCD"), LETTERS) + 1
    bank = saved(calibrate(read(named(digits), "Q1,Q2,Q3,Q4,Q5,Q6\n2,1,4,3,1,2")))
    assert totals(named([[1, 1, 2, 2, 2, 1]]), bank=bank) == [1]


def test_one_person_may_have_every_answer_wrong():
    assert totals(named([list("ABABCD")]), bank=bank_of_letters()) == [0]


def forms_bank(**top):
    items = [{"id": f"Q{n}", "b": 0, "key": "A"} for n in range(1, 8)]
    return make_bank({"items": items, "forms": {"X": ["Q1", "Q2", "Q3", "Q4"], "Y": ["Q4", "Q5", "Q6", "Q7"]}, **top})


@pytest.mark.parametrize(
    ("answers", "form", "given"),
    [("AB.A...", "X", 4), ("...AB.A", "Y", 4), ("A......", "X", 4), ("AAAAAA.", "", 7), ("...A...", None, 1)],
)
def test_a_persons_form_follows_from_their_own_answers(answers, form, given):
    data = read(named([[cell.strip(".") for cell in answers]]), bank=forms_bank(), blank="wrong")
    assert [*data.forms.names, None][data.forms.places[0]] == form
    assert sum(each.given[0] for each in data.items.values()) == given


def test_a_column_of_forms_decides_where_the_answers_cannot():
    table = named([["", "", "", "A", "", "", ""], [*"ABAA", "", "", ""]])
    bank = forms_bank(cut_scores={"pass": "50%"}, reported={"slope": 10})
    unknown, _ = score(bank, read(table, bank=bank, blank="wrong"))
    assert unknown["status"] == "incomplete" and np.isnan([unknown[name] for name in ("percent", "reported")]).all()
    rows = score(bank, read(table | {"Form": ["y", "y"]}, bank=bank, blank="wrong"))
    assert [(row["form"], row["percent"]) for row in rows] == [("Y", 25), ("X", 75)]
    assert "Total needed on X, of 4: pass 2." in rows.summary
    rows = score(bank, read(table | {"Set": ["y", "y"]}, bank=bank, blank="wrong", columns={"version": "Set"}))
    assert [row["form"] for row in rows] == ["Y", "Y"]


def test_a_whole_key_with_a_status_still_names_the_items():
    key = KEY.replace("key", "key,status", 1).replace("Q6,B", "Q6,B,pretest")
    assert totals(named(LETTERS) | {"room": LETTERS[::-1, 0]}, key) == MARKED[:, :5].sum(axis=1).tolist()


def test_with_cut_scores_a_higher_total_never_has_a_lower_theta():
    items = [{"id": f"Q{n}", "a": 0.2 if n == 1 else 2, "b": 0, "points": 2.5 if n == 1 else 1} for n in range(1, 7)]
    bank = make_bank({"items": items, "cut_scores": {"pass": "50%"}}, plugins=BUILT_IN)
    columns = score(bank, named(RIGHT), "total").columns
    assert (np.diff(columns["theta"][np.argsort(columns["total"])]) >= 0).all()


def test_blanks_outside_the_form_need_no_question():
    table = [[*"ABAA", "", "", ""], ["", "", "", *"ABBA"]]
    assert totals(named(table), bank=forms_bank()) == [3, 2]


def test_an_answer_without_a_row_in_a_long_table_is_a_blank():
    path = save("long.csv", "person,item,answer\nx,Q1,B\nx,Q2,A\ny,Q1,B\n")
    assert marks(read(path, bank=bank_of_letters(), blank="wrong"), "Q2") == [1, 0]


def moodle(write_rows, truth, out_of):
    """Return the export of a quiz whose grade Moodle rescales, and those grades as it prints them."""
    scale = out_of / sum(question.maximum for question in truth.questions)
    questions = [replace(each, maximum=each.maximum * scale) for each in truth.questions]
    attempts = [replace(each, marks=[mark * scale for mark in each.marks]) for each in truth.first]
    return as_csv("quiz", write_rows(Truth(questions, attempts))), [round(each.total, 2) for each in attempts]


def finished(found):
    return [total for total in found if not np.isnan(total)]


@pytest.mark.parametrize("write_rows", [exports.moodle_grades, exports.moodle_responses])
@pytest.mark.parametrize(("count", "weights", "out_of"), [(30, [1], 10), (7, [1, 2, 1.5], 100), (20, [1, 2], 10)])
def test_totals_are_moodles_own_grades(write_rows, count, weights, out_of):
    path, grades = moodle(write_rows, quiz(count, 80, weights=weights), out_of)
    assert finished(totals(path)) == pytest.approx(grades, abs=0.0051)


def test_thirds_of_a_mark_add_up_to_moodles_grade():
    truth = quiz(weights=[1])
    attempts = [
        replace(
            each, marks=[mark or 1 / 3 * bool(answer) for answer, mark in zip(each.answers, each.marks, strict=True)]
        )
        for each in truth.first
    ]
    path, grades = moodle(exports.moodle_grades, replace(truth, attempts=attempts), 6)
    assert finished(totals(path)) == grades


def test_a_bank_with_moodles_rounded_marks_gives_the_exact_grades():
    path, grades = moodle(exports.moodle_grades, quiz(30, weights=[1]), 10)
    bank = make_bank([{"id": f"Q{n}", "b": 0, "marks": [0, 0.33]} for n in range(1, 31)], plugins=BUILT_IN)
    assert finished(totals(path, bank=bank)) == pytest.approx(grades, abs=0.0051)


def test_a_second_answer_in_an_export_earns_the_questions_weight():
    truth = quiz(people=80)
    path, _ = moodle(exports.moodle_responses, truth, 8.5)
    expected = [each.total + 2 * (each.answers[1] == "Amber") for each in truth.first]
    rule = "id,key\nQ2,Birch\nQ2,amber"
    assert finished(totals(path, rule)) == expected
    bank = saved(calibrate(read(path, rule)))
    assert bank.items[1].key_answers == {"birch", "amber"} and finished(totals(path, bank=bank)) == expected
    header, _unfinished, *rows = exports.moodle_responses(replace(truth, attempts=truth.first))
    alone = [totals(as_csv(f"one{at}", [header, rows[at]]), bank=bank)[0] for at in range(8)]
    assert alone == expected[:8]


def test_a_later_key_refines_a_file_that_is_named_as_its_own_key():
    rule, truth = save("rule.csv", "id,key\nQ1,C"), quiz(weights=[1], options=list("ABCD"))
    sheet = write({"Name": [f"P{at}" for at in range(120)]} | named(LETTERS), ["KEY", *KEYS])
    export = as_csv("quiz", exports.canvas(truth))
    for path, answers in [(sheet, LETTERS[:, 0]), (export, [attempt.answers[0] for attempt in truth.first])]:
        data = read_responses(Responses(path, key=[path, rule]), plugins=BUILT_IN)
        assert marks(data, "Q1") == [answer == "C" for answer in answers]


def test_a_letter_names_an_option_of_an_export_that_was_not_shuffled():
    truth = quiz(weights=[1])
    path = as_csv("quiz", exports.moodle_responses(truth, options=lambda attempt: exports.WORDS))
    expected = [attempt.answers[1] in ("Amber", "Birch") for attempt in truth.first]
    assert marks(read(path, 'id,key\nQ2,"A, B"'), "Q2") == expected


def test_a_regrade_asks_for_weights_that_the_grades_do_not_show():
    truth = quiz(people=80)
    for at in (1, 3):
        question = replace(truth.questions[at], stem=f"Hard {at}?", key="Nobody's")
        truth = truth.with_question(question, lambda attempt: (exports.WORDS[attempt.person % 2], 0))
    path = as_csv("quiz", exports.moodle_responses(truth))
    assert finished(totals(path)) == [attempt.total for attempt in truth.first]
    assert "what these items are worth: Q7, Q8" in stop(path, "id,key\nQ7,Amber")
    expected = [attempt.total + 2 * (attempt.answers[6] == "Amber") for attempt in truth.first]
    assert finished(totals(path, "id,key,points\nQ7,Amber,2\nQ8,,1.5")) == expected


def test_a_wrong_answer_keeps_its_penalty_in_a_regrade():
    truth = quiz(weights=[1])
    attempts = [
        replace(
            each, marks=[mark or -0.5 * bool(answer) for answer, mark in zip(each.answers, each.marks, strict=True)]
        )
        for each in truth.first
    ]
    data = read(as_csv("quiz", exports.canvas(Truth(truth.questions, attempts))), "id,key\nQ1,Birch")
    penalty = min(marks(data.before, "Q1"))
    assert marks(data, "Q1") == [{"Birch": 1, "": 0}.get(each.answers[0], penalty) for each in attempts] and penalty < 0
