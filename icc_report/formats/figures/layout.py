"""Lay out charts in a figure of a given size. Text keeps its size, so the number of rows and columns adapts."""

import math
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from textwrap import fill
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Bbox, offset_copy

from icc_report.core.blocks import Chart
from icc_report.core.charting import colour
from icc_report.formats.figures.matplotlib_setup import MISSING_GLYPH, NotebookFigure
from icc_report.formats.figures.size import LONGEST_SIDE, MM, Size
from icc_report.support.errors import IccReportError

POINT = 1 / 72
TEXT, TITLE = 7, 8  # points
SETTINGS: Any = {
    "font.size": TEXT,
    "axes.titlesize": TITLE,
    "lines.linewidth": 1.2,
    "legend.columnspacing": 1.2,
    "legend.handletextpad": 0.5,
}
LINE = 1.3 * TITLE * POINT  # the height of a line of text
MARGIN = (11 * MM, 5 * MM)  # beside and below the grid, for the axes' labels
GAP = (3 * MM, 6 * MM)  # beside and below each chart, with its ticks
SHAPE = 0.65  # the height of a chart over its width, where there is a choice
LEGEND_LINE = 3.5  # the length of a line in the legend, in ems: enough for two of the longest dashes
LEGEND_ROOM = (LEGEND_LINE + 2) * TEXT * POINT  # beside each name in the legend
MAX_TITLE_LINES = 3  # where there is a choice
TICK_GAP = 3 * POINT
LABEL_GAP = 2.5 * POINT  # between labels side by side
LEAST_CHART = (21 * MM, 12 * MM)

LineStyle = Mapping[str, Any]  # how a line is drawn


@dataclass(frozen=True)
class FigurePlan:
    """The content of a figure. `proportions` is its width and height in inches if no size is given."""

    charts: Sequence[Chart]
    proportions: tuple[float, float]
    y_label: str = ""  # if the charts have one in common
    legend: Mapping[str, LineStyle] = field(default_factory=dict)
    least: tuple[float, float] = LEAST_CHART  # the smallest chart that can be read
    title_pad: float = 3  # points


