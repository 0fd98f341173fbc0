"""Each tool's export gives the numbers that it was written from, however it was saved again."""

import json
import random
import re
import struct
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

import exports
import numpy as np
import pytest
from exports import (
    AGREEMENT,
    EXPORTS,
    MOODLE,
    PEOPLE,
    PRIVATE,
    RETAKERS,
    SAVERS,
    STATISTICAL_FILES,
    TITLE,
    WORDS,
    Question,
    Truth,
    as_csv,
    moodle_responses,
    quiz,
    survey,
)
from helpers import BUILT_IN, done, everything_in, leaves, read_json, save

from icc_report import IccReportError, Responses, calibrate, read_responses
from icc_report.toolkit import OMITTED, OTHER, limits

ESSAY = Question("Explain your choice.", "", 5)
FEWEST_TO_NAME = 2  # in a question with few different answers
unweighted = partial(quiz, weights=[1])


def read(rows_or_path):
    path = as_csv("export", rows_or_path) if isinstance(rows_or_path, list) else rows_or_path
    return read_responses(path, plugins=BUILT_IN)


def refusal(rows_or_path):
    with pytest.raises(IccReportError) as caught:
        read(rows_or_path)
    assert not PRIVATE.search(str(caught.value))
    return str(caught.value)


def notes(data):
    return {note.what: note.count for note in data.record.notes}


def without(rows, *headers):
    kept = [at for at, name in enumerate(rows[0]) if name not in headers]
    return [[row[at] for at in kept] for row in rows]


def option_counts(choices):
    counts = np.bincount(choices.chosen[choices.chosen >= 0], minlength=len(choices.labels))
    return {label: count for label, count in zip(choices.labels, counts.tolist(), strict=True) if count}


def true_option_counts(truth, at):
    """A word that few chose could be someone's own, and is not shown."""
    counts = {}
    for answer, count in truth.counts(at).items():
        is_named = len(answer) == 1 or count >= FEWEST_TO_NAME or answer == truth.questions[at].key
        label = OMITTED if not answer else answer if is_named else OTHER
        counts[label] = counts.get(label, 0) + count
    return counts


def assert_true(data, truth, holds="stems options", any_order=False):
    items = list(data.content.items)
    if any_order:
        items.sort(key=lambda item: [question.stem for question in truth.questions].index(item.stem))
    assert data.record.people == len(truth.first)
    assert len(items) == len(truth.questions)
    assert data.content.title == (TITLE if "title" in holds else "")
    for at, (item, question) in enumerate(zip(items, truth.questions, strict=True)):
        responses = data.items[item.id]
        assert np.nanmean(responses.marks()) == pytest.approx(truth.mean(at))
        assert responses.maximum == question.maximum
        assert item.stem == (question.stem if "stems" in holds else "")
        if "options" in holds and question.key:
            assert item.key == question.key
            assert option_counts(responses.choices) == true_option_counts(truth, at)
        else:
            assert not item.key and responses.choices is None


def with_essay(truth, is_marked=lambda attempt: True):
    return truth.with_question(
        ESSAY, lambda attempt: (attempt.own_words, attempt.person % 11 / 2 if is_marked(attempt) else None)
    )


@pytest.mark.parametrize("saver", SAVERS)
@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_the_truth_however_it_is_saved(name, saver):
    layout = EXPORTS[name]
    truth = layout.truth()
    data = read(SAVERS[saver](layout.file, layout.rows(truth)))
    assert data.record.kind == layout.kind
    assert_true(data, truth, layout.holds)


@pytest.mark.parametrize(("count", "saver"), [(3, "extra-columns"), (25, "pandas")])
@pytest.mark.parametrize("name", EXPORTS)
def test_few_or_many_questions(name, count, saver):
    layout = EXPORTS[name]
    truth = layout.truth(count)
    assert_true(read(SAVERS[saver](layout.file, layout.rows(truth))), truth, layout.holds)


def _file_with_own_words(name):
    if name in ("survey.sav", "survey.dta"):
        return STATISTICAL_FILES / name
    if name == "py-irt":
        return save("runs.jsonlines", exports.json_lines(unweighted(3)))
    if name == "shuffled":
        return as_csv("download", exports.blackboard(quiz(4).with_pool(), shuffled=True))
    layout = EXPORTS[name]
    truth = layout.truth(3)
    if layout.truth is quiz:
        truth = with_essay(truth)
    return as_csv(layout.file, layout.rows(truth))


