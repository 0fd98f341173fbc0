"""Moodle's Grades and Responses reports. They are told by their shape, which is the same in every language."""

import re
from collections.abc import Sequence
from typing import NoReturn

import numpy as np

from icc_report import Array, Export, ItemColumn, ResponseSource
from icc_report.builtin.response_importers.attempts import UNFINISHED, addresses, first_attempts
from icc_report.builtin.response_importers.headers import importer_by_header, title_from_name
from icc_report.builtin.response_importers.marked import marked_export
from icc_report.builtin.response_importers.shuffled import Slot, as_one_item, by_question, differs_by_person
from icc_report.builtin.response_importers.summary_rows import SUMMARIES
from icc_report.toolkit import N_, Cells, Frame, fold, to_number, unguarded

GRADE = re.compile(r"\D+/ ?(\d+(?:[.,](\d+))?)")  # Grade/10.00
MARK = re.compile(r"(?:\w{1,4}[.: ] ?|[\u4e00-\u9fff]{1,2})(\d+) /(\d+(?:[.,]\d+)?)")  # Q. 1 /1.00
OLD_MARK = re.compile(r"#(\d+)")  # in Moodle 1.9
RESPONSE = re.compile(
    r"(?:response|antwort|réponse|respuesta|resposta|risposta data|antwoord|ответ|odpowiedź|回答|解答|作答):? ?(\d+)"
)
UNNUMBERED_RIGHT_ANSWER = "risposta giusta"  # Italian has no number in this header
SURNAME = r"surname|last name|nachname|nom( de famille)?|apellidos?(\(s\))?|sobrenome|cognome|achternaam|фамилия|姓氏?"
TIME = re.compile(r"\d:\d\d")
AVERAGE = re.compile(r"average|durchschnitt|moyenne|promedio|média|media |gemiddelde|средн|średnia|平均", re.IGNORECASE)
FILE_NAME = r"(.+)-(?:grades|responses)"
COARSEST_GRADE = 0.1  # rounding beyond this could hide partial credit
FEWEST_PEOPLE_A_WEIGHT = 2  # with fewer, some weights would explain any grades
USE_GRADES = "Download the quiz's Grades report instead: Results, Grades."


def _grade_place(header: Sequence[str]) -> int | None:
    """Of the total, if there are questions after it."""
    place = next((at for at, name in enumerate(header) if GRADE.fullmatch(name)), None)
    if place is None or not any(map(_is_a_question, header[place:])):
        return None
    return place


def _is_a_question(name: str) -> bool:
    return bool(MARK.fullmatch(name) or OLD_MARK.fullmatch(name) or RESPONSE.fullmatch(fold(name)))


def _is_header(header: Sequence[str]) -> bool:
    return _grade_place(header) is not None


def read(source: ResponseSource, frame: Frame) -> Export:
    grade = _grade_place(frame.header)
    assert grade is not None
    frame = _attempts_that_count(source, frame, grade)
    title = title_from_name(source, FILE_NAME)
    if columns := _marks(frame):
        return marked_export(source, N_("Moodle grades"), frame, columns, title)
    return marked_export(source, N_("Moodle responses"), frame, _responses(source, frame, grade), title)


def _cleaned(cells: Cells) -> Cells:
    """Moodle writes a dash for nothing, and an apostrophe before what a spreadsheet would take for a formula."""
    return cells.map(unguarded).map(lambda text: "" if text == "-" else text)


def _attempts_that_count(source: ResponseSource, frame: Frame, grade: int) -> Frame:
    started = _started_place(frame, grade)
    if started is None:
        is_average = np.zeros(len(frame), bool)
        for column in frame.columns[:grade]:
            is_average |= column.where(AVERAGE.search)
    else:
        is_average = ~frame[started].where(bool)
    frame = source.without(frame, is_average, SUMMARIES)
    frame = source.without(frame, ~_cleaned(frame[grade]).where(bool), UNFINISHED)
    person = addresses(frame.columns[:grade]) or _names(frame, grade, started)
    return first_attempts(source, frame, person, started=None if started is None else frame[started])


def _started_place(frame: Frame, grade: int) -> int | None:
    """The time of completion follows it, which tells it from a column of times that someone added."""
    times = [at for at in range(grade) if frame[at].share(TIME.search)]
    paired = [at for at in times if at + 1 in times]
    return min(paired or times, default=None)


