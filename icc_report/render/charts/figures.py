"""Figures to export or show in a notebook: chosen items, or a scale."""

import math
from collections.abc import Sequence
from pathlib import Path
from textwrap import fill

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from icc_report.analysis.results import Analysis, ItemAnalysis
from icc_report.errors import IccReportError, quoted, some, suggest
from icc_report.irt.grid import CHART, GRID
from icc_report.language import _
from icc_report.render.charts.canvas import SIZE, export, style, theta_axis
from icc_report.render.charts.card_curves import label_points
from icc_report.render.charts.scale_charts import panels
from icc_report.render.charts.scale_data import scale_data
from icc_report.render.theme import Theme, load_theme
from icc_report.render.view.card import parameters

DASHES = ["-", (0, (5, 2)), (0, (1, 1.5)), (0, (6, 2, 1, 2)), (0, (10, 2)), (0, (3, 1, 1, 1, 1, 1))]
MOST_PANELS = 60
SINGLE = (5.2, 3.4)


class _ShownFigure(Figure):
    """A notebook shows a plain Figure only after pyplot has been imported, which changes global state."""

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return export(self, Path("figure.png")), {"width": round(100 * self.get_figwidth())}


def draw(analysis: Analysis, ids: Sequence[str]) -> Figure:
    known = {result.item.id: result for result in analysis.items}
    for item_id in ids:
        if item_id not in known:
            raise IccReportError(f"There is no item {quoted(item_id)}. {suggest(item_id, known)}")
    results = [known[item_id] for item_id in dict.fromkeys(ids)]
    scales = {result.scale.name: result.scale for result in results}
    theme = load_theme()
    with style(theme), analysis.speaking(results[0].scale if len(scales) == 1 else None):
        if not results:
            return _scale_figure(analysis, theme)
        ordered = all(result.curves.expected_score is not None for result in results)
        if 1 < len(results) <= len(DASHES) and len(scales) == 1 and ordered:
            return _overlay(results)
        return _item_panels(results, theme)


def _grid(count: int, columns: int, size: tuple[float, float]) -> tuple[Figure, list[Axes]]:
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure = _ShownFigure((size[0] * columns, size[1] * rows), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, place + 1) for place in range(count)]


def _scale_figure(analysis: Analysis, theme: Theme) -> Figure:
    if len(analysis.scales) > 1:
        names = some(quoted(scale.scale.name) for scale in analysis.scales)
        raise IccReportError(f"The bank has several scales: {names}. Choose one with --where scale=NAME.")
    data = scale_data(analysis.scales[0], analysis)
    chosen = panels(data)
    figure, all_axes = _grid(len(chosen), 2, (SIZE[0] + 0.3, SIZE[1] + 0.5))
    for panel, axes in zip(chosen, all_axes, strict=True):
        panel.draw(axes, data, theme)
        axes.set_title(panel.title, y=1.08)
    return figure


def _frame(axes: Axes, result: ItemAnalysis, label: str) -> None:
    theta_axis(axes, result.scale.population)
    axes.set(ylim=(-0.02, 1.02), yticks=[0, 0.25, 0.5, 0.75, 1], ylabel=label)
    axes.grid(axis="y")


def _overlay(results: Sequence[ItemAnalysis]) -> Figure:
    figure, (axes,) = _grid(1, 1, (SINGLE[0], SINGLE[1] + 0.5))
    population = results[0].scale.population
    for result, dashes in zip(results, DASHES, strict=False):
        assert result.curves.expected_score is not None
        axes.plot(
            population.mean + population.sd * GRID[CHART],
            result.curves.expected_score / result.curves.maximum,
            linestyle=dashes,
        )
    binary = all(result.curves.maximum == 1 for result in results)
    _frame(
        axes, results[0], _("Probability of Correct Response") if binary else _("Expected share of the maximum score")
    )
    names = [fill(result.item.id, 36) for result in results]
    figure.legend(
        axes.lines, names, loc="outside lower center", ncols=2 if max(map(len, names)) > 16 else 3, handlelength=3.5
    )
    return figure


def _item_panels(results: Sequence[ItemAnalysis], theme: Theme) -> Figure:
    if len(results) > MOST_PANELS:
        raise IccReportError(
            f"A figure holds at most {MOST_PANELS} items, not {len(results)}. The report shows them all."
        )
    figure, all_axes = _grid(len(results), 3, SINGLE if len(results) == 1 else (3.4, 2.6))
    for result, axes in zip(results, all_axes, strict=True):
        _item(axes, result, theme)
        caption = result.item.id + "    " + "   ".join(parameters(result)) if len(results) == 1 else result.item.id
        axes.set_title(fill(caption.strip(), 70 if len(results) == 1 else 36))
    return figure


def _item(axes: Axes, result: ItemAnalysis, theme: Theme) -> None:
    curves, difficulty, population = result.curves, result.traits.difficulty, result.scale.population
    theta = population.mean + population.sd * GRID[CHART]
    if curves.maximum == 1:
        axes.plot(theta, curves.probabilities[1], color=theme["accent"])
        _frame(axes, result, _("Probability of Correct Response"))
    else:
        lines = axes.plot(theta, curves.probabilities.T)
        for score, (point, height) in enumerate(label_points(curves.probabilities)):
            y = height - 0.07 if height > 0.9 else height + 0.02
            axes.text(theta[point], y, str(score), ha="center", color=lines[score].get_color())
        _frame(axes, result, _("Probability of each score"))
    for level in curves.asymptotes:
        if 0.005 < level < 0.995:
            axes.axhline(level, color=theme["guide"], linewidth=0.8, linestyle=":")
    if difficulty and theta[0] <= difficulty.value <= theta[-1]:
        top = curves.score_at_difficulty if curves.maximum == 1 and curves.score_at_difficulty else 1
        axes.plot([difficulty.value] * 2, [-0.02, top], color=theme["muted"], linewidth=0.9, linestyle="--")
    elif difficulty:
        edge, marker = (theta[-1], ">") if difficulty.standardized > 0 else (theta[0], "<")
        axes.plot(edge, 0.04, marker, color=theme["ink"], clip_on=False)
