"""The totals and averages that people add under a tool's export."""

import numpy as np

from icc_report import ResponseSource
from icc_report.toolkit import N_, SUMMARY, Frame, fold, to_number

SUMMARIES = N_("Rows of averages, totals or maximums, set aside")


def without_summary_rows(source: ResponseSource, frame: Frame) -> Frame:
    """These end the table and hold only numbers, where each person's row has a name, a time or other words."""
    people = len(frame)
    while people and not any(_is_words(column[people - 1]) for column in frame.columns):
        people -= 1
    if people in (0, len(frame)):
        return frame
    if not any(column.where(_is_text)[:people].all() for column in frame.columns):
        return frame
    return source.without(frame, np.arange(len(frame)) >= people, SUMMARIES)


def _is_text(cell: str) -> bool:
    return bool(cell) and to_number(cell.removesuffix("%")) is None


def _is_words(cell: str) -> bool:
    """Other than a label such as Total, or the error that a spreadsheet gives for the mean of words."""
    return _is_text(cell) and not SUMMARY.fullmatch(fold(cell)) and not cell.startswith("#")
