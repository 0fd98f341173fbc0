"""Register the built-in output formats."""

from icc_report import Writer, hookimpl
from icc_report.toolkit import WRITERS


@hookimpl
def icc_writers() -> list[Writer]:
    """Return the writers of the built-in output formats."""
    return list(WRITERS.values())
