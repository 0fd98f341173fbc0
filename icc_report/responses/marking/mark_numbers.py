"""Mark the items whose cells are already marks or rating codes, and reverse them where required."""

from collections.abc import Sequence
from typing import NoReturn

import numpy as np

from icc_report.core.responses.data import NOT_GIVEN, ItemResponses
from icc_report.responses.marking.ambiguities import ask_about_blanks, ask_if_options
from icc_report.responses.marking.blanks import note_blanks
from icc_report.responses.marking.context import ChosenItem, MarkingContext
from icc_report.responses.marking.missing_codes import without_possible_codes
from icc_report.responses.marking.number_columns import NumberColumn, as_numbers, ask_about_invalid_cells
from icc_report.responses.marking.outliers import without_outliers
from icc_report.responses.marking.ranges import Span, spans_of
from icc_report.support.language import N_


def mark_numbers(context: MarkingContext, unkeyed: Sequence[ChosenItem], is_survey: bool) -> dict[str, ItemResponses]:
    """Return the responses of the items that are not marked by a key, by item id.

    The user is asked about invalid cells, possible missing-value codes, outliers and ambiguous blanks.
    """
    invalid_cells: dict[str, list[ChosenItem]] = {}
    columns = [as_numbers(context, each, invalid_cells) for each in unkeyed]
    ask_about_invalid_cells(context, invalid_cells)
    columns = without_outliers(context, without_possible_codes(context, columns))
    bare = [column for column in columns if column.is_unexplained]
    if not (context.options.cells or context.options.kind or is_survey or context.holds_scores):
        ask_if_options(context, bare)
    if not is_survey:
        ask_about_blanks(context, [column for column in columns if not column.stated])
    note_blanks(context, sum(column.cells.counts[text] for column in columns for text in column.blanks))
    by_id = {column.id: column for column in columns}
    spans = spans_of(context, columns, is_survey)
    return {name: _responses(context, by_id[name], span, is_survey) for name, span in spans.items()}


def _responses(context: MarkingContext, column: NumberColumn, span: Span, is_survey: bool) -> ItemResponses:
    """Return one item's responses, after reversing it and counting blanks as wrong where that is required."""
    item, (low, high) = column.chosen.item, span
    _refuse_impossible_scores(context, column, span)
    values = dict(column.values)
    if item.reverse:
        values = {text: low + high - value for text, value in values.items()}
        context.source.note(N_("Items whose scores are reversed"), names=[item.id])
    if context.blank == "wrong":
        values |= dict.fromkeys(column.blanks, max(low, 0))
    levels = sorted(set(values.values()))
    index_of = {level: i for i, level in enumerate(levels)}
    kind = np.int8 if len(levels) < 127 else np.int32
    level_indices = column.cells.each(lambda text: index_of[values[text]] if text in values else NOT_GIVEN, kind)
    low, high = min([low, *levels]), max([high, *levels])
    may_be_ratings = is_survey or (low == -high and context.blank != "wrong")  # such as a scale from -2 to 2
    return ItemResponses(
        np.array(levels, float), level_indices, low, high, has_penalty=low < 0 < high and not may_be_ratings
    )


def _refuse_impossible_scores(context: MarkingContext, column: NumberColumn, span: Span) -> None:
    """Raise an error if a score is above the item's maximum, or is not one that its model allows."""
    item, highest_score, given = column.chosen.item, column.chosen.highest_score, column.chosen.column
    low, high = span
    if given.maximum and given.marks is None and max(column.counts, default=0) > given.maximum:
        _refuse(
            context,
            column,
            max(column.counts),
            f"but its maximum is {given.maximum:g}. Correct the cell or the maximum.",
        )
    if highest_score is None or item.mark_means:
        return
    steps = np.linspace(low, high, highest_score + 1)
    for value in column.counts:
        if not low <= value <= high:
            advice = (
                f"If the cells are chosen options, pass --key FILE. If it means no answer, pass --missing {value:g}."
            )
            _refuse(context, column, value, f"but its model has the scores {low:g} to {high:g}. {advice}")
        if not (item.marks or item.scores or value in steps or np.isclose(steps, value).any()):
            advice = "In the bank, give the mark at which each category starts, as in marks: [0, 0.5, 1]."
            _refuse(context, column, value, f"which is not a score of its model. {advice}")


def _refuse(context: MarkingContext, column: NumberColumn, value: float, why: str) -> NoReturn:
    """Raise an error at the first line that has this value. `why` completes the sentence."""
    line = context.line_of(column.cells, column.text_of(value))
    context.source.refuse(f"item {column.id} has '{value:g}', {why}", line)
