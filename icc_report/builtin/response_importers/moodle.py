"""Import Moodle's Grades and Responses reports.

A Grades report has each person's mark on each question. A Responses report has their answers instead. In both, a
person's total is called their grade. The reports are recognised by the pattern of their headers, such as 'Grade/10.00',
which is the same in every language.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from icc_report import ItemColumn, ResponseSource
from icc_report.builtin.response_importers.attempts import addresses, later_attempts
from icc_report.builtin.response_importers.common import importer_by_header, title_from_name
from icc_report.builtin.response_importers.moodle_weights import exact_marks, exact_maximums, weighted
from icc_report.builtin.response_importers.shuffled import (
    Slot,
    as_one_item,
    by_question,
    differs_by_person,
    with_columns,
)
from icc_report.internal import (
    ItemIndices,
    Layout,
    Reading,
    RowRole,
    TableWithLayout,
    assign_role,
    normalize_answer,
    vocabulary,
    without_rows,
)
from icc_report.toolkit import N_, Cells, Frame, fold, to_number, unguarded

GRADE = re.compile(r"\D+/ ?(\d+(?:[.,](\d+))?)")  # Grade/10.00
MARK = re.compile(r"(?:\w{1,4}[.: ] ?|[\u4e00-\u9fff]{1,2})(\d+) /(\d+(?:[.,]\d+)?)")  # Q. 1 /1.00
OLD_MARK = re.compile(r"#(\d+)")  # in Moodle 1.9
RESPONSE = re.compile(
    r"(?:response|antwort|réponse|respuesta|resposta|risposta data|antwoord|ответ|odpowiedź|回答|解答|作答):? ?(\d+)"
)
UNNUMBERED_RIGHT_ANSWER = "risposta giusta"  # Italian has no number in this header
TIME = re.compile(r"\d:\d\d")
FILE_NAME = r"(.+)-(?:grades|responses)"
ROUNDING = 0.005 + 1e-9  # the largest rounding error in a question's mark
USE_GRADES = "Download the quiz's Grades report instead: Results, Grades."


def _grade_index(header: Sequence[str]) -> int | None:
    """Return the index of the column of total grades, or None if there is none with questions after it."""
    grade_index = next((index for index, name in enumerate(header) if GRADE.fullmatch(name)), None)
    if grade_index is None or not any(map(_is_a_question, header[grade_index:])):
        return None
    return grade_index


def _is_a_question(name: str) -> bool:
    return bool(MARK.fullmatch(name) or OLD_MARK.fullmatch(name) or RESPONSE.fullmatch(fold(name)))


def _is_header(header: Sequence[str]) -> bool:
    return _grade_index(header) is not None


def lay_out(source: ResponseSource, frame: Frame) -> TableWithLayout:
    """Return the table and its layout.

    A Responses report has no marks, so they are worked out from the report's columns of right answers.
    """
    grade = _grade_index(frame.header)
    assert grade is not None
    items = _items_with_marks(frame)
    if not items and not frame[grade].where(bool).all():
        source.refuse(
            "This Moodle Responses report has tries without a grade. Download it again, with 'Which tries' set to "
            "'Last try'. Or: " + USE_GRADES
        )
    frame = frame.with_columns({index: _cleaned(frame[index]) for index in range(grade, len(frame.header))})
    rows = _attempts_that_do_not_count(source, frame, grade)
    title = title_from_name(source, FILE_NAME)
    identifying = tuple(range((_started_index(frame, grade) or 0) - 1))  # the last column before the times is the state
    layout = Layout(
        N_("Moodle grades"), items, rows=rows, identifying=identifying, total=grade, marked=True, title=title
    )
    if items:
        return _without_rounding(frame, layout, grade)
    questions = _marked_responses(source, without_rows(frame, rows), grade)
    return with_columns(frame, replace(layout, kind=N_("Moodle responses")), questions)


def _cleaned(cells: Cells) -> Cells:
    """Return the cells without the dash that Moodle writes for a blank, or its apostrophe before a formula."""
    return cells.map(unguarded).map(lambda text: "" if text == "-" else text)


def _attempts_that_do_not_count(source: ResponseSource, frame: Frame, grade: int) -> dict[int, RowRole]:
    """Return the role "unfinished" or "later", by line number, for each attempt that is left out of the analysis.

    An attempt is unfinished if it has no total in the column at index `grade`. It is later if the same person finished
    an earlier attempt.
    """
    started = _started_index(frame, grade)
    unfinished = assign_role(source, frame, ~frame[grade].where(bool), "unfinished")
    frame = without_rows(frame, unfinished)
    address = addresses(frame.columns[:grade])
    person = address or _name_columns(frame, grade, started)
    later = later_attempts(source, frame, person, started=None if started is None else frame[started])
    if not address:
        _ask_about_namesakes(source, frame, person, later)
    return unfinished | later


def _ask_about_namesakes(source: ResponseSource, frame: Frame, person: Sequence[Cells], later: Iterable[int]) -> None:
    """Ask the user whether rows with the same name are one person's attempts or different people.

    `later` has the line numbers of the rows that were taken for later attempts. A row that also has an id in one of the
    `person` columns is not in doubt, and is not asked about.
    """
    is_in_doubt = np.isin(frame.lines, list(later))
    for name, cells in zip(frame.header, frame.columns, strict=True):
        if is_in_doubt.any() and cells in person and _holds_ids(name, cells):
            is_in_doubt &= ~cells.where(bool)
    if lines := frame.lines[is_in_doubt].tolist():
        listed = ",".join(map(str, lines))
        readings = [
            Reading("They are later attempts, and the first counts", ("--row", f"repeated={listed}")),
            Reading("They are other people", ("--row", f"person={listed}")),
        ]
        text = "Some rows, such as this one, have the same name as another, and no address or id tells them apart."
        source.ask_before_marking(text, readings, lines[0])


def _holds_ids(header: str, cells: Cells) -> bool:
    """Return whether a column holds people's ids, judged by its cells or its header."""
    is_numbered = cells.share(str.isdecimal) > 0.9 and len(cells.counts) > len(cells) / 4 + 1
    return is_numbered or vocabulary.is_one_of(f"{vocabulary.PERSON_NUMBER}|{vocabulary.OTHER_ID}", header)


