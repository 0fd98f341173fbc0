"""This module detects responses that use the bank's item ids, but seem to be answers to different questions."""

from collections.abc import Collection

import numpy as np

from icc_report.analysis.observe import curves_of
from icc_report.analysis.scores.given_items import GivenItems
from icc_report.core.responses.data import NOT_GIVEN
from icc_report.irt.abilities import posterior_of
from icc_report.irt.estimation.posterior import SMALLEST_PROBABILITY

MOST_PEOPLE = 1000
NODES = np.linspace(-5, 5, 41)
PRIOR_SD = 1.5  # wider than the bank's population, because these people may be stronger or weaker
LEAST_GAP, LEAST_Z = 0.1, 3  # the smallest gap that counts: as a share of the top score, and in standard errors
FEWEST_ITEMS, LEAST_SHARE = 3, 0.25  # how many items must have such a gap


def mismatched_items(given_items: GivenItems, left_out: Collection[str]) -> list[str]:
    """Return the ids of the items whose mean score is far from what the bank predicts for these people.

    The list is empty unless at least `FEWEST_ITEMS` items, and at least `LEAST_SHARE` of the items, are so far off. The
    items whose ids are in `left_out` are not examined.
    """
    items = [item for item in given_items.items if item.is_scored and not item.unestimated and item.id not in left_out]
    if len(items) < FEWEST_ITEMS:
        return []
    sample = np.linspace(0, given_items.people - 1, min(given_items.people, MOST_PEOPLE)).astype(int)
    scores = [given_items.categories(item)[sample] for item in items]
    curves = [p.clip(SMALLEST_PROBABILITY) for p in curves_of(items, given_items.bank)(NODES)]
    posterior = posterior_of(scores, curves, NODES / PRIOR_SD)

    gaps, errors = {}, {}
    for item, item_scores, p in zip(items, scores, curves, strict=True):
        if count := np.count_nonzero(given := item_scores != NOT_GIVEN):
            shares = np.linspace(0, 1, len(p))
            mean, square = ((posterior @ (power @ p))[given] for power in (shares, shares**2))
            gaps[item.id] = np.mean(shares[item_scores[given]] - mean)
            errors[item.id] = np.sqrt(np.sum(square - mean**2).clip(0)) / count
    median_gap = np.median(list(gaps.values()) or 0)
    misfits = [name for name, gap in gaps.items() if abs(gap - median_gap) > max(LEAST_GAP, LEAST_Z * errors[name])]
    return misfits if len(misfits) >= max(FEWEST_ITEMS, LEAST_SHARE * len(gaps)) else []
