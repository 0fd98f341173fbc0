"""Plan figures of items: their curves, their categories, their information, or another chart from their cards."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import offset_copy

from icc_report.core.blocks import Chart
from icc_report.core.charting import colour, theta_axis
from icc_report.core.grid import CHART, GRID, Array
from icc_report.core.item_results import ItemAnalysis
from icc_report.core.printing import category_names, published_name
from icc_report.documents.cards.card import parameters
from icc_report.documents.cards.curves import label_points
from icc_report.documents.cards.evidence import options_panel
from icc_report.documents.cards.observed_points import observed_shares
from icc_report.documents.cards.panels import panel_of
from icc_report.documents.charts.item_charts import LABEL_BELOW_FROM, draw_fit, draw_item, draw_panel, probability_axes
from icc_report.documents.report.history import history_panel
from icc_report.formats.figures.layout import LEAST_CHART, FigurePlan, LineStyle
from icc_report.formats.figures.size import MM, grid_size
from icc_report.support.language import _

DASHES = ["-", (0, (5, 2)), (0, (1, 1.5)), (0, (6, 2, 1, 2)), (0, (10, 2)), (0, (3, 1, 1, 1, 1, 1))]
SINGLE, OVERLAY, PANEL = (5.2, 3.4), (5.2, 3.9), (3.4, 2.6)  # inches: one item, overlaid items, a grid's panel
CURVE_COLUMNS = 3
PAGE_WIDTH = 170 * MM
MAX_COLUMNS = 6  # of small panels across a page
PANEL_SHAPE = 0.85  # a small panel's height divided by its width
HALF_TICKS = ([0, 0.5, 1], ["0", "0.5", "1"])  # the ticks that a small panel has room for
OWN_TICKS = 12 * MM  # the room for tick labels beside a panel that cannot share its axis
LEAST_INFORMATION = 1e-3  # on the population's scale, so that a flat item has an axis too

Results = Sequence[ItemAnalysis]


def can_overlay(results: Results) -> bool:
    """Return whether the items can share one chart: there are two to six of them, all on one scale."""
    return 1 < len(results) <= len(DASHES) and len({result.scale.name for result in results}) == 1


def can_overlay_curves(results: Results) -> bool:
    """Return whether the items can share one chart, and each has a curve of its expected score."""
    return can_overlay(results) and all(result.curves.expected_score is not None for result in results)


def caption(result: ItemAnalysis) -> str:
    """Return an item's name followed by its parameters."""
    return (published_name(result.item) + "    " + "   ".join(parameters(result))).strip()


def overlay_curves(axes: Axes, results: Results) -> None:
    """Draw each item's expected share of its maximum score on the same axes."""
    for index, result in enumerate(results):
        axes.plot(_theta(result), result.curves.expected_share, **_line_style(index))
    probability_axes(axes, results[0], _share_label(results))


def curves(results: Results) -> FigurePlan:
    """Plan a figure of the items' curves: on one chart if possible, and otherwise in a panel each."""
    if can_overlay_curves(results):
        return _overlay(results, partial(overlay_curves, results=results), _share_label(results))
    is_right_or_wrong = all(result.curves.maximum == 1 for result in results)
    label = _("Probability of Correct Response") if is_right_or_wrong else _("Probability of each score")
    legend = {} if is_right_or_wrong else _category_legend(results)

    def draw(axes: Axes, result: ItemAnalysis) -> None:
        draw_item(axes, result)
        axes.set_yticks(*HALF_TICKS)
        for text in list(axes.texts):  # they were placed for a larger chart
            text.remove()
        if not is_right_or_wrong:
            _style_categories(axes, result, axes.lines[: len(result.curves.drawn)], legend)

    if len(results) == 1:
        return FigurePlan([Chart(caption(results[0]), partial(draw, result=results[0]))], SINGLE, label, legend)
    return FigurePlan(_panels(results, draw), grid_size(len(results), CURVE_COLUMNS, PANEL), label, legend)


def categories(results: Results) -> FigurePlan:
    """Plan a figure with a panel for each item, which shows the probability of each score."""
    label, legend = _("Probability of each score"), _category_legend(results)

    def draw(axes: Axes, result: ItemAnalysis) -> None:
        _style_categories(axes, result, axes.plot(_theta(result), result.curves.probabilities.T), legend)
        probability_axes(axes, result, label)
        axes.set_yticks(*HALF_TICKS)

    return FigurePlan(_panels(results, draw), _proportions(len(results)), label, legend)


def information(results: Results) -> FigurePlan:
    """Plan a figure of the items' information: on one chart if possible, and otherwise in a panel each."""
    label, ticks = _("Information"), _information_ticks(results)

    def draw(axes: Axes, *drawn: ItemAnalysis) -> None:
        for index, result in enumerate(drawn):
            axes.plot(_theta(result), result.curves.information, **_line_style(index))
        population = drawn[0].scale.population
        theta_axis(axes, population)
        values = ticks[population.magnitude]
        axes.set_yticks(values, [np.format_float_positional(value, 6, fractional=False, trim="-") for value in values])
        axes.set_ylim(-0.02 * values[-1], 1.02 * values[-1])
        axes.grid(axis="y")

    if can_overlay(results):
        return _overlay(results, lambda axes: draw(axes, *results), label)
    least = LEAST_CHART if len(ticks) == 1 else (LEAST_CHART[0] + OWN_TICKS, LEAST_CHART[1])
    return FigurePlan(_panels(results, draw), _proportions(len(results)), label, least=least)


