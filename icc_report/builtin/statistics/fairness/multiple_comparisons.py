"""Allowing for the number of comparisons, where there are several columns, more than two groups, or very many items."""

from collections.abc import Mapping, Sequence

from icc_report.builtin.statistics.fairness.crossing import SIGNIFICANT_CROSSING
from icc_report.toolkit import Dif

Test = tuple[int, int]  # the places of a comparison and an item


def allowing_for_chance(comparisons: Sequence[dict[int, Dif]]) -> list[dict[int, Dif]]:
    """Return a scale's results, with each test judged among those of its kind in its column.

    Each column has an equal share of the error rate, so that one with many groups does not hide another's findings.
    """
    columns: dict[str, dict[Test, Dif]] = {}
    for number, results in enumerate(comparisons):
        for place, dif in results.items():
            columns.setdefault(dif.column, {})[number, place] = dif
    adjusted: list[dict[int, Dif]] = [{} for _ in comparisons]
    for tests in columns.values():
        crossing_tests = {test: dif.nonuniform_p for test, dif in tests.items() if dif.nonuniform_p is not None}
        uniform = _adjusted({test: dif.p for test, dif in tests.items()}, len(columns))
        crossing = _adjusted(crossing_tests, len(columns))
        for (number, place), dif in tests.items():
            adjusted[number][place] = _judged_again(dif, uniform[number, place], crossing.get((number, place), 1))
    return adjusted


def _judged_again(dif: Dif, p: float, crossing_p: float) -> Dif:
    dif = dif._replace(adjusted_p=p)
    if crossing_p >= SIGNIFICANT_CROSSING:
        dif = dif._replace(crosses=False, gap_low=None, gap_high=None)
    return dif if dif.is_flagged else dif._replace(points=())


def _adjusted(p_values: Mapping[Test, float], columns: int) -> dict[Test, float]:
    """Return Benjamini and Hochberg's (1995) adjusted p-values, times the number of columns."""
    adjusted, smallest = {}, 1.0
    ranked = enumerate(sorted(p_values, key=lambda test: p_values[test]), 1)
    for rank, test in reversed(list(ranked)):
        smallest = min(smallest, columns * p_values[test] * len(p_values) / rank)
        adjusted[test] = smallest
    return adjusted
