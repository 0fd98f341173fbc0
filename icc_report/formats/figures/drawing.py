"""Choose and draw the figure that the user asks for: of the scale or of some items, at a given or a default size."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from icc_report.core.blocks import Chart
from icc_report.core.charting import on_reported_scale
from icc_report.core.item_results import ItemAnalysis
from icc_report.core.results import Analysis
from icc_report.documents.report.section_chapters import charts_of
from icc_report.formats.figures import default_size, items
from icc_report.formats.figures.layout import FigurePlan, lay_out
from icc_report.formats.figures.matplotlib_setup import style
from icc_report.formats.figures.named_charts import named_charts, require_one_scale
from icc_report.formats.figures.size import MM, Size, grid_size
from icc_report.formats.templating.theme import load_theme
from icc_report.support.errors import IccReportError, quoted, suggest

PLANS = {"curves": items.curves, "categories": items.categories, "information": items.information}
MAX_PANELS = 60
LEAST_SCALE_CHART, LEAST_CARD_CHART = (64 * MM, 36 * MM), (45 * MM, 30 * MM)
SCALE_TITLE_PAD = 13  # points: above the names of the cut scores


def draw(analysis: Analysis, ids: Sequence[str], show: str | None, size: Size | None) -> Figure:
    """Return the figure that `show` names, for the items in `ids`.

    If `ids` is empty, "curves", "categories" and "information" draw every item. Any other name, or None, then draws
    charts of the whole scale.
    """
    results = _items_to_draw(analysis, list(analysis) if show in PLANS and not ids else ids)
    scales = list({each.scale.name: each.scale for each in results or analysis.scales}.values())
    reported = {scale.reported for scale in scales}
    with (
        style(load_theme()),
        analysis.use_language(scales[0] if len(scales) == 1 else None),
        on_reported_scale(reported.pop() if len(reported) == 1 else None),
    ):
        if show is not None and show not in PLANS:
            charts = named_charts(analysis, results, show, other_names=list(PLANS))
            return _named_figure(charts, size, of_items=bool(results))
        if not results:
            return _scale_figure(analysis, size)
        if size is None and show in (None, "curves"):
            return default_size.curves(results)
        return lay_out(PLANS[show or "curves"](results), size)


def _items_to_draw(analysis: Analysis, ids: Sequence[str]) -> list[ItemAnalysis]:
    """Return the results of these items. Raise an error if one is unknown or has no curve, or if there are too many."""
    without_curves = {result.item.id for result in analysis.unestimated}
    for item_id in ids:
        if item_id in without_curves:
            raise IccReportError(f"Item {quoted(item_id)} has no parameters, so it has no curve to draw.")
        if item_id not in analysis:
            raise IccReportError(f"There is no item {quoted(item_id)}. {suggest(item_id, analysis)}")
    results = [analysis[item_id] for item_id in dict.fromkeys(ids)]
    if len(results) > MAX_PANELS:
        raise IccReportError(
            f"A figure holds at most {MAX_PANELS} items, not {len(results):,}. "
            "Choose some by id or with --where. The report shows them all."
        )
    return results


def _scale_figure(analysis: Analysis, size: Size | None) -> Figure:
    """Return a figure with all the charts of the analysis's only scale."""
    require_one_scale(analysis)
    charts = charts_of(analysis.registry.sections["icc-report.scales"], analysis)
    if size is None:
        return default_size.scale(charts)
    proportions = grid_size(len(charts), default_size.SCALE_COLUMNS, default_size.SCALE_CHART)
    return lay_out(FigurePlan(charts, proportions, least=LEAST_SCALE_CHART, title_pad=SCALE_TITLE_PAD), size)


def _named_figure(charts: Sequence[Chart], size: Size | None, of_items: bool) -> Figure:
    """Return a figure of the charts that were chosen by name."""
    if of_items:
        shape = items.SINGLE if len(charts) == 1 else grid_size(len(charts), items.CURVE_COLUMNS, items.PANEL)
        return lay_out(FigurePlan(charts, shape, least=LEAST_CARD_CHART), size)
    if all(chart.half for chart in charts):
        shape = grid_size(len(charts), default_size.SCALE_COLUMNS, default_size.SCALE_CHART)
    else:
        shape = grid_size(len(charts), 1, (items.PAGE_WIDTH, default_size.SCALE_CHART[1]))
    return lay_out(FigurePlan(charts, shape, least=LEAST_SCALE_CHART, title_pad=SCALE_TITLE_PAD), size)
