"""Drawing the slopes of a small sample towards their common value, so that each item borrows from the others."""

from typing import NamedTuple

import numpy as np

from icc_report.core.grid import Array

SPREAD = 0.35  # of the slopes around the common one, and that share of it if it is above 1
FREEDOM = 4  # of Student's t. Its heavy tails let a slope go where the data insist, as after a wrong key
ROUNDS = 8


class Pull(NamedTuple):
    """Student's t as the normal prior that has its gradient at these slopes."""

    centre: float
    precisions: Array
    log_density: float


def pull(slopes: Array, strengths: Array) -> Pull:
    """The centre is that of the slopes' sizes, so that reversed items do not cancel the others."""
    sizes = abs(slopes)
    centre = float(np.median(sizes))
    for _ in range(ROUNDS):
        centre = float(np.average(sizes, weights=_precisions(sizes, centre)))
    squares = ((slopes - centre) / _spread(centre)) ** 2
    log_densities = -(FREEDOM + 1) / 2 * np.log1p(squares / FREEDOM)
    return Pull(centre, strengths * _precisions(slopes, centre), float(strengths @ log_densities))


def information(precisions: Array) -> Array:
    """What the pull adds to the slopes' information. It says nothing of where they are together."""
    of_the_centre: Array = np.outer(precisions, precisions) / precisions.sum()
    return np.diag(precisions) - of_the_centre


def _spread(centre: float) -> float:
    return SPREAD * max(centre, 1)


def _precisions(slopes: Array, centre: float) -> Array:
    return (FREEDOM + 1) / (FREEDOM * _spread(centre) ** 2 + (slopes - centre) ** 2)
