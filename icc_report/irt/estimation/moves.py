"""Moving all people together to the scale's origin and unit, as in parameter-expanded EM (Liu, Rubin and Wu, 1998).

The items fix each person's θ against the others', but not the origin and unit that all of them share. With many items,
plain EM takes thousands of cycles to find those. And the priors of many items outweigh a few people: they would stretch
the people's θ, and make every slope too flat.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from icc_report.core.grid import Array
from icc_report.irt.estimation.item_sets import RIDGE, STEP, log_of

LONGEST_MOVE = 0.5  # in one cycle: a shift, or a change of the SD as a share of it


class Move(NamedTuple):
    """A shift of every person's θ, and a stretch around their mean."""

    directions: Array  # (2, nodes): how far one unit of each moves a node
    amounts: Array
    covariance: Array  # of the amounts

    def change(self) -> Array:
        """Return how far each node moves in this cycle."""
        change: Array = self.amounts.clip(-LONGEST_MOVE, LONGEST_MOVE) @ self.directions
        return change


def to_the_standard(theta: Array, people: Array, may_stretch: bool) -> Move:
    """Return the move that gives the people a mean of 0 and, if it may stretch, an SD of 1."""
    mean = np.average(theta, weights=people)
    sd = np.sqrt(np.average((theta - mean) ** 2, weights=people))
    amounts = np.array([-mean, 1 / sd - 1])
    return Move(_directions(theta, people, may_stretch), amounts, np.diag([sd**2, 1 / 2]) / people.sum())


def to_the_anchors(
    theta: Array, people: Array, may_stretch: bool, counts: Sequence[Array], curves_at: Callable[[Array], list[Array]]
) -> Move:
    """Return one step of Fisher scoring towards where the anchors put the people. `counts` are each anchor's."""
    gradient, information = np.zeros_like(theta), np.zeros_like(theta)
    curves = (curves_at(at) for at in (theta - STEP, theta, theta + STEP))
    for own, below, p, above in zip(counts, *curves, strict=True):
        scores = (log_of(above) - log_of(below)) / (2 * STEP)
        gradient += (own * scores).sum(axis=0)
        information += own.sum(axis=0) * (p * scores**2).sum(axis=0)
    directions = _directions(theta, people, may_stretch)
    covariance = np.linalg.inv(directions * information @ directions.T + RIDGE * np.eye(2)).astype(float)
    return Move(directions, covariance @ directions @ gradient, covariance)


def _directions(theta: Array, people: Array, may_stretch: bool) -> Array:
    stretch = theta - np.average(theta, weights=people) if may_stretch else np.zeros_like(theta)
    return np.array([np.ones_like(theta), stretch])
