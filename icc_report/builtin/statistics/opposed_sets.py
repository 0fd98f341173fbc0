"""Two sets of items that run against each other, as when reversed wordings were not reversed in scoring."""

import numpy as np

from icc_report import ItemSample, Sample, Statistic
from icc_report.builtin.statistics.classical import correlation
from icc_report.builtin.statistics.peaked import peaked
from icc_report.toolkit import NOT_GIVEN, ItemId, OpposedSets, directions, standardized_scores

ENOUGH_PEOPLE = 3000
CLEAR = 2.5  # standard errors of an item's correlation with the others, which two on each side must reach
WEAKEST = 0.1


def _sets(sample: Sample) -> OpposedSets | None:
    places = [place for place in sample.summable if not sample.items[place].unestimated]
    if len(places) < 4 or sample.is_very_long or sample.shared(peaked):
        return None
    every = max(len(sample.complete) // ENOUGH_PEOPLE, 1)
    columns = [sample.scores[place][::every] for place in places]
    weights = np.ones(len(columns[0]))
    scores = standardized_scores(columns, weights)
    signs = directions(scores, weights)
    if (signs < 0).sum() < 2:
        return None
    total = signs @ scores
    sides: dict[float, list[ItemId]] = {1: [], -1: []}
    clear = {1: 0, -1: 0}
    for place, column, own, sign in zip(places, columns, scores, signs, strict=True):
        given = column != NOT_GIVEN
        agreement = correlation(sign * own[given], (total - sign * own)[given]) if given.any() else None
        # In a test, an item's own options show what is wrong with it.
        has_a_key = sample.responses[place].choices is not None and sample.scale.kind != "survey"
        if agreement and agreement > WEAKEST and (sign > 0 or not has_a_key):
            sides[sign].append(ItemId(sample.items[place].id))
            clear[sign] += agreement > CLEAR / np.sqrt(given.sum())
    fewer, more = sorted([sides[-1], sides[1]], key=len)
    return OpposedSets(tuple(fewer), tuple(more)) if min(clear.values()) > 1 else None


def opposed(item: ItemSample) -> OpposedSets | None:
    """Also for the larger set, unless it is so much larger that it is plainly the right way round."""
    sets = item.sample.shared(_sets)
    if sets is None:
        return None
    is_in_doubt = item.item.id in sets.more and len(sets.more) <= 2 * len(sets.fewer)
    return sets if item.item.id in sets.fewer or is_in_doubt else None


STATISTICS = [Statistic("opposed", opposed, places=[], public=True)]
