"""Import ZipGrade's full export, in its present format or that of 2018."""

import re
from collections.abc import Sequence

from icc_report import ItemColumn, ResponseSource
from icc_report.builtin.response_importers.common import importer_by_header
from icc_report.internal import ItemIndices, Layout, TableWithLayout
from icc_report.toolkit import N_, Frame, fold


def _is_header(header: Sequence[str]) -> bool:
    names = {fold(name) for name in header}
    return "stu1" in names and bool(names & {"points1", "earnedpt1"})


def lay_out(source: ResponseSource, frame: Frame) -> TableWithLayout:
    """Return the table and its layout.

    If the quiz was printed in several versions, the marks are used but the answers are not, because the same letter may
    mean a different option in each version.
    """
    numbers = [found[1] for name in frame.header if (found := re.fullmatch(r"stu(\d+)", fold(name)))]
    keys = [frame.place(f"(pri)?key{number}") for number in numbers]
    # Two versions may share a question's key, and still have its other options in another order.
    has_versions = any(len(_distinct_texts(frame, index)) > 1 for index in [frame.place("key ?version"), *keys])
    if has_versions:
        source.note(N_("Items whose options are not analysed, as the file has several key versions"), len(numbers))
    items = []
    for number, key in zip(numbers, keys, strict=True):
        answer, score = frame.place(f"stu{number}"), frame.place(f"(points|earnedpt){number}")
        if score is None:
            source.refuse(
                f"This ZipGrade file has answers to question {number}, but no points for it. Export it again."
            )
        possible = frame.find(f"posspt{number}")
        about = ItemColumn(f"Q{number}", maximum=possible.highest() if possible else None)
        items.append(ItemIndices(about, score=score) if has_versions else ItemIndices(about, answer, key, score))
    titles, total = _distinct_texts(frame, frame.place("quiz ?name")), frame.place("earned ?(points|pts)")
    title = titles[0] if len(titles) == 1 else ""
    maximum = frame.place("possible ?(points|pts)")
    layout = Layout(N_("ZipGrade export"), tuple(items), total=total, maximum=maximum, marked=True, title=title)
    return TableWithLayout(frame, layout)


def _distinct_texts(frame: Frame, index: int | None) -> list[str]:
    """Return the different texts in a column, except the empty one. A missing column gives none."""
    return [] if index is None else [text for text in frame[index].counts if text]


IMPORTER = importer_by_header("zipgrade", _is_header, lay_out)
