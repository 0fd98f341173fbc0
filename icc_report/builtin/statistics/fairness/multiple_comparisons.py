"""Adjust DIF tests for their number, if there are several grouping columns, several focal groups or very many items."""

from collections.abc import Mapping, Sequence

from icc_report.builtin.statistics.fairness.crossing import SIGNIFICANT_CROSSING
from icc_report.toolkit import Dif

Test = tuple[int, int]  # the index of a comparison and the index of an item


def adjust_for_multiple_tests(comparisons: Sequence[dict[int, Dif]]) -> list[dict[int, Dif]]:
    """Return a scale's results with their p-values adjusted for multiple comparisons.

    Tests are adjusted within each grouping column, and uniform and crossing tests separately. Each column has an equal
    share of the error rate, so that a column with many groups does not make the DIF in another column non-significant.
    """
    columns: dict[str, dict[Test, Dif]] = {}
    for number, results in enumerate(comparisons):
        for index, dif in results.items():
            columns.setdefault(dif.column, {})[number, index] = dif
    adjusted: list[dict[int, Dif]] = [{} for _ in comparisons]
    for tests in columns.values():
        crossing_tests = {test: dif.nonuniform_p for test, dif in tests.items() if dif.nonuniform_p is not None}
        uniform = _adjusted_p_values({test: dif.p for test, dif in tests.items()}, len(columns))
        crossing = _adjusted_p_values(crossing_tests, len(columns))
        for (number, index), dif in tests.items():
            adjusted[number][index] = _with_adjusted_p(dif, uniform[number, index], crossing.get((number, index), 1))
    return adjusted


def _with_adjusted_p(dif: Dif, p: float, crossing_p: float) -> Dif:
    """Return `dif` with `p` as its adjusted p-value, and with `crosses` false if `crossing_p` is not significant."""
    dif = dif._replace(adjusted_p=p)
    if crossing_p >= SIGNIFICANT_CROSSING:
        dif = dif._replace(crosses=False, gap_low=None, gap_high=None)
    return dif if dif.is_flagged else dif._replace(points=())


def _adjusted_p_values(p_values: Mapping[Test, float], columns: int) -> dict[Test, float]:
    """Return Benjamini and Hochberg's (1995) adjusted p-values, times the number of columns."""
    adjusted, smallest = {}, 1.0
    ranked = enumerate(sorted(p_values, key=lambda test: p_values[test]), 1)
    for rank, test in reversed(list(ranked)):
        smallest = min(smallest, columns * p_values[test] * len(p_values) / rank)
        adjusted[test] = smallest
    return adjusted
