"""This module converts between an item's marks and the categories 0, 1, 2… of its model."""

from dataclasses import replace

import numpy as np

from icc_report.core.items import Item
from icc_report.core.points import MARK_ROUNDING
from icc_report.core.responses.data import NOT_GIVEN, ItemResponses, Scores

# The most distinct marks that each get a category: with few people for each mark, and with many.
MOST_SPARSE, MOST_DENSE = 7, 21
ENOUGH_FOR_A_MARK = 10  # the mean number of people for each mark that counts as many
GROUPS = 5


def with_categories(item: Item, responses: ItemResponses) -> Item:
    """Return the item with a category for each mark that occurs.

    If there are many marks, they are merged into a few categories with about equal numbers of people. If wrong answers
    have a penalty, every mark up to 0 is in the lowest category.
    """
    counts = responses.counts()
    levels, counts = responses.levels[counts > 0], counts[counts > 0]
    starts, means = np.arange(len(levels)), None
    if len(levels) > MOST_DENSE or (len(levels) > MOST_SPARSE and counts.mean() < ENOUGH_FOR_A_MARK):
        middles = (counts.cumsum() - counts / 2) / counts.sum()
        starts = np.unique((middles * GROUPS).astype(int), return_index=True)[1]
    if responses.has_penalty:
        starts = starts[(starts == 0) | (levels[starts] > 0)]
    if len(starts) < len(levels):
        means = (np.add.reduceat(levels * counts, starts) / np.add.reduceat(counts, starts)).round(4)
    item = replace(item, scores=(), mark_means=() if means is None else tuple(means.tolist()))
    return _with_marks(item, tuple(levels[starts].tolist()), responses)


def in_the_files_units(item: Item, responses: ItemResponses, categories: int) -> Item:
    """Return the item, which has parameters, with `marks` that give each category's mark in the responses.

    An item that already has `marks` keeps them. Otherwise the marks are computed from the item's `scores`, or are
    spaced evenly from the lowest to the highest mark in the responses.
    """
    is_from_zero = categories > 1 and (responses.minimum, responses.maximum) == (0, categories - 1)
    if item.marks or (is_from_zero and not item.scores and not item.mark_range):
        return item
    if item.scores:
        marks = responses.minimum + np.array(item.scores)
    else:
        marks = np.linspace(responses.minimum, responses.maximum, categories).round(6)
    return _with_marks(replace(item, scores=()), tuple(marks.tolist()), responses)


def _with_marks(item: Item, marks: tuple[float, ...], responses: ItemResponses) -> Item:
    """Return the item with `marks` and `mark_range` set. Each is left empty if it equals its default."""
    span = (float(responses.minimum), float(responses.maximum))
    is_implied = len(marks) > 1 and span == (marks[0], marks[-1])
    if is_implied and marks == tuple(range(len(marks))):
        return replace(item, marks=(), mark_range=())
    return replace(item, marks=marks, mark_range=() if is_implied else span)


def has_marks_between(item: Item, responses: ItemResponses) -> bool:
    """Return whether someone earned a mark that has no category, although the marks are not grouped."""
    earned = responses.levels[responses.counts() > 0]
    return bool(item.marks) and not item.mark_means and not np.isin(earned, item.marks).all()


def categories_of(item: Item, responses: ItemResponses) -> Scores:
    """Return each person's category on the item, or NOT_GIVEN.

    A mark that has no category of its own counts in the next lower category.
    """
    if item.marks:
        tolerance = MARK_ROUNDING if item.points else 1e-9
        category_of_level = (np.searchsorted(item.marks, responses.levels + tolerance, side="right") - 1).clip(0)
    else:
        category_of_level = responses.levels.round() if not item.unestimated else np.zeros(len(responses.levels))
    if responses.places.dtype == np.int8 and np.array_equal(category_of_level, np.arange(len(category_of_level))):
        return responses.places
    scores: Scores = np.append(category_of_level, NOT_GIVEN).astype(np.int8).take(responses.places)
    return scores
