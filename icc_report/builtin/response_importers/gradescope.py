"""Import Gradescope's Download Grades for one assignment."""

import re
from collections.abc import Sequence

from icc_report import ItemColumn, ResponseSource
from icc_report.builtin.response_importers.common import importer_by_header, title_from_name
from icc_report.internal import ItemIndices, Layout, TableWithLayout, assign_role
from icc_report.toolkit import N_, Frame, fold, to_number

QUESTION = re.compile(r"(\d[\d.,]*)(?:: ?(.*?))? \((\d+(?:[.,]\d+)?) pts?\)", re.DOTALL)  # 1.2: Title (3.0 pts)
FILE_NAME = "(.+)_scores"


def _is_header(header: Sequence[str]) -> bool:
    """Return whether a row is the header of an assignment's grades, or of a whole course's."""
    names = {fold(name) for name in header}
    if names & {"total score", "submission id"} and any(map(QUESTION.fullmatch, header)):
        return True
    # A whole course's grades are recognised only so that the refusal can say what to download instead.
    return "sid" in names and any(name.endswith(" - max points") for name in names)


def lay_out(source: ResponseSource, frame: Frame) -> TableWithLayout:
    """Return the table and its layout. The row of a student whose Status is Missing gets the role "absent"."""
    items = []
    for index, name in enumerate(frame.header):
        if found := QUESTION.fullmatch(name):
            number, title, points = found.groups("")
            items.append(ItemIndices(ItemColumn(name, id=number, stem=title, maximum=to_number(points)), score=index))
    if not items:
        source.refuse(
            "These are a Gradescope course's grades, with no marks by question. "
            "Open one assignment, and choose Review Grades, Download Grades."
        )
    status = frame.find("status")
    rows = assign_role(source, frame, status.where(lambda text: fold(text) == "missing"), "absent") if status else {}
    # A grader gives 0 for an omitted answer, so an empty cell has not been marked yet.
    marks = {
        item.score: frame[item.score].map(lambda text: text or "ungraded") for item in items if item.score is not None
    }
    total, title = frame.place("total score"), title_from_name(source, FILE_NAME)
    layout = Layout(N_("Gradescope grades"), tuple(items), rows=rows, total=total, marked=True, title=title)
    return TableWithLayout(frame.with_columns(marks), layout)


IMPORTER = importer_by_header("gradescope", _is_header, lay_out)
