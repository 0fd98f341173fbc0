"""This module finds the anchors that have drifted, which are those whose two curves still differ after linking."""

import numpy as np

from icc_report.analysis.linking.constants import AnchorPairs, Constants
from icc_report.core.grid import Array, normal_weights
from icc_report.irt.batch import expected_score

SMALLEST_DRIFT = 0.05  # the smallest gap that counts, as a share of the item's range of scores
BEYOND_CHANCE = 4.2  # in units of the item's SD × √(1/n + 1/n′); a stable item's gap is about 1.3
# A gap must also be this many times the median gap. The second applies if a sample size is unknown.
MEDIAN_GAPS, MEDIAN_GAPS_WITHOUT_SIZES = 2, 3
FEWEST_TO_JUDGE = 4
NEARLY_THE_WORST = 0.7  # anchors whose gap is over this share of the largest are removed in the same round


def gaps(anchors: AnchorPairs, constants: Constants) -> Array:
    """Return the root mean square gap between each anchor's old and new expected score, over both populations.

    The gap is a share of the item's top score.
    """
    pairs = zip(anchors.old_curves, anchors.new_curves(constants), strict=True)
    differences = np.array([expected_score(now - was) / (len(was) - 1) for was, now in pairs])
    return np.sqrt(differences**2 @ population_weights(anchors, constants))


def population_weights(anchors: AnchorPairs, constants: Constants) -> Array:
    """Return the weight of each of `anchors.theta` in an equal mixture of the two populations."""
    old, new = anchors.old[0].scale.population, anchors.new[0].scale.population
    in_new = ((anchors.theta - constants.B) / constants.A - new.mean) / new.sd
    return (normal_weights((anchors.theta - old.mean) / old.sd) + normal_weights(in_new.clip(-20, 20))) / 2


def _spreads(anchors: AnchorPairs, constants: Constants) -> Array:
    """Return the SD of each anchor's score at a given θ, averaged over both populations.

    Gaps are divided by this, because chance moves the curve of a very easy item less than that of a medium one.
    """
    variances = []
    for was, now in zip(anchors.old_curves, anchors.new_curves(constants), strict=True):
        shares = np.linspace(0, 1, len(was))
        variances.append(np.mean([shares**2 @ p - (shares @ p) ** 2 for p in (was, now)], axis=0))
    spreads: Array = np.sqrt((np.array(variances) @ population_weights(anchors, constants)).clip(1e-6))
    return spreads


def drifted(anchors: AnchorPairs, sample_sizes: list[int]) -> tuple[list[int], Constants | None]:
    """Return the indices of the anchors that have drifted, and the constants of the link without them.

    The worst are removed first and the link is estimated again, because each drifted anchor distorts the link.
    Haebara's method is used, because it compares each item's curves. Two test characteristic curves can agree even when
    the items' curves do not.
    """
    by_chance = BEYOND_CHANCE * np.sqrt(sum(1 / size for size in sample_sizes))
    medians = MEDIAN_GAPS if len(sample_sizes) == 2 else MEDIAN_GAPS_WITHOUT_SIZES
    removed: list[int] = []
    while constants := anchors.without(removed).by("haebara"):
        anchor_gaps = gaps(anchors, constants)
        relative = anchor_gaps / _spreads(anchors, constants)
        suspects = [
            int(index)
            for index in np.argsort(-relative)
            if index not in removed and anchor_gaps[index] > SMALLEST_DRIFT
        ]
        limit = max(medians * np.median(relative), by_chance)
        worst = [index for index in suspects if relative[index] > max(limit, NEARLY_THE_WORST * relative[suspects[0]])]
        room = min(len(anchor_gaps) // 3, len(anchor_gaps) - FEWEST_TO_JUDGE + 1) - len(removed)
        if not worst or room < 1:
            break
        removed += worst[:room]
    return removed, constants