@pytest.mark.slow
@pytest.mark.parametrize("name", [*EXPORTS, "shuffled", "py-irt", "survey.sav", "survey.dta"])
def test_a_calibrated_bank_gives_the_same_evidence_and_nothing_shows_a_person(name):
    path = _file_with_own_words(name)
    said = done("build", path, "-o", "a.json", "-o", "a.html", "-o", "a.xlsx", "--save-bank", "saved.yaml").output
    said += done("calibrate", path, "-o", "bank.yaml").output
    said += done("build", "bank.yaml", "--responses", path, "-o", "b.json").output

    def evidence(report):
        parts = (read_json(report)[part] for part in ("scales", "items", "unestimated"))
        return leaves([[each["evidence"] for each in part] for part in parts])

    assert evidence("b.json") == pytest.approx(evidence("a.json"), abs=1e-4)
    for text in [said, *map(everything_in, ["a.json", "a.html", "a.xlsx", "saved.yaml", "bank.yaml", "b.json"])]:
        assert PRIVATE.findall(text) == []


MARKED_BY_HAND = [name for name, layout in EXPORTS.items() if layout.truth is quiz]


@pytest.mark.parametrize("name", MARKED_BY_HAND)
def test_an_essay_that_awaits_its_mark_is_not_a_zero(name):
    layout, truth = EXPORTS[name], with_essay(quiz(), lambda attempt: attempt.person % 4)
    data = read(as_csv(layout.file, layout.rows(truth)))
    assert_true(data, truth, layout.holds)
    assert notes(data)["Answers not yet marked, counted as not given"] == PEOPLE / 4


@pytest.mark.parametrize("name", ["moodle-grades", "canvas", "blackboard", "google-quiz", "gradescope"])
def test_an_essay_that_nobody_has_marked_has_no_responses(name):
    truth = quiz().with_question(ESSAY, lambda attempt: (attempt.own_words if attempt.person % 9 else "", None))
    *_, essay = read(EXPORTS[name].rows(truth)).items.values()
    assert not essay.given.any()


@pytest.mark.parametrize("name", ["canvas", "new-quizzes", "blackboard", "google-quiz", "microsoft-quiz"])
@pytest.mark.parametrize("stem", ["Choose one.", "12"])
def test_questions_with_the_same_text_stay_apart(name, stem):
    truth = quiz()
    truth = Truth([*(replace(each, stem=stem) for each in truth.questions[:3]), *truth.questions[3:]], truth.attempts)
    assert_true(read(exports.through_pandas("export", EXPORTS[name].rows(truth))), truth)


@pytest.mark.parametrize("language", MOODLE)
def test_moodle_in_each_language(language):
    truth = with_essay(quiz(), lambda attempt: attempt.person % 4)
    data = read(exports.moodle_grades(truth, language))
    assert_true(data, truth, "")
    assert notes(data)["Rows of averages, totals or maximums, set aside"] == 2
    assert notes(data)["Unfinished attempts, set aside"] == 1
    assert notes(data)["Later attempts, set aside"] == RETAKERS
    truth = unweighted()
    assert_true(read(exports.moodle_responses(truth, language)), truth)
    assert_true(read(exports.moodle_responses(truth, language, text=False)), truth, "options")


@pytest.mark.parametrize("saver", ["csv", "pandas", "extra-columns"])
def test_moodle_without_addresses_tells_people_by_name(saver):
    truth = quiz()
    rows = without(exports.moodle_grades(truth), "Email address")
    rows.insert(2, [*rows[1]])  # so that a person's attempts get different markers
    rows.insert(2 + RETAKERS + 1, [*rows[1]])
    assert_true(read(SAVERS[saver]("export", rows)), truth, "")


def test_moodle_guards_negative_marks_from_spreadsheets():
    truth = quiz().with_question(Question("", "", 1), lambda attempt: ("A", 1 if attempt.person % 3 else -0.25))
    rows = [[f"'{cell}" if cell.startswith("-") else cell for cell in row] for row in exports.moodle_grades(truth)]
    assert_true(read(rows), truth, "")


def _with_dates(rows, style):
    def restyled(cell):
        value = getattr(cell, "value", None)
        return value.strftime(style) if isinstance(value, datetime) else cell

    return [list(map(restyled, row)) for row in rows]


