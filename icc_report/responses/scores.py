"""Cells that are marks or codes: settling where they start and end, and reversing them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NoReturn

import numpy as np

from icc_report.core.response_data import NOT_GIVEN, ItemResponses
from icc_report.responses.keyed import ASK_CELLS, note_blanks
from icc_report.responses.missing_codes import without_doubtful_codes
from icc_report.responses.numbers import Numbers, as_numbers, ask_about_strays
from icc_report.responses.reading import Chosen, Reading
from icc_report.responses.values import FALSE, TRUE, USUAL_CODES
from icc_report.support import limits
from icc_report.support.language import N_
from icc_report.support.related import are_related
from icc_report.support.text import fold

HIGHEST_RATING = 10
MOST_OPTION_CODES = 9
FEW_LEVELS = 8
MOST_COMPARED = 60  # columns

Span = tuple[float, float]


def score_numbers(reading: Reading, unkeyed: Sequence[Chosen], is_survey: bool) -> dict[str, ItemResponses]:
    strays: dict[str, list[Chosen]] = {}
    columns = [as_numbers(reading, each, strays) for each in unkeyed]
    in_doubt = [column for column in columns if column.chosen.column.marks is None]
    _refuse_a_row_of_totals(reading, in_doubt)
    ask_about_strays(reading, strays)
    columns = without_doubtful_codes(reading, columns)
    in_doubt = [column for column in columns if column.chosen.column.marks is None and not column.stated]
    if not (reading.options.cells or reading.options.kind or is_survey):
        _ask_if_options(reading, in_doubt)
    if not is_survey:
        _ask_about_blanks(reading, in_doubt)
    note_blanks(reading, sum(column.cells.counts[text] for column in columns for text in column.blanks))
    by_scale: dict[str, list[Numbers]] = {}
    for column in columns:
        by_scale.setdefault(column.chosen.item.scale, []).append(column)
    unmarked = [column for column in in_doubt if not column.chosen.item.marks]
    lowest = _lowest(reading, unmarked)
    anchors = [] if reading.has_bank else [column for column in unmarked if column.chosen.top is not None]
    # An anchor's scores start where they would against its own bank, whatever the new items have.
    starts = dict.fromkeys((column.id for column in anchors), _lowest(replace(reading, has_bank=True), anchors))
    scored: dict[str, ItemResponses] = {}
    for members in by_scale.values():
        shared = _shared_span(members, lowest, is_survey)
        for column in members:
            scored[column.id] = _responses(reading, column, _span(column, starts.get(column.id, lowest), shared))
    return scored


def _values(columns: Sequence[Numbers]) -> list[float]:
    return sorted({value for column in columns for value in column.counts})


def _are_codes(values: Sequence[float], highest: int) -> bool:
    return len(values) > 1 and values[0] >= 1 and values[-1] <= highest and all(value % 1 == 0 for value in values)


def _ask_about_blanks(reading: Reading, columns: Sequence[Numbers]) -> None:
    """Among scores a blank is not given, unless the table is a mark sheet that may use it for 0."""
    values = _values(columns)
    with_blanks = [column for column in columns if "" in column.blanks]
    may_be_ratings = _are_codes(values, HIGHEST_RATING) and not (reading.options.cells or reading.options.kind)
    is_a_mark_sheet = values == [1] or (reading.has_a_total and not may_be_ratings)
    if with_blanks and is_a_mark_sheet and reading.blank is None:
        reading.source.ask(
            f"item {with_blanks[0].id} has a blank, which may stand for 0. Pass --blank wrong, or --blank missing if "
            "the item was not given.",
            "--blank",
            "wrong",
            line=reading.line_of(with_blanks[0].cells, ""),
        )


def _ask_if_options(reading: Reading, columns: Sequence[Numbers]) -> None:
    """Codes from 1 up, and TRUE or FALSE, may be what people chose in a quiz whose key we lack."""
    values = _values(columns)
    has_parameters = any(column.chosen.top is not None for column in columns)
    is_settled = reading.has_bank or has_parameters or reading.model_top is not None
    has_maximums = all(column.chosen.column.maximum for column in columns)
    if _are_codes(values, MOST_OPTION_CODES) and reading.options.lowest is None and not has_maximums:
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
    loadings = np.linalg.svd(table[:, :5000], full_matrices=False)[0][:, 0]
    return bool(min((loadings > 0).mean(), (loadings < 0).mean()) > 0.2)


def _lowest(reading: Reading, columns: Sequence[Numbers]) -> int:
    """Where scores start: at 1 if they are ratings and nobody has a 0."""
    if reading.options.lowest is not None:
        return reading.options.lowest
    if reading.blank == "wrong" and any(column.blanks for column in columns):
        return 0
    values = _values(columns)
    tops = [(column, top) for column in columns if (top := _top(reading, column)) is not None]
    are_all_high = reading.has_bank and len(values) == 1 and values[0] > 1
    if not (are_all_high or _are_codes(values, limits.CATEGORIES if tops else HIGHEST_RATING)):
        return 0
    if any(column.chosen.column.maximum for column in columns):
        return 0
    if tops and not any(max(column.counts, default=0) > top for column, top in tops):
        reading.source.ask("Nobody has a score of 0, nor one above the maximum. Pass --lowest-score 0 or 1.")
    return 1


def _top(reading: Reading, column: Numbers) -> int | None:
    item, top = column.chosen.item, column.chosen.top
    if item.scores:
        return item.scores[-1]
    return top if reading.has_bank or reading.model_top == limits.CATEGORIES - 1 else reading.model_top


def _shared_span(columns: Sequence[Numbers], lowest: int, is_survey: bool) -> Span | None:
    """A scale's ratings share their ends, though on one item nobody may have chosen an end."""
    values = _values([column for column in columns if column.chosen.column.marks is None])
    is_rated = is_survey or lowest == 1 or any(column.chosen.item.reverse for column in columns)
    if not values or not is_rated or any(value % 1 for value in values):
        return None
    tops = [max(column.counts) for column in columns if column.counts]
    return min(values[0], lowest), values[-1] if np.median(tops) >= values[-1] - 1 else float(np.median(tops))


