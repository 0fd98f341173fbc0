"""Google Forms: a quiz's own CSV, which has the marks, and the sheet of responses, which has none."""

import re
from collections.abc import Sequence

from icc_report import Export, ItemColumn, ResponseSource
from icc_report.builtin.response_importers.attempts import addresses, first_attempts
from icc_report.builtin.response_importers.headers import importer_by_header, title_from_name, with_repeats_restored
from icc_report.builtin.response_importers.marked import highest, marked_export
from icc_report.toolkit import N_, Frame, fold

TIMESTAMP = (
    "timestamp|zeitstempel|horodateur|marca temporal|marca de tiempo|carimbo de data/hora|informazioni cronologiche|"
    "tijdstempel|отметка времени|タイムスタンプ|时间戳记|時間戳記"
)
LEAD = 3  # columns: the time, and then perhaps the address and the total
OUT_OF = re.compile(r"\S+ / \d\S*")  # 1.00 / 1, or -- / 1 if it has no mark yet
BRACKETS = re.compile(r"\s+\[[^][]+\]")
FILE_NAME = r"(.+) \(Responses\).*"
NO_MARKS = "This sheet lacks the marks: in the form's Responses tab, choose Download responses (.csv)."


def _is_about(question: str, name: str) -> bool:
    """As 'question [Score]' and 'question [Feedback]' are, in any language."""
    return bool(question and name.startswith(question) and BRACKETS.fullmatch(name, len(question)))


def _is_header(header: Sequence[str]) -> bool:
    for question, score, feedback in zip(header, header[1:], header[2:], strict=False):
        if _is_about(question, score) and _is_about(question, feedback):
            return True
    for at, name in enumerate(header[:LEAD]):  # someone may have put a column before it
        if re.fullmatch(TIMESTAMP, fold(name)):
            return _are_mostly_questions(header[at + 1 :])
    return False


def _are_mostly_questions(names: Sequence[str]) -> bool:
    """Any table may start with a time, but its other headers are then short names."""
    return sum(" " in name or not name.isascii() for name in names) > len(names) / 2


def read(source: ResponseSource, frame: Frame) -> Export:
    frame = with_repeats_restored(frame)
    places = [at for at in range(len(frame.header) - 1) if _has_marks(frame, at)]
    time = frame.place(TIMESTAMP) or 0
    lead = frame.columns[: places[0] if places else time + LEAD]
    frame = first_attempts(source, frame, addresses(lead), started=frame.find(TIMESTAMP))
    title = title_from_name(source, FILE_NAME)
    if places:
        return marked_export(source, N_("Google Forms quiz"), frame, [_column(frame, at) for at in places], title)
    questions = [ItemColumn(frame.header[at], frame[at]) for at in range(time + 1, len(frame.header))]
    has_a_total = any(column.cells.share(OUT_OF.fullmatch) == 1 for column in questions)
    if has_a_total:
        return Export(N_("Google Forms quiz"), questions, frame.lines, blank="wrong", title=title, without_key=NO_MARKS)
    return Export(N_("Google Forms survey"), questions, frame.lines, survey=True, title=title)


def _has_marks(frame: Frame, at: int) -> bool:
    """The rows of a grid have brackets too, so the cells decide."""
    return _is_about(frame.header[at], frame.header[at + 1]) and frame[at + 1].share(OUT_OF.fullmatch) > 0


def _column(frame: Frame, at: int) -> ItemColumn:
    question, scores = frame.header[at], frame[at + 1]
    marks = scores.map(lambda text: text.partition(" / ")[0].replace("--", ""))
    maximums = scores.map(lambda text: text.partition(" / ")[2])
    return ItemColumn(question, frame[at], marks, stem=question, maximum=highest(maximums))


IMPORTER = importer_by_header("google-forms", _is_header, read)
