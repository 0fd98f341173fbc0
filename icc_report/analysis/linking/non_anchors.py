"""This module compares the curves of items that both banks have, but that are not anchors.

Such an item was excluded, or has no new parameters because everyone got the same score on it.
"""

from typing import NamedTuple

import numpy as np

from icc_report.analysis.linking.constants import AnchorPairs, Constants
from icc_report.analysis.linking.drift import SMALLEST_DRIFT, population_weights
from icc_report.core.bank import Bank
from icc_report.core.grid import Array, normal_weights
from icc_report.core.identity import Match
from icc_report.core.items import Item
from icc_report.irt.batch import expected_score
from icc_report.irt.item_batches import probabilities

BY_CHANCE = 0.001  # a result that is less probable than this is not attributed to chance


class NonAnchor(NamedTuple):
    """A shared item that is not an anchor, with its old and new expected scores at the anchors' values of θ."""

    id: str
    gap: float
    old: Array
    new: Array
    top: int  # its highest score
    expected: float  # the mean that the old curve predicts for the new population, as a share of `top`
    has_collapsed: bool  # whether everyone now has the same score, which the old curve makes very unlikely


def compare_non_anchor(
    match: Match, old: Bank, new: Bank, anchors: AnchorPairs, constants: Constants
) -> NonAnchor | None:
    """Return an item's old and new curves after linking, or None if they cannot be compared."""
    old_scale, new_scale = anchors.old[0].scale, anchors.new[0].scale
    if not match.old.parameters or match.old.scale != old_scale.name:
        return None
    (was,) = probabilities([match.old], old_scale, old.registry, anchors.theta)
    theta, top = (anchors.theta - constants.B) / constants.A, len(was) - 1
    new_weights = normal_weights(((theta - new_scale.population.mean) / new_scale.population.sd).clip(-20, 20))
    is_unlikely = False
    if match.new.parameters:
        (now,) = probabilities([match.new], new_scale, new.registry, theta)
    elif (share := _share_of_everyone(match.new)) is not None:
        score = round(share * top)
        now = np.eye(top + 1)[:, [score] * len(theta)]
        people = new.observed[match.new.id].n if match.new.id in new.observed else new.calibration.get("n")
        is_unlikely = not people or float(was[score] @ new_weights) ** people < BY_CHANCE
    else:
        return None
    if now.shape != was.shape:
        return None
    before, after = expected_score(was), expected_score(now)
    gap = float(np.sqrt((after - before) ** 2 @ population_weights(anchors, constants))) / top
    expected = float(before @ new_weights) / top
    return NonAnchor(match.new.id, gap, before, after, top, expected, is_unlikely and gap > SMALLEST_DRIFT)


def _share_of_everyone(item: Item) -> float | None:
    """Return the mark that everyone earned, as a share of the item's range, or None if there is none."""
    if item.unestimated != "same-score" or not item.marks or not item.mark_span:
        return None
    (low, high), mark = item.mark_span, item.marks[0]
    return float(np.clip((mark - low) / (high - low), 0, 1)) if high > low else float(mark > 0)