def lay_out(plan: FigurePlan, size: Size | None) -> Figure:
    """Draw a planned figure at the given size. Raise an error if its text would not be readable at that size."""
    with mpl.rc_context(SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", MISSING_GLYPH)  # saving the figure says which font to install
        grid = _Grid(plan, size.width if size else plan.proportions[0])
        columns, height = grid.choose(size.height if size else None)
        figure = NotebookFigure((grid.width, height), layout="constrained")
        _fit_titles(figure, grid.draw(figure, columns, height), plan.title_pad)
        # Nothing moves after this, so labels that do not overlap now will not overlap in any format or at any dpi.
        figure.set_layout_engine("none")
        for axes in figure.axes:
            _thin_ticks(axes)
            _separate_labels(axes)
    return figure


class _Grid:
    """The grid of a plan's charts in a figure of a given width."""

    def __init__(self, plan: FigurePlan, width: float) -> None:
        self.plan, self.width = plan, width
        self.widest_title = max((chart.title for chart in plan.charts), key=lambda title: _width(title, TITLE))
        self.names = [_wrapped(name, width - LEGEND_ROOM - GAP[0], TEXT) for name in plan.legend]

    def choose(self, height: float | None) -> tuple[int, float]:
        """Return the best number of columns and the figure's height. With no `height`, it is as tall as necessary."""
        least_width, least_height = self.plan.least
        choices = [n for n in range(1, len(self.plan.charts) + 1) if self._chart_width(n) >= least_width]
        if not choices:
            needed = math.ceil((least_width + GAP[0] + MARGIN[0]) / MM)
            raise IccReportError(f"This figure must be at least {needed} mm wide for its text to be read.")
        tried = height or self.width * self.plan.proportions[1] / self.plan.proportions[0]
        if fitting := [n for n in choices if self._height(n, least_height) <= tried]:
            return max(fitting, key=lambda n: min(SHAPE * self._chart_width(n), self._chart_height(n, tried))), tried
        if height:
            needed = math.ceil(min(self._height(n, least_height) for n in choices) / MM)
            raise IccReportError(
                f"At {self.width / MM:.0f} mm wide, this figure must be at least {needed} mm high for its text to be "
                "read. Give a larger size or a width alone, or draw fewer items."
            )
        columns = max((n for n in choices if self._title_lines(n) <= MAX_TITLE_LINES), default=1)
        columns = math.ceil(len(self.plan.charts) / self._rows(columns))  # no more than those rows need
        return columns, self._height(columns, max(SHAPE * self._chart_width(columns), least_height))

    def draw(self, figure: Figure, columns: int, height: float) -> dict[Axes, str]:
        """Draw the charts, and return their titles, keyed by axes. A plugin's chart may add or remove axes."""
        if height > LONGEST_SIDE * MM:
            raise IccReportError(
                f"The figure would be {height / MM:,.0f} mm high, and the limit is {LONGEST_SIDE:,}. "
                "Give a height too, or draw fewer items."
            )
        rows = self._rows(columns)
        cells = figure.add_gridspec(rows, columns)
        titles = {}
        for index, chart in enumerate(self.plan.charts):
            axes = figure.add_subplot(cells[index])
            axes.set_title(_wrapped(chart.title, self._chart_width(columns), TITLE), pad=self.plan.title_pad)
            chart.draw(axes)
            titles[axes] = chart.title
        own_labels = {axes.get_ylabel() for axes in figure.axes}
        shared_label = own_labels.pop() if len(own_labels) == 1 and len(titles) > 1 else ""
        if label := self.plan.y_label or shared_label:
            self._share_labels(figure, label, rows, self._chart_height(columns, height))
        if self.names:
            lines = [Line2D([], [], **style) for style in self.plan.legend.values()]
            across = math.ceil(len(self.names) / self._legend_rows())
            figure.legend(lines, self.names, loc="outside lower center", ncols=across, handlelength=LEGEND_LINE)
        return {axes: title for axes, title in titles.items() if axes in figure.axes}

    def _share_labels(self, figure: Figure, label: str, rows: int, chart_height: float) -> None:
        """Give the charts one y label, and keep the x label only on the last row."""
        one_range = len({axes.get_ylim() for axes in figure.axes}) == 1
        for axes in figure.axes:
            cell = axes.get_subplotspec()
            assert cell is not None
            axes.set_ylabel("")
            axes.tick_params(labelleft=cell.is_first_col() or not one_range)
            if not cell.is_last_row():
                axes.set_xlabel("")
        label = _wrapped(label, rows * chart_height, TEXT)
        if rows == 1:
            figure.axes[0].set_ylabel(label)
        else:
            figure.supylabel(label, fontsize=TEXT, color=colour("muted"))

    def _rows(self, columns: int) -> int:
        return math.ceil(len(self.plan.charts) / columns)

    def _chart_width(self, columns: int) -> float:
        return (self.width - MARGIN[0]) / columns - GAP[0]

    def _chart_height(self, columns: int, height: float) -> float:
        return (height - self._height(columns, 0)) / self._rows(columns)

    def _height(self, columns: int, chart_height: float) -> float:
        """Return the figure's height if it has this many columns and each chart is `chart_height` high."""
        row = chart_height + GAP[1] + LINE * self._title_lines(columns)
        legend = self._legend_rows() * max((name.count("\n") + 1.2 for name in self.names), default=0)
        return self._rows(columns) * row + MARGIN[1] + LINE * legend

    def _title_lines(self, columns: int) -> int:
        return len(_wrapped(self.widest_title, self._chart_width(columns), TITLE).splitlines())

    def _legend_rows(self) -> int:
        widest = max((_width(name, TEXT) for name in self.names), default=0)
        return math.ceil(len(self.names) / max(1, (self.width - GAP[0]) // (widest + LEGEND_ROOM)))


def _width(text: str, points: float) -> float:
    """Return the width in inches of the text's longest line, at this font size."""
    font = FontProperties(size=points)
    return POINT * max(text_to_path.get_text_width_height_descent(line, font, False)[0] for line in text.split("\n"))


def _wrapped(text: str, room: float, points: float) -> str:
    """Wrap text to fit in `room` inches, by measuring it at this font size. A long word may be broken."""
    wrapped = text
    while (width := _width(wrapped, points)) > room:
        longest = max(map(len, wrapped.splitlines()))
        if longest == 1:
            break
        letters = max(1, min(longest - 1, math.ceil(longest * room / width)))
        wrapped = "\n".join(fill(line, letters) for line in text.splitlines())
    return wrapped


def _fit_titles(figure: Figure, titles: Mapping[Axes, str], pad: float) -> None:
    """Run the layout, and wrap the titles again to the charts' real widths, which were only estimated before."""
    engine = figure.get_layout_engine()
    assert engine is not None
    engine.execute(figure)
    wrapped = {axes: _wrapped(title, axes.bbox.width / figure.dpi, TITLE) for axes, title in titles.items()}
    pads = {axes: max(pad, _legend_above(axes)) for axes in titles}
    if any(title != axes.get_title("left") or pads[axes] > pad for axes, title in wrapped.items()):
        for axes, title in wrapped.items():
            axes.set_title(title, pad=pads[axes])
        engine.execute(figure)


def _legend_above(axes: Axes) -> float:
    """Return how many points a chart's legend reaches above the chart, plus a gap, or 0. The title must go higher."""
    legend = axes.get_legend()
    rise = legend.get_window_extent().y1 - axes.bbox.y1 if legend else 0
    return (rise / axes.figure.dpi + TICK_GAP) / POINT if rise > 0 else 0


def _thin_ticks(axes: Axes) -> None:
    """Remove every second tick until no labels overlap. If only some labels are bold, first keep only those."""
    gap = TICK_GAP * axes.figure.dpi / 2
    for axis in (axes.xaxis, axes.yaxis):
        while True:
            labels = axis.get_ticklabels()
            is_in_a_line = axis is axes.xaxis and not any(label.get_rotation() for label in labels)
            boxes = [label.get_window_extent().padded(gap if is_in_a_line else 0) for label in labels]
            if not any(box.overlaps(after) for box, after in pairwise(boxes)):
                break
            kept = [index for index, label in enumerate(labels) if label.get_fontweight() == "bold"]
            if not 0 < len(kept) < len(labels):
                kept = list(range(len(labels) // 2 % 2, len(labels), 2))  # so that the middle one stays
            texts, weight = [labels[index].get_text() for index in kept], labels[kept[0]].get_fontweight()
            axis.set_ticks(axis.get_ticklocs()[kept], texts, fontweight=weight)


def _separate_labels(axes: Axes) -> None:
    """Move each label that touches another a little sideways, up or down. If it still does not fit, remove it."""
    dpi, frame = axes.figure.dpi, axes.bbox
    gap = LABEL_GAP * dpi
    taken: list[Bbox] = []
    for text in list(axes.texts):
        box = text.get_window_extent().padded(gap / 2, 0)
        rises = [lines * (box.height + 1) for lines in (1, -1, 2, -2)]
        moves = [(0.0, 0.0), (gap, 0.0), (-gap, 0.0)]
        moves += [(0.0, rise) for rise in rises if frame.y0 <= box.y0 + rise <= frame.y1 - box.height]
        free = [move for move in moves if not box.translated(*move).count_overlaps(taken)]
        if not free:
            text.remove()
            continue
        x, y = free[0]
        text.set_transform(offset_copy(text.get_transform(), axes.get_figure(root=True), x / dpi, y / dpi))
        taken.append(box.translated(x, y))
