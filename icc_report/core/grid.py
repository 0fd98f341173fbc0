"""The grids of points at which curves are evaluated. Points are in SDs from the population's mean."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

PER_SD = 20  # points in one SD
GRID = np.arange(-6 * PER_SD, 6 * PER_SD + 1) / PER_SD
CHART_REACH = 3.5  # a chart shows this many SDs on each side of the mean
CHART = slice(int((6 - CHART_REACH) * PER_SD), int((6 + CHART_REACH) * PER_SD) + 1)  # a chart's 141 points of GRID
TABLE = slice(PER_SD // 2, None, PER_SD)  # selects the points at -3, -2, ... 3 SDs from a chart's points
MIDDLE = int(CHART_REACH * PER_SD)  # the index of the population's mean among a chart's points
BIN_EDGES = np.linspace(-CHART_REACH, CHART_REACH, 29)  # the same bins for items and people, which share a chart
FINE_GRID = np.linspace(-6, 6, 12_001)


def normal_weights(z: Array) -> Array:
    """Return the standard normal density at the points `z`, scaled so that the weights add up to 1."""
    density = np.exp(-(z**2) / 2)
    weights: Array = density / density.sum()
    return weights


WEIGHTS = normal_weights(GRID)  # the share of the population at each point of GRID
