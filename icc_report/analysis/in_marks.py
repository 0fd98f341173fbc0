"""An item's curves in the marks or codes of the user's file, where those are not 0, 1, 2…"""

import numpy as np

from icc_report.core.grid import CHART, WEIGHTS, Array
from icc_report.core.item_results import Curves, Marked
from icc_report.core.items import Item


def span(item: Item, categories: int) -> tuple[float, float]:
    return item.mark_span or (0, categories - 1)


def in_marks(curves: Curves, item: Item, on_grid: Array, at_difficulty: Array) -> Curves:
    """From the item's probabilities: (categories, points) on the whole grid, and (categories) at its difficulty."""
    earns, (low, high) = np.array(item.worth(len(on_grid)), float), span(item, len(on_grid))
    expected = earns @ on_grid
    on_chart = expected[CHART].copy()
    on_chart.flags.writeable = False
    there = None if curves.score_at_difficulty is None else float(earns @ at_difficulty)
    curves = curves._replace(marked=Marked(on_chart, there, low, high))
    if np.allclose(earns, np.linspace(low, high, len(earns))):
        return curves
    return curves._replace(expected_percent=float(100 * (expected @ WEIGHTS - low) / (high - low)))
