"""Find each item's lowest and highest possible mark, which the answers alone may not show."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from icc_report.responses.marking.context import MarkingContext
from icc_report.responses.marking.number_columns import HIGHEST_RATING, NumberColumn, are_codes, pooled_values
from icc_report.support import limits
from icc_report.support.questions import Reading

Span = tuple[float, float]


def spans_of(context: MarkingContext, columns: Sequence[NumberColumn], is_survey: bool) -> dict[str, Span]:
    """Return the lowest and highest possible mark of each item, by id. Ratings on one scale share their range."""
    unmarked = [column for column in columns if column.is_unexplained and not column.chosen.item.marks]
    lowest = _lowest_score(context, unmarked)
    anchors = [] if context.has_bank else [column for column in unmarked if column.chosen.highest_score is not None]
    # An anchor's lowest score is found as if it were read with its own bank, so the new items cannot affect it.
    starts = dict.fromkeys((column.id for column in anchors), _lowest_score(replace(context, has_bank=True), anchors))
    by_scale: dict[str, list[NumberColumn]] = {}
    for column in columns:
        by_scale.setdefault(column.chosen.item.scale, []).append(column)
    spans: dict[str, Span] = {}
    for members in by_scale.values():
        shared = _shared_span(members, lowest, is_survey)
        spans |= {column.id: _span(column, starts.get(column.id, lowest), shared) for column in members}
    return spans


def _lowest_score(context: MarkingContext, columns: Sequence[NumberColumn]) -> int:
    """Return the lowest possible score: 1 if the cells look like ratings and nobody has a 0, or else 0.

    A value from --lowest-score or the bank takes priority. If the items' models would fit either, the user is asked.
    """
    if context.lowest is not None:
        return context.lowest
    if context.blank == "wrong" and any(column.blanks for column in columns):
        return 0
    values = pooled_values(columns)
    maximums = [(column, most) for column in columns if (most := _highest_allowed(context, column)) is not None]
    are_ratings = any(most > 1 for _, most in maximums)
    are_all_high = context.has_bank and len(values) == 1 and (values[0] > 1 or (values[0] == 1 and are_ratings))
    if not (are_all_high or are_codes(values, limits.CATEGORIES if maximums else HIGHEST_RATING)):
        return 0
    if any(column.chosen.column.maximum for column in columns):
        return 0
    if maximums and not any(max(column.counts, default=0) > most for column, most in maximums):
        readings = [Reading(f"Scores start at {start}", ("--lowest-score", start)) for start in "01"]
        context.source.ask(
            "It is not clear whether scores start at 0 or at 1: nobody has a 0, and nobody has a score that is too "
            "high for a start at 0.",
            readings=readings,
        )
    return 1


def _highest_allowed(context: MarkingContext, column: NumberColumn) -> int | None:
    """Return the highest score that the item, or the model to be estimated, allows. Return None if not known."""
    item, highest_score = column.chosen.item, column.chosen.highest_score
    if item.scores:
        return item.scores[-1]
    if context.has_bank or context.model_highest_score == limits.CATEGORIES - 1:
        return highest_score
    return context.model_highest_score


def _shared_span(columns: Sequence[NumberColumn], lowest: int, is_survey: bool) -> Span | None:
    """Return the lowest and highest rating that the items of one scale share, or None if they are not ratings.

    The answers to all the items are pooled because, on a single item, nobody may have chosen the lowest or the highest
    rating.
    """
    values = pooled_values([column for column in columns if not column.has_marks])
    is_rated = is_survey or lowest == 1 or any(column.chosen.item.reverse for column in columns)
    if not values or not is_rated or any(value % 1 for value in values):
        return None
    maximums = [max(column.counts) for column in columns if column.counts]
    usual_highest = float(np.median(maximums))
    return min(values[0], lowest), values[-1] if usual_highest >= values[-1] - 1 else usual_highest


def _span(column: NumberColumn, lowest: int, shared: Span | None) -> Span:
    """Return an item's lowest and highest possible mark.

    The first of these that is available is used: the marks in the bank, the numbers of the item's options, the file's
    marks or maximum, the categories of the item's model, the range `shared` by the scale's ratings, and the values in
    the column.
    """
    item, highest_score, given = column.chosen.item, column.chosen.highest_score, column.chosen.column
    values = list(column.counts) or [0.0]
    if item.mark_span:
        return item.mark_span
    if column.stated and (highest_score is None or column.stated[1] - column.stated[0] == highest_score):
        return min(column.stated[0], values[0]), max(column.stated[1], values[-1])
    if given.marks is not None or given.maximum:
        return min(values[0], 0), max(given.maximum or highest_score or 1, values[-1])
    if highest_score is not None:
        return lowest, lowest + (item.scores[-1] if item.scores else highest_score)
    if shared:
        return shared[0], max(shared[1], values[-1])
    return min(values[0], 0), max(values[-1], 1)
