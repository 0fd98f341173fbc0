"""The built-in formats."""

from icc_report import Writer, hookimpl
from icc_report.toolkit import WRITERS


@hookimpl
def icc_writers() -> list[Writer]:
    return list(WRITERS.values())
