"""An item's curves in the marks or codes of the user's file, where those are not 0, 1, 2…"""

import numpy as np

from icc_report.core.grid import CHART, WEIGHTS, Array
from icc_report.core.items import Item
from icc_report.core.results import Curves, Marked


def worth(item: Item, categories: int) -> Array:
    """What each category earns."""
    return np.array(item.mark_means or item.marks or range(categories), float)


def span(item: Item, categories: int) -> tuple[float, float]:
    marks = item.mark_range or item.marks or (0, categories - 1)
    return marks[0], marks[-1]


def in_marks(curves: Curves, item: Item, on_grid: Array, at_difficulty: Array) -> Curves:
    """From the item's probabilities: (categories, points) on the whole grid, and (categories) at its difficulty."""
    earns, (low, high) = worth(item, len(on_grid)), span(item, len(on_grid))
    expected = earns @ on_grid
    on_chart = expected[CHART].copy()
    on_chart.flags.writeable = False
    there = None if curves.score_at_difficulty is None else float(earns @ at_difficulty)
    curves = curves._replace(marked=Marked(on_chart, there, low, high))
    if np.allclose(earns, np.linspace(low, high, len(earns))):
        return curves
    return curves._replace(expected_percent=float(100 * (expected @ WEIGHTS - low) / (high - low)))
