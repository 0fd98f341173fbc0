"""This module finds the roots and maxima of many functions together, in one array.

A function that is passed in takes an array, and returns an array of the same shape.
"""

from collections.abc import Callable

import numpy as np

from icc_report.core.grid import Array

BISECTIONS = 60  # more than a float has binary digits
ZOOMS, ZOOM_POINTS = 7, 9  # each round of the grid search makes the spacing four times as fine


def find_root(rising: Callable[[Array], Array], low: Array, high: Array) -> Array:
    """Return where each of an array of rising functions crosses zero between `low` and `high`, by bisection."""
    for _ in range(BISECTIONS):
        middle = (low + high) / 2
        value = rising(middle)
        low = np.where(value <= 0, middle, low)
        high = np.where(value >= 0, middle, high)
    return (low + high) / 2


def find_maximum(function: Callable[[Array], Array], points: Array, values: Array) -> tuple[Array, Array]:
    """Return where each item's function is highest, and its value there, by searching ever finer grids.

    The search starts from the function's `values` at the sorted `points`, both with shape (items, points).
    """
    rows = np.arange(len(values))
    points = np.broadcast_to(points, values.shape)
    for _ in range(ZOOMS):
        best = values.argmax(axis=1)
        low = points[rows, np.maximum(best - 1, 0)]
        high = points[rows, np.minimum(best + 1, values.shape[1] - 1)]
        points = np.linspace(low, high, ZOOM_POINTS, axis=1)
        values = function(points)
    return points[rows, values.argmax(axis=1)], values.max(axis=1)
