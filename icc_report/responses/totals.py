"""Columns that are computed from others: totals, subtotals and copies."""

from collections.abc import Mapping

import numpy as np

from icc_report.core.exports import ItemColumn
from icc_report.core.grid import Array
from icc_report.responses.values import score_of

SAMPLE = 300  # rows
AGREEMENT = 0.9  # a few totals may have been corrected by hand
FEWEST_ROWS = 8  # in fewer, columns agree by chance


def sampled(columns: Mapping[int, ItemColumn]) -> dict[int, Array]:
    """Each column's first numbers, with 0 for a blank, as a spreadsheet sums them."""
    rows = np.arange(min([SAMPLE, *(len(column.cells) for column in columns.values())]))
    return {at: np.nan_to_num(column.cells.take(rows).each(score_of)) for at, column in columns.items()}


def find_totals(numbers: Mapping[int, Array]) -> set[int]:
    """The columns that are the sum of a run of those before them, or of those after."""
    after = _sums_of_earlier(numbers)
    before = _sums_of_earlier({at: numbers[at] for at in reversed(list(numbers)) if at not in after})
    return after | before


def _sums_of_earlier(numbers: Mapping[int, Array]) -> set[int]:
    found = set()
    rows = len(next(iter(numbers.values()), ()))
    running = np.zeros((len(numbers) + 1, rows))  # the sum of the first k parts
    means = np.zeros(len(numbers) + 1)
    parts = 0
    for at, column in numbers.items():
        if rows >= FEWEST_ROWS and parts >= 2 and len(np.unique(column)) > 2:
            # Of all the runs that end here, only those whose mean is near this column's can be it.
            nearest = abs(means[parts] - means[: parts - 1] - column.mean()).argsort()[:3]
            if any(np.isclose(running[parts] - running[start], column).mean() >= AGREEMENT for start in nearest):
                found.add(at)
                continue
        parts += 1
        running[parts] = running[parts - 1] + column
        means[parts] = running[parts].mean()
    return found


def is_copy(column: Array, others: Mapping[int, Array]) -> bool:
    """As a reversed or rescored item is."""
    if len(column) < 3 * FEWEST_ROWS or not column.std():
        return False
    return any(np.ptp(column - other) == 0 or np.ptp(column + other) == 0 for other in others.values())
