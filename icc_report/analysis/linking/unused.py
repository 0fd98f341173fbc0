"""Items that both banks have and that are no anchors: those left out, and those on which everyone has one score."""

from typing import NamedTuple

import numpy as np

from icc_report.analysis.linking.constants import Anchors, Constants
from icc_report.analysis.linking.drift import SMALLEST_DRIFT, population_weights
from icc_report.core.bank import Bank
from icc_report.core.grid import Array, normal_weights
from icc_report.core.identity import Match
from icc_report.core.items import Item
from icc_report.irt.batch import expected_score
from icc_report.irt.item_batches import probabilities

BY_CHANCE = 0.001  # a rarer result is not put down to a small sample


class Unused(NamedTuple):
    """An item that is no anchor, with its expected scores at the anchors' θs."""

    id: str
    gap: float
    old: Array
    new: Array
    top: int  # its highest score
    expected: float  # the share of that which the old curve gives the new population
    has_collapsed: bool  # everyone has one score now, which its old curve cannot explain


def compared(match: Match, old: Bank, new: Bank, anchors: Anchors, constants: Constants) -> Unused | None:
    """Return an item's two curves as the anchors link them, or None if they cannot be compared."""
    old_scale, new_scale = anchors.old[0].scale, anchors.new[0].scale
    if not match.old.parameters or match.old.scale != old_scale.name:
        return None
    (was,) = probabilities([match.old], old_scale, old.registry, anchors.theta)
    theta, top = (anchors.theta - constants.B) / constants.A, len(was) - 1
    of_new = normal_weights(((theta - new_scale.population.mean) / new_scale.population.sd).clip(-20, 20))
    is_unlikely = False
    if match.new.parameters:
        (now,) = probabilities([match.new], new_scale, new.registry, theta)
    elif (share := _share_of_everyone(match.new)) is not None:
        score = round(share * top)
        now = np.eye(top + 1)[:, [score] * len(theta)]
        people = new.observed[match.new.id].n if match.new.id in new.observed else new.calibration.get("n")
        is_unlikely = not people or float(was[score] @ of_new) ** people < BY_CHANCE
    else:
        return None
    if now.shape != was.shape:
        return None
    before, after = expected_score(was), expected_score(now)
    gap = float(np.sqrt((after - before) ** 2 @ population_weights(anchors, constants))) / top
    expected = float(before @ of_new) / top
    return Unused(match.new.id, gap, before, after, top, expected, is_unlikely and gap > SMALLEST_DRIFT)


def _share_of_everyone(item: Item) -> float | None:
    """Return the share of an item's range that everyone earned, if they all have one score and the bank gives it."""
    if item.unestimated != "same-score" or not item.marks or not item.mark_span:
        return None
    (low, high), mark = item.mark_span, item.marks[0]
    return float(np.clip((mark - low) / (high - low), 0, 1)) if high > low else float(mark > 0)