@pytest.mark.parametrize("style", ["%d/%m/%Y %H:%M", "%m/%d/%y %I:%M %p"])
def test_dates_whose_day_may_be_the_month(style):
    truth = quiz()
    assert "which attempt came first" in refusal(_with_dates(exports.moodle_grades(truth), style))
    for day in (5, 25):  # either reading gives the same order, or only one is possible
        attempts = [
            replace(each, started=each.started.replace(day=day)) if each.number == 2 else each
            for each in truth.attempts
        ]
        assert_true(read(_with_dates(exports.moodle_grades(Truth(truth.questions, attempts)), style)), truth, "")


def test_attempts_with_no_times_are_said_to_be_taken_in_the_order_of_the_file():
    data = read(exports.blackboard(quiz()))
    assert notes(data)["People with undated attempts, whose first listed attempt counts"] == RETAKERS


@pytest.mark.parametrize("options", [WORDS, ["Mix: red", "Mix: blue", "Mix: green", "Mix: grey"]])
@pytest.mark.parametrize("shuffled", [True, False])
def test_moodle_lists_the_options_after_the_question(options, shuffled):
    def as_seen(attempt):
        return random.Random(attempt.person * shuffled).sample(options, len(options))

    truth = unweighted(options=options)
    assert_true(read(exports.as_workbook("export", exports.moodle_responses(truth, options=as_seen))), truth)


def test_moodle_random_questions_are_told_apart_by_their_text():
    truth = unweighted().with_pool()
    assert_true(read(exports.moodle_responses(truth)), truth, any_order=True)


def test_moodle_random_questions_without_their_text_are_one_item_with_no_options():
    data = read(exports.moodle_responses(unweighted().with_pool(), text=False))
    assert [each.choices is not None for each in data.items.values()] == [True, True, True, True, False]
    assert notes(data)["Positions whose question differs by person, each taken as one item"] == 1


def test_a_question_with_each_persons_own_numbers_leaves_the_others_whole():
    truth = unweighted(3)
    rows = exports.moodle_responses(truth)
    for at, row in enumerate(rows[1:]):
        row[-3] = f"What is {at} times 7?"
    assert [item.stem for item in read(rows).content.items] == [truth.questions[0].stem, truth.questions[1].stem, ""]


def test_moodle_responses_get_their_weights_from_the_grades():
    assert_true(read(exports.moodle_responses(quiz())), quiz())


@pytest.mark.parametrize(("count", "people"), [(6, 40), (25, 20), (60, 200)])
def test_moodle_responses_with_partial_credit_are_refused(count, people):
    def response(attempt):
        return ("Birch", 0.5) if attempt.person in (7, 8) else ("Amber", 1) if attempt.person % 2 else ("Dune", 0)

    truth = unweighted(count, people).with_question(Question("Which is best?", "Amber", 1), response)
    message = refusal(exports.moodle_responses(truth))
    assert "partial credit" in message and "Grades report" in message


def test_moodle_responses_with_an_essay_or_no_right_answers_are_refused():
    truth = unweighted().with_question(ESSAY, lambda attempt: (attempt.own_words, 0))
    assert "an essay" in refusal(exports.moodle_responses(truth))
    rows = without(exports.moodle_responses(truth), *(f"Right answer {n}" for n in truth.numbers))
    assert "lacks the right answers" in refusal(exports.with_extra_columns("export", rows))


def test_canvas_question_groups_and_a_text_with_no_points():
    truth = with_essay(quiz().with_pool())
    data = read(exports.canvas(truth.with_question(Question("Read this first.", "", 0), lambda attempt: ("", 0))))
    assert_true(data, truth)
    assert notes(data)["Questions that carry no marks, set aside"] == 1


@pytest.mark.parametrize("absent", [("name", "id", "sis_id"), ("attempt",)])
def test_canvas_finds_first_attempts_with_no_names_or_no_attempt_numbers(absent):
    truth = quiz()
    assert_true(read(without(exports.canvas(truth), *absent)), truth)


def test_canvas_maximums_that_a_spreadsheet_shortened_and_pandas_numbered():
    truth = quiz(12)
    rows = exports.canvas(truth)
    rows[0] = [cell.removesuffix(".0") for cell in rows[0]]
    assert_true(read(exports.through_pandas("export", rows)), truth)
    assert_true(read(rows), truth)


