"""Gradescope's Download Grades, of one assignment."""

import re
from collections.abc import Sequence

from icc_report import Export, ItemColumn, ResponseImporter, ResponseSource
from icc_report.builtin.response_importers.attempts import UNFINISHED
from icc_report.builtin.response_importers.marked import marked_export, not_yet_marked, title_from_name
from icc_report.toolkit import N_, fold, to_number

QUESTION = re.compile(r"(\d[\d.]*)(?:: ?(.*?))? \((\d+(?:[.,]\d+)?) pts?\)", re.DOTALL)  # 1.2: Title (3.0 pts)


def _is_header(header: Sequence[str]) -> bool:
    names = {fold(name) for name in header}
    of_an_assignment = names & {"total score", "submission id"} and any(map(QUESTION.fullmatch, header))
    return bool(of_an_assignment) or ("sid" in names and any(name.endswith(" - max points") for name in names))


def read(source: ResponseSource) -> Export:
    header = source.header(_is_header)
    assert header
    if not any(QUESTION.fullmatch(name.strip()) for name in header.cells):
        source.refuse(
            "These are a Gradescope course's grades, with no marks by question. "
            "Open one assignment, and choose Review Grades, Download Grades."
        )
    frame = source.frame(header)
    if status := frame.find("status"):
        frame = source.without(frame, status.where(lambda text: fold(text) == "missing"), UNFINISHED)
    columns = []
    for name, cells in zip(frame.header, frame.columns, strict=True):
        if found := QUESTION.fullmatch(name):
            marks = not_yet_marked(source, cells.map(lambda text: text or "ungraded"))
            columns.append(ItemColumn(name, None, marks, id=found[1], stem=found[2] or "", maximum=to_number(found[3])))
    return marked_export(source, N_("Gradescope grades"), frame, columns, title_from_name(source, "(.+)_scores"))


IMPORTER = ResponseImporter("gradescope", lambda source: source.header(_is_header) is not None, read)