def card_charts(result: ItemAnalysis) -> list[Chart]:
    """Return an item's charts other than its curves. A chart that belongs to a flag is named after the flag."""
    title, population = published_name(result.item), result.scale.population
    charts = [Chart(title, partial(draw_fit, result=result), name="fit")] if observed_shares(result) else []
    of_flags = [panel_of(flag.lines, flag.family or flag.code, population) for flag in result.flags if flag.lines]
    for panel in filter(None, [*of_flags, options_panel(result), history_panel(result)]):
        if panel.lines:
            draw = partial(draw_panel, panel=panel, result=result)
            charts.append(Chart(f"{title} · {panel.caption}", draw, name=panel.name))
    return charts


def _theta(result: ItemAnalysis) -> Array:
    return result.scale.population.theta(GRID[CHART])


def _line_style(index: int) -> LineStyle:
    """Return the colour and dashes of the line with this index. The dashes tell lines apart in black and white."""
    index %= len(DASHES)
    return {"color": colour(f"series-{index + 1}"), "linestyle": DASHES[index]}


def _legend(names: Iterable[str]) -> dict[str, LineStyle]:
    return {name: _line_style(index) for index, name in enumerate(names)}


def _share_label(results: Results) -> str:
    if all(result.curves.maximum == 1 for result in results):
        return _("Probability of Correct Response")
    return _("Expected share of the maximum score")


def _overlay(results: Results, draw: Callable[[Axes], None], label: str) -> FigurePlan:
    legend = _legend(published_name(result.item) for result in results)
    return FigurePlan([Chart("", draw)], OVERLAY, label, legend, least=(30 * MM, 22 * MM))


def _panels(results: Results, draw: Callable[[Axes, ItemAnalysis], None]) -> list[Chart]:
    """Return a chart for each item, with its name as the title, and its scale too if there are several."""
    several_scales = len({result.scale.name for result in results}) > 1

    def panel(result: ItemAnalysis) -> Chart:
        name = published_name(result.item)
        title = f"{name}\n{result.scale.name}" if several_scales else name
        return Chart(title.strip(), lambda axes: draw(axes, result))

    return [panel(result) for result in results]


def _proportions(count: int) -> tuple[float, float]:
    """Return the default width and height, in inches, of a figure with this many small panels."""
    if count == 1:
        return SINGLE
    columns = min(math.ceil(math.sqrt(count)), MAX_COLUMNS)
    return PAGE_WIDTH, PAGE_WIDTH / columns * PANEL_SHAPE * math.ceil(count / columns)


def _category_legend(results: Results) -> dict[str, LineStyle]:
    """Return a line style for each category's name, for use in every panel. Return {} if there are too many names."""
    marks: dict[str, float] = {}
    for result in results:
        item, top = result.item, result.curves.maximum
        marks.update(zip(category_names(item, top), item.marks or range(top + 1), strict=True))
    return _legend(sorted(marks, key=marks.__getitem__)) if len(marks) <= len(DASHES) else {}


def _style_categories(
    axes: Axes, result: ItemAnalysis, lines: Sequence[Line2D], legend: Mapping[str, LineStyle]
) -> None:
    """Give each category's line its style. If there is no legend, label each line at its peak.

    If there are fewer `lines` than categories, they are the lines of the highest categories.
    """
    names = category_names(result.item, result.curves.maximum)[-len(lines) :]
    peaks = label_points(result.curves.probabilities[-len(lines) :])
    for index, (line, name, (point, height)) in enumerate(zip(lines, names, peaks, strict=True)):
        line.set(**legend.get(name, _line_style(index)))
        if not legend:
            rise, side = (-3, "top") if height > LABEL_BELOW_FROM else (1, "bottom")
            transform = offset_copy(axes.transData, axes.get_figure(root=True), y=rise, units="points")
            axes.text(
                _theta(result)[point], height, name, transform=transform, ha="center", va=side, color=line.get_color()
            )


def _information_ticks(results: Results) -> dict[int, Array]:
    """Return the ticks of the information axis for each order of magnitude of θ's unit.

    Information is in units of 1/θ², so logits and a scale of 500 ± 100 cannot share an axis.
    """
    tops: dict[int, float] = {}
    for result in results:
        population = result.scale.population
        top = max(result.curves.information.max(), LEAST_INFORMATION / population.sd**2)
        tops[population.magnitude] = max(top, tops.get(population.magnitude, 0))
    locator = MaxNLocator(4, steps=[1, 2, 2.5, 5, 10])
    return {magnitude: np.array(locator.tick_values(0, top)) for magnitude, top in tops.items()}
