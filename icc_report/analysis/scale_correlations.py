"""This module computes the correlations between people's totals on a bank's scales."""

from collections.abc import Collection, Sequence
from itertools import combinations

import numpy as np

from icc_report.core.bank import Bank
from icc_report.core.evidence import ScaleCorrelation
from icc_report.core.grid import Array
from icc_report.core.items import Item, items_by_scale
from icc_report.core.responses.data import ResponseData

FEWEST_PEOPLE = 10
MOST_SCALES = 100  # because the number of pairs grows with the square of this
NO_SPREAD = 1e-9


def scale_correlations(bank: Bank, data: ResponseData, names: Collection[str]) -> tuple[ScaleCorrelation, ...]:
    """Return Pearson's correlation of the totals on each pair of these scales, among the people who have both."""
    if not 2 <= len(names) <= MOST_SCALES:
        return ()
    answered = [item for item in bank.everything if item.id in data.items and data.items[item.id].given.any()]
    by_scale = items_by_scale(item for item in answered if item.is_scored and item.scale in names)
    totals = {name: _totals(items, data) for name, items in by_scale.items() if _can_be_summed(items, bank)}
    correlations = []
    for first, second in combinations(totals, 2):
        has_both = ~np.isnan(totals[first] + totals[second])
        x, y = totals[first][has_both], totals[second][has_both]
        if len(x) >= FEWEST_PEOPLE and min(x.std(), y.std()) > NO_SPREAD:
            correlations.append(ScaleCorrelation(first, second, float(np.corrcoef(x, y)[0, 1]), len(x)))
    return tuple(correlations)


def _can_be_summed(items: Sequence[Item], bank: Bank) -> bool:
    return all(item.unestimated or bank.registry.models[item.model].ordered for item in items)


def _totals(items: Sequence[Item], data: ResponseData) -> Array:
    """Return each person's total, or NaN for a person who was not given all the items."""
    return np.asarray(sum(data.items[item.id].marks() for item in items))
