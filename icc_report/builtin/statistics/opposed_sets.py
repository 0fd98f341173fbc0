"""Find two sets of items that correlate negatively, as when negatively worded items were not reversed."""

import numpy as np

from icc_report import ItemSample, Sample, Statistic
from icc_report.builtin.statistics.classical import correlation
from icc_report.builtin.statistics.peaked import peaked
from icc_report.toolkit import NOT_GIVEN, ItemId, OpposedSets, directions, standardized_scores

ENOUGH_PEOPLE = 3000  # a much larger sample is thinned to about this size
CLEAR_Z = 2.5  # two items in each set must correlate with the others by this many standard errors
WEAKEST_CORRELATION = 0.1  # an item that correlates less with the others is in neither set


def _find_sets(sample: Sample) -> OpposedSets | None:
    """Return two sets of a scale's items that correlate negatively with each other, or None if there are none."""
    indexes = [index for index in sample.summable if not sample.items[index].unestimated]
    if len(indexes) < 4 or sample.is_very_long or sample.shared(peaked):
        return None
    stride = max(len(sample.complete) // ENOUGH_PEOPLE, 1)
    columns = [sample.scores[index][::stride] for index in indexes]
    weights = np.ones(len(columns[0]))
    scores = standardized_scores(columns, weights)
    signs = directions(scores, weights)
    if (signs < 0).sum() < 2:
        return None
    total = signs @ scores
    sides: dict[float, list[ItemId]] = {1: [], -1: []}
    clear = {1: 0, -1: 0}
    for index, column, item_scores, sign in zip(indexes, columns, scores, signs, strict=True):
        given = column != NOT_GIVEN
        agreement = correlation(sign * item_scores[given], (total - sign * item_scores)[given]) if given.any() else None
        # A test item with options is left to the analysis of its options, which finds a wrong key.
        has_a_key = sample.responses[index].choices is not None and sample.scale.kind != "survey"
        if agreement and agreement > WEAKEST_CORRELATION and (sign > 0 or not has_a_key):
            sides[sign].append(ItemId(sample.items[index].id))
            clear[sign] += agreement > CLEAR_Z / np.sqrt(given.sum())
    fewer, more = sorted([sides[-1], sides[1]], key=len)
    return OpposedSets(tuple(fewer), tuple(more)) if min(clear.values()) > 1 else None


def opposed(item: ItemSample) -> OpposedSets | None:
    """Return the two negatively correlated sets of items if this item may need to be reversed, or else None.

    Any item of the smaller set may need it. So may an item of the larger set, unless the larger set has more than twice
    as many items.
    """
    sets = item.sample.shared(_find_sets)
    if sets is None:
        return None
    is_in_doubt = item.item.id in sets.more and len(sets.more) <= 2 * len(sets.fewer)
    return sets if item.item.id in sets.fewer or is_in_doubt else None


STATISTICS = [Statistic("opposed", opposed, places=[], public=True)]
