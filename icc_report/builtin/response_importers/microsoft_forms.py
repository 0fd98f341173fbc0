"""Microsoft Forms: the workbook of a quiz or of a survey."""

import re
from collections.abc import Sequence
from dataclasses import replace
from string import digits

from icc_report import ItemColumn, ResponseSource
from icc_report.builtin.response_importers.attempts import addresses, later_attempts
from icc_report.builtin.response_importers.common import importer_by_header, title_from_name, with_repeats_restored
from icc_report.internal import ItemPlaces, LaidOut, Layout
from icc_report.toolkit import N_, Frame, fold

STARTED = "start time|startzeit|heure de début|hora de in[ií]cio|ora di inizio|begintijd|开始时间|開始時刻"
LEAD = 5  # columns: the id, two times, the address and the name
ABOUT = re.compile(r"[^\W\d][^-–:]{0,20}(?: [-–] |\s?: )(.+)", re.DOTALL)  # Points - question
FILE_NAME = r"(.+?) ?\(\d+-\d+\)"


def _is_about(question: str, name: str) -> bool:
    """A header that is taken already gets a digit at its end, which its points and feedback need not share."""
    found = ABOUT.fullmatch(name)
    if not found or not question:
        return False
    subject = found[1].strip()
    if question.isdecimal():
        return subject == question
    return subject.rstrip(digits) == question.rstrip(digits)


def _marked_places(header: Sequence[str]) -> list[int]:
    """Of the questions that have their points and their feedback after them."""
    places = []
    for at, name in enumerate(header[:-2]):
        if _is_about(name, header[at + 1]) and _is_about(name, header[at + 2]):
            places.append(at)
    return places


def _id_place(header: Sequence[str]) -> int | None:
    """It is the first, unless someone has put a column before it."""
    for at in range(len(header) - LEAD):
        if fold(header[at]) == "id" and re.fullmatch(STARTED, fold(header[at + 1])):
            return at
    return None


def _is_header(header: Sequence[str]) -> bool:
    return _id_place(header) is not None or bool(_marked_places(header))


def lay_out(source: ResponseSource, frame: Frame) -> LaidOut:
    frame = with_repeats_restored(frame)
    places, id_place = _marked_places(frame.header), _id_place(frame.header)
    first_question = places[0] if places else (id_place or 0) + LEAD
    serial = None if id_place is None else frame[id_place]  # it counts the responses as they come in
    rows = later_attempts(
        source, frame, addresses(frame.columns[:first_question]), serial=serial, started=frame.find(STARTED)
    )
    person = None if id_place is None else _person_place(frame, id_place)
    layout = Layout(N_("Microsoft Forms quiz"), (), rows=rows, person=person, title=title_from_name(source, FILE_NAME))
    if places:
        items = (ItemPlaces(ItemColumn(frame.header[at], stem=frame.header[at]), at, score=at + 1) for at in places)
        return LaidOut(frame, replace(layout, items=tuple(items), total=frame.place("total points"), marked=True))
    items = (ItemPlaces(ItemColumn(frame.header[at]), at) for at in range(first_question, len(frame.header)))
    return LaidOut(frame, replace(layout, kind=N_("Microsoft Forms survey"), items=tuple(items), survey=True))


def _person_place(frame: Frame, id_place: int) -> int:
    """The address, or else the name, as the column that is headed ID only counts the responses."""
    address, name = id_place + LEAD - 2, id_place + LEAD - 1
    return address if addresses([frame[address]]) else name


IMPORTER = importer_by_header("microsoft-forms", _is_header, lay_out)
