"""The built-in statistics. Each may use the values of those before it."""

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
    return [
        *classical.STATISTICS,
        totals.OF_AN_ITEM,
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
