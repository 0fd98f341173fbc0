"""What a scale's summed information says about its precision."""

import numpy as np

from icc_report.core.grid import GRID, WEIGHTS, Array


def local_reliability(information: Array, sd: float) -> Array:
    return information / (information + 1 / sd**2)


def reliability(information: Array, sd: float) -> float:
    """The population's mean of I / (I + 1/sd²), from the information on the whole grid."""
    return float((local_reliability(information, sd) * WEIGHTS).sum())


def standard_error(information: Array) -> Array:
    """Infinite where there is no information."""
    with np.errstate(divide="ignore"):
        return 1 / np.sqrt(information)


def stretches_above(information: Array, level: float) -> list[tuple[float, float]]:
    """The intervals, in SDs, on which the information reaches a level."""
    changes = np.flatnonzero(np.diff(information >= level, prepend=False, append=False))

    def boundary(after: int) -> float:
        """Where the level is met, between this point of the grid and the one before."""
        if after == 0:
            return float(GRID[0])
        if after == len(GRID):
            return float(GRID[-1])
        share = (level - information[after - 1]) / (information[after] - information[after - 1])
        return float(GRID[after - 1] + share * (GRID[after] - GRID[after - 1]))

    return [(boundary(start), boundary(end)) for start, end in changes.reshape(-1, 2)]
