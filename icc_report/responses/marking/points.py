"""Rescale each item's marks to the points that the item is worth."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from icc_report.core.items import Item
from icc_report.core.points import DECIMALS, MARK_ROUNDING, rescaled, with_points
from icc_report.core.responses.data import ItemResponses
from icc_report.responses.marking.context import ChosenItem, MarkingContext
from icc_report.support.errors import some
from icc_report.support.questions import Reading


def in_file_units(chosen: ChosenItem) -> ChosenItem:
    """Return the item with its stated marks rescaled to the full mark that the file uses.

    For example, an item may be worth 2 points but be marked out of 10 in the file. Its marks 0, 1 and 2 in the bank
    then become 0, 5 and 10, so that the cells can be checked against them. `in_points` converts back.

    An item whose model's scores stop below the full mark gets those scores as its marks.
    """
    column, item, highest_score = chosen
    full = column.maximum or item.out_of
    if not full:
        return chosen
    if highest_score and _has_unused_top_marks(chosen, highest_score, full):
        marks = tuple(map(float, range(highest_score + 1)))
        return chosen._replace(item=replace(item, marks=marks, mark_range=(0, full)))
    if not item.points and item.mark_span and 1e-6 < abs(item.mark_span[1] - full) <= MARK_ROUNDING:
        item = with_points(item, full)  # the bank may have a rounded mark, such as 0.33 for a third
    chosen = chosen._replace(column=replace(column, maximum=full))
    return chosen._replace(item=rescaled(item, full / item.points)) if item.points else chosen


def _has_unused_top_marks(chosen: ChosenItem, highest_score: int, full: float) -> bool:
    """Return whether the cells are the scores of an item's model, although its full mark is above the highest score.

    For example, a question may be out of 5, and have the scores 0 to 4 because nobody earned 5 when it was calibrated.
    Cells that divide the full mark evenly, such as 0, 2 and 4 out of 4, are not meant.
    """
    column, item, _ = chosen
    if column.marks is not None or not 1 < highest_score < full or _has_marks_of_its_own(item):
        return False
    numbers = column.cells.numbers()
    marks = np.unique(numbers[(numbers >= 0) & (numbers <= full)])
    return bool(np.isin(marks, range(highest_score + 1)).all() and (marks * highest_score % full).any())


def _has_marks_of_its_own(item: Item) -> bool:
    """Return whether an item states its categories' marks, other than by dividing its points evenly among them."""
    if item.scores or item.mark_range or item.mark_means:
        return True
    if item.points:
        return not np.allclose(item.marks, np.linspace(0, item.points, len(item.marks)))
    return bool(item.marks)


def in_points(item: Item, responses: ItemResponses) -> tuple[Item, ItemResponses]:
    """Return an item and its responses, rescaled so that the full mark equals the item's points."""
    if not item.points or responses.maximum <= 0:
        return item, responses
    factor = item.points / responses.maximum
    own = rescaled(item, item.points / item.mark_span[1]) if item.mark_span and item.mark_span[1] > 0 else item
    levels, lowest = (responses.levels * factor).round(DECIMALS), round(responses.minimum * factor, DECIMALS)
    rescaled_responses = responses._replace(levels=levels, minimum=lowest, maximum=item.points)
    return replace(own, out_of=responses.maximum), rescaled_responses


def ask_for_points(context: MarkingContext, chosen: Sequence[ChosenItem], remarked_ids: Sequence[str]) -> None:
    """Ask the user what an item is worth, or what it was marked out of, if that is needed and no file states it.

    It is needed if a key changes the item's right answer, points or status. `remarked_ids` holds the ids of the items
    that will be marked again with another right answer.
    """
    changed = [each for each in chosen if each.item.id in remarked_ids or each.item.points or not each.item.is_scored]
    if any(not each.column.has_a_sure_weight for each in changed):
        changed += [each for each in chosen if not each.column.has_a_sure_weight]
    changed = [each for each in changed if not _has_a_full_mark(each)]
    if ids := dict.fromkeys(each.item.id for each in changed if not each.item.points and _needs_points(each)):
        text = f"The file does not show what these items are worth: {some(ids)}."
        context.source.ask(
            text, readings=[Reading("Add a column named points to the key, and fill it in for these items.")]
        )
    rescaled_ids = [
        each.item.id for each in changed if each.item.points and each.item.is_scored and _has_partial_credit(each)
    ]
    if rescaled_ids:
        text = (
            "These items cannot be rescaled to their points, because the file does not show their full marks: "
            f"{some(rescaled_ids)}."
        )
        readings = [
            Reading(
                "Add a column named out_of to the key, with each item's full mark. Or, if row N of this file has the "
                "full marks, pass --row maximum=N."
            )
        ]
        context.source.ask(text, readings=readings)


def _has_a_full_mark(chosen: ChosenItem) -> bool:
    """Return whether the file or the bank shows the item's full mark."""
    column, item, highest_score = chosen
    return bool((column.maximum and column.has_a_sure_weight) or item.mark_span or highest_score)


def _needs_points(chosen: ChosenItem) -> bool:
    """Return whether the item's worth cannot be inferred from its cells."""
    column, item, _ = chosen
    has_no_right_answer = column.marks is not None and not column.marks.highest()
    return not column.has_a_sure_weight or (item.counts and (has_no_right_answer or _has_partial_credit(chosen)))


def _has_partial_credit(chosen: ChosenItem) -> bool:
    """Return whether an item without a key or options has plain numbers whose highest is neither 0 nor 1.

    The highest of such numbers may be partial credit, so it does not show the item's full mark.
    """
    column, item, _ = chosen
    return column.marks is None and not item.key and not item.options and column.cells.highest() not in (None, 0, 1)


def ask_if_right_or_wrong(context: MarkingContext, unkeyed: Sequence[ChosenItem]) -> None:
    """Ask the user what 1 means, if the file has 0 and 1 for items whose marks in the bank are, say, 0 and 2."""
    weighted = [each for each in unkeyed if len(each.item.marks) == 2 and each.item.marks[0] <= 0]
    weighted = [each for each in weighted if each.item.marks[1] != 1 and not each.item.mark_means]
    highest = {each.column.cells.highest() for each in weighted if not each.column.maximum}
    if highest - {None, 0} == {1} and "1" not in context.valid:
        item = weighted[0].item
        readings = [
            Reading("A 1 means one mark", ("--valid", "1")),
            Reading("If a 1 means a right answer, give each such item its points and out_of: 1, in the bank or a key."),
        ]
        text = f"item {item.id} has the marks {item.marks[0]:g} and {item.marks[1]:g}, but the file has 0 and 1."
        context.source.ask(text, readings=readings)
