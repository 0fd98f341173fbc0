"""This module estimates each person's θ from the items that they were given.

Estimates are in SDs from the mean of the bank's population. `scores` has one array of shape (people,) for each item.
`curves_at(z)` returns each item's category probabilities at `z`, with shape (categories, nodes).
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from icc_report.core.grid import GRID, PER_SD, Array
from icc_report.core.responses.data import Scores
from icc_report.irt.estimation.interpolation import (
    MANY_ITEMS,
    NODES,
    InterpolatedPatterns,
    most_given,
    needs_interpolation,
)
from icc_report.irt.estimation.posterior import SMALLEST_PROBABILITY, Patterns

WIDEST_STEP, NARROWEST_STEP = 0.25, 0.025  # between quadrature nodes, in SDs
STEP_IN_ERRORS = 1.1  # nodes this many standard errors apart integrate a normal density to seven digits
SEARCH_RANGES = (8, 48)  # in SDs; a maximum that is not within the first range is searched for in the second
FEWEST_NODES = 121  # in a search range; cubic interpolation is accurate with these, and more need too much memory
LEAST_INFORMATION = 1e-3  # with less information, an apparent root is only rounding error
DERIVATIVE_STEP = 1e-3
NEWTON_STEPS = 4

CurvesAt = Callable[[Array], Sequence[Array]]


class Abilities(NamedTuple):
    """Each person's estimate of θ, `z`, and its standard error, `se`, both in SDs of the population."""

    z: Array
    se: Array


def eap(scores: Sequence[Scores], curves_at: CurvesAt) -> Abilities:
    """Return each person's expected a posteriori (EAP) estimate of θ: the posterior's mean and SD."""
    z = NODES if needs_interpolation(scores) else _nodes(6, _node_spacing(scores, curves_at))
    curves = curves_at(z)
    patterns = _patterns(scores, curves)
    powers = np.array([z, z**2], patterns.precision)
    moments = np.empty((2, len(patterns.weights)))
    for block in patterns.blocks(np.log(np.vstack(curves).clip(SMALLEST_PROBABILITY)), z=z):
        moments[:, block.people] = powers[:, block.nodes] @ block.posterior
    return Abilities(moments[0], np.sqrt((moments[1] - moments[0] ** 2).clip(0)))


def maximum_likelihood(scores: Sequence[Scores], curves_at: CurvesAt, weighted: bool = False) -> Abilities:
    """Return each person's maximum likelihood estimate of θ, or with `weighted`, Warm's (1989) estimate.

    The result is NaN where the likelihood has no maximum, as for a full score. Warm's weighted likelihood has a maximum
    even then.
    """
    count = (
        FEWEST_NODES
        if len(scores) > MANY_ITEMS
        else len(_nodes(SEARCH_RANGES[0], _node_spacing(scores, curves_at) / 3))
    )
    estimates = np.full((2, len(scores[0])), np.nan)
    for limit in SEARCH_RANGES:
        pending = np.isnan(estimates[0])
        if pending.any():
            z = np.linspace(-limit, limit, count)
            estimates[:, pending] = _maxima([column[pending] for column in scores], curves_at, z, weighted)
    return Abilities(*estimates)


def posterior_of(scores: Sequence[Scores], curves: Sequence[Array], z: Array) -> NDArray[Any]:
    """Return each person's posterior at the nodes `z`, as an array of shape (people, nodes).

    The prior is normal, and `z` is in its SDs. Each of `curves` has shape (categories, nodes).
    """
    return _patterns(scores, curves).posterior(np.log(np.vstack(curves)), z)


def _patterns(scores: Sequence[Scores], curves: Sequence[Array]) -> Patterns:
    """Return the response patterns as `Patterns` or, for a very long test, as `InterpolatedPatterns`."""
    patterns_type = InterpolatedPatterns if needs_interpolation(scores) else Patterns
    return patterns_type(scores, [len(p) for p in curves])


def _nodes(limit: float, step: float) -> Array:
    """Return evenly spaced nodes from `-limit` to `limit`, at most `step` apart."""
    return np.linspace(-limit, limit, 2 * math.ceil(limit / step) + 1)


