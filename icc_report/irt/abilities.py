"""Each person's θ from the items that they were given, in SDs of the bank's population."""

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

WIDEST_STEP, NARROWEST_STEP = 0.25, 0.025  # between nodes
STEP_IN_ERRORS = 1.1  # nodes this many standard errors apart sum a bell curve to seven digits
REACHES = (8, 48)  # a maximum that is not within the first is looked for within the second
FEWEST_NODES = 121  # within a reach. Cubics between these are close enough, and more would take too much memory
LEAST_INFORMATION = 1e-3  # with less, a seeming root is only rounding
NUDGE = 1e-3
NEWTON_STEPS = 4

CurvesAt = Callable[[Array], Sequence[Array]]


class Abilities(NamedTuple):
    z: Array
    se: Array


def eap(scores: Sequence[Scores], curves_at: CurvesAt) -> Abilities:
    """The mean and SD of each person's posterior."""
    z = NODES if needs_interpolation(scores) else _nodes(6, _step(scores, curves_at))
    curves = curves_at(z)
    patterns = _patterns(scores, curves)
    powers = np.array([z, z**2], patterns.precision)
    moments = np.empty((2, len(patterns.weights)))
    for block in patterns.blocks(np.log(np.vstack(curves).clip(SMALLEST_PROBABILITY)), z=z):
        moments[:, block.people] = powers[:, block.nodes] @ block.posterior
    return Abilities(moments[0], np.sqrt((moments[1] - moments[0] ** 2).clip(0)))


def maximum_likelihood(scores: Sequence[Scores], curves_at: CurvesAt, weighted: bool = False) -> Abilities:
    """NaN where the likelihood has no maximum, as for a full score. If `weighted`, it is Warm's (1989), which has."""
    count = FEWEST_NODES if len(scores) > MANY_ITEMS else len(_nodes(REACHES[0], _step(scores, curves_at) / 3))
    found = np.full((2, len(scores[0])), np.nan)
    for reach in REACHES:
        pending = np.isnan(found[0])
        if pending.any():
            z = np.linspace(-reach, reach, count)
            found[:, pending] = _maxima([column[pending] for column in scores], curves_at, z, weighted)
    return Abilities(*found)


def posterior_of(scores: Sequence[Scores], curves: Sequence[Array], z: Array) -> NDArray[Any]:
    """(people, nodes), for curves at the nodes `z`, which are in SDs of the prior."""
    return _patterns(scores, curves).posterior(np.log(np.vstack(curves)), z)


def _patterns(scores: Sequence[Scores], curves: Sequence[Array]) -> Patterns:
    patterns_type = InterpolatedPatterns if needs_interpolation(scores) else Patterns
    return patterns_type(scores, [len(p) for p in curves])


def _nodes(reach: float, step: float) -> Array:
    return np.linspace(-reach, reach, 2 * math.ceil(reach / step) + 1)


def _step(scores: Sequence[Scores], curves_at: CurvesAt) -> float:
    """Close enough for the narrowest posterior that anyone could have."""
    information = np.array([(np.diff(np.sqrt(p)) ** 2).sum(axis=0) for p in curves_at(GRID)]) * 4 * PER_SD**2
    most = np.sort(information, axis=0)[-most_given(scores) :].sum(axis=0).max()
    return float(np.clip(STEP_IN_ERRORS / np.sqrt(1 + most), NARROWEST_STEP, WIDEST_STEP))


def _maxima(scores: Sequence[Scores], curves_at: CurvesAt, z: Array, weighted: bool) -> Array:
    """The highest maximum of each person's criterion, and its standard error."""
    patterns = Patterns(scores, [len(p) for p in curves_at(z[:1])])
    found = np.empty((2, len(patterns.weights)))
    for people, _, sums in patterns.sums(_terms(curves_at, z)):
        gradient, information, bias = np.split(sums, 3)
        if weighted:
            gradient += bias / (2 * information.clip(1e-30))
        found[:, people] = _highest_root(z, gradient, information)
    return found


def _terms(curves_at: CurvesAt, z: Array) -> Array:
    """Return what each category of each item adds to the gradient, to I and to Warm's J: (categories, 3 × nodes)."""
    tables = []
    for low, p, high in zip(curves_at(z - NUDGE), curves_at(z), curves_at(z + NUDGE), strict=True):
        first, second = (high - low) / (2 * NUDGE), (high - 2 * p + low) / NUDGE**2
        score = np.where(p > SMALLEST_PROBABILITY, first / p.clip(SMALLEST_PROBABILITY), 0)
        of_the_item = [(score * first).sum(axis=0), (score * second).sum(axis=0)]
        tables.append(np.hstack([score, *(np.broadcast_to(each, p.shape) for each in of_the_item)]))
    return np.vstack(tables)


def _highest_root(z: Array, gradient: Array, information: Array) -> Array:
    """Both are (nodes, people). Between nodes, each is taken for the cubic through the four nearest."""
    peak = gradient.cumsum(axis=0).argmax(axis=0).clip(1, len(z) - 3)
    nearest = peak + np.arange(-1, 3)[:, None]
    slopes = np.take_along_axis(gradient, nearest, axis=0).astype(float)
    has_root = (slopes[1] > 0) & (slopes[2] <= 0) & (slopes[3] < 0)
    to_cubic = np.linalg.inv(np.vander([-1, 0, 1, 2], increasing=True))
    cubic = to_cubic @ np.where(has_root, slopes, [[3], [1], [-1], [-3]])
    share = np.full(len(peak), 0.5)
    derivative = np.polynomial.polynomial.polyder(cubic)
    for _ in range(NEWTON_STEPS):
        share = (share - _at(share, cubic) / _at(share, derivative).clip(max=-1e-30)).clip(0, 1)
    there = _at(share, to_cubic @ np.take_along_axis(information, nearest, axis=0))
    has_root &= there > LEAST_INFORMATION
    return np.where(has_root, [z[peak] + share * (z[1] - z[0]), 1 / np.sqrt(there.clip(1e-30))], np.nan)


def _at(x: Array, coefficients: NDArray[Any]) -> Array:
    return np.asarray(np.polynomial.polynomial.polyval(x, coefficients, tensor=False))
