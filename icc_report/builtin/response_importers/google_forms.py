"""Import the results of Google Forms.

A quiz's CSV download has the marks on each question. The linked spreadsheet of responses has answers but no marks.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from icc_report import ItemColumn, ResponseSource
from icc_report.builtin.response_importers.attempts import addresses, later_attempts
from icc_report.builtin.response_importers.common import importer_by_header, title_from_name, with_repeats_restored
from icc_report.internal import ItemIndices, Layout, TableWithLayout
from icc_report.toolkit import N_, Frame, fold

TIMESTAMP = (
    "timestamp|zeitstempel|horodateur|marca temporal|marca de tiempo|carimbo de data/hora|informazioni cronologiche|"
    "tijdstempel|отметка времени|タイムスタンプ|时间戳记|時間戳記"
)
LEADING_COLUMNS = 3  # the timestamp, and then perhaps the e-mail address and the total
OUT_OF = re.compile(r"\S+ / \d\S*")  # 1.00 / 1, or -- / 1 if it has no mark yet
BRACKETS = re.compile(r"\s+\[[^][]+\]")
FILE_NAME = r"(.+) \(Responses\).*"
NO_MARKS = "This sheet lacks the marks: in the form's Responses tab, choose Download responses (.csv)."


def _is_about(question: str, name: str) -> bool:
    """Return whether a header is the question followed by a word in brackets, as in 'question [Score]'."""
    return bool(question and name.startswith(question) and BRACKETS.fullmatch(name, len(question)))


def _is_header(header: Sequence[str]) -> bool:
    """Return whether a row has a quiz's score and feedback columns, or a timestamp followed by questions."""
    for question, score, feedback in zip(header, header[1:], header[2:], strict=False):
        if _is_about(question, score) and _is_about(question, feedback):
            return True
    for index, name in enumerate(header[:LEADING_COLUMNS]):  # someone may have put a column before it
        if re.fullmatch(TIMESTAMP, fold(name)):
            return _are_mostly_questions(header[index + 1 :])
    return False


def _are_mostly_questions(names: Sequence[str]) -> bool:
    """Return whether most headers look like sentences and not like short names.

    Any table may start with a timestamp, so that alone does not identify Google Forms.
    """
    return sum(" " in name or not name.isascii() for name in names) > len(names) / 2


def lay_out(source: ResponseSource, frame: Frame) -> TableWithLayout:
    """Return the table and its layout, as a quiz with marks, a quiz without marks, or a survey."""
    frame = with_repeats_restored(frame)
    indexes = [index for index in range(len(frame.header) - 1) if _has_marks(frame, index)]
    time = frame.place(TIMESTAMP) or 0
    leading = range(min(indexes[0] if indexes else time + LEADING_COLUMNS, len(frame.header)))
    rows = later_attempts(source, frame, addresses([frame[index] for index in leading]), started=frame.find(TIMESTAMP))
    total = next((index for index in leading if frame[index].share(OUT_OF.fullmatch) > 0.9), None)
    layout = Layout(N_("Google Forms quiz"), (), rows=rows, total=total, title=title_from_name(source, FILE_NAME))
    if indexes:
        marks = {
            index + 1: frame[index + 1].map(lambda text: text.partition(" / ")[0].replace("--", ""))
            for index in indexes
        }
        items = tuple(ItemIndices(_describe_question(frame, index), answer=index, score=index + 1) for index in indexes)
        return TableWithLayout(frame.with_columns(marks), replace(layout, items=items, marked=True))
    questions = [index for index in range(time + 1, len(frame.header)) if index != total]
    layout = replace(layout, items=tuple(ItemIndices(ItemColumn(frame.header[index]), index) for index in questions))
    if total is not None:
        return TableWithLayout(frame, replace(layout, blank="wrong", without_key=NO_MARKS))
    return TableWithLayout(frame, replace(layout, kind=N_("Google Forms survey"), survey=True))


def _has_marks(frame: Frame, index: int) -> bool:
    """Return whether the column after the one at `index` holds marks for the answers at `index`.

    A header such as 'question [Score]' is not enough, because the rows of a grid question also have brackets in their
    headers. So some cell must also look like '1.00 / 1'.
    """
    return _is_about(frame.header[index], frame.header[index + 1]) and frame[index + 1].share(OUT_OF.fullmatch) > 0


def _describe_question(frame: Frame, index: int) -> ItemColumn:
    """Return the header, stem and full marks of the question in a column."""
    maximums = frame[index + 1].map(lambda text: text.partition(" / ")[2])
    return ItemColumn(frame.header[index], stem=frame.header[index], maximum=maximums.highest())


IMPORTER = importer_by_header("google-forms", _is_header, lay_out)