def _started_index(frame: Frame, grade: int) -> int | None:
    """Return the index of the column that says when each attempt started, or None.

    The user may have added other columns of times. So a column of times that is followed by another is preferred, as
    Moodle puts the time of completion next.
    """
    times = [index for index in range(grade) if frame[index].share(TIME.search)]
    paired = [index for index in times if index + 1 in times]
    return min(paired or times, default=None)


def _name_columns(frame: Frame, grade: int, started: int | None) -> list[Cells]:
    """Return the columns that identify a person: from the surname up to, but not including, the starting time.

    If there is no column of starting times, only the surname and the first name are used, because any later column may
    describe the attempt and not the person.
    """
    first = next(
        (index for index, name in enumerate(frame.header) if vocabulary.is_one_of(vocabulary.LAST_NAME, name)), 0
    )
    end = min(first + 2, grade) if started is None else started
    return [cells for cells in frame.columns[first:end] if not _numbers_the_rows(cells)]


def _numbers_the_rows(cells: Cells) -> bool:
    """Return whether a column holds numbers that rise from each row to the next."""
    return bool((np.diff(cells.numbers()) > 0).all())


def _items_with_marks(frame: Frame) -> tuple[ItemIndices, ...]:
    """Return an item for each column of marks in a Grades report. The result is empty for a Responses report."""
    items = []
    for index, name in enumerate(frame.header):
        if found := MARK.fullmatch(name):
            items.append(ItemIndices(ItemColumn(name, id=f"Q{found[1]}", maximum=to_number(found[2])), score=index))
        elif found := OLD_MARK.fullmatch(name):
            items.append(ItemIndices(ItemColumn(name, id=f"Q{found[1]}"), score=index))
    return tuple(items)


def _out_of(header: str) -> tuple[float, float]:
    """Return the quiz's highest possible total, and the largest rounding error in a total that is printed.

    Both are read from the header of the totals. For example, 'Grade/10.00' gives 10 and about 0.005.
    """
    found = GRADE.fullmatch(header)
    assert found
    return to_number(found[1]) or 0, 0.5 * 0.1 ** len(found[2] or "") + 1e-9


def _without_rounding(frame: Frame, layout: Layout, grade: int) -> TableWithLayout:
    """Return the table with the marks as they were before Moodle rounded them.

    Moodle rescales the marks to the quiz's maximum grade, so 0.33 may stand for a third.
    """
    printed = [item.about.maximum or 0 for item in layout.items]
    out_of, rounding = _out_of(frame.header[grade])
    rounding = min(rounding, ROUNDING)
    items, marks = [], {}
    for item, maximum in zip(layout.items, exact_maximums(printed, out_of, rounding), strict=True):
        if item.score is not None and maximum and not np.isclose(maximum, item.about.maximum or 0):
            marks[item.score] = exact_marks(frame[item.score], maximum, rounding)
            item = item._replace(about=replace(item.about, maximum=maximum))
        items.append(item)
    return TableWithLayout(frame.with_columns(marks), replace(layout, items=tuple(items)))


