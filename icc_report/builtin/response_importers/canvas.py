"""Import the Student Analysis report of the learning platform Canvas, for a classic quiz or for New Quizzes."""

import re
from collections.abc import Sequence
from dataclasses import replace

from icc_report import ItemColumn, ResponseSource
from icc_report.builtin.response_importers.attempts import later_attempts
from icc_report.builtin.response_importers.common import (
    importer_by_header,
    title_from_name,
    with_repeats_restored,
    without_markup,
)
from icc_report.internal import ItemIndices, Layout, RowRole, TableWithLayout, assign_role
from icc_report.toolkit import ABSENT, N_, Cells, Frame, fold, quoted, to_number

# A question's id and its text, which is missing if it is only a picture. The next header is its full marks.
QUESTION = re.compile(r"\d+:( .*)?", re.DOTALL)
MAXIMUM = re.compile(r"\d+([.,]\d+)?(\.\d+)?")  # pandas renames a second 1.0 to 1.0.1
CANVAS_HEADERS = {"section_id", "submitted", "attempt", "n correct"}
SHORTEST_SURE_ID = 3  # digits; a header such as '1: Never' may be from another kind of table
NEW_QUESTION = ["itemid", "itemtype"]  # followed by the question and EarnedPoints
GRADED = "graded"  # the status of an answer that has been marked
FILE_NAME = r"(.+?)(?: Quiz| Survey)?[ _]Student[ _]Analysis[ _]Report"


def _classic_question_indexes(header: Sequence[str]) -> list[int]:
    """Return the indexes of the columns of a classic quiz's questions."""
    return [
        index
        for index, name in enumerate(header[:-1])
        if QUESTION.fullmatch(name) and MAXIMUM.fullmatch(header[index + 1])
    ]


def _new_question_indexes(header: Sequence[str]) -> list[int]:
    """Return the indexes of the columns of questions in New Quizzes."""
    names = [re.sub(r"[\W\d]", "", fold(name)) for name in header]
    return [index + 2 for index in range(len(names) - 3) if names[index : index + 2] == NEW_QUESTION]


def _is_header(header: Sequence[str]) -> bool:
    """Return whether a row is the header of a Student Analysis report."""
    ids = [header[index].partition(":")[0] for index in _classic_question_indexes(header)]
    if not ids:
        return bool(_new_question_indexes(header))
    return min(map(len, ids)) >= SHORTEST_SURE_ID or not CANVAS_HEADERS.isdisjoint(map(fold, header))


def lay_out(source: ResponseSource, frame: Frame) -> TableWithLayout:
    """Return the table and its layout. Each question has a column of answers and then a column of marks."""
    if indexes := _classic_question_indexes(frame.header):
        for index, name in enumerate(frame.header):
            if QUESTION.fullmatch(name) and index not in indexes:
                source.refuse(f"The column after {quoted(name)} must be headed by that question's points, such as 1.0.")
        stems = [frame.header[index].partition(": ")[2] for index in indexes]
        maximums = _maximums(frame, indexes)
    else:
        indexes = _new_question_indexes(frame.header)
        frame = with_repeats_restored(frame)
        stems = [frame.header[index] for index in indexes]
        maximums = [None] * len(indexes)  # New Quizzes does not state them
    items, cells = [], {}
    statuses = _statuses(frame, indexes)
    for number, (index, stem, maximum) in enumerate(zip(indexes, stems, maximums, strict=True), 1):
        about = ItemColumn(
            frame.header[index], id="" if all(stems) else f"Q{number}", stem=without_markup(stem), maximum=maximum
        )
        items.append(ItemIndices(about, answer=index, score=index + 1))
        not_drawn = ~frame[index].where(bool) & ~frame[index + 1].where(bool)  # not in this person's random draw
        cells[index] = frame[index].map(without_markup).put(not_drawn, ABSENT)
        cells[index + 1] = frame[index + 1].put(not_drawn, ABSENT)
        if statuses:
            is_waiting = statuses[index].where(lambda text: fold(text) not in ("", GRADED))
            cells[index + 1] = cells[index + 1].put(is_waiting & (frame[index + 1].numbers() == 0), "")
    rows, total = _later_attempts(source, frame, indexes[0]), frame.place("(overall ?)?score")
    title = title_from_name(source, FILE_NAME)
    layout = Layout(N_("Canvas student analysis"), tuple(items), rows=rows, total=total, marked=True, title=title)
    layout = replace(layout, maximum=frame.place("points ?possible"), zero_may_be_unmarked=not statuses)
    return TableWithLayout(frame.with_columns(cells), layout)


def _statuses(frame: Frame, indexes: Sequence[int]) -> dict[int, Cells]:
    """Return the Status column of each question in New Quizzes, by the index of the question's column of answers.

    A status says whether an answer has been marked yet. The result is empty if a question has no such column, or if no
    cell says "graded".
    """
    if not all(index + 2 < len(frame.header) and fold(frame.header[index + 2]) == "status" for index in indexes):
        return {}
    statuses = {index: frame[index + 2] for index in indexes}
    return statuses if any(GRADED in map(fold, cells.counts) for cells in statuses.values()) else {}


def _later_attempts(source: ResponseSource, frame: Frame, first_question: int) -> dict[int, RowRole]:
    """Return `{line number: "later"}` for each row that is a person's second or later attempt."""
    leading = Frame(frame.header[:first_question], frame.columns[:first_question], frame.lines)
    person, attempt = leading.find("id"), _attempt_numbers(leading)
    if person:
        return later_attempts(source, frame, [person], serial=attempt, started=leading.find("submitted"))
    return assign_role(source, frame, attempt.numbers() > 1, "later") if attempt else {}  # the quiz is anonymous


def _attempt_numbers(leading: Frame) -> Cells | None:
    """Return the column of attempt numbers, or None. `leading` holds the columns before the first question.

    The header may be translated, so the column is also recognised by its position: after the time of submission and
    just before the first question.
    """
    if named := leading.find("attempt"):
        return named
    if len(leading.columns) < 2:
        return None
    follows_a_time = leading[-2].share(lambda text: ":" in text) == 1
    return leading[-1] if follows_a_time and leading[-1].share(str.isdecimal) == 1 else None


def _maximums(frame: Frame, indexes: Sequence[int]) -> list[float | None]:
    """Return the full marks of each question, from the header of its column of marks.

    pandas renames a second header '1' to '1.1', so '1.1' may mean either 1 or 1.1. It is read as 1 if another question
    has the header '1', no such header is repeated, and nobody earned more than 1.
    """
    headers = [frame.header[index + 1] for index in indexes]
    may_be_renamed = len(set(headers)) == len(headers)
    maximums = []
    for index, header in zip(indexes, headers, strict=True):
        stated = to_number(header)
        original = header.rpartition(".")[0]
        shorter = to_number(original)
        is_a_copy = may_be_renamed and original in headers and (frame[index + 1].highest() or 0) <= (shorter or 0)
        maximums.append(shorter if stated is None or is_a_copy else stated)
    return maximums


IMPORTER = importer_by_header("canvas", _is_header, lay_out)
