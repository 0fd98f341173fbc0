"""Import a Qualtrics export, in the present or the legacy format, with numeric values or choice text."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from icc_report import ItemColumn, ResponseImporter, ResponseSource
from icc_report.builtin.response_importers.common import title_from_name, with_blanks_restored, without_markup
from icc_report.internal import ItemIndices, Layout, RowRole, TableWithLayout, assign_role, find_rows, without_rows
from icc_report.toolkit import N_, Frame, Row, fold

# QUALTRICS_HEADERS and METADATA are matched without letter case and spaces. So the row of question texts can serve as
# the header if the first row was deleted.
QUALTRICS_HEADERS = {"startdate", "recordeddate", "responseid", "distributionchannel"}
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
NOT_AN_ITEM = re.compile(
    r"_TEXT\b|_DO(_|\b)|(?i:(first|last)[ _]click|page[ _]submit|click[ _]count)| - Topics$|^Q_[A-Z][A-Za-z]{2,}"
)
SCORE = re.compile(r"SC\d+(_\d+)?")
REAL_STATUS = ("0", "4", "16", "32", "48")  # the others are previews, tests and spam
NOT_REAL = re.compile("preview|test|spam", re.IGNORECASE)
FALSE = ("0", "false", "falsch", "faux", "falso", "onwaar", "ложь")
SEEN_BUT_UNANSWERED = "-99"
FILE_NAME = r"(.+)_\w+[ +]\d+,[ +]\d{4}_\d+\.\d+"


class Labels(NamedTuple):
    """The two rows below the header, which give each column's question text and its ImportId."""

    stems: list[str]
    import_ids: list[str]


def _without_spaces(name: str) -> str:
    """Return a header in lower case and without spaces."""
    return fold(name).replace(" ", "")


def _has_qualtrics_headers(header: Sequence[str]) -> bool:
    """Return whether a row has at least two of the headers that Qualtrics itself adds."""
    return len(QUALTRICS_HEADERS.intersection(map(_without_spaces, header))) > 1


def _has_legacy_names(header: Sequence[str]) -> bool:
    """Return whether a row has the headers V1 to V10 of Qualtrics's legacy format.

    Only V1 and V8 are looked for. A row that also has V11 is rejected, because R names columns V1, V2… too.
    """
    return {"V1", "V8"} <= set(header) and "V11" not in header


def _header(source: ResponseSource) -> Row | None:
    """Return the header row of a Qualtrics export, or None if the file is not one."""
    present, legacy = source.header(_has_qualtrics_headers), source.header(_has_legacy_names)
    if legacy and (present or "LocationLatitude" in legacy.cells):
        return legacy
    return present


def read(source: ResponseSource) -> TableWithLayout:
    """Return the table and its layout. Every column is an item except metadata, text entry, timers and scores."""
    header = _header(source)
    assert header
    frame = with_blanks_restored(source.frame(header))
    if _has_legacy_names(frame.header):
        frame = replace(frame, header=[LEGACY_NAMES.get(name, name) for name in frame.header])
    frame, labels = _without_label_rows(frame)
    rows = find_rows(source, frame)
    rows |= _previews_and_unfinished(source, without_rows(frame, rows))
    has_scoring = "SC0" in frame.header  # otherwise SC1 is an ordinary item's name
    items, answers = [], {}
    for index, (name, stem, import_id) in enumerate(zip(frame.header, *labels, strict=True)):
        if not name or METADATA.fullmatch(_without_spaces(name)):
            continue
        if NOT_AN_ITEM.search(name) or NOT_AN_ITEM.search(import_id) or (has_scoring and SCORE.fullmatch(name)):
            source.note(N_("Columns that are not items, set aside"), names=[name])
            continue
        answers[index] = frame[index].map(lambda text: "" if text == SEEN_BUT_UNANSWERED else text)
        has_a_stem = stem not in ("", name)  # if not, the header may be the question itself
        items.append(
            ItemIndices(ItemColumn(name, id=name, stem=without_markup(stem)) if has_a_stem else ItemColumn(name), index)
        )
    layout = Layout(
        N_("Qualtrics export"), tuple(items), rows=rows, survey=True, title=title_from_name(source, FILE_NAME)
    )
    return TableWithLayout(frame.with_columns(answers), layout)


def _without_label_rows(frame: Frame) -> tuple[Frame, Labels]:
    """Return the table without the rows of question texts and ImportIds below its header, and those rows as `Labels`.

    Users often delete either row, so each is recognised by its content. In the column of dates or of response ids, a
    real response has a digit or starts with R_, and the row of question texts does not.
    """
    date_or_id = frame.find("(start|recorded) ?date|response ?id")
    stems = import_ids = [""] * len(frame.header)
    is_label = np.zeros(len(frame), bool)
    for row in range(min(2, len(frame))):
        cells = [column[row] for column in frame.columns]
        if any("ImportId" in cell for cell in cells):
            import_ids, is_label[row] = cells, True
        elif date_or_id and date_or_id[row] and not re.search(r"\d|^R_", date_or_id[row]):
            stems, is_label[row] = cells, True
    return frame.take(~is_label), Labels(stems, import_ids)


def _previews_and_unfinished(source: ResponseSource, frame: Frame) -> dict[int, RowRole]:
    """Return the role "preview" or "unfinished", by line number, for the rows that are not real, finished responses.

    Test responses and spam also get the role "preview".
    """
    is_test = np.zeros(len(frame), bool)
    if status := frame.find("status|response type"):
        is_test |= status.where(_is_a_test)
    if channel := frame.find("distribution ?channel"):  # unlike the status, it is never translated
        is_test |= channel.where(NOT_REAL.fullmatch)
    finished = frame.find("finished")
    rows = (
        assign_role(source, frame, finished.where(lambda text: fold(text) in FALSE), "unfinished") if finished else {}
    )
    return rows | assign_role(source, frame, is_test, "preview")


def _is_a_test(status: str) -> bool:
    """Return whether a cell of the column Status, as a code or in words, means a preview, a test response or spam."""
    code = status.removesuffix(".0")
    if code.isdecimal():
        return code not in REAL_STATUS
    return bool(NOT_REAL.search(status))


IMPORTER = ResponseImporter("qualtrics", lambda source: _header(source) is not None, read)
