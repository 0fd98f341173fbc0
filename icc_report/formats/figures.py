"""Figures to export or show in a notebook: chosen items, or a scale."""

import math
from collections.abc import Sequence
from pathlib import Path
from textwrap import fill

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from icc_report.core.blocks import Chart
from icc_report.core.grid import CHART, GRID
from icc_report.core.results import Analysis, ItemAnalysis
from icc_report.documents.cards import parameters
from icc_report.documents.item_charts import draw_item, probability_axes
from icc_report.formats.canvas import SIZE, export, style
from icc_report.formats.output import report_document
from icc_report.formats.theme import load_theme
from icc_report.support.errors import IccReportError, quoted, some, suggest
from icc_report.support.language import _

DASHES = ["-", (0, (5, 2)), (0, (1, 1.5)), (0, (6, 2, 1, 2)), (0, (10, 2)), (0, (3, 1, 1, 1, 1, 1))]
MOST_PANELS = 60
SINGLE, PANEL = (5.2, 3.4), (3.4, 2.6)  # inches, of an item alone and among others
LABEL_ROOM, TITLE_ROOM = 0.3, 0.5  # inches more, beside a chart and for its title or legend
SINGLE_TITLE, PANEL_TITLE = 70, 36  # characters in a line
SHORT_NAME = 16  # characters; a legend has room for three such names in a row
NOTEBOOK_DPI = 100  # half that of the picture, which keeps it sharp


class _ShownFigure(Figure):
    """A notebook shows a plain Figure only after pyplot has been imported, which changes global state."""

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return export(self, Path("figure.png")), {"width": round(NOTEBOOK_DPI * self.get_figwidth())}


def draw(analysis: Analysis, ids: Sequence[str]) -> Figure:
    known = {result.item.id: result for result in analysis.items}
    for item_id in ids:
        if item_id not in known:
            raise IccReportError(f"There is no item {quoted(item_id)}. {suggest(item_id, known)}")
    results = [known[item_id] for item_id in dict.fromkeys(ids)]
    scales = {result.scale.name: result.scale for result in results}
    with style(load_theme()), analysis.speaking(results[0].scale if len(scales) == 1 else None):
        if not results:
            return _scale_figure(analysis)
        ordered = all(result.curves.expected_score is not None for result in results)
        if 1 < len(results) <= len(DASHES) and len(scales) == 1 and ordered:
            return _overlay(results)
        return _single_item(results[0]) if len(results) == 1 else _item_panels(results)


def _grid(count: int, columns: int, size: tuple[float, float], fills: bool = False) -> tuple[Figure, list[Axes]]:
    """If it `fills`, the last panel takes the rest of its row."""
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure = _ShownFigure((size[0] * columns, size[1] * rows), layout="constrained")
    spans = [(place, rows * columns if fills and place == count else place) for place in range(1, count + 1)]
    return figure, [figure.add_subplot(rows, columns, span) for span in spans]


def _scale_figure(analysis: Analysis) -> Figure:
    if len(analysis.scales) > 1:
        names = some(quoted(scale.scale.name) for scale in analysis.scales)
        raise IccReportError(f"The bank has several scales: {names}. Choose one with --where scale=NAME.")
    chapter = next(chapter for chapter in report_document(analysis, None).chapters if chapter.anchor == "scales")
    charts = [block for block in chapter.plain() if isinstance(block, Chart)]
    figure, all_axes = _grid(len(charts), 2, (SIZE[0] + LABEL_ROOM, SIZE[1] + TITLE_ROOM), fills=True)
    for chart, axes in zip(charts, all_axes, strict=True):
        chart.draw(axes)
        axes.set_title(chart.title, y=1.08)
    return figure


def _overlay(results: Sequence[ItemAnalysis]) -> Figure:
    figure, (axes,) = _grid(1, 1, (SINGLE[0], SINGLE[1] + TITLE_ROOM))
    population = results[0].scale.population
    for result, dashes in zip(results, DASHES, strict=False):
        axes.plot(
            population.mean + population.sd * GRID[CHART],
            result.curves.expected_share,
            linestyle=dashes,
        )
    if all(result.curves.maximum == 1 for result in results):
        label = _("Probability of Correct Response")
    else:
        label = _("Expected share of the maximum score")
    probability_axes(axes, results[0], label)
    names = [fill(result.item.id, PANEL_TITLE) for result in results]
    columns = 3 if all(len(name) <= SHORT_NAME for name in names) else 2
    figure.legend(axes.lines, names, loc="outside lower center", ncols=columns, handlelength=3.5)
    return figure


def _single_item(result: ItemAnalysis) -> Figure:
    figure, (axes,) = _grid(1, 1, SINGLE)
    draw_item(axes, result)
    caption = result.item.id + "    " + "   ".join(parameters(result))
    axes.set_title(fill(caption.strip(), SINGLE_TITLE))
    return figure


def _item_panels(results: Sequence[ItemAnalysis]) -> Figure:
    if len(results) > MOST_PANELS:
        raise IccReportError(
            f"A figure holds at most {MOST_PANELS} items, not {len(results)}. The report shows them all."
        )
    figure, all_axes = _grid(len(results), 3, PANEL)
    for result, axes in zip(results, all_axes, strict=True):
        draw_item(axes, result)
        axes.set_title(fill(result.item.id.strip(), PANEL_TITLE))
    return figure