def _span(column: Numbers, lowest: int, shared: Span | None) -> Span:
    """The least and the most that the item can give, from the surest source that says."""
    item, top, given = column.chosen.item, column.chosen.top, column.chosen.column
    values = list(column.counts) or [0.0]
    if item.mark_span:
        return item.mark_span
    if column.stated and (top is None or column.stated[1] - column.stated[0] == top):
        return min(column.stated[0], values[0]), max(column.stated[1], values[-1])
    if given.marks is not None or given.maximum:
        return min(values[0], 0), max(given.maximum or top or 1, values[-1])
    if top is not None:
        return lowest, lowest + (item.scores[-1] if item.scores else top)
    if shared:
        return shared[0], max(shared[1], values[-1])
    return min(values[0], 0), max(values[-1], 1)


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


def _refuse_a_row_of_totals(reading: Reading, columns: Sequence[Numbers]) -> None:
    """A row that, on most items, has a number like nobody else's is more likely their sums, means or maximums."""
    if len(columns) < 3 or len(reading.export.lines) < 10:
        return
    odd = np.zeros(len(reading.export.lines), int)
    for column in columns:
        if lone := {column.text_of(value) for value in _lone_values(column)}:
            odd += column.cells.where(lone.__contains__)
    if odd.max() > 0.7 * len(columns):
        message = "This row looks like the items' maximums, means or totals. Delete it, or label it Out of or Mean."
        reading.source.refuse(message, int(reading.export.lines[odd.argmax()]))


def _lone_values(column: Numbers) -> list[float]:
    counts = column.counts
    people = sum(counts.values())
    usual = [value for value, count in counts.items() if count > 1]
    fractions = sum(count for value, count in counts.items() if value % 1)
    is_dense = bool(usual) and len(usual) <= FEW_LEVELS and people >= 10 * len(usual)
    second_highest = list(counts)[-2] if len(counts) > 1 else 0
    return [
        value
        for value, count in counts.items()
        if count == 1
        and value not in USUAL_CODES - {7, 8}
        and (
            (is_dense and max(usual) <= 1) or (value % 1 and fractions <= people / 5) or value >= 2 * second_highest > 0
        )
    ]
