"""The built-in statistics. Each may use the values of those before it."""

from icc_report import Statistic, hookimpl
from icc_report.builtin.statistics import abilities, classical, fit, frequencies, options, totals


@hookimpl
def icc_statistics() -> list[Statistic]:
    of_items = [*classical.STATISTICS, totals.OF_AN_ITEM, *frequencies.STATISTICS, *fit.STATISTICS, *options.STATISTICS]
    return [*of_items, *totals.STATISTICS, *abilities.STATISTICS]
