"""Draw an item's curves with matplotlib, for exported figures and for writers that cannot use the cards' SVG."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from icc_report.core.blocks import Chart
from icc_report.core.charting import colour, theta_axis
from icc_report.core.grid import CHART, GRID
from icc_report.core.item_results import ItemAnalysis
from icc_report.core.printing import category_names
from icc_report.documents.cards.curves import label_points
from icc_report.documents.cards.observed_points import MOST_WITH_BARS, observed_shares, shows_means
from icc_report.documents.cards.panels import Panel
from icc_report.support.language import _

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from icc_report.documents.cards.card import Card

LABEL_BELOW_FROM = 0.9  # above this probability, a label over the curve would leave the chart
DASH_UNIT = 6  # the width of an option's line on a card. matplotlib measures dashes in line widths


@dataclass(frozen=True, kw_only=True)
class CardChart(Chart):
    """A chart on a card. A writer can draw it with matplotlib or, far faster, from the card's SVG paths."""

    card: "Card"
    panel: Panel | None = None
    is_short: bool = False  # a short card's chart is smaller, and has no strip of information

    @classmethod
    def of_curves(cls, card: "Card") -> "CardChart":
        return cls(card.alt, partial(draw_item, result=card.result), half=True, card=card)

    @classmethod
    def of_short(cls, card: "Card") -> "CardChart":
        alt = _("Curves of item {id}.", id=card.item.id)
        return cls(alt, partial(draw_item, result=card.result), half=True, card=card, is_short=True)

    @classmethod
    def of_panel(cls, card: "Card", panel: Panel) -> "CardChart":
        return cls(panel.alt, partial(draw_panel, panel=panel, result=card.result), half=True, card=card, panel=panel)


def probability_axes(axes: "Axes", result: ItemAnalysis, label: str) -> None:
    """Set up axes with θ across and a probability from 0 to 1 upwards."""
    theta_axis(axes, result.scale.population)
    axes.set(ylim=(-0.02, 1.02), yticks=[0, 0.25, 0.5, 0.75, 1], ylabel=label)
    axes.grid(axis="y")


def draw_item(axes: "Axes", result: ItemAnalysis) -> None:
    """Draw an item's curves, with its asymptotes and its difficulty."""
    curves, population = result.curves, result.scale.population
    theta = population.theta(GRID[CHART])
    if curves.maximum == 1:
        axes.plot(theta, curves.probabilities[1], color=colour("accent"))
        probability_axes(axes, result, _("Probability of Correct Response"))
    else:
        lines = axes.plot(theta, curves.probabilities.T)
        names = category_names(result.item, curves.maximum)
        for score, (point, height) in enumerate(label_points(curves.probabilities)):
            y = height - 0.07 if height > LABEL_BELOW_FROM else height + 0.02
            axes.text(theta[point], y, names[score], ha="center", color=lines[score].get_color())
        probability_axes(axes, result, _("Probability of each score"))
    for level in curves.inner_asymptotes:
        axes.axhline(level, color=colour("guide"), linewidth=0.8, linestyle=":")
    _draw_difficulty(axes, result, theta[0], theta[-1])


def draw_fit(axes: "Axes", result: ItemAnalysis) -> None:
    """Draw the curves that the model expects, and on them the observed proportions with their 95% intervals."""
    population = result.scale.population
    if shows_means(result):
        assert result.curves.expected_score is not None
        axes.plot(population.theta(GRID[CHART]), result.curves.expected_score / result.curves.maximum)
        probability_axes(axes, result, _("Expected share of the maximum score"))
    else:
        draw_item(axes, result)
    curves = observed_shares(result)
    for line, shares in zip(list(axes.lines), curves, strict=False):  # the guides come after the curves
        theta, observed, low, high = zip(*shares, strict=True)
        line_colour, xs = line.get_color(), np.clip(theta, *axes.get_xlim())
        if len(curves) <= MOST_WITH_BARS:
            axes.vlines(xs, low, high, color=line_colour, linewidth=0.7)
        axes.plot(xs, observed, "o", color=line_colour, markerfacecolor="white", markersize=3.5, clip_on=False)


def _draw_difficulty(axes: "Axes", result: ItemAnalysis, left: float, right: float) -> None:
    """Draw a dashed line at the difficulty, or an arrowhead at the edge if the difficulty is beyond the chart."""
    curves, difficulty = result.curves, result.shown_difficulty
    if difficulty is None:
        return
    if left <= difficulty.value <= right:
        top = curves.score_at_difficulty if curves.maximum == 1 and curves.score_at_difficulty else 1
        axes.plot([difficulty.value] * 2, [-0.02, top], color=colour("muted"), linewidth=0.9, linestyle="--")
    else:
        edge, marker = (right, ">") if difficulty.standardized > 0 else (left, "<")
        axes.plot(edge, 0.04, marker, color=colour("ink"), clip_on=False)


def draw_panel(axes: "Axes", panel: Panel, result: ItemAnalysis) -> None:
    """Draw one of an item's extra charts, such as the share of people who chose each option, with a legend."""
    lines = [line.drawn for line in panel.lines]
    for shares, _label, series, dashes in lines:
        pattern = (0, [length / DASH_UNIT for length in dashes]) if dashes else "-"
        axes.plot(
            panel.theta, shares, color=colour(series), linestyle=pattern, linewidth=2.4 if series == "key" else 1.2
        )
    axes.legend(axes.lines, [line.label for line in lines], handlelength=3.5)
    probability_axes(axes, result, _("Share"))
