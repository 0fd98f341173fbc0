"""Qualtrics's export, present and legacy, with numeric values or choice text."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from icc_report import ItemColumn, ResponseImporter, ResponseSource
from icc_report.builtin.response_importers.common import title_from_name, with_blanks_restored, without_markup
from icc_report.internal import ItemPlaces, LaidOut, Layout, RowRole, find_rows, roles_of, without
from icc_report.toolkit import N_, Frame, Row, fold

# These two are matched without case or spaces, so that the row of labels serves where the first row was deleted.
OWN_NAMES = {"startdate", "recordeddate", "responseid", "distributionchannel"}
METADATA = re.compile(
    r"(start|end|recorded)date|status|ipaddress|progress|duration\(inseconds\)|finished|response(id|set|type)|"
    r"recipient\w+|external(data)?reference|location(latitude|longitude|accuracy)|distributionchannel|userlanguage|"
    r"name|emailaddress"
)
LEGACY_NAMES = {
    "V1": "ResponseID",
    "V2": "ResponseSet",
    "V3": "Name",
    "V4": "ExternalDataReference",
    "V5": "EmailAddress",
    "V6": "IPAddress",
    "V7": "Status",
    "V8": "StartDate",
    "V9": "EndDate",
    "V10": "Finished",
}
# Text entry, display order, timers, topics and Qualtrics's own fields, by a column's name or its ImportId.
NO_RATING = re.compile(
    r"_TEXT\b|_DO(_|\b)|(?i:(first|last)[ _]click|page[ _]submit|click[ _]count)| - Topics$|^Q_[A-Z][A-Za-z]{2,}"
)
SCORE = re.compile(r"SC\d+(_\d+)?")
REAL_STATUS = ("0", "4", "16", "32", "48")  # the others are previews, tests and spam
NOT_REAL = re.compile("preview|test|spam", re.IGNORECASE)
FALSE = ("0", "false", "falsch", "faux", "falso", "onwaar", "ложь")
SEEN_BUT_UNANSWERED = "-99"
FILE_NAME = r"(.+)_\w+[ +]\d+,[ +]\d{4}_\d+\.\d+"


class Labels(NamedTuple):
    """The two rows under the header."""

    stems: list[str]
    import_ids: list[str]


def _squeezed(name: str) -> str:
    return fold(name).replace(" ", "")


def _has_own_names(header: Sequence[str]) -> bool:
    return len(OWN_NAMES.intersection(map(_squeezed, header))) > 1


def _has_legacy_names(header: Sequence[str]) -> bool:
    """R also calls columns V1, V2 and so on, but would go past V10."""
    return {"V1", "V8"} <= set(header) and "V11" not in header


def _header(source: ResponseSource) -> Row | None:
    present, legacy = source.header(_has_own_names), source.header(_has_legacy_names)
    if legacy and (present or "LocationLatitude" in legacy.cells):
        return legacy
    return present


def read(source: ResponseSource) -> LaidOut:
    header = _header(source)
    assert header
    frame = with_blanks_restored(source.frame(header))
    if _has_legacy_names(frame.header):
        frame = replace(frame, header=[LEGACY_NAMES.get(name, name) for name in frame.header])
    frame, labels = _without_label_rows(frame)
    rows = find_rows(source, frame)
    rows |= _unreal_or_unfinished(source, without(frame, rows))
    has_scoring = "SC0" in frame.header  # else SC1 is the name that someone gave an item
    items, answers = [], {}
    for at, (name, stem, import_id) in enumerate(zip(frame.header, *labels, strict=True)):
        if not name or METADATA.fullmatch(_squeezed(name)):
            continue
        if NO_RATING.search(name) or NO_RATING.search(import_id) or (has_scoring and SCORE.fullmatch(name)):
            source.note(N_("Columns that are no items, set aside"), names=[name])
            continue
        answers[at] = frame[at].map(lambda text: "" if text == SEEN_BUT_UNANSWERED else text)
        has_a_stem = stem not in ("", name)  # if not, the header may be the question itself
        items.append(
            ItemPlaces(ItemColumn(name, id=name, stem=without_markup(stem)) if has_a_stem else ItemColumn(name), at)
        )
    layout = Layout(
        N_("Qualtrics export"), tuple(items), rows=rows, survey=True, title=title_from_name(source, FILE_NAME)
    )
    return LaidOut(frame.with_columns(answers), layout)


def _without_label_rows(frame: Frame) -> tuple[Frame, Labels]:
    """People often delete either row. A response has a digit in its date and in its id, and a label has none."""
    telling = frame.find("(start|recorded) ?date|response ?id")
    stems = import_ids = [""] * len(frame.header)
    is_label = np.zeros(len(frame), bool)
    for row in range(min(2, len(frame))):
        cells = [column[row] for column in frame.columns]
        if any("ImportId" in cell for cell in cells):
            import_ids, is_label[row] = cells, True
        elif telling and telling[row] and not re.search(r"\d|^R_", telling[row]):
            stems, is_label[row] = cells, True
    return frame.take(~is_label), Labels(stems, import_ids)


def _unreal_or_unfinished(source: ResponseSource, frame: Frame) -> dict[int, RowRole]:
    is_test = np.zeros(len(frame), bool)
    if status := frame.find("status|response type"):
        is_test |= status.where(_is_a_test)
    if channel := frame.find("distribution ?channel"):  # unlike the status, it is never translated
        is_test |= channel.where(NOT_REAL.fullmatch)
    finished = frame.find("finished")
    rows = roles_of(source, frame, finished.where(lambda text: fold(text) in FALSE), "unfinished") if finished else {}
    return rows | roles_of(source, frame, is_test, "preview")


def _is_a_test(status: str) -> bool:
    code = status.removesuffix(".0")
    if code.isdecimal():
        return code not in REAL_STATUS
    return bool(NOT_REAL.search(status))


IMPORTER = ResponseImporter("qualtrics", lambda source: _header(source) is not None, read)