def _names(frame: Frame, grade: int, started: int | None) -> list[Cells]:
    """From the surname up to the times. Without those, any column after the two names may be about the attempt."""
    first = frame.place(SURNAME) or 0
    end = min(first + 2, grade) if started is None else started
    return [cells for cells in frame.columns[first:end] if not _numbers_the_rows(cells)]


def _numbers_the_rows(cells: Cells) -> bool:
    return bool((np.diff(cells.numbers()) > 0).all())


def _marks(frame: Frame) -> list[ItemColumn]:
    columns = []
    for name, cells in zip(frame.header, frame.columns, strict=True):
        if found := MARK.fullmatch(name):
            columns.append(ItemColumn(name, None, _cleaned(cells), id=f"Q{found[1]}", maximum=to_number(found[2])))
        elif found := OLD_MARK.fullmatch(name):
            columns.append(ItemColumn(name, None, _cleaned(cells), id=f"Q{found[1]}"))
    return columns


def _responses(source: ResponseSource, frame: Frame, grade: int) -> list[ItemColumn]:
    """This report has no marks, so each response is held against its right answer."""
    slots, of_unknown_questions = [], []
    for at, name in enumerate(frame.header):
        if found := RESPONSE.fullmatch(fold(name)):
            right = _right_answers(source, frame, at, found[1])
            slot = _slot(frame, at, found[1], right)
            # Without a random question's text, only its right answer shows that it differs.
            if not slot.question.where(bool).any() and differs_by_person(right):
                of_unknown_questions.append(slot)
            else:
                slots.append(slot)
    if not _explain_the_grades([*slots, *of_unknown_questions], frame, grade):
        _refuse_without_marks(source)
    columns = by_question(source, slots) + [as_one_item(source, slot) for slot in of_unknown_questions]
    source.note(N_("Questions marked 0 or 1 against the file’s right answers, whatever their weight"), len(columns))
    return columns


def _refuse_without_marks(source: ResponseSource) -> NoReturn:
    source.refuse(
        "This Moodle Responses report has no marks, and comparing its responses with its right answers does not give "
        "its grades. Some questions have partial credit, other weights, several right answers or an essay. "
        + USE_GRADES
    )


def _has_number(name: str, number: str) -> bool:
    """As 'Question 1' has, and 'Grade/1' has not."""
    return bool(re.fullmatch(rf"[^\d./]+{number}", name))


def _right_answers(source: ResponseSource, frame: Frame, response: int, number: str) -> Cells:
    """They follow the responses, if that was ticked."""
    name = frame.header[response + 1] if response + 1 < len(frame.header) else ""
    if not _has_number(name, number) and not fold(name).startswith(UNNUMBERED_RIGHT_ANSWER):
        source.refuse(f"This Moodle Responses report lacks the right answers. Tick 'right answer'. Or: {USE_GRADES}")
    right = _cleaned(frame[response + 1])
    if len(frame) and not right.where(bool).any():  # an essay
        _refuse_without_marks(source)
    return right


def _slot(frame: Frame, response: int, number: str, right: Cells) -> Slot:
    answers = _cleaned(frame[response])
    has_text = _has_number(frame.header[response - 1], number)
    question = _cleaned(frame[response - 1]) if has_text else Cells.of([""] * len(frame))
    given, wanted = Cells.joined([answers, right]).map(fold).codes.reshape(2, len(frame))
    is_right = (given == wanted) & answers.where(bool)
    marks = Cells(["0", "1"], is_right.astype(np.uint8))
    return Slot(f"Q{number}", question, answers, marks, Cells.of(["1"] * len(frame)))


def _explain_the_grades(slots: Sequence[Slot], frame: Frame, grade: int) -> bool:
    """Whether equal weights, or some others, give everyone's grade to its last decimal."""
    header = GRADE.fullmatch(frame.header[grade])
    assert header
    out_of, rounding = to_number(header[1]), min(0.1 ** len(header[2] or ""), COARSEST_GRADE)
    # The last row is someone with every answer right, so that the weights add up.
    grades = np.append(frame[grade].numbers(), out_of or 0)
    right = np.column_stack([np.append(slot.mark.numbers(), 1) for slot in slots])
    if not np.isfinite(grades).all():
        return False

    def fit(weights: Array) -> bool:
        return bool(abs(right @ weights - grades).max() <= rounding)

    if fit(np.full(len(slots), grades[-1] / len(slots))):
        return True
    return len(frame) >= FEWEST_PEOPLE_A_WEIGHT * len(slots) and fit(np.linalg.lstsq(right, grades)[0])


IMPORTER = importer_by_header("moodle", _is_header, read)
