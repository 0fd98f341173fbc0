"""The classical statistics of an item: its mean, its percentage correct and its item-rest correlation."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icc_report import ItemSample, Statistic
from icc_report.builtin.statistics.peaked import peaked
from icc_report.toolkit import N_, _, decimal, percent

NO_SPREAD = 1e-9  # a smaller spread is treated as 0


def correlation(x: NDArray[Any], y: NDArray[Any]) -> float | None:
    """Return Pearson's correlation, or None if either variable is constant."""
    x, y = x - x.mean(dtype=float), y - y.mean(dtype=float)
    spread = math.sqrt((x @ x) * (y @ y))
    return float(x @ y / spread) if spread > NO_SPREAD else None


def mean(item: ItemSample) -> float | None:
    """Return the item's mean mark, or None if its categories are not ordered."""
    return float(item.marks.mean()) if item.ordered else None


def percent_correct(item: ItemSample) -> float | None:
    """Return the mean mark as a percentage of the range from the lowest to the highest possible mark.

    It is None in a survey, and for an item whose categories are not ordered.
    """
    low, high = item.responses.minimum, item.responses.maximum
    if not item.ordered or item.sample.scale.kind == "survey" or low == high:
        return None
    return float(100 * (item.evidence["mean"] - low) / (high - low))


def item_rest(item: ItemSample) -> float | None:
    """Return the correlation of the item's marks with the rest score, or None if it does not apply."""
    return correlation(item.marks, item.rest) if _is_monotonic(item) else None


def _is_monotonic(item: ItemSample) -> bool:
    """Return whether the item's categories are ordered and its expected score has no peak."""
    return item.ordered and item.place not in item.sample.shared(peaked)


def expected_item_rest(item: ItemSample) -> float | None:
    """Return the item-rest correlation that the item's curve predicts for this sample."""
    if not _is_monotonic(item) or item.item.unestimated:
        return None
    values = np.array(item.item.worth(item.predicted.shape[1]))
    means = item.predicted @ values
    variance = (item.predicted @ values**2).mean() - means.mean() ** 2
    spread = math.sqrt(max(variance, 0)) * item.rest.std()
    return float((means * (item.rest - item.rest.mean())).mean() / spread) if spread > NO_SPREAD else None


STATISTICS = [
    Statistic("n", lambda item: len(item.scores), show=lambda n: f"n = {n:,}", places=["card", "sheet"], public=True),
    Statistic(
        "mean",
        mean,
        title=N_("Mean"),
        show=lambda value: _("mean score {value}", value=decimal(value)),
        public=True,
    ),
    Statistic("maximum", lambda item: float(item.responses.maximum), places=["sheet"], public=True),
    Statistic(
        "percent_correct",
        percent_correct,
        title=N_("% correct"),
        digits=0,
        show=lambda value: _("{share} correct", share=percent(value / 100)),
        public=True,
    ),
    Statistic(
        "item_rest",
        item_rest,
        title=N_("Item-rest"),
        show=lambda value: _("item-rest correlation {value}", value=decimal(value)),
        public=True,
    ),
    Statistic("expected_item_rest", expected_item_rest, places=[], public=True),
]