def test_a_canvas_question_whose_points_are_lost_is_named():
    rows = exports.canvas(quiz())
    rows[0][9] = ""
    assert "The column after '5100: Which" in refusal(rows)


def test_the_last_person_is_no_row_of_totals():
    truth = quiz()
    rows = exports.gradescope(truth)[:-1]
    rows[-1][0] = "Max"
    assert_true(read(rows), truth, "stems")
    assert_true(read(without(rows, "Name", "Email", "Status")), truth, "stems")


def test_canvas_answers_that_are_markup_are_not_omissions():
    truth = quiz(options=["<br>", "</p>", "<img src=a>", "<hr>"])
    assert_true(read(exports.canvas(truth)), truth)


def test_an_answer_with_a_number_and_a_colon_is_no_canvas_header():
    truth = survey(options=[f"{code}: {word}" for code, word in enumerate(AGREEMENT, 1)])
    rows = without(exports.qualtrics(truth, text=True), "Q90", "Q91_4_TEXT")
    assert_true(read(rows), truth, "stems")


@pytest.mark.parametrize("long", [False, True])
def test_blackboard_in_random_order(long):
    truth = with_essay(quiz().with_pool())
    assert_true(read(exports.blackboard(truth, shuffled=True, long=long)), truth, any_order=True)


def test_blackboard_in_random_order_cannot_match_questions_with_the_same_text():
    truth = quiz()
    truth = Truth([truth.questions[1], *truth.questions[1:]], truth.attempts)
    assert "the same text" in refusal(exports.blackboard(truth, shuffled=True))


def test_google_quiz_without_some_of_its_feedback_columns():
    truth = quiz()
    assert_true(read(without(exports.google_quiz(truth), f"{truth.questions[2].stem} [Feedback]")), truth)


def test_a_google_sheet_without_marks_is_scored_by_its_total_or_says_where_they_are():
    truth = unweighted()
    rows = exports.google_quiz(truth)
    rows = without(rows, *(name for name in rows[0] if name.endswith("]")))
    assert_true(read(rows), truth)
    assert "Download responses" in refusal(rows[:10])


def test_a_canvas_question_whose_stem_is_a_picture_is_an_item():
    truth = quiz()
    truth = replace(truth, questions=[replace(truth.questions[0], stem=""), *truth.questions[1:]])
    assert_true(read(exports.canvas(truth)), truth)


def test_a_question_that_is_missing_from_an_export_shows_in_its_total():
    truth = quiz()
    rows = [row[:8] + row[10:] for row in exports.canvas(truth)]
    differing = sum(bool(attempt.marks[0]) for attempt in truth.first)
    assert f"do not add up to 'score' for {differing} of 40 people" in refusal(rows)


@pytest.mark.parametrize("write", [exports.canvas, exports.new_quizzes])
def test_a_canvas_survey_has_ratings_though_the_first_option_earns_a_point(write):
    truth = survey()
    marked = [replace(each, marks=[int(code == 1) for code in each.marks]) for each in truth.attempts]
    data = read(write(Truth([replace(each, maximum=1) for each in truth.questions], marked)))
    assert [np.mean(each.marks()) for each in data.items.values()] == pytest.approx(list(map(truth.mean, range(6))))


def test_a_google_quiz_without_points_is_a_survey():
    truth = survey()
    unmarked = [replace(each, marks=[None] * 6) for each in truth.attempts]
    data = read(exports.google_quiz(Truth([replace(each, maximum=0) for each in truth.questions], unmarked)))
    assert [np.mean(each.marks()) for each in data.items.values()] == pytest.approx(list(map(truth.mean, range(6))))


@pytest.mark.parametrize("options", [["Aa", "AA", "aa", "aA"], ["NA", "null", "-", "None"]])
def test_canvas_options_are_taken_as_they_are_written(options):
    truth = quiz(options=options, people=120)
    assert_true(read(exports.canvas(truth)), truth)


def test_canvas_essays_with_no_marks_may_be_unmarked():
    truth = quiz().with_question(ESSAY, lambda attempt: (attempt.own_words, attempt.person % 5 * (attempt.person < 9)))
    (count,) = [count for what, count in notes(read(exports.canvas(truth))).items() if "before marking" in what]
    assert count == sum(not attempt.marks[-1] for attempt in truth.first)


