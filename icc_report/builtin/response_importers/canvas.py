"""Canvas's Student Analysis, of a classic quiz or of New Quizzes."""

import re
from collections.abc import Sequence

from icc_report import ItemColumn, ResponseSource
from icc_report.builtin.response_importers.attempts import later_attempts
from icc_report.builtin.response_importers.common import (
    importer_by_header,
    title_from_name,
    with_repeats_restored,
    without_markup,
)
from icc_report.internal import ItemPlaces, LaidOut, Layout, RowRole, roles_of
from icc_report.toolkit import ABSENT, N_, Cells, Frame, fold, quoted, to_number

QUESTION = re.compile(
    r"\d+:( .*)?", re.DOTALL
)  # its id and text, which a picture lacks; the next header is its maximum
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


def lay_out(source: ResponseSource, frame: Frame) -> LaidOut:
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
    items, cells = [], {}
    for number, (at, stem, maximum) in enumerate(zip(places, stems, maximums, strict=True), 1):
        about = ItemColumn(
            frame.header[at], id="" if all(stems) else f"Q{number}", stem=without_markup(stem), maximum=maximum
        )
        items.append(ItemPlaces(about, answer=at, score=at + 1))
        not_drawn = ~frame[at].where(bool) & ~frame[at + 1].where(bool)  # from a question group
        cells[at] = frame[at].map(without_markup).put(not_drawn, ABSENT)
        cells[at + 1] = frame[at + 1].put(not_drawn, ABSENT)
    rows, total = _later_attempts(source, frame, places[0]), frame.place("(overall ?)?score")
    title = title_from_name(source, FILE_NAME)
    layout = Layout(N_("Canvas student analysis"), tuple(items), rows=rows, total=total, marked=True, title=title)
    return LaidOut(frame.with_columns(cells), layout)


def _later_attempts(source: ResponseSource, frame: Frame, first_question: int) -> dict[int, RowRole]:
    lead = Frame(frame.header[:first_question], frame.columns[:first_question], frame.lines)
    person, attempt = lead.find("id"), _attempt_numbers(lead)
    if person:
        return later_attempts(source, frame, [person], serial=attempt, started=lead.find("submitted"))
    return roles_of(source, frame, attempt.numbers() > 1, "later") if attempt else {}  # of an anonymous quiz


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
        is_a_copy = may_be_renamed and original in headers and (frame[at + 1].highest() or 0) <= (shorter or 0)
        maximums.append(shorter if stated is None or is_a_copy else stated)
    return maximums


IMPORTER = importer_by_header("canvas", _is_header, lay_out)
