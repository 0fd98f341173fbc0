"""Allowing for the number of comparisons, where a column has more than two groups."""

from collections.abc import Sequence

import numpy as np

from icc_report import Array
from icc_report.builtin.statistics.fairness.crossing import SIGNIFICANT_CROSSING
from icc_report.toolkit import Dif


def allowing_for_chance(comparisons: Sequence[dict[int, Dif]]) -> list[dict[int, Dif]]:
    """Return one column's results, with each test judged among those of all its comparisons and items.

    A single comparison stays as it is, since that is what the ETS and NAEP classes were made for.
    """
    if len(comparisons) < 2:
        return list(comparisons)
    tests = {(number, place): dif for number, results in enumerate(comparisons) for place, dif in results.items()}
    p_values = np.array([(dif.p, dif.nonuniform_p) for dif in tests.values()], float)
    is_made = ~np.isnan(p_values)  # with more than two scores, crossing is not tested
    p_values[is_made] = _adjusted(p_values[is_made])
    adjusted: list[dict[int, Dif]] = [{} for _ in comparisons]
    for ((number, place), dif), (p, crossing_p) in zip(tests.items(), p_values.tolist(), strict=True):
        adjusted[number][place] = _judged_again(dif, p, crossing_p)
    return adjusted


def _judged_again(dif: Dif, p: float, crossing_p: float) -> Dif:
    dif = dif._replace(adjusted_p=p)
    if crossing_p >= SIGNIFICANT_CROSSING:
        dif = dif._replace(crosses=False, gap_low=None, gap_high=None)
    return dif if dif.is_flagged else dif._replace(points=())


def _adjusted(p_values: Array) -> Array:
    """Return Benjamini and Hochberg's (1995) adjusted p-values. Importing SciPy's would slow every report."""
    largest_first = np.argsort(p_values)[::-1]
    ranks = np.arange(len(p_values), 0, -1)
    adjusted = np.empty(len(p_values))
    adjusted[largest_first] = np.minimum.accumulate(p_values[largest_first] * len(p_values) / ranks)
    return adjusted