@pytest.mark.parametrize("penalty", [0.33, 1])
def test_an_omission_is_no_partial_credit_where_wrong_answers_cost_marks(penalty):
    plain = unweighted(people=200)
    attempts = [
        replace(
            each, marks=[mark or -penalty * bool(answer) for answer, mark in zip(each.answers, each.marks, strict=True)]
        )
        for each in plain.attempts
    ]
    truth = replace(plain, attempts=attempts)
    data = read(exports.moodle_grades(truth))
    assert_true(data, truth, "")
    bank, right_or_not = calibrate(data), calibrate(read(exports.moodle_grades(plain)))
    assert [item.parameters for item in bank.items] == [item.parameters for item in right_or_not.items]


def test_moodle_tries_without_a_grade_say_which_download_to_choose():
    header, _unfinished, *rows = moodle_responses(unweighted())
    rows = [[*row[:3], "", *row[4:7], "", *row[8:]] if at % 10 else row for at, row in enumerate(rows)]
    assert "'Last try'" in refusal([header, *rows])


@pytest.mark.parametrize("label", ["Highest", "Out of"])
def test_a_row_added_under_a_gradescope_export_is_no_person(label):
    truth = quiz()
    last = [label, *[""] * 7, *(question.maximum for question in truth.questions)]
    assert_true(read([*exports.gradescope(truth), last]), truth, "stems")


def test_a_consent_question_beside_grids_of_ratings_is_asked_about():
    rows = exports.qualtrics(survey(), name="Q2_{}")
    rows = [[*row, cell] for row, cell in zip(rows, ["Q1", "I consent", "", *[1] * len(rows)], strict=False)]
    assert "whether the column 'Q1' is an item" in refusal(rows)


def test_gradescope_course_grades_are_named():
    rows = [["Name", "SID", "Quiz 1", "Quiz 1 - Max Points"], ["Person 1", 1, 4, 5]]
    assert "Open one assignment" in refusal(rows)


def test_a_maximum_that_no_question_could_have_is_refused():
    rows = exports.zipgrade(quiz(options="ABCD"), old=True)
    rows[1][-1] = "1e999"
    assert "'Q6' cannot be worth" in refusal(rows)


def test_zipgrade_never_pools_the_options_of_key_versions():
    truth = quiz(options="ABCD")
    rows = exports.zipgrade(truth, versions=2)
    assert_true(read(rows), truth, "title")
    assert_true(read(without(rows, "Key Version")), truth, "title")
    assert_true(read(without(rows, *(f"PriKey{n}" for n in truth.numbers))), truth, "title")


@pytest.mark.parametrize("name", ["Q1_{}", "Q_{}", "SC{}", "can_do_{}"])
@pytest.mark.parametrize("ids", [True, False])
def test_qualtrics_matrix_rows_and_names_like_its_own(name, ids):
    truth = survey(stem="How far do you agree? - Hobby {} is fun.")
    rows = exports.qualtrics(truth, name=name)
    assert_true(read(rows if ids else rows[:2] + rows[3:]), truth, "stems")


@pytest.mark.parametrize(
    ("name", "deleted", "holds"),
    [
        ("qualtrics", [1], ""),
        ("qualtrics", [2], "stems"),
        ("qualtrics", [1, 2], ""),
        ("qualtrics", [0, 2], "stems"),
        ("qualtrics-legacy", [0], "stems"),
        ("qualtrics-legacy", [1], ""),
    ],
)
def test_qualtrics_with_label_rows_deleted(name, deleted, holds):
    truth = survey()
    assert_true(read([row for at, row in enumerate(EXPORTS[name].rows(truth)) if at not in deleted]), truth, holds)


def test_qualtrics_text_entry_is_no_item_though_it_holds_small_numbers():
    truth = survey()
    rows = exports.qualtrics(truth)
    for at, row in enumerate(rows[3:]):
        row[rows[0].index("Q90")] = at % 5 + 1
    assert_true(read(rows), truth, "stems")


def test_qualtrics_previews_and_unfinished_rows_in_another_language():
    truth = survey()
    french = {"Survey Preview": "Aperçu de l’enquête", "False": "Faux", "True": "Vrai"}
    assert_true(
        read([[french.get(cell, cell) for cell in row] for row in exports.qualtrics(truth, True)]), truth, "stems"
    )


