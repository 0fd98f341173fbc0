"""Roots and maxima of many curves at once. Each function maps (items, points) to the same shape."""

from collections.abc import Callable

import numpy as np

from icc_report.core.grid import Array

BISECTIONS = 60  # more than a float has binary digits
ZOOMS, ZOOM_POINTS = 7, 9  # each zoom makes the spacing four times as fine


def find_root(rising: Callable[[Array], Array], low: Array, high: Array) -> Array:
    """Where each rising function crosses zero, by bisection."""
    for _ in range(BISECTIONS):
        middle = (low + high) / 2
        value = rising(middle)
        low = np.where(value <= 0, middle, low)
        high = np.where(value >= 0, middle, high)
    return (low + high) / 2


def find_maximum(function: Callable[[Array], Array], points: Array, values: Array) -> tuple[Array, Array]:
    """Each function's highest point and value, closing in from its `values` at sorted `points`."""
    rows = np.arange(len(values))
    points = np.broadcast_to(points, values.shape)
    for _ in range(ZOOMS):
        best = values.argmax(axis=1)
        low = points[rows, np.maximum(best - 1, 0)]
        high = points[rows, np.minimum(best + 1, values.shape[1] - 1)]
        points = np.linspace(low, high, ZOOM_POINTS, axis=1)
        values = function(points)
    return points[rows, values.argmax(axis=1)], values.max(axis=1)
