"""Numbers that may not be what they seem: chosen options, blanks that stand for 0, or a row of totals."""

from collections.abc import Sequence

import numpy as np

from icc_report.responses.blanks import ask_what_blanks_mean
from icc_report.responses.keyed import ASK_CELLS
from icc_report.responses.numbers import HIGHEST_RATING, Numbers, are_codes, pooled_values
from icc_report.responses.reading import Reading
from icc_report.responses.values import FALSE, TRUE, USUAL_CODES
from icc_report.support.related import are_related
from icc_report.support.text import fold

MOST_OPTION_CODES = 9
FEW_LEVELS = 8
MOST_COMPARED = 60  # columns
ENOUGH_PEOPLE = 5000  # to show which way each item points
MANY_OPPOSED = 0.2  # of the items
ODD_SHARE = 0.7  # of the items, on which a row of totals stands out
SURE_CODES = USUAL_CODES - {7, 8}  # for no answer. A lone 7 or 8 may well be a maximum


def ask_about_blanks(reading: Reading, columns: Sequence[Numbers]) -> None:
    """Among scores a blank is not given, unless the table is a mark sheet that may use it for 0."""
    values = pooled_values(columns)
    with_blanks = [column for column in columns if "" in column.blanks]
    may_be_ratings = are_codes(values, HIGHEST_RATING) and not (reading.options.cells or reading.options.kind)
    is_a_mark_sheet = values == [1] or (reading.has_a_total and not may_be_ratings)
    if with_blanks and is_a_mark_sheet:
        first = with_blanks[0]
        found = f"item {first.id} has a blank, which may stand for 0."
        ask_what_blanks_mean(reading, found, reading.line_of(first.cells, ""))


def ask_if_options(reading: Reading, columns: Sequence[Numbers]) -> None:
    """Codes from 1 up, and TRUE or FALSE, may be what people chose in a quiz whose key we lack."""
    values = pooled_values(columns)
    has_parameters = any(column.chosen.top is not None for column in columns)
    is_settled = reading.has_bank or has_parameters or reading.model_top is not None
    has_maximums = all(column.chosen.column.maximum for column in columns)
    if are_codes(values, MOST_OPTION_CODES) and reading.options.lowest is None and not has_maximums:
        if values == [1, 2] and not any(column.chosen.item.marks for column in columns):
            reading.source.ask(ASK_CELLS, "--cells", "scores")
        elif not is_settled:
            survey = "For a survey's ratings, also pass --kind survey."
            answer = ["--cells", "scores", *(["--kind", "survey"] if values[-1] > 3 else [])]
            are_ratings = len(columns) < 3 or are_related([column.array() for column in columns[:MOST_COMPARED]])
            reading.source.ask(f"{ASK_CELLS} {survey}", *(answer if are_ratings else ()))
    truths = [column for column in columns if column.values and all(fold(t) in TRUE | FALSE for t in column.values)]
    if len(truths) > 2 and not reading.has_bank and _disagree(truths):
        reading.source.ask(f"Many items disagree with the rest. {ASK_CELLS}")


def _disagree(columns: Sequence[Numbers]) -> bool:
    """In a true-or-false quiz, those who say 'true' to one question say 'false' to another."""
    table = np.nan_to_num([column.array() for column in columns])
    table -= table.mean(axis=1, keepdims=True)
    loadings = np.linalg.svd(table[:, :ENOUGH_PEOPLE], full_matrices=False)[0][:, 0]
    return bool(min((loadings > 0).mean(), (loadings < 0).mean()) > MANY_OPPOSED)


def refuse_a_row_of_totals(reading: Reading, columns: Sequence[Numbers]) -> None:
    """A row that, on most items, has a number like nobody else's is more likely their sums, means or maximums."""
    if len(columns) < 3 or len(reading.export.lines) < 10:
        return
    odd = np.zeros(len(reading.export.lines), int)
    for column in columns:
        if lone := {column.text_of(value) for value in _lone_values(column)}:
            odd += column.cells.where(lone.__contains__)
    if odd.max() > ODD_SHARE * len(columns):
        message = "This row looks like the items' maximums, means or totals. Delete it, or label it Out of or Mean."
        reading.source.refuse(message, int(reading.export.lines[odd.argmax()]))


def _lone_values(column: Numbers) -> list[float]:
    """Those that one person has, and that are unlike the rest."""
    counts = column.counts
    people = sum(counts.values())
    usual = [value for value, count in counts.items() if count > 1]
    is_dense = bool(usual) and len(usual) <= FEW_LEVELS and people >= 10 * len(usual)
    is_right_or_wrong = is_dense and max(usual) <= 1
    are_fractions_rare = sum(count for value, count in counts.items() if value % 1) <= people / 5
    second_highest = list(counts)[-2] if len(counts) > 1 else 0

    def stands_out(value: float) -> bool:
        is_far_above = second_highest > 0 and value >= 2 * second_highest
        return is_right_or_wrong or is_far_above or (are_fractions_rare and value % 1 != 0)

    return [value for value, count in counts.items() if count == 1 and value not in SURE_CODES and stands_out(value)]
