"""Gradescope's Download Grades, of one assignment."""

import re
from collections.abc import Sequence

from icc_report import Export, ItemColumn, ResponseSource
from icc_report.builtin.response_importers.attempts import UNFINISHED
from icc_report.builtin.response_importers.headers import importer_by_header, title_from_name
from icc_report.builtin.response_importers.marked import marked_export
from icc_report.toolkit import N_, Frame, fold, to_number

QUESTION = re.compile(r"(\d[\d.,]*)(?:: ?(.*?))? \((\d+(?:[.,]\d+)?) pts?\)", re.DOTALL)  # 1.2: Title (3.0 pts)
FILE_NAME = "(.+)_scores"


def _is_header(header: Sequence[str]) -> bool:
    names = {fold(name) for name in header}
    if names & {"total score", "submission id"} and any(map(QUESTION.fullmatch, header)):
        return True
    # A whole course's grades are recognised only to be refused by name.
    return "sid" in names and any(name.endswith(" - max points") for name in names)


def read(source: ResponseSource, frame: Frame) -> Export:
    if status := frame.find("status"):
        frame = source.without(frame, status.where(lambda text: fold(text) == "missing"), UNFINISHED)
    columns = []
    for name, cells in zip(frame.header, frame.columns, strict=True):
        if found := QUESTION.fullmatch(name):
            number, title, points = found.groups("")
            marks = cells.map(lambda text: text or "ungraded")  # an omission gets a 0 from its marker
            columns.append(ItemColumn(name, None, marks, id=number, stem=title, maximum=to_number(points)))
    if not columns:
        source.refuse(
            "These are a Gradescope course's grades, with no marks by question. "
            "Open one assignment, and choose Review Grades, Download Grades."
        )
    return marked_export(source, N_("Gradescope grades"), frame, columns, title_from_name(source, FILE_NAME))


IMPORTER = importer_by_header("gradescope", _is_header, read)
