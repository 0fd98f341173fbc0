"""Finding a chart of the report by its name."""

import re
from collections.abc import Sequence
from dataclasses import replace

from icc_report.core.blocks import Chart
from icc_report.core.item_results import ItemAnalysis
from icc_report.core.results import Analysis
from icc_report.documents.report.section_chapters import charts_of
from icc_report.formats.figures.items import card_charts
from icc_report.support.errors import IccReportError, quoted, some

# By the names of the report's files. Alone, "information" is that of items.
RENAMED = {"information": "test-information", "scree": "eigenvalues"}


def named_charts(analysis: Analysis, results: Sequence[ItemAnalysis], name: str, besides: Sequence[str]) -> list[Chart]:
    """Return the charts with this name: those of the items, if any are given, or else those of the scale."""
    found = []
    for result in results:
        if not (charts := _called(name, card_charts(result))):
            raise _not_found(name, analysis, result, besides)
        found += charts
    if found := found or _called(name, _of_the_scale(analysis)):
        if not results:
            require_one_scale(analysis)
        return found
    raise _not_found(name, analysis, None, besides)


def require_one_scale(analysis: Analysis) -> None:
    if all(scale.is_retired for scale in analysis.scales):
        raise IccReportError("These items are not in use, so there is no scale to draw.")
    if len(analysis.scales) > 1:
        names = some(quoted(scale.scale.name) for scale in analysis.scales)
        raise IccReportError(f"The bank has several scales: {names}. Choose one with --where scale=NAME.")


def _of_the_scale(analysis: Analysis) -> list[Chart]:
    charts = []
    for section in analysis.registry.sections.values() if analysis.scales else ():
        for chart in charts_of(section, analysis):
            name = re.sub(r"^scale-\d+-", "", chart.name)
            charts.append(replace(chart, name=RENAMED.get(name, name)))
    return charts


def _called(name: str, charts: Sequence[Chart]) -> list[Chart]:
    """Return the charts with this name or, if none has it, all whose name it begins, as "dif" does "dif-1"."""
    exact = [chart for chart in charts if chart.name == name]
    return exact or [chart for chart in charts if chart.name.startswith(f"{name}-")]


def _not_found(name: str, analysis: Analysis, result: ItemAnalysis | None, besides: Sequence[str]) -> IccReportError:
    of_items = [chart.name for each in ([result] if result else analysis.items) for chart in card_charts(each)]
    whose = f"Of item {quoted(result.item.id)}" if result else "With the ids of items"
    lines = [
        f"A figure cannot show {quoted(name)}{'' if result else ' of the scale'}." if name else "Name what to show.",
        f"{whose}: {', '.join(dict.fromkeys([*besides, *of_items]))}.",
    ]
    if titles := {chart.name: chart.title for chart in _of_the_scale(analysis)}:
        width = max(map(len, titles))
        lines += ["With no id:", *(f"  {each:{width}}  {title}".rstrip() for each, title in titles.items())]
    if not any(scale.observed for scale in analysis.scales):
        lines.append("An item's fit, the eigenvalues and DIF need --responses, and DIF also needs --group.")
    return IccReportError("\n".join(lines))
