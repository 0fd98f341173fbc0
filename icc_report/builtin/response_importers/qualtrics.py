"""Qualtrics's export, present and legacy, with numeric values or choice text."""

import re
from collections.abc import Sequence

import numpy as np

from icc_report import Export, ItemColumn, ResponseImporter, ResponseSource
from icc_report.builtin.response_importers.attempts import UNFINISHED
from icc_report.builtin.response_importers.marked import title_from_name, without_markup
from icc_report.toolkit import N_, Frame, fold

METADATA = re.compile(
    r"(start|end|recorded)date|status|ipaddress|progress|duration \(in seconds\)|finished|response(id|set)|"
    r"recipient\w+|external(data)?reference|location\w+|distributionchannel|userlanguage|name|emailaddress|q_\w+|"
    r"sc\d+(_\d+)?|.*_text|.*_do(_.*)?|.*_(first click|last click|page submit|click count)|.* - topics"
)
LEGACY = re.compile(r"V\d+")  # the second row has these columns' names
REAL_STATUS = ("0", "4", "16", "32", "48")  # the others are previews, tests and spam
NOT_REAL = re.compile("preview|test|spam", re.IGNORECASE)
SEEN_BUT_UNANSWERED = "-99"
FILE_NAME = r"(.+)_\w+[ +]\d+,[ +]\d{4}_\d+\.\d+"


def _is_header(header: Sequence[str]) -> bool:
    names = {fold(name) for name in header}
    return len(names & {"startdate", "recordeddate", "responseid", "distributionchannel"}) > 1 and "v1" not in names


def recognizes(source: ResponseSource) -> bool:
    return source.header(_is_header) is not None


def read(source: ResponseSource) -> Export:
    header = source.header(_is_header)
    assert header
    above = source.head[: source.head.index(header)]
    frame = source.frame(header)
    if above and LEGACY.fullmatch(above[-1].cells[0].strip()):
        stems = list(frame.header)
        names = [stem if LEGACY.fullmatch(name) else name for name, stem in zip(above[-1].cells, stems, strict=False)]
        frame = Frame(names + stems[len(names) :], frame.columns, frame.lines)
    else:
        frame, stems = _without_label_rows(frame)
    if status := frame.find("status"):
        is_test = status.where(lambda text: text not in REAL_STATUS if text.isdecimal() else NOT_REAL.search(text))
        frame = source.without(frame, is_test, N_("Previews, tests and spam, set aside"))
    if finished := frame.find("finished"):
        frame = source.without(frame, finished.where(lambda text: fold(text) in ("0", "false", "falsch")), UNFINISHED)
    columns = []
    for name, stem, cells in zip(frame.header, stems, frame.columns, strict=True):
        if name and not METADATA.fullmatch(fold(name)):
            answers = cells.map(lambda text: "" if text == SEEN_BUT_UNANSWERED else text)
            columns.append(ItemColumn(name, answers, id=name, stem="" if stem == name else without_markup(stem)))
    return Export(N_("Qualtrics export"), columns, frame.lines, survey=True, title=title_from_name(source, FILE_NAME))


def _without_label_rows(frame: Frame) -> tuple[Frame, list[str]]:
    """Under the header are the questions, and then their ImportIds. People often delete either row."""
    dates = frame.find("startdate|recordeddate")
    is_label = np.zeros(len(frame), bool)
    stems = [""] * len(frame.header)
    for row in range(min(2, len(frame)) if dates else 0):
        assert dates
        if "ImportId" in dates[row]:
            is_label[row] = True
        elif dates[row] and not re.search(r"\d", dates[row]):
            is_label[row] = True
            stems = [cells[row] for cells in frame.columns]
    return frame.take(~is_label), stems


IMPORTER = ResponseImporter("qualtrics", recognizes, read)
