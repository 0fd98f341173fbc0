"""The chart of discrimination against difficulty, with a mark for each item."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from icc_report import Array, Cutoffs, ItemAnalysis, Population, ScaleAnalysis
from icc_report.toolkit import CHART_REACH, _, colour, theta_axis

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_LARGE_DOTS = 60
MOST_DOTS = 600  # beyond this, items that would overlap are drawn once
CELLS = np.array([50, 36])  # across and up, within which dots overlap
MOST_NAMED = 8
LINES_HIGH = 22  # of small text, that the chart has room for
LETTER_WIDTH, WIDE_LETTER_WIDTH = 0.17, 0.25  # in SDs on the axis
MARGIN = 1.4  # SDs left of the axis, for the items that have no difficulty


def difficulty_of(result: ItemAnalysis) -> float:
    """Standardized, or NaN."""
    trait = result.shown_difficulty
    return trait.standardized if trait else np.nan


def difficulties(scale: ScaleAnalysis) -> Array:
    return np.array([difficulty_of(result) for result in scale.items])


def discriminations(scale: ScaleAnalysis) -> Array:
    """Standardized; NaN where an item has none, or the model fixes it."""
    traits = [result.traits.discrimination for result in scale.items]
    return np.array([trait.standardized if trait and not trait.assumed else np.nan for trait in traits])


def draw_discrimination(axes: Axes, scale: ScaleAnalysis, cutoffs: Mapping[str, Cutoffs]) -> None:
    population, discrimination = scale.scale.population, discriminations(scale)
    known = np.flatnonzero(np.isfinite(discrimination))
    results, slopes = [scale.items[at] for at in known], discrimination[known]
    low = max(min(0, slopes.min() - 0.25), -2)
    high = min(max(2.2, 1.08 * slopes.max()), max(5, 1.5 * float(np.median(slopes))))  # a wild slope sits at the edge
    difficulty = difficulties(scale)[known].clip(-CHART_REACH, CHART_REACH)
    z = np.nan_to_num(difficulty, nan=-CHART_REACH - MARGIN / 2)
    points = np.column_stack([population.at(z), slopes.clip(low, high)])
    theta_axis(axes, population)
    axes.set(xlabel=_("Difficulty (θ)"), ylim=(low, high), ylabel=_("Discrimination"))
    axes.locator_params(axis="y", nbins=5, steps=[1, 2, 5, 10])
    edge, right = population.at(-CHART_REACH), population.at(CHART_REACH)
    left = edge - MARGIN * population.sd if np.isnan(difficulty).any() else edge
    if left < edge:
        _margin_for_the_undefined(axes, left, edge, right)
    review = np.array([result.needs_review for result in results])
    size = 4.5 if len(points) <= MOST_LARGE_DOTS else 3 if len(points) <= MOST_DOTS else 2
    for chosen, marker, name, larger in ((~review, "o", "accent", 0), (review, "^", "review", 1)):
        if not chosen.any():  # a layout would take unclipped marks without data for one in the figure's corner
            continue
        shown = (
            _thinned(points[chosen], 2 * CHART_REACH * population.sd, high - low)
            if len(points) > MOST_DOTS
            else points[chosen]
        )
        axes.plot(
            *shown.T, marker, color=colour(name), markersize=size + larger, markeredgewidth=0, alpha=0.8, clip_on=False
        )
    if review.sum() <= MOST_NAMED:
        names = {int(at): results[at].item.id for at in np.flatnonzero(review)}
        _name_points(axes, points, names, (left, right, low, high), population.sd)
    _label_bands(axes, cutoffs, population, low, high)


def _margin_for_the_undefined(axes: Axes, left: float, edge: float, right: float) -> None:
    """They have no place along the axis, but are often the items that most need to be seen."""
    axes.set_xlim(left, right)
    axes.spines["bottom"].set_bounds(edge, right)
    axes.axvspan(left, edge, color=colour("guide"), alpha=0.15, linewidth=0)
    _write_band(axes, (left + edge) / 2, 1.025, _("undefined"), transform=axes.get_xaxis_transform(), ha="center")


def _thinned(points: Array, width: float, height: float) -> Array:
    cells = (points / [width, height] * CELLS).round()
    thinned: Array = points[np.unique(cells, axis=0, return_index=True)[1]]
    return thinned


def _name_points(axes: Axes, points: Array, names: Mapping[int, str], frame: Sequence[float], sd: float) -> None:
    """Write each name beside its point, on a side where it covers nothing."""
    x, y = points.T
    left, right, low, high = frame
    line_height = (high - low) / LINES_HIGH
    write = partial(axes.text, va="center", fontsize=6.5, color=colour("review"))
    for at, name in names.items():
        width = sd * (0.3 + sum(LETTER_WIDTH if letter.isascii() else WIDE_LETTER_WIDTH for letter in name))
        for side, align in ((1, "left"), (-1, "right")):
            along = side * (x - x[at])
            covers = (along >= 0) & (along < width) & (abs(y - y[at]) < line_height)
            if covers.sum() == 1 and left < x[at] + side * width < right:
                write(x[at] + 0.13 * sd * side, y[at], name, ha=align)
                taken = x[at] + side * np.linspace(0.2 * sd, width, 6)
                x, y = np.append(x, taken), np.append(y, np.full(6, y[at]))
                break


def _write_band(axes: Axes, x: float, y: float, word: str, **placing: Any) -> None:
    axes.text(x, y, word, fontsize=6.5, color=colour("muted"), **placing)


def _label_bands(axes: Axes, cutoffs: Mapping[str, Cutoffs], population: Population, low: float, high: float) -> None:
    """A band that is too narrow for its word gets only its line."""
    for word, start, end in _bands(cutoffs["discrimination"], low, high):
        axes.axhline(start, color=colour("rule"), linewidth=0.6, zorder=0)
        if end - start > (high - low) / 19:
            _write_band(axes, 1.02, (start + end) / 2, word, transform=axes.get_yaxis_transform(), va="center")
    for word, start, end in _bands(cutoffs["difficulty"], -CHART_REACH, CHART_REACH):
        axes.axvline(population.at(start), color=colour("rule"), linewidth=0.6, zorder=0)
        if end - start > 0.9:
            middle = population.at((start + end) / 2)
            _write_band(axes, middle, 1.025, word, transform=axes.get_xaxis_transform(), ha="center")


def _bands(cutoffs: Cutoffs, low: float, high: float) -> list[tuple[str, float, float]]:
    edges = pairwise(np.clip([*cutoffs.bands.values(), high], low, high))
    return [(_(label), start, end) for label, (start, end) in zip(cutoffs.bands, edges, strict=False) if end > start]
