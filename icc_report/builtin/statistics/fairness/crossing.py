"""Test whether two groups' curves cross, by logistic regression (Swaminathan and Rogers, 1990)."""

from typing import NamedTuple

import numpy as np

from icc_report import Array
from icc_report.builtin.statistics.fairness.mantel import chi_square_p

MOST_ITERATIONS = 30
TOLERANCE = 1e-7
LONGEST_STEP = 3
RIDGE = 1e-9  # keeps the information matrix invertible
SIGNIFICANT_CROSSING = 0.01


class Crossing(NamedTuple):
    """The result of a test for crossing curves, or non-uniform DIF."""

    p: float
    size: float  # how much of the gap between the curves cancels out, as a probability
    gap_low: float  # the focal group's mean advantage below the crossing point
    gap_high: float  # the same above the crossing point


def crossing(table: Array) -> Crossing:
    """Test for crossing curves. `table` has the counts of people, with shape (strata, 2 groups, 2 scores).

    A stratum's index is its matching score. The test compares models with and without an interaction of score and
    group.
    """
    strata, groups = np.nonzero(table.sum(axis=2))
    people, right = table.sum(axis=2)[strata, groups], table[strata, groups, 1]
    centre = np.average(strata, weights=people)
    x = (strata - centre) / (np.sqrt(np.average((strata - centre) ** 2, weights=people)) or 1)
    design = np.column_stack([np.ones_like(x), x, groups, x * groups])
    parallel, parallel_fit = _fit(design[:, :3], people, right, np.zeros(3))
    free, free_fit = _fit(design, people, right, np.append(parallel, 0))

    focal = design[groups == 1]
    gaps = _inverse_logit(focal @ free) - _inverse_logit(focal[:, :2] @ free[:2])
    weights = people[groups == 1] / people[groups == 1].sum()
    size = float(weights @ abs(gaps) - abs(weights @ gaps))
    is_low = gaps * free[3] < 0
    low, high = (float(gaps[side] @ weights[side] / (weights[side].sum() or 1)) for side in (is_low, ~is_low))
    return Crossing(chi_square_p(2 * (free_fit - parallel_fit)), size, low, high)


def _inverse_logit(logit: Array) -> Array:
    """Return the inverse logit, in a form that cannot overflow."""
    chance: Array = (1 + np.tanh(logit / 2)) / 2
    return chance


def _fit(design: Array, people: Array, right: Array, start: Array) -> tuple[Array, float]:
    """Return the coefficients of a logistic regression and their log likelihood, by Newton's method."""
    coefficients, ridge = start, RIDGE * np.eye(len(start))
    for _ in range(MOST_ITERATIONS):
        chance = _inverse_logit(design @ coefficients)
        information = design.T * (people * chance * (1 - chance)) @ design + ridge
        step = np.linalg.solve(information, design.T @ (right - people * chance))
        longest = abs(step).max()
        coefficients = coefficients + step / max(longest / LONGEST_STEP, 1)
        if longest < TOLERANCE:
            break
    logit = design @ coefficients
    return coefficients, float(right @ logit - people @ np.logaddexp(0, logit))
