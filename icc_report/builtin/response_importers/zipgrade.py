"""ZipGrade's full export, in its present layout and that of 2018."""

import re
from collections.abc import Sequence

from icc_report import Export, ItemColumn, ResponseSource
from icc_report.builtin.response_importers.headers import importer_by_header
from icc_report.builtin.response_importers.marked import highest, marked_export
from icc_report.toolkit import N_, Cells, Frame, fold


def _is_header(header: Sequence[str]) -> bool:
    names = {fold(name) for name in header}
    return "stu1" in names and bool(names & {"points1", "earnedpt1"})


def read(source: ResponseSource, frame: Frame) -> Export:
    numbers = [found[1] for name in frame.header if (found := re.fullmatch(r"stu(\d+)", fold(name)))]
    keys = [frame.find(f"(pri)?key{number}") for number in numbers]
    has_versions = any(len(_filled(cells)) > 1 for cells in [frame.find("key ?version"), *keys])
    if has_versions:
        source.note(N_("Items whose options are not analysed, as the file has several key versions"), len(numbers))
    columns = []
    for number, key in zip(numbers, keys, strict=True):
        answers, marks = frame.find(f"stu{number}"), frame.find(f"(points|earnedpt){number}")
        if marks is None:
            source.refuse(f"This ZipGrade file has answers to question {number}, but no points for it.")
        maximum = highest(frame.find(f"posspt{number}"))
        if has_versions:
            columns.append(ItemColumn(f"Q{number}", None, marks, maximum=maximum))
        else:
            columns.append(ItemColumn(f"Q{number}", answers, marks, key=_only(key), maximum=maximum))
    return marked_export(source, N_("ZipGrade export"), frame, columns, _only(frame.find("quiz ?name")))


def _filled(cells: Cells | None) -> list[str]:
    return [text for text in cells.counts if text] if cells else []


def _only(cells: Cells | None) -> str:
    """The text that all of a column's cells have, if they agree."""
    texts = _filled(cells)
    return texts[0] if len(texts) == 1 else ""


IMPORTER = importer_by_header("zipgrade", _is_header, read)
