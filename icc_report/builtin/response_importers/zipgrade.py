"""ZipGrade's full export, in its present layout and that of 2018."""

import re
from collections.abc import Sequence

import numpy as np

from icc_report import Export, ItemColumn, ResponseImporter, ResponseSource
from icc_report.builtin.response_importers.marked import marked_export, with_omissions
from icc_report.toolkit import N_, Frame, fold


def _is_header(header: Sequence[str]) -> bool:
    names = {fold(name) for name in header}
    return "stu1" in names and bool(names & {"points1", "earnedpt1"})


def read(source: ResponseSource) -> Export:
    header = source.header(_is_header)
    assert header
    frame = source.frame(header)
    numbers = [found[1] for name in frame.header if (found := re.fullmatch(r"stu(\d+)", fold(name)))]
    keys = [cells for number in numbers if (cells := frame.find(f"(pri)?key{number}"))]
    has_versions = any(len(cells.counts.keys() - {""}) > 1 for cells in keys)
    if has_versions:
        source.note(N_("Items whose options are not analysed, as the file has several key versions"), len(numbers))
    columns = [_column(source, frame, number, has_versions) for number in numbers]
    names = frame.find("quiz ?name")
    title = names[0] if names and len(names.counts) == 1 else ""
    return marked_export(source, N_("ZipGrade export"), frame, columns, title)


def _column(source: ResponseSource, frame: Frame, number: str, has_versions: bool) -> ItemColumn:
    answers, marks = frame.find(f"stu{number}"), frame.find(f"(points|earnedpt){number}")
    if answers is None or marks is None:
        source.refuse(f"This ZipGrade file has answers to question {number}, but no points for it.")
    key, possible = frame.find(f"(pri)?key{number}"), frame.find(f"posspt{number}")
    maximums = possible.numbers() if possible else np.array([])
    maximum = float(np.nanmax(maximums)) if np.isfinite(maximums).any() else None
    name = f"Q{number}"
    column = ItemColumn(name, answers, marks, key=max(key.counts) if key else "", maximum=maximum)
    column = with_omissions(source, column)
    return ItemColumn(name, None, column.marks, maximum=maximum) if has_versions else column


IMPORTER = ResponseImporter("zipgrade", lambda source: source.header(_is_header) is not None, read)