def _marked_responses(source: ResponseSource, frame: Frame, grade: int) -> list[ItemColumn]:
    """Return the items of a Responses report, with marks worked out by comparing each answer with the right answer.

    The report has each person's total, in the column at index `grade`, but no marks on single questions. The file is
    refused unless the questions can be weighted so that the marks add up to those totals.
    """
    numbers = {index: found[1] for index, name in enumerate(frame.header) if (found := RESPONSE.fullmatch(fold(name)))}
    rights = {index: _right_answers(source, frame, index, number) for index, number in numbers.items()}
    # The teacher chooses whether letter case counts in a written answer, and only the grades show it.
    markings = (
        [_slot(frame, index, numbers[index], rights[index], is_exact) for index in numbers]
        for is_exact in (False, True)
    )
    grades = frame[grade].numbers()
    for slots in markings:
        trial = source.with_options(source.options)  # a copy, so that a failed marking leaves no notes
        columns = _questions(trial, slots, list(rights.values()))
        marked = weighted(columns, source.full_marks, grades, *_out_of(frame.header[grade])) if len(frame) else columns
        if marked is not None:
            break
    else:
        source.refuse(
            "This Moodle Responses report has no marks, and no weights were found by which its right answers give its "
            "grades. If the questions have unequal weights, the class may be too small to show them: give what each "
            "is worth in a --key file with the columns id and points. If some questions have partial credit or "
            "several right answers: " + USE_GRADES
        )
    for note in trial.notes:
        source.note(*note)
    source.note(N_("Questions marked against the file’s right answers, with weights from its grades"), len(marked))
    return marked


def _questions(source: ResponseSource, slots: Sequence[Slot], rights: Sequence[Cells]) -> list[ItemColumn]:
    """Return the items of a Responses report, given the columns for each position in the quiz (`slots`).

    Moodle can draw a different question for each person at one position. If the report includes the questions' texts,
    each distinct text becomes one item. If it does not, each position becomes one item. `rights` has the column of
    right answers for each position.
    """
    # If the report lacks the questions' texts, only differing right answers show that a question was drawn at random.
    pairs = zip(slots, rights, strict=True)
    unknown = [slot for slot, right in pairs if not any(slot.question.counts) and differs_by_person(right)]
    known = [slot for slot in slots if slot not in unknown]
    return by_question(source, known) + [as_one_item(source, slot) for slot in unknown]


def _has_number(name: str, number: str) -> bool:
    """Return whether a header is a word and this number, as 'Question 1' is and 'Grade/1' is not."""
    return bool(re.fullmatch(rf"[^\d./]+{number}", name))


def _right_answers(source: ResponseSource, frame: Frame, response: int, number: str) -> Cells:
    """Return the column of right answers that follows a column of responses, or refuse the file."""
    name = frame.header[response + 1] if response + 1 < len(frame.header) else ""
    if not _has_number(name, number) and not fold(name).startswith(UNNUMBERED_RIGHT_ANSWER):
        source.refuse(f"This Moodle Responses report lacks the right answers. Tick 'right answer'. Or: {USE_GRADES}")
    right = frame[response + 1]
    if len(frame) and not right.where(bool).any():
        source.refuse(
            f"This Moodle Responses report has no marks, and question {number} has no right answer, as is the case "
            f"for an essay. {USE_GRADES}"
        )
    return right


def _slot(frame: Frame, response: int, number: str, right: Cells, is_exact: bool) -> Slot:
    """Return the columns for one position in the quiz, with a mark of 1 for each right answer and 0 for any other.

    `response` is the index of the column of people's answers, and `right` is the column of right answers. Letter case
    and spacing are ignored, unless `is_exact` is true or the question has options.
    """
    answers = frame[response]
    question = frame[response - 1] if _has_number(frame.header[response - 1], number) else Cells.of([""] * len(frame))
    has_options = question.share(lambda text: "\n: " in text) == 1  # options may differ only in letter case
    both = Cells.joined([answers, right])
    given, wanted = (both if is_exact or has_options else both.map(normalize_answer)).codes.reshape(2, len(frame))
    marks = Cells(["0", "1"], ((given == wanted) & answers.where(bool)).astype(np.uint8))
    return Slot(f"Q{number}", question, answers, marks, Cells.of(["1"] * len(frame)))


IMPORTER = importer_by_header("moodle", _is_header, lay_out)
