"""Figures to export or show in a notebook: which one is asked for, and those that have a size of their own."""

import math
from collections.abc import Sequence
from textwrap import fill

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from icc_report.core.blocks import Chart
from icc_report.core.printing import published_name
from icc_report.core.results import Analysis, ItemAnalysis
from icc_report.documents.item_charts import draw_item
from icc_report.formats import item_figures
from icc_report.formats.canvas import SIZE, ShownFigure, style
from icc_report.formats.figure_layout import KEY_LINE, Plan, lay_out
from icc_report.formats.figure_size import MM, Size
from icc_report.formats.item_figures import CURVE_COLUMNS, OVERLAY, PANEL, SINGLE
from icc_report.formats.output import report_document
from icc_report.formats.theme import load_theme
from icc_report.support.errors import IccReportError, quoted, some, suggest

PLANS = {"curves": item_figures.curves, "categories": item_figures.categories, "information": item_figures.information}
MOST_PANELS = 60
SCALE_CHART = (SIZE[0] + 0.3, SIZE[1] + 0.5)  # inches, with room for the labels beside it and for its title
LEAST_SCALE_CHART = (64 * MM, 36 * MM)
SCALE_COLUMNS = 2
SCALE_TITLE_Y, SCALE_TITLE_PAD = 1.08, 13  # above the names of the cut scores: in heights of the chart, or in points
SINGLE_TITLE, PANEL_TITLE = 70, 36  # characters in a line
SHORT_NAME = 16  # characters; a legend has room for three such names in a row


def draw(analysis: Analysis, ids: Sequence[str], show: str | None, size: Size | None) -> Figure:
    results = _chosen(analysis, list(analysis) if show and not ids else ids)
    scales = {result.scale.name: result.scale for result in results}
    with style(load_theme()), analysis.speaking(results[0].scale if len(scales) == 1 else None):
        if not results:
            return _scale_figure(analysis, size)
        if size or show not in (None, "curves"):
            return lay_out(PLANS[show or "curves"](results), size)
        if item_figures.can_overlay_curves(results):
            return _overlay(results)
        return _single_item(results[0]) if len(results) == 1 else _item_panels(results)


def _chosen(analysis: Analysis, ids: Sequence[str]) -> list[ItemAnalysis]:
    for item_id in ids:
        if item_id not in analysis:
            raise IccReportError(f"There is no item {quoted(item_id)}. {suggest(item_id, analysis)}")
    results = [analysis[item_id] for item_id in dict.fromkeys(ids)]
    if len(results) > MOST_PANELS:
        raise IccReportError(
            f"A figure holds at most {MOST_PANELS} items, not {len(results):,}. "
            "Choose some by id or with --where. The report shows them all."
        )
    return results


def _grid(count: int, columns: int, size: tuple[float, float], fills: bool = False) -> tuple[Figure, list[Axes]]:
    """If it `fills`, the last panel takes the rest of its row."""
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure = ShownFigure((size[0] * columns, size[1] * rows), layout="constrained")
    spans = [(place, rows * columns if fills and place == count else place) for place in range(1, count + 1)]
    return figure, [figure.add_subplot(rows, columns, span) for span in spans]


def _scale_figure(analysis: Analysis, size: Size | None) -> Figure:
    if len(analysis.scales) > 1:
        names = some(quoted(scale.scale.name) for scale in analysis.scales)
        raise IccReportError(f"The bank has several scales: {names}. Choose one with --where scale=NAME.")
    chapter = next(chapter for chapter in report_document(analysis, None).chapters if chapter.anchor == "scales")
    charts = [block for block in chapter.plain() if isinstance(block, Chart)]
    if size:
        columns = min(SCALE_COLUMNS, len(charts))
        proportions = (SCALE_CHART[0] * columns, SCALE_CHART[1] * math.ceil(len(charts) / columns))
        return lay_out(Plan(charts, proportions, least=LEAST_SCALE_CHART, title_pad=SCALE_TITLE_PAD), size)
    figure, all_axes = _grid(len(charts), SCALE_COLUMNS, SCALE_CHART, fills=True)
    for chart, axes in zip(charts, all_axes, strict=True):
        chart.draw(axes)
        axes.set_title(chart.title, y=SCALE_TITLE_Y)
    return figure


def _overlay(results: Sequence[ItemAnalysis]) -> Figure:
    figure, (axes,) = _grid(1, 1, OVERLAY)
    item_figures.overlay_curves(axes, results)
    names = [fill(published_name(result.item), PANEL_TITLE) for result in results]
    columns = 3 if all(len(name) <= SHORT_NAME for name in names) else 2
    figure.legend(axes.lines, names, loc="outside lower center", ncols=columns, handlelength=KEY_LINE)
    return figure


def _single_item(result: ItemAnalysis) -> Figure:
    figure, (axes,) = _grid(1, 1, SINGLE)
    draw_item(axes, result)
    axes.set_title(fill(item_figures.caption(result), SINGLE_TITLE))
    return figure


def _item_panels(results: Sequence[ItemAnalysis]) -> Figure:
    figure, all_axes = _grid(len(results), CURVE_COLUMNS, PANEL)
    for result, axes in zip(results, all_axes, strict=True):
        draw_item(axes, result)
        axes.set_title(fill(published_name(result.item).strip(), PANEL_TITLE))
    return figure
