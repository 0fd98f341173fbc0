"""This module computes a scale's reliability and standard error from its test information."""

import numpy as np

from icc_report.core.grid import GRID, WEIGHTS, Array


def local_reliability(information: Array, sd: float) -> Array:
    """Return the reliability at each θ, I / (I + 1/sd²), where I is the test information."""
    return information / (information + 1 / sd**2)


def reliability(information: Array, sd: float) -> float:
    """Return the population's mean of the local reliability. `information` has a value for each point of GRID."""
    return float((local_reliability(information, sd) * WEIGHTS).sum())


def standard_error(information: Array) -> Array:
    """Return the standard error of θ, 1/√I, which is infinite where there is no information."""
    with np.errstate(divide="ignore"):
        return 1 / np.sqrt(information)


def intervals_above(information: Array, level: float) -> list[tuple[float, float]]:
    """Return the intervals, in SDs from the mean, in which the information on GRID is at least `level`."""
    changes = np.flatnonzero(np.diff(information >= level, prepend=False, append=False))

    def boundary(after: int) -> float:
        """Return where the information crosses the level between this grid point and the one before."""
        if after == 0:
            return float(GRID[0])
        if after == len(GRID):
            return float(GRID[-1])
        share = (level - information[after - 1]) / (information[after] - information[after - 1])
        return float(GRID[after - 1] + share * (GRID[after] - GRID[after - 1]))

    return [(boundary(start), boundary(end)) for start, end in changes.reshape(-1, 2)]
