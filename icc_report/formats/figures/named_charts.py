"""Find a chart of the report by its name."""

import re
from collections.abc import Sequence
from dataclasses import replace

from icc_report.core.blocks import Chart
from icc_report.core.item_results import ItemAnalysis
from icc_report.core.results import Analysis
from icc_report.documents.report.section_chapters import charts_of
from icc_report.formats.figures.items import card_charts
from icc_report.support.errors import IccReportError, quoted, some

# Charts whose name for --show differs from their name in the report. "information" means item information.
RENAMED = {"information": "test-information", "scree": "eigenvalues"}


def named_charts(
    analysis: Analysis, results: Sequence[ItemAnalysis], name: str, other_names: Sequence[str]
) -> list[Chart]:
    """Return the charts with this name: those of the items if any are given, and otherwise those of the scale.

    If there are none, raise an error that lists the valid names, including `other_names`.
    """
    found = []
    for result in results:
        if not (charts := _matching(name, card_charts(result))):
            raise _not_found(name, analysis, result, other_names)
        found += charts
    if found := found or _matching(name, _scale_charts(analysis)):
        if not results:
            require_one_scale(analysis)
        return found
    raise _not_found(name, analysis, None, other_names)


def require_one_scale(analysis: Analysis) -> None:
    """Raise an error unless the analysis has exactly one scale, and that scale is in use."""
    if all(scale.is_retired for scale in analysis.scales):
        raise IccReportError("These items are not in use, so there is no scale to draw.")
    if len(analysis.scales) > 1:
        names = some(quoted(scale.scale.name) for scale in analysis.scales)
        raise IccReportError(f"The bank has several scales: {names}. Choose one with --where scale=NAME.")


def _scale_charts(analysis: Analysis) -> list[Chart]:
    """Return every section's charts, under the names by which --show knows them."""
    charts = []
    for section in analysis.registry.sections.values() if analysis.scales else ():
        for chart in charts_of(section, analysis):
            name = re.sub(r"^scale-\d+-", "", chart.name)
            charts.append(replace(chart, name=RENAMED.get(name, name)))
    return charts


def _matching(name: str, charts: Sequence[Chart]) -> list[Chart]:
    """Return the charts called `name`. If there are none, return those whose names start with `name` and a hyphen.

    For example, "dif" finds "dif-1".
    """
    exact = [chart for chart in charts if chart.name == name]
    return exact or [chart for chart in charts if chart.name.startswith(f"{name}-")]


def _not_found(
    name: str, analysis: Analysis, result: ItemAnalysis | None, other_names: Sequence[str]
) -> IccReportError:
    """Return an error that lists the charts that can be drawn."""
    of_items = [chart.name for each in ([result] if result else analysis.items) for chart in card_charts(each)]
    subject = f"item {quoted(result.item.id)}" if result else "the scale"
    problem = f"There is no chart {quoted(name)} to show for {subject}." if name else "Give --show the name of a chart."
    heading = f"Charts of {subject}" if result else "Charts of items (give their ids)"
    lines = [problem, f"{heading}: {', '.join(dict.fromkeys([*other_names, *of_items]))}."]
    if titles := {chart.name: chart.title for chart in _scale_charts(analysis)}:
        width = max(map(len, titles))
        lines += [
            "Charts of the scale (give no id):",
            *(f"  {each:{width}}  {title}".rstrip() for each, title in titles.items()),
        ]
    if not any(scale.observed for scale in analysis.scales):
        lines.append("An item's fit, the eigenvalues and DIF need --responses, and DIF also needs --group.")
    return IccReportError("\n".join(lines))