def _node_spacing(scores: Sequence[Scores], curves_at: CurvesAt) -> float:
    """Return a spacing of nodes that is fine enough for the narrowest posterior that anyone could have."""
    information = np.array([(np.diff(np.sqrt(p)) ** 2).sum(axis=0) for p in curves_at(GRID)]) * 4 * PER_SD**2
    most = np.sort(information, axis=0)[-most_given(scores) :].sum(axis=0).max()
    return float(np.clip(STEP_IN_ERRORS / np.sqrt(1 + most), NARROWEST_STEP, WIDEST_STEP))


def _maxima(scores: Sequence[Scores], curves_at: CurvesAt, z: Array, weighted: bool) -> Array:
    """Return the θ that maximizes each person's likelihood, and its standard error: shape (2, people)."""
    patterns = Patterns(scores, [len(p) for p in curves_at(z[:1])])
    estimates = np.empty((2, len(patterns.weights)))
    for people, _, sums in patterns.sums(_likelihood_terms(curves_at, z)):
        gradient, information, bias = np.split(sums, 3)
        if weighted:
            gradient += bias / (2 * information.clip(1e-30))
        estimates[:, people] = _highest_root(z, gradient, information)
    return estimates


def _likelihood_terms(curves_at: CurvesAt, z: Array) -> Array:
    """Return what each score on each item adds to the log likelihood's gradient, the information and Warm's J.

    The shape is (categories of all items, 3 × nodes), with the three quantities side by side.
    """
    tables = []
    for low, p, high in zip(curves_at(z - DERIVATIVE_STEP), curves_at(z), curves_at(z + DERIVATIVE_STEP), strict=True):
        first, second = (high - low) / (2 * DERIVATIVE_STEP), (high - 2 * p + low) / DERIVATIVE_STEP**2
        log_slope = np.where(p > SMALLEST_PROBABILITY, first / p.clip(SMALLEST_PROBABILITY), 0)
        item_terms = [(log_slope * first).sum(axis=0), (log_slope * second).sum(axis=0)]
        tables.append(np.hstack([log_slope, *(np.broadcast_to(each, p.shape) for each in item_terms)]))
    return np.vstack(tables)


def _highest_root(z: Array, gradient: Array, information: Array) -> Array:
    """Return the root of each person's gradient at the highest maximum, and its standard error: shape (2, people).

    `gradient` and `information` have shape (nodes, people). Between nodes, each is interpolated by the cubic through
    the four nearest nodes, and Newton's method finds the root. The result is NaN where there is no root.
    """
    peak = gradient.cumsum(axis=0).argmax(axis=0).clip(1, len(z) - 3)
    nearest = peak + np.arange(-1, 3)[:, None]
    slopes = np.take_along_axis(gradient, nearest, axis=0).astype(float)
    has_root = (slopes[1] > 0) & (slopes[2] <= 0) & (slopes[3] < 0)
    to_cubic = np.linalg.inv(np.vander([-1, 0, 1, 2], increasing=True))
    cubic = to_cubic @ np.where(has_root, slopes, [[3], [1], [-1], [-3]])
    fraction = np.full(len(peak), 0.5)
    derivative = np.polynomial.polynomial.polyder(cubic)
    for _ in range(NEWTON_STEPS):
        fraction = (fraction - _evaluate(fraction, cubic) / _evaluate(fraction, derivative).clip(max=-1e-30)).clip(0, 1)
    root_information = _evaluate(fraction, to_cubic @ np.take_along_axis(information, nearest, axis=0))
    has_root &= root_information > LEAST_INFORMATION
    return np.where(has_root, [z[peak] + fraction * (z[1] - z[0]), 1 / np.sqrt(root_information.clip(1e-30))], np.nan)


def _evaluate(x: Array, coefficients: NDArray[Any]) -> Array:
    """Evaluate each person's polynomial at their own `x`. `coefficients` has shape (4, people)."""
    return np.asarray(np.polynomial.polynomial.polyval(x, coefficients, tensor=False))
