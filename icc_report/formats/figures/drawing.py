"""Choosing the figure that is asked for: of the scale or of some items, at a given size or at its natural one."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from icc_report.core.blocks import Topic
from icc_report.core.results import Analysis, ItemAnalysis
from icc_report.formats.canvas import style
from icc_report.formats.figures import items, natural
from icc_report.formats.figures.layout import Plan, lay_out
from icc_report.formats.figures.size import MM, Size, grid_size
from icc_report.formats.output import report_document
from icc_report.formats.theme import load_theme
from icc_report.support.errors import IccReportError, quoted, some, suggest

PLANS = {"curves": items.curves, "categories": items.categories, "information": items.information}
MOST_PANELS = 60
LEAST_SCALE_CHART = (64 * MM, 36 * MM)
SCALE_TITLE_PAD = 13  # points: above the names of the cut scores


def draw(analysis: Analysis, ids: Sequence[str], show: str | None, size: Size | None) -> Figure:
    results = _chosen(analysis, list(analysis) if show and not ids else ids)
    scales = {result.scale.name: result.scale for result in results}
    with style(load_theme()), analysis.speaking(results[0].scale if len(scales) == 1 else None):
        if not results:
            return _scale_figure(analysis, size)
        if size is None and show in (None, "curves"):
            return natural.curves(results)
        return lay_out(PLANS[show or "curves"](results), size)


def _chosen(analysis: Analysis, ids: Sequence[str]) -> list[ItemAnalysis]:
    without_curves = {result.item.id for result in analysis.unestimated}
    for item_id in ids:
        if item_id in without_curves:
            raise IccReportError(f"Item {quoted(item_id)} has no parameters, so it has no curve to draw.")
        if item_id not in analysis:
            raise IccReportError(f"There is no item {quoted(item_id)}. {suggest(item_id, analysis)}")
    results = [analysis[item_id] for item_id in dict.fromkeys(ids)]
    if len(results) > MOST_PANELS:
        raise IccReportError(
            f"A figure holds at most {MOST_PANELS} items, not {len(results):,}. "
            "Choose some by id or with --where. The report shows them all."
        )
    return results


def _scale_figure(analysis: Analysis, size: Size | None) -> Figure:
    if all(scale.is_retired for scale in analysis.scales):
        raise IccReportError("These items are not in use, so there is no scale to draw.")
    if len(analysis.scales) > 1:
        names = some(quoted(scale.scale.name) for scale in analysis.scales)
        raise IccReportError(f"The bank has several scales: {names}. Choose one with --where scale=NAME.")
    chapter = next(chapter for chapter in report_document(analysis, None).chapters if chapter.anchor == "scales")
    charts = [chart for block in chapter.blocks if isinstance(block, Topic) for chart in block.for_figure]
    if size is None:
        return natural.scale(charts)
    proportions = grid_size(len(charts), natural.SCALE_COLUMNS, natural.SCALE_CHART)
    return lay_out(Plan(charts, proportions, least=LEAST_SCALE_CHART, title_pad=SCALE_TITLE_PAD), size)
