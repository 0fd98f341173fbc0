"""The E-step of a long test, where a person's posterior is narrower than the gap between two nodes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icc_report.core.grid import Array
from icc_report.core.responses.data import NOT_GIVEN, Scores
from icc_report.irt.estimation.posterior import Block, Patterns

NODES = np.linspace(-6, 6, 61)
FINE_GAP = 0.8  # over the root of the most points that anyone earned; a posterior's SD is at least about as large
NEIGHBOURS = 4  # nodes that a cubic passes through
MANY_ITEMS = 1000  # given to one person; with no more, nodes that are close enough for any posterior cost little


def most_given(columns: Sequence[Scores]) -> int:
    """Return the most items that one person was given."""
    if all(column[0] != NOT_GIVEN for column in columns):
        return len(columns)
    return int((np.asarray(columns) != NOT_GIVEN).sum(axis=0, dtype=np.uint16).max(initial=1))


def needs_interpolation(columns: Sequence[Scores]) -> bool:
    """Return whether people with these scores on items with known curves are placed by `InterpolatedPatterns`."""
    return len(columns) > MANY_ITEMS and most_given(columns) > MANY_ITEMS


class InterpolatedPatterns(Patterns):
    """Each posterior is found on a fine grid, but the curves are evaluated at only a few nodes.

    A log likelihood is smooth, so cubics carry it from the nodes to the fine grid. The same weights carry the posterior
    back. A sum over the nodes then gives the posterior mean of any smooth function, though some weights are negative.
    """

    smallest_count = -np.inf

    def __init__(self, columns: Sequence[Scores], categories: Sequence[int], only_sums: bool = False) -> None:
        super().__init__(columns, categories, only_sums)
        self.z = NODES
        most_points = int(self.scores.clip(0).sum(axis=0).max())
        self.parts = int((NODES[1] - NODES[0]) * np.sqrt(most_points) / FINE_GAP) + 1  # of a gap between nodes
        self.log_share = -np.log(self.parts)  # of a node's prior, that each point of the fine grid has

    def block(self, people: slice, indicators: NDArray[Any], log_joint: NDArray[Any]) -> Block:
        weights = cubic_weights(len(log_joint), self.parts).astype(log_joint.dtype)
        peak = log_joint.max(axis=0)
        fine = super().block(people, indicators, weights @ (log_joint - peak))
        used = np.flatnonzero(weights[fine.nodes].any(axis=0))
        nodes = slice(used[0], used[-1] + 1)
        posterior = weights[fine.nodes, nodes].T @ fine.posterior
        return Block(people, nodes, indicators, posterior, fine.log_likelihoods + peak + self.log_share)


def cubic_weights(nodes: int, parts: int) -> Array:
    """Return Lagrange's weights from evenly spaced nodes to points that cut each gap into parts: (points, nodes)."""
    points = np.arange((nodes - 1) * parts + 1) / parts
    first = (points.astype(int) - 1).clip(0, nodes - NEIGHBOURS)
    weights = np.zeros((len(points), nodes))
    for own in range(NEIGHBOURS):
        factors = [(points - first - other) / (own - other) for other in range(NEIGHBOURS) if other != own]
        weights[np.arange(len(points)), first + own] = np.prod(factors, axis=0)
    return weights
