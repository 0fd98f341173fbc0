"""The points at which curves are evaluated, in population SDs, and the population's weight on each."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

PER_SD = 20
GRID = np.arange(-6 * PER_SD, 6 * PER_SD + 1) / PER_SD
CHART_REACH = 3.5
CHART = slice(int((6 - CHART_REACH) * PER_SD), int((6 + CHART_REACH) * PER_SD) + 1)
TABLE = slice(PER_SD // 2, None, PER_SD)  # of the chart's points: -3, -2, ... 3
MIDDLE = int(CHART_REACH * PER_SD)  # of the chart's points: the population's mean
BIN_EDGES = np.linspace(-CHART_REACH, CHART_REACH, 29)  # items and people are counted alike, to share a chart
FINE_GRID = np.linspace(-6, 6, 12_001)


def normal_weights(z: Array) -> Array:
    density = np.exp(-(z**2) / 2)
    weights: Array = density / density.sum()
    return weights


WEIGHTS = normal_weights(GRID)
