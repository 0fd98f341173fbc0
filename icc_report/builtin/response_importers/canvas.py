"""Canvas's Student Analysis, of a classic quiz or of New Quizzes."""

import re
from collections.abc import Sequence

from icc_report import Export, ItemColumn, ResponseImporter, ResponseSource
from icc_report.builtin.response_importers.attempts import by_number, first_attempts
from icc_report.builtin.response_importers.marked import marked_export, title_from_name, with_omissions, without_markup
from icc_report.toolkit import ABSENT, N_, Cells, Frame, fold, to_number

QUESTION = re.compile(r"\d+: (.*)", re.DOTALL)  # the next header is its maximum
MAXIMUM = re.compile(r"(\d+(?:[.,]\d+)?)(\.\d+)?")  # pandas adds .1 to a header that it has seen
NEW_QUESTION = ("itemid", "itemtype")  # then the question, and EarnedPoints
FILE_NAME = r"(.+?)(?: Quiz| Survey)?[ _]Student[ _]Analysis[ _]Report"


def _classic(header: Sequence[str]) -> list[int]:
    return [at for at, name in enumerate(header[:-1]) if QUESTION.fullmatch(name) and MAXIMUM.fullmatch(header[at + 1])]


def _new(header: Sequence[str]) -> list[int]:
    names = [re.sub(r"[\W\d]", "", fold(name)) for name in header]
    return [at + 2 for at in range(len(names) - 3) if (names[at], names[at + 1]) == NEW_QUESTION]


def _has_questions(header: Sequence[str]) -> bool:
    return bool(_classic(header) or _new(header))


def read(source: ResponseSource) -> Export:
    header = source.header(_has_questions)
    assert header
    frame = source.frame(header)
    classic = _classic(frame.header)
    places = classic or _new(frame.header)
    person = frame.find("id")
    frame = first_attempts(source, frame, [person] if person else [], by_number(_attempt(frame, places[0])))
    title = title_from_name(source, FILE_NAME)
    columns = [_column(source, frame, at, bool(classic)) for at in places]
    if all(column.maximum == 0 for column in columns):
        questions = [ItemColumn(column.header, column.answers, stem=column.stem) for column in columns]
        return Export(N_("Canvas survey"), questions, frame.lines, survey=True, blank="missing", title=title)
    return marked_export(source, N_("Canvas student analysis"), frame, columns, title)


def _attempt(frame: Frame, first_question: int) -> Cells | None:
    """In any language, it stands just before the questions."""
    return frame.find("attempt") or (frame[first_question - 1] if first_question else None)


def _column(source: ResponseSource, frame: Frame, at: int, is_classic: bool) -> ItemColumn:
    header, answers, marks = frame.header[at], frame[at].map(without_markup), frame[at + 1]
    stem, maximum = header, None
    if is_classic:
        stem = header.partition(": ")[2]
        maximum = to_number(MAXIMUM.sub(r"\1", frame.header[at + 1]))
    not_drawn = ~answers.where(bool) & ~marks.where(bool)  # from a question group
    answers, marks = answers.put(not_drawn, ABSENT), marks.put(not_drawn, ABSENT)
    return with_omissions(source, ItemColumn(header, answers, marks, stem=without_markup(stem), maximum=maximum))


IMPORTER = ResponseImporter("canvas", lambda source: source.header(_has_questions) is not None, read)
