"""Import the workbook of a Microsoft Forms quiz or survey."""

import re
from collections.abc import Sequence
from dataclasses import replace
from string import digits

from icc_report import ItemColumn, ResponseSource
from icc_report.builtin.response_importers.attempts import addresses, later_attempts
from icc_report.builtin.response_importers.common import importer_by_header, title_from_name, with_repeats_restored
from icc_report.internal import ItemIndices, Layout, TableWithLayout
from icc_report.toolkit import N_, Frame, fold

STARTED = "start time|startzeit|heure de début|hora de in[ií]cio|ora di inizio|begintijd|开始时间|開始時刻"
LEADING_COLUMNS = 5  # the id, two times, the e-mail address and the name
ABOUT = re.compile(r"[^\W\d][^-–:]{0,20}(?: [-–] |\s?: )(.+)", re.DOTALL)  # Points - question
FILE_NAME = r"(.+?) ?\(\d+-\d+\)"


def _is_about(question: str, name: str) -> bool:
    """Return whether the header `name` is a short label followed by `question`, as in 'Points - question'.

    Digits at the end are ignored. Microsoft Forms adds a digit to the header of a repeated question, but not always to
    the headers of that question's points and feedback.
    """
    found = ABOUT.fullmatch(name)
    if not found or not question:
        return False
    subject = found[1].strip()
    if question.isdecimal():
        return subject == question
    return subject.rstrip(digits) == question.rstrip(digits)


def _marked_question_indexes(header: Sequence[str]) -> list[int]:
    """Return the index of each question's column that is followed by a column of points and one of feedback."""
    indexes = []
    for index, name in enumerate(header[:-2]):
        if _is_about(name, header[index + 1]) and _is_about(name, header[index + 2]):
            indexes.append(index)
    return indexes


def _find_id_index(header: Sequence[str]) -> int | None:
    """Return the index of the column ID, or None. It is the first column unless the user has added others."""
    for index in range(len(header) - LEADING_COLUMNS):
        if fold(header[index]) == "id" and re.fullmatch(STARTED, fold(header[index + 1])):
            return index
    return None


def _is_header(header: Sequence[str]) -> bool:
    return _find_id_index(header) is not None or bool(_marked_question_indexes(header))


def lay_out(source: ResponseSource, frame: Frame) -> TableWithLayout:
    """Return the table and its layout, as a quiz if any question has points and otherwise as a survey."""
    frame = with_repeats_restored(frame)
    indexes, id_index = _marked_question_indexes(frame.header), _find_id_index(frame.header)
    first_question = indexes[0] if indexes else (id_index or 0) + LEADING_COLUMNS
    serial = None if id_index is None else frame[id_index]  # ids rise in the order of submission
    rows = later_attempts(
        source, frame, addresses(frame.columns[:first_question]), serial=serial, started=frame.find(STARTED)
    )
    person = None if id_index is None else _person_index(frame, id_index)
    layout = Layout(N_("Microsoft Forms quiz"), (), rows=rows, person=person, title=title_from_name(source, FILE_NAME))
    if indexes:
        items = (
            ItemIndices(ItemColumn(frame.header[index], stem=frame.header[index]), index, score=index + 1)
            for index in indexes
        )
        return TableWithLayout(
            frame, replace(layout, items=tuple(items), total=frame.place("total points"), marked=True)
        )
    items = (ItemIndices(ItemColumn(frame.header[index]), index) for index in range(first_question, len(frame.header)))
    return TableWithLayout(frame, replace(layout, kind=N_("Microsoft Forms survey"), items=tuple(items), survey=True))


def _person_index(frame: Frame, id_index: int) -> int:
    """Return the index of the column of e-mail addresses, or of the column of names if there are no addresses.

    The column ID does not identify people. It only numbers the responses.
    """
    address, name = id_index + LEADING_COLUMNS - 2, id_index + LEADING_COLUMNS - 1
    return address if addresses([frame[address]]) else name


IMPORTER = importer_by_header("microsoft-forms", _is_header, lay_out)