@pytest.mark.parametrize(("name", "code"), [("wjx", -3), ("wjx-text", "(跳过)"), ("qualtrics", -99)])
def test_a_tools_own_code_for_no_answer_needs_no_question(name, code):
    layout = EXPORTS[name]
    truth = layout.truth()
    rows = layout.rows(truth)
    rows[-1][8] = code
    assert sum(int(each.given.sum()) for each in read(rows).items.values()) == PEOPLE * len(truth.questions) - 1


@pytest.mark.parametrize("name", ["survey.sav", "survey.dta"])
def test_spss_and_stata_with_labels_and_declared_missing_codes(name):
    truth = survey(4)
    for attempt in truth.first[:3]:
        attempt.marks[0] = None
    data = read(STATISTICAL_FILES / name)
    assert_true(data, truth, "title stems")
    assert all(list(item.options.values()) == AGREEMENT for item in data.content.items)
    assert notes(data)["Answers with a code that the file declares missing"] == 3


@pytest.mark.parametrize("options", [{"group": "q1"}, {"ignore": "q1"}, {"items": "q[2-9]"}])
def test_declared_missing_codes_are_counted_in_items_alone(options):
    data = read(Responses(STATISTICAL_FILES / "survey.sav", **options))
    assert "Answers with a code that the file declares missing" not in notes(data)


def test_spss_that_states_too_many_people_is_refused_before_they_are_read():
    data = bytearray((STATISTICAL_FILES / "survey.sav").read_bytes())
    struct.pack_into("<i", data, 80, 50_000_000)  # the header's count of cases
    Path("large.sav").write_bytes(data)
    assert "past the limit" in refusal(Path("large.sav"))


def test_json_lines_with_items_that_not_every_subject_has():
    truth = unweighted().with_pool()
    lines = exports.json_lines(truth).replace("Person 3", "Person\u20283")
    data = read(save("runs.jsonlines", lines))
    means = {name: np.nanmean(each.marks()) for name, each in data.items.items()}
    assert means == pytest.approx({f"q{n}": truth.mean(n - 1) for n in truth.numbers})
    assert data.record.people == PEOPLE


def test_json_lines_past_the_limit_are_refused_before_the_rest_is_read(monkeypatch):
    monkeypatch.setattr(limits, "RESPONSE_CELLS", 100)
    lines = [json.dumps({"subject_id": n, "responses": {f"q{n}": 1}}) for n in range(20)]
    assert "past the limit" in refusal(save("runs.jsonlines", "\n".join([*lines, "{"])))
    assert re.search(r":3: Each line must be JSON", refusal(save("runs.jsonlines", "\n".join([*lines[:2], "{"]))))


@pytest.mark.parametrize("key", ["c", "(c)", "(c) Cedar"])
def test_a_corrected_key_may_be_an_answers_letter(key):
    truth = quiz(options=[f"({letter}) {word}" for letter, word in zip("abcd", WORDS, strict=True)], weights=[1])
    responses = Responses(as_csv("quiz", moodle_responses(truth)), key=save("key.csv", f"id,key\nQ1,{key}"))
    marks = read_responses(responses, plugins=BUILT_IN).items["Q1"].marks()
    assert marks.sum() == truth.counts(0)["(c) Cedar"] != truth.counts(0)["(a) Amber"]


def test_a_corrected_key_that_nobody_gave_is_refused():
    path = as_csv("quiz", moodle_responses(quiz(weights=[1])))
    with pytest.raises(
        IccReportError, match=r"Nobody gave item Q1's key, 'Cedr'\.\s+1\. Write it as one of: 'amber', 'birch'"
    ):
        read_responses(Responses(path, key=save("key.csv", "id,key\nQ1,Cedr")), plugins=BUILT_IN)


def test_one_pupils_regraded_answer_does_not_become_a_key():
    truth = unweighted()
    key = truth.questions[0].key
    wrong = [each for each in truth.first if each.answers[0] not in ("", key)]
    regraded = max(wrong, key=lambda each: truth.counts(0)[each.answers[0]])
    assert truth.counts(0)[regraded.answers[0]] > 2
    regraded.marks[0] = 1
    data = read(exports.canvas(truth))
    item = data.content.items[0]
    assert item.key == key
    assert data.items[item.id].marks().mean() == pytest.approx(truth.mean(0))
