"""This module has the E-step for long tests, where a posterior is narrower than the gap between two nodes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icc_report.core.grid import Array
from icc_report.core.responses.data import NOT_GIVEN, Scores
from icc_report.irt.estimation.posterior import Patterns, PersonBlock

NODES = np.linspace(-6, 6, 61)
# Divided by the square root of the highest total score, this is the largest gap of the fine grid. A posterior's SD is
# at least about as large as that gap.
FINE_GAP = 0.8
NEIGHBOURS = 4  # the number of nodes that a cubic passes through
MANY_ITEMS = 1000  # given to one person; up to this, it is cheap to use nodes close enough for any posterior


def most_given(columns: Sequence[Scores]) -> int:
    """Return the largest number of items that any one person was given."""
    if all(column[0] != NOT_GIVEN for column in columns):
        return len(columns)
    return int((np.asarray(columns) != NOT_GIVEN).sum(axis=0, dtype=np.uint16).max(initial=1))


def needs_interpolation(columns: Sequence[Scores]) -> bool:
    """Return whether anyone was given so many items that estimating θ needs `InterpolatedPatterns`."""
    return len(columns) > MANY_ITEMS and most_given(columns) > MANY_ITEMS


class InterpolatedPatterns(Patterns):
    """Response patterns whose posteriors are found on a fine grid, from curves at only a few nodes.

    A log likelihood is smooth, so cubic interpolation gives its values on the fine grid. The same interpolation weights
    then transfer the posterior back to the nodes. A sum over the nodes gives the posterior mean of any smooth function,
    although some nodes have negative weights.
    """

    smallest_count = -np.inf

    def __init__(self, columns: Sequence[Scores], categories: Sequence[int], only_sums: bool = False) -> None:
        super().__init__(columns, categories, only_sums)
        self.z = NODES
        most_points = int(self.scores.clip(0).sum(axis=0).max())
        # each gap between nodes is divided into this many parts
        self.parts = int((NODES[1] - NODES[0]) * np.sqrt(most_points) / FINE_GAP) + 1
        self.log_share = -np.log(self.parts)  # the log of a fine point's share of a node's prior weight

    def block(self, people: slice, indicators: NDArray[Any], log_joint: NDArray[Any]) -> PersonBlock:
        weights = cubic_weights(len(log_joint), self.parts).astype(log_joint.dtype)
        peak = log_joint.max(axis=0)
        fine = super().block(people, indicators, weights @ (log_joint - peak))
        used = np.flatnonzero(weights[fine.nodes].any(axis=0))
        nodes = slice(used[0], used[-1] + 1)
        posterior = weights[fine.nodes, nodes].T @ fine.posterior
        return PersonBlock(people, nodes, indicators, posterior, fine.log_likelihoods + peak + self.log_share)


def cubic_weights(nodes: int, parts: int) -> Array:
    """Return the weights of cubic interpolation from evenly spaced nodes to a finer grid: shape (points, nodes).

    The finer grid divides each gap between two nodes into `parts` parts.
    """
    points = np.arange((nodes - 1) * parts + 1) / parts
    first = (points.astype(int) - 1).clip(0, nodes - NEIGHBOURS)
    weights = np.zeros((len(points), nodes))
    for neighbour in range(NEIGHBOURS):
        factors = [(points - first - other) / (neighbour - other) for other in range(NEIGHBOURS) if other != neighbour]
        weights[np.arange(len(points)), first + neighbour] = np.prod(factors, axis=0)
    return weights
