"""This module shrinks the slopes of a small sample towards their common value.

The prior of each slope is Student's t, centred on a common slope that is estimated from all the items.
"""

from typing import NamedTuple

import numpy as np

from icc_report.core.grid import Array

SPREAD = 0.35  # the scale of the t distribution; multiplied by the common slope if that is above 1
DEGREES_OF_FREEDOM = 4  # heavy tails let strong evidence, as from a wrong key, outweigh the prior
ROUNDS = 8  # of iterative reweighting, to estimate the common slope


class SlopePrior(NamedTuple):
    """A normal prior that has the same gradient as the t prior at the current slopes."""

    centre: float
    precisions: Array  # shape (slopes,)
    log_density: float  # of the t prior itself


def normal_approximation(slopes: Array, strengths: Array) -> SlopePrior:
    """Return the normal approximation to the t prior at these slopes.

    `strengths` has the weight of each slope's prior, from 0 to 1. The centre is estimated from the absolute slopes, so
    that reversed items do not cancel the others.
    """
    absolute_slopes = abs(slopes)
    centre = float(np.median(absolute_slopes))
    for _ in range(ROUNDS):
        centre = float(np.average(absolute_slopes, weights=_precisions(absolute_slopes, centre)))
    squares = ((slopes - centre) / _spread(centre)) ** 2
    log_densities = -(DEGREES_OF_FREEDOM + 1) / 2 * np.log1p(squares / DEGREES_OF_FREEDOM)
    return SlopePrior(centre, strengths * _precisions(slopes, centre), float(strengths @ log_densities))


def information(precisions: Array) -> Array:
    """Return what the prior adds to the information matrix of the slopes: shape (slopes, slopes).

    The centre is estimated too, so the prior gives no information about a shift of all the slopes together.
    """
    of_the_centre: Array = np.outer(precisions, precisions) / precisions.sum()
    return np.diag(precisions) - of_the_centre


def _spread(centre: float) -> float:
    """Return the scale of the t prior for this common slope."""
    return SPREAD * max(centre, 1)


def _precisions(slopes: Array, centre: float) -> Array:
    """Return each slope's weight in iteratively reweighted least squares, which is lower far from the centre."""
    return (DEGREES_OF_FREEDOM + 1) / (DEGREES_OF_FREEDOM * _spread(centre) ** 2 + (slopes - centre) ** 2)
