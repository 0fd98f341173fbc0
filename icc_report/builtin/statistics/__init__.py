"""The built-in statistics of items and scales."""

from icc_report import Statistic, hookimpl
from icc_report.builtin.statistics import (
    abilities,
    classical,
    dimensions,
    fairness,
    fit,
    frequencies,
    observed_points,
    opposed_sets,
    options,
    rasch_fit,
    suspicion,
    totals,
)


@hookimpl
def icc_statistics() -> list[Statistic]:
    """Return the built-in statistics. The order matters, because each may use the values of earlier ones."""
    return [
        *classical.STATISTICS,
        totals.ALPHA_WITHOUT,
        *frequencies.STATISTICS,
        *fit.STATISTICS,
        *rasch_fit.STATISTICS,
        *observed_points.STATISTICS,
        *options.STATISTICS,
        *suspicion.STATISTICS,
        *opposed_sets.STATISTICS,
        *totals.STATISTICS,
        *abilities.STATISTICS,
        *dimensions.STATISTICS,
        *fairness.STATISTICS,
    ]
