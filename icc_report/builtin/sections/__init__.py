"""The built-in chapters."""

from icc_report import Section, hookimpl
from icc_report.builtin.sections.scales import chapter


@hookimpl
def icc_sections() -> list[Section]:
    return [Section("icc-report.scales", "", blocks=chapter)]
