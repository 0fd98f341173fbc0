"""Google Forms: a quiz's own CSV, which has the marks, and the sheet of responses, which has none."""

import re
from collections.abc import Sequence
from dataclasses import replace

from icc_report import ItemColumn, ResponseSource
from icc_report.builtin.response_importers.attempts import addresses, later_attempts
from icc_report.builtin.response_importers.common import importer_by_header, title_from_name, with_repeats_restored
from icc_report.internal import ItemPlaces, LaidOut, Layout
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


def lay_out(source: ResponseSource, frame: Frame) -> LaidOut:
    frame = with_repeats_restored(frame)
    places = [at for at in range(len(frame.header) - 1) if _has_marks(frame, at)]
    time = frame.place(TIMESTAMP) or 0
    lead = range(min(places[0] if places else time + LEAD, len(frame.header)))
    rows = later_attempts(source, frame, addresses([frame[at] for at in lead]), started=frame.find(TIMESTAMP))
    total = next((at for at in lead if frame[at].share(OUT_OF.fullmatch) > 0.9), None)
    layout = Layout(N_("Google Forms quiz"), (), rows=rows, total=total, title=title_from_name(source, FILE_NAME))
    if places:
        marks = {at + 1: frame[at + 1].map(lambda text: text.partition(" / ")[0].replace("--", "")) for at in places}
        items = tuple(ItemPlaces(_about(frame, at), answer=at, score=at + 1) for at in places)
        return LaidOut(frame.with_columns(marks), replace(layout, items=items, marked=True))
    questions = [at for at in range(time + 1, len(frame.header)) if at != total]
    layout = replace(layout, items=tuple(ItemPlaces(ItemColumn(frame.header[at]), at) for at in questions))
    if total is not None:
        return LaidOut(frame, replace(layout, blank="wrong", without_key=NO_MARKS))
    return LaidOut(frame, replace(layout, kind=N_("Google Forms survey"), survey=True))


def _has_marks(frame: Frame, at: int) -> bool:
    """The rows of a grid have brackets too, so the cells decide."""
    return _is_about(frame.header[at], frame.header[at + 1]) and frame[at + 1].share(OUT_OF.fullmatch) > 0


def _about(frame: Frame, at: int) -> ItemColumn:
    maximums = frame[at + 1].map(lambda text: text.partition(" / ")[2])
    return ItemColumn(frame.header[at], stem=frame.header[at], maximum=maximums.highest())


IMPORTER = importer_by_header("google-forms", _is_header, lay_out)
