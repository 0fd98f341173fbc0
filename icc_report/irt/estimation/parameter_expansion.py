"""This module rescales θ in each cycle, as in parameter-expanded EM (Liu, Rubin and Wu, 1998).

The items determine each person's θ relative to other people's, but not the zero point and the unit of the scale. With
many items, plain EM needs thousands of cycles to find the zero point and unit. Also, with many items and few people,
the items' priors would spread the people's θ too widely, and make every slope too flat.

`theta` is the quadrature nodes, and `people` is the expected number of people at each node.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from icc_report.core.grid import Array
from icc_report.irt.estimation.item_sets import RIDGE, STEP, clipped_log

LARGEST_AMOUNT = 0.5  # the largest shift, and the largest relative change of the SD, in one cycle


class Rescaling(NamedTuple):
    """A linear change of every person's θ: a shift, and a stretch around the mean."""

    directions: Array  # shape (2, nodes): how far each node moves for one unit of shift, and of stretch
    amounts: Array  # shape (2,): the shift and the stretch
    covariance: Array  # shape (2, 2): the sampling covariance of the amounts

    def change(self) -> Array:
        """Return how far each node moves in this cycle."""
        change: Array = self.amounts.clip(-LARGEST_AMOUNT, LARGEST_AMOUNT) @ self.directions
        return change


def rescaling_to_standard(theta: Array, people: Array, may_stretch: bool) -> Rescaling:
    """Return the rescaling that gives the people a mean of 0 and, if `may_stretch`, an SD of 1."""
    mean = np.average(theta, weights=people)
    sd = np.sqrt(np.average((theta - mean) ** 2, weights=people))
    amounts = np.array([-mean, 1 / sd - 1])
    return Rescaling(_directions(theta, people, may_stretch), amounts, np.diag([sd**2, 1 / 2]) / people.sum())


def rescaling_to_anchors(
    theta: Array, people: Array, may_stretch: bool, counts: Sequence[Array], curves_at: Callable[[Array], list[Array]]
) -> Rescaling:
    """Return the rescaling that fits the anchors' fixed curves better, by one step of Fisher scoring.

    `counts` has each anchor's expected counts, with shape (categories, nodes).
    """
    gradient, information = np.zeros_like(theta), np.zeros_like(theta)
    curves = (curves_at(nodes) for nodes in (theta - STEP, theta, theta + STEP))
    for anchor_counts, below, p, above in zip(counts, *curves, strict=True):
        scores = (clipped_log(above) - clipped_log(below)) / (2 * STEP)
        gradient += (anchor_counts * scores).sum(axis=0)
        information += anchor_counts.sum(axis=0) * (p * scores**2).sum(axis=0)
    directions = _directions(theta, people, may_stretch)
    covariance = np.linalg.inv(directions * information @ directions.T + RIDGE * np.eye(2)).astype(float)
    return Rescaling(directions, covariance @ directions @ gradient, covariance)


def _directions(theta: Array, people: Array, may_stretch: bool) -> Array:
    """Return how far each node moves for one unit of shift, and of stretch: shape (2, nodes)."""
    stretch = theta - np.average(theta, weights=people) if may_stretch else np.zeros_like(theta)
    return np.array([np.ones_like(theta), stretch])
