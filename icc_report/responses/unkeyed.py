"""Scoring cells that are marks or codes, and reversing them."""

from collections.abc import Sequence
from typing import NoReturn

import numpy as np

from icc_report.core.response_data import NOT_GIVEN, ItemResponses
from icc_report.responses.blanks import note_blanks
from icc_report.responses.doubts import ask_about_blanks, ask_if_options, refuse_a_row_of_totals
from icc_report.responses.missing_codes import without_doubtful_codes
from icc_report.responses.numbers import Numbers, as_numbers, ask_about_strays
from icc_report.responses.ranges import Span, spans_of
from icc_report.responses.reading import Chosen, Reading
from icc_report.support.language import N_


def score_numbers(reading: Reading, unkeyed: Sequence[Chosen], is_survey: bool) -> dict[str, ItemResponses]:
    strays: dict[str, list[Chosen]] = {}
    columns = [as_numbers(reading, each, strays) for each in unkeyed]
    refuse_a_row_of_totals(reading, [column for column in columns if not column.has_marks])
    ask_about_strays(reading, strays)
    columns = without_doubtful_codes(reading, columns)
    bare = [column for column in columns if column.is_bare]
    if not (reading.options.cells or reading.options.kind or is_survey):
        ask_if_options(reading, bare)
    if not is_survey:
        ask_about_blanks(reading, bare)
    note_blanks(reading, sum(column.cells.counts[text] for column in columns for text in column.blanks))
    by_id = {column.id: column for column in columns}
    spans = spans_of(reading, columns, is_survey)
    return {name: _responses(reading, by_id[name], span) for name, span in spans.items()}


def _responses(reading: Reading, column: Numbers, span: Span) -> ItemResponses:
    item, (low, high) = column.chosen.item, span
    _refuse_strange_scores(reading, column, span)
    values = dict(column.values)
    if item.reverse:
        values = {text: low + high - value for text, value in values.items()}
        reading.source.note(N_("Items whose scores are reversed"), names=[item.id])
    if reading.blank == "wrong":
        values |= dict.fromkeys(column.blanks, max(low, 0))
    levels = sorted(set(values.values()))
    places = {level: at for at, level in enumerate(levels)}
    kind = np.int8 if len(levels) < 127 else np.int32
    placed = column.cells.each(lambda text: places[values[text]] if text in values else NOT_GIVEN, kind)
    return ItemResponses(np.array(levels, float), placed, min([low, *levels]), max([high, *levels]))


def _refuse_strange_scores(reading: Reading, column: Numbers, span: Span) -> None:
    item, top, given = column.chosen.item, column.chosen.top, column.chosen.column
    low, high = span
    if given.maximum and given.marks is None and max(column.counts, default=0) > given.maximum:
        _refuse(reading, column, max(column.counts), f"but its maximum is {given.maximum:g}. Correct one of them.")
    if top is None or item.mark_means:
        return
    steps = np.linspace(low, high, top + 1)
    for value in column.counts:
        if not low <= value <= high:
            advice = "If these are chosen options, pass --key FILE; if it means no answer, pass --missing."
            _refuse(reading, column, value, f"but its model has the scores {low:g} to {high:g}. {advice}")
        if not (item.marks or item.scores or np.isclose(steps, value).any()):
            advice = "In the bank, give the mark at which each category starts, as in marks: [0, 0.5, 1]."
            _refuse(reading, column, value, f"which is not a score of its model. {advice}")


def _refuse(reading: Reading, column: Numbers, value: float, why: str) -> NoReturn:
    line = reading.line_of(column.cells, column.text_of(value))
    reading.source.refuse(f"item {column.id} has '{value:g}', {why}", line)
