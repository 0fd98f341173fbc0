"""Columns that are computed from others: totals, grades and copies."""

from collections.abc import Mapping, Sequence

import numpy as np

from icc_report.core.exports import ItemColumn
from icc_report.core.grid import Array
from icc_report.responses.values import score_of
from icc_report.support import limits

SAMPLE = 300  # rows
AGREEMENT = 0.9  # a few totals may have been corrected by hand
FEWEST_ROWS = 8  # in fewer, columns agree by chance
REACH = 120  # columns, within which a subtotal may stand apart from its parts

Sampled = Mapping[int, Array]  # by each column's place


def sampled(columns: Mapping[int, ItemColumn]) -> dict[int, Array]:
    """Each column's first numbers, with 0 for a blank, as a spreadsheet sums them."""
    rows = np.arange(min([SAMPLE, *(len(column.cells) for column in columns.values())]))
    numbers = {at: np.nan_to_num(column.cells.take(rows).each(score_of)) for at, column in columns.items()}
    return {at: column.clip(-limits.MAGNITUDE, limits.MAGNITUDE) for at, column in numbers.items()}


def find_totals(numbers: Sampled) -> dict[int, list[int]]:
    """The columns that are the sum of a run of others, each with that run."""
    after = _sums_of_earlier(numbers)
    before = _sums_of_earlier({at: numbers[at] for at in reversed(list(numbers)) if at not in after})
    return after | before


def _sums_of_earlier(numbers: Sampled) -> dict[int, list[int]]:
    found = {}
    parts: list[int] = []
    rows = len(next(iter(numbers.values()), ()))
    running = np.zeros((len(numbers) + 1, rows))  # the sum of the first k parts
    # Comparing whole columns would be slow, so one weighted sum of each picks the few runs to compare.
    weights = 2 + np.sin(np.arange(rows))
    checksums = np.zeros(len(numbers) + 1)  # of each running sum
    for at, column in numbers.items():
        is_varied = len(parts) > 1 and len(np.unique(column)) > 2
        runs = _nearest_runs(checksums[: len(parts) + 1], column @ weights) if is_varied else []
        matching = [parts[start:end] for start, end in runs if _agree(running[end] - running[start], column)]
        if matching:
            found[at] = matching[0]
            continue
        parts.append(at)
        running[len(parts)] = running[len(parts) - 1] + column
        checksums[len(parts)] = running[len(parts)] @ weights
    return found


def _nearest_runs(checksums: Array, wanted: float) -> list[tuple[int, int]]:
    """A few that end just before the column, and the best of those that end earlier."""
    end = len(checksums) - 1
    runs = [(int(start), end) for start in abs(checksums[end] - checksums[: end - 1] - wanted).argsort()[:3]]
    first = max(len(checksums) - REACH, 0)
    starts, ends = np.triu_indices(len(checksums) - first, 2)
    best = abs(checksums[first + ends] - checksums[first + starts] - wanted).argmin()
    return [*runs, (first + int(starts[best]), first + int(ends[best]))]


def _agree(sums: Array, column: Array) -> bool:
    """Rows of zeros would make any rare symptom the sum of two others."""
    telling = (sums != 0) | (column != 0)
    return bool(telling.sum() >= FEWEST_ROWS and np.isclose(sums, column)[telling].mean() >= AGREEMENT)


def follows_the_total(column: Array, parts: Sequence[Array]) -> bool:
    """As a percentage, a grade or a pass does."""
    if len(column) < 3 * FEWEST_ROWS or len(parts) < 3:
        return False
    total = np.sum(parts, axis=0)
    order = total.argsort()
    steps, is_tie = np.diff(column[order]), np.isclose(np.diff(total[order]), 0)
    is_common = min(np.mean(column > column.min()), np.mean(column < column.max())) > 0.1
    return bool(is_common and not steps[is_tie].any() and ((steps >= 0).all() or (steps <= 0).all()))


def copied_from(column: Array, others: Sampled) -> tuple[int, bool] | None:
    """The column that this one repeats, and whether it reverses it."""
    if len(column) >= 3 * FEWEST_ROWS and column.std():
        for at, other in others.items():
            if np.ptp(column - other) == 0 or np.ptp(column + other) == 0:
                return at, bool(np.ptp(column + other) == 0)
    return None
