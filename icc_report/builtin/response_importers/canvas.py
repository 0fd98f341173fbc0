"""Canvas's Student Analysis, of a classic quiz or of New Quizzes."""

import re
from collections.abc import Sequence

from icc_report import Export, ItemColumn, ResponseSource
from icc_report.builtin.response_importers.attempts import LATER, first_attempts
from icc_report.builtin.response_importers.headers import importer_by_header, title_from_name, with_repeats_restored
from icc_report.builtin.response_importers.marked import highest, marked_export, without_markup
from icc_report.toolkit import ABSENT, N_, Cells, Frame, fold, quoted, to_number

QUESTION = re.compile(r"\d+: .*", re.DOTALL)  # its id and text; the next header is its maximum
MAXIMUM = re.compile(r"\d+([.,]\d+)?(\.\d+)?")  # pandas makes 1.0.1 of the second 1.0
OWN_HEADERS = {"section_id", "submitted", "attempt", "n correct"}
SHORTEST_SURE_ID = 3  # digits; '1: Never' may be an answer in some other table
NEW_QUESTION = ["itemid", "itemtype"]  # then the question, and EarnedPoints
FILE_NAME = r"(.+?)(?: Quiz| Survey)?[ _]Student[ _]Analysis[ _]Report"


def _classic_places(header: Sequence[str]) -> list[int]:
    return [at for at, name in enumerate(header[:-1]) if QUESTION.fullmatch(name) and MAXIMUM.fullmatch(header[at + 1])]


def _new_places(header: Sequence[str]) -> list[int]:
    names = [re.sub(r"[\W\d]", "", fold(name)) for name in header]
    return [at + 2 for at in range(len(names) - 3) if names[at : at + 2] == NEW_QUESTION]


def _is_header(header: Sequence[str]) -> bool:
    ids = [header[at].partition(":")[0] for at in _classic_places(header)]
    if not ids:
        return bool(_new_places(header))
    return min(map(len, ids)) >= SHORTEST_SURE_ID or not OWN_HEADERS.isdisjoint(map(fold, header))


def read(source: ResponseSource, frame: Frame) -> Export:
    if places := _classic_places(frame.header):
        for at, name in enumerate(frame.header):
            if QUESTION.fullmatch(name) and at not in places:
                source.refuse(f"The column after {quoted(name)} must be headed by that question's points, such as 1.0.")
        stems = [frame.header[at].partition(": ")[2] for at in places]
        maximums = _maximums(frame, places)
    else:
        places = _new_places(frame.header)
        frame = with_repeats_restored(frame)
        stems = [frame.header[at] for at in places]
        maximums = [None] * len(places)  # New Quizzes states none
    frame = _first_attempts(source, frame, places[0])
    columns = [_column(frame, *question) for question in zip(places, stems, maximums, strict=True)]
    title = title_from_name(source, FILE_NAME)
    if all(column.maximum == 0 for column in columns):
        questions = [ItemColumn(column.header, column.answers, stem=column.stem) for column in columns]
        return Export(N_("Canvas survey"), questions, frame.lines, survey=True, blank="missing", title=title)
    return marked_export(source, N_("Canvas student analysis"), frame, columns, title)


def _first_attempts(source: ResponseSource, frame: Frame, first_question: int) -> Frame:
    lead = Frame(frame.header[:first_question], frame.columns[:first_question], frame.lines)
    person, attempt = lead.find("id"), _attempt_numbers(lead)
    if person:
        return first_attempts(source, frame, [person], serial=attempt, started=lead.find("submitted"))
    if attempt:  # of an anonymous quiz
        return source.without(frame, attempt.numbers() > 1, LATER)
    return frame


def _attempt_numbers(lead: Frame) -> Cells | None:
    """In any language, they stand between the time and the questions."""
    if named := lead.find("attempt"):
        return named
    if len(lead.columns) < 2:
        return None
    follows_a_time = lead[-2].share(lambda text: ":" in text) == 1
    return lead[-1] if follows_a_time and lead[-1].share(str.isdecimal) == 1 else None


def _maximums(frame: Frame, places: Sequence[int]) -> list[float | None]:
    """pandas calls a second 1 '1.1', which only the marks tell from a question that is worth 1.1."""
    headers = [frame.header[at + 1] for at in places]
    may_be_renamed = len(set(headers)) == len(headers)
    maximums = []
    for at, header in zip(places, headers, strict=True):
        stated = to_number(header)
        original = header.rpartition(".")[0]
        shorter = to_number(original)
        is_a_copy = may_be_renamed and original in headers and (highest(frame[at + 1]) or 0) <= (shorter or 0)
        maximums.append(shorter if stated is None or is_a_copy else stated)
    return maximums


def _column(frame: Frame, at: int, stem: str, maximum: float | None) -> ItemColumn:
    answers, marks = frame[at].map(without_markup), frame[at + 1]
    not_drawn = ~answers.where(bool) & ~marks.where(bool)  # from a question group
    answers, marks = answers.put(not_drawn, ABSENT), marks.put(not_drawn, ABSENT)
    return ItemColumn(frame.header[at], answers, marks, stem=without_markup(stem), maximum=maximum)


IMPORTER = importer_by_header("canvas", _is_header, read)
