"""Microsoft Forms: the workbook of a quiz or of a survey."""

import re
from collections.abc import Sequence
from dataclasses import replace
from string import digits

from icc_report import Export, ItemColumn, ResponseSource
from icc_report.builtin.response_importers.attempts import addresses, first_attempts
from icc_report.builtin.response_importers.headers import importer_by_header, title_from_name, with_repeats_restored
from icc_report.builtin.response_importers.marked import highest, marked_export
from icc_report.toolkit import N_, Frame, fold

STARTED = "start time|startzeit|heure de début|hora de in[ií]cio|ora di inizio|begintijd|开始时间|開始時刻"
LEAD = 5  # columns: the id, two times, the address and the name
ABOUT = re.compile(r"[^\W\d][^-–:]{0,20}(?: [-–] |\s?: )(.+)", re.DOTALL)  # Points - question
OWN_ANSWERS = 0.8  # the share of different answers from which a question is about the person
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


def read(source: ResponseSource, frame: Frame) -> Export:
    frame = with_repeats_restored(frame)
    places, id_place = _marked_places(frame.header), _id_place(frame.header)
    first_question = places[0] if places else (id_place or 0) + LEAD
    person = addresses(frame.columns[:first_question])
    serial = None if id_place is None else frame[id_place]  # it counts the responses as they come in
    frame = first_attempts(source, frame, person, serial=serial, started=frame.find(STARTED))
    title = title_from_name(source, FILE_NAME)
    who = None if id_place is None else _person_place(frame, id_place)
    if places:
        quiz = marked_export(source, N_("Microsoft Forms quiz"), frame, [_column(frame, at) for at in places], title)
        return replace(quiz, person=who)
    questions = [ItemColumn(frame.header[at], frame[at]) for at in range(first_question, len(frame.header))]
    return Export(N_("Microsoft Forms survey"), questions, frame.lines, survey=True, title=title, person=who)


def _person_place(frame: Frame, id_place: int) -> int:
    """The address, or else the name, as the column that is headed ID only counts the responses."""
    address, name = id_place + LEAD - 2, id_place + LEAD - 1
    return address if addresses([frame[address]]) else name


def _column(frame: Frame, at: int) -> ItemColumn:
    """The file has no maximums, so only the answers tell a question that asks for a name from one that all failed."""
    question, answers, marks = frame.header[at], frame[at], frame[at + 1]
    each_has_their_own = len(answers.counts) > OWN_ANSWERS * answers.where(bool).sum()
    maximum = 0 if each_has_their_own and highest(marks) == 0 else None
    return ItemColumn(question, answers, marks, stem=question, maximum=maximum)


IMPORTER = importer_by_header("microsoft-forms", _is_header, read)
