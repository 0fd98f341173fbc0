"""The built-in sections add the chapters on the test as a whole."""

from icc_report import Section, hookimpl
from icc_report.builtin.sections import correlations, dimensions, fairness, forms, levels, regrade, scales, scores


@hookimpl
def icc_sections() -> list[Section]:
    """Return the built-in sections, in the order of their chapters."""
    return [
        Section("icc-report.levels", "", blocks=levels.chapter),
        Section("icc-report.regrade", "", blocks=regrade.chapter),
        Section("icc-report.scales", "", blocks=scales.chapter, charts=scales.every_chart),
        Section("icc-report.forms", "", blocks=forms.chapter),
        Section("icc-report.correlations", "", blocks=correlations.chapter),
        Section(
            "icc-report.dimensions", "", blocks=dimensions.chapter, charts=dimensions.charts, opening=dimensions.opening
        ),
        Section("icc-report.fairness", "", blocks=fairness.chapter, charts=fairness.charts, opening=fairness.opening),
        Section("icc-report.scores", "", blocks=scores.chapter, opening=scores.opening),
    ]
