"""Draw figures for which no size is given. Each chart has its default size, and the figure is as large as they need."""

import math
from collections.abc import Sequence
from textwrap import fill

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from icc_report.core.blocks import Chart
from icc_report.core.printing import published_name
from icc_report.documents.charts.item_charts import draw_item
from icc_report.formats.figures import items
from icc_report.formats.figures.items import CURVE_COLUMNS, OVERLAY, PANEL, SINGLE, Results
from icc_report.formats.figures.layout import LEGEND_LINE
from icc_report.formats.figures.matplotlib_setup import SIZE, NotebookFigure
from icc_report.formats.figures.size import grid_size

SCALE_CHART = (SIZE[0] + 0.3, SIZE[1] + 0.5)  # inches, with room for the labels beside it and for its title
SCALE_COLUMNS = 2
SCALE_TITLE_Y = 1.08  # in heights of the chart: above the names of the cut scores
SINGLE_TITLE, PANEL_TITLE = 70, 36  # characters in a line
SHORT_NAME = 16  # characters; a legend has room for three such names in a row


def scale(charts: Sequence[Chart]) -> Figure:
    """Return a figure of a scale's charts, in two columns."""
    figure, all_axes = _grid(len(charts), SCALE_COLUMNS, SCALE_CHART, fill_last_row=True)
    for chart, axes in zip(charts, all_axes, strict=True):
        chart.draw(axes)
        axes.set_title(chart.title, y=SCALE_TITLE_Y)
    return figure


def curves(results: Results) -> Figure:
    """Return a figure of the items' curves: on one chart if possible, and otherwise in a panel each."""
    if items.can_overlay_curves(results):
        return _overlay(results)
    if len(results) == 1:
        return _panels(results, SINGLE, [fill(items.caption(results[0]), SINGLE_TITLE)])
    return _panels(results, PANEL, [fill(published_name(result.item).strip(), PANEL_TITLE) for result in results])


def _overlay(results: Results) -> Figure:
    figure, (axes,) = _grid(1, 1, OVERLAY)
    items.overlay_curves(axes, results)
    names = [fill(published_name(result.item), PANEL_TITLE) for result in results]
    columns = 3 if all(len(name) <= SHORT_NAME for name in names) else 2
    figure.legend(axes.lines, names, loc="outside lower center", ncols=columns, handlelength=LEGEND_LINE)
    return figure


def _panels(results: Results, panel: tuple[float, float], titles: Sequence[str]) -> Figure:
    figure, all_axes = _grid(len(results), CURVE_COLUMNS, panel)
    for result, title, axes in zip(results, titles, all_axes, strict=True):
        draw_item(axes, result)
        axes.set_title(title)
    return figure


def _grid(
    count: int, columns: int, panel: tuple[float, float], fill_last_row: bool = False
) -> tuple[Figure, list[Axes]]:
    """Return a figure and the axes of its panels. With `fill_last_row`, the last panel takes the rest of its row."""
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure = NotebookFigure(grid_size(count, columns, panel), layout="constrained")
    spans = [(index, index) for index in range(1, count + 1)]
    if fill_last_row:
        spans[-1] = (count, rows * columns)
    return figure, [figure.add_subplot(rows, columns, span) for span in spans]
