"""The built-in statistics. Each may use the values of those before it."""

from icc_report import Statistic, hookimpl
from icc_report.builtin.statistics import abilities, classical, fit, options


@hookimpl
def icc_statistics() -> list[Statistic]:
    return [*classical.STATISTICS, *fit.STATISTICS, *options.STATISTICS, *abilities.STATISTICS]
