"""Moodle's Grades and Responses reports. They are told by their shape, which is the same in every language."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from icc_report import Array, Export, ItemColumn, ResponseImporter, ResponseSource
from icc_report.builtin.response_importers.attempts import UNFINISHED, addresses, by_date, first_attempts
from icc_report.builtin.response_importers.marked import marked_export, not_yet_marked, title_from_name, with_omissions
from icc_report.builtin.response_importers.shuffled import Slot, by_question
from icc_report.toolkit import N_, Cells, Frame, fold, to_number

GRADE = re.compile(r"\D+/ ?\d+([.,]\d+)?")  # Grade/10.00
MARK = re.compile(r"(?:\w{1,4}[.: ] ?|問題 ?)(\d+) /(\d+(?:[.,]\d+)?)|#(\d+)")  # Q. 1 /1.00, and #1 in Moodle 1.9
NUMBERED = re.compile(r"(\D+?):? ?(\d+)")  # Response 1
RESPONSE = r"response|antwort|réponse|respuesta|resposta|risposta data|antwoord|ответ|odpowiedź|回答|解答|作答"
TIME = re.compile(r"\d:\d\d|\d{4}")
DASHES = ("-", "'-")
AVERAGE = re.compile(r"average|durchschnitt|moyenne|promedio|média|media |gemiddelde|средн|średnia|平均", re.IGNORECASE)
FILE_NAME = r"(.+)-(?:grades|responses)"
GRADE_ROUNDING = 0.02  # of a grade that is rebuilt from the answers, as a share of the grades' range
USE_GRADES = "Download the quiz's Grades report instead: Results, Grades."


def _grade_place(header: Sequence[str]) -> int | None:
    """Of the total, if there are questions after it."""
    place = next((at for at, name in enumerate(header) if GRADE.fullmatch(name)), None)
    if place is None or not any(MARK.fullmatch(name) or _is_response(name) for name in header[place:]):
        return None
    return place


def _is_response(name: str) -> bool:
    found = NUMBERED.fullmatch(fold(name))
    return bool(found and re.fullmatch(RESPONSE, found[1]))


def recognizes(source: ResponseSource) -> bool:
    return source.header(lambda header: _grade_place(header) is not None) is not None


def read(source: ResponseSource) -> Export:
    header = source.header(lambda header: _grade_place(header) is not None)
    assert header
    frame = source.frame(header)
    grade = _grade_place(frame.header)
    assert grade is not None
    frame = _attempts_that_count(source, frame, grade)
    title = title_from_name(source, FILE_NAME)
    if columns := _marks(source, frame):
        return marked_export(source, N_("Moodle grades"), frame, columns, title)
    return marked_export(source, N_("Moodle responses"), frame, _responses(source, frame, grade), title)


def _attempts_that_count(source: ResponseSource, frame: Frame, grade: int) -> Frame:
    started = next((at for at in range(grade) if frame[at].share(lambda text: ":" in text and TIME.search(text))), None)
    is_average = np.zeros(len(frame), bool)
    for column in frame.columns[:grade]:
        is_average |= column.where(AVERAGE.search)
    if started is not None:
        is_average = frame[started].where(lambda text: not text)
    frame = source.without(frame, is_average, N_("Rows of averages, totals or maximums, set aside"))
    frame = source.without(frame, frame[grade].where(lambda text: text in DASHES or not text), UNFINISHED)
    # Without the times, those are not known that differ between a person's attempts.
    about_people = frame.columns[: min(grade, 2) if started is None else started]
    person = addresses(frame.columns[:grade]) or [cells for cells in about_people if not _numbers_the_rows(cells)]
    return first_attempts(source, frame, person, by_date(None if started is None else frame[started]))


def _numbers_the_rows(cells: Cells) -> bool:
    return bool((np.diff(cells.numbers()) > 0).all())


def _blank(cells: Cells) -> Cells:
    return cells.map(lambda text: "" if text in DASHES else text)


def _marks(source: ResponseSource, frame: Frame) -> list[ItemColumn]:
    columns = []
    for name, cells in zip(frame.header, frame.columns, strict=True):
        if found := MARK.fullmatch(name):
            marks = not_yet_marked(source, _blank(cells))
            columns.append(
                ItemColumn(name, None, marks, id=f"Q{found[1] or found[3]}", maximum=to_number(found[2] or ""))
            )
    return columns


def _responses(source: ResponseSource, frame: Frame, grade: int) -> list[ItemColumn]:
    """Each response has its question before it and the right answer after it, if those were ticked."""
    places = [at for at, name in enumerate(frame.header) if _is_response(name)]
    slots, unmarked = [], []
    for at in places:
        number = re.sub(r"\D", "", frame.header[at])
        before, after = (_belongs(frame, at + side, number) for side in (-1, 1))
        answer = _blank(frame[at])
        if not after:
            unmarked.append(ItemColumn(frame.header[at], answer, id=f"Q{number}"))
            continue
        right = _blank(frame[at + 1])
        both = Cells.joined([answer, right]).map(fold).codes.reshape(2, -1)
        mark = Cells(["0", "1"], ((both[0] == both[1]) & answer.where(bool)).astype(np.uint8))
        slots.append(Slot(number, frame[at - 1] if before else right.map(lambda text: ""), answer, mark))
    if unmarked:
        source.refuse(f"This Moodle Responses report lacks the right answers. Tick 'right answer'. Or: {USE_GRADES}")
    columns = [
        with_omissions(source, replace(column, maximum=1)) if column.answers else column
        for column in by_question(source, slots)
    ]
    if not _explain(columns, frame[grade].numbers()):
        source.refuse(
            "This Moodle Responses report has no marks, and comparing its responses with its right answers does not "
            f"give its grades. Some questions have partial credit, several right answers or an essay. {USE_GRADES}"
        )
    source.note(N_("Questions marked 0 or 1 against the file’s right answers, whatever their weight"), len(columns))
    return columns


def _belongs(frame: Frame, at: int, number: str) -> bool:
    """In Italian, the right answer's header has no number."""
    return (
        0 <= at < len(frame.header)
        and re.sub(r"\D", "", frame.header[at]) in (number, "")
        and not GRADE.fullmatch(frame.header[at])
    )


def _explain(columns: Sequence[ItemColumn], grades: Array) -> bool:
    """Whether some weights of the questions give everyone's grade."""
    graded = np.isfinite(grades)
    if not graded.any():
        return False
    right = np.column_stack([column.cells.numbers()[graded] == 1 for column in columns]).astype(float)
    weights = np.linalg.lstsq(right, grades[graded])[0]
    return bool(abs(right @ weights - grades[graded]).max() <= max(GRADE_ROUNDING * np.ptp(grades[graded]), 0.011))


IMPORTER = ResponseImporter("moodle", recognizes, read)
