"""Draw the scatter plot of discrimination against difficulty, with a marker for each item."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from icc_report.core.charting import colour
from icc_report.core.grid import CHART_REACH, Array
from icc_report.documents.charts.ability_axis import AbilityAxis
from icc_report.support.language import _

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from icc_report.core.item_results import ItemAnalysis
    from icc_report.core.plugins.hooks import Cutoffs
    from icc_report.core.scale_results import ScaleAnalysis

MOST_LARGE_DOTS = 60
MOST_DOTS = 600  # beyond this, items that would overlap are drawn once
CELLS = np.array([50, 36])  # the columns and rows of a grid. Dots in the same cell overlap
MOST_NAMED = 8
LINES_HIGH = 22  # the chart's height, in lines of small text
LETTER_WIDTH, WIDE_LETTER_WIDTH = 0.17, 0.25  # in SDs on the axis
MARGIN = 1.4  # SDs left of the axis, for the items that have no difficulty

Bands = Sequence[tuple[str, float]]  # each band's translated word, and where it starts


class Scatter(NamedTuple):
    """The chart's numbers and translated words, as plain data that can be sent to a worker process.

    `difficulties` and `slopes` are standardized to a population with mean 0 and SD 1.
    """

    axis: AbilityAxis
    ids: Sequence[str]
    difficulties: Array
    slopes: Array
    needs_review: Sequence[bool]
    difficulty_bands: Bands
    slope_bands: Bands
    slope_label: str
    undefined_label: str


def difficulty_of(result: ItemAnalysis) -> float:
    """Return an item's standardized difficulty, or NaN if none is shown."""
    trait = result.shown_difficulty
    return trait.standardized if trait else np.nan


def difficulties(scale: ScaleAnalysis) -> Array:
    """Return the standardized difficulty of each item in use, with NaN where none is shown."""
    return np.array([difficulty_of(result) for result in scale.in_use])


def discriminations(scale: ScaleAnalysis) -> Array:
    """Return the standardized discrimination of each item in use, with NaN if it has none or the model fixes it."""
    traits = [result.traits.discrimination for result in scale.in_use]
    return np.array([trait.standardized if trait and not trait.assumed else np.nan for trait in traits])


def scatter_drawing(scale: ScaleAnalysis, cutoffs: Mapping[str, Cutoffs]) -> partial[None]:
    """Return a function that draws the scatter plot. Items with no discrimination, or a fixed one, are left out."""
    slopes = discriminations(scale)
    known = np.flatnonzero(np.isfinite(slopes))
    results = [scale.in_use[index] for index in known]
    scatter = Scatter(
        axis=AbilityAxis.of(scale)._replace(label=_("Difficulty (θ)")),
        ids=[result.item.id for result in results],
        difficulties=difficulties(scale)[known],
        slopes=slopes[known],
        needs_review=[result.needs_review for result in results],
        difficulty_bands=[(_(word), start) for word, start in cutoffs["difficulty"].bands.items()],
        slope_bands=[(_(word), start) for word, start in cutoffs["discrimination"].bands.items()],
        slope_label=_("Discrimination"),
        undefined_label=_("undefined"),
    )
    return partial(_draw, scatter)


def _draw(scatter: Scatter, axes: Axes) -> None:
    """Draw a dot for each item, or a triangle if it needs review, over the ranges of labels such as "easy"."""
    population, slopes = scatter.axis.population, scatter.slopes
    low = max(min(0, slopes.min() - 0.25), -2)
    high = min(max(2.2, 1.08 * slopes.max()), max(5, 1.5 * float(np.median(slopes))))  # an outlier is drawn at the edge
    difficulty = scatter.difficulties.clip(-CHART_REACH, CHART_REACH)
    z = np.nan_to_num(difficulty, nan=-CHART_REACH - MARGIN / 2)
    points = np.column_stack([population.theta(z), slopes.clip(low, high)])
    scatter.axis.draw(axes)
    axes.set(ylim=(low, high), ylabel=scatter.slope_label)
    axes.locator_params(axis="y", nbins=5, steps=[1, 2, 5, 10])
    edge, right = population.theta(-CHART_REACH), population.theta(CHART_REACH)
    left = edge - MARGIN * population.sd if np.isnan(difficulty).any() else edge
    if left < edge:
        _add_undefined_margin(axes, left, edge, right, scatter.undefined_label)
    review = np.array(scatter.needs_review)
    size = _marker_size(len(points))
    for chosen, marker, name, larger in ((~review, "o", "accent", 0), (review, "^", "review", 1)):
        if not chosen.any():  # matplotlib's layout would treat an empty, unclipped line as a point in the corner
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
        names = {int(index): scatter.ids[int(index)] for index in np.flatnonzero(review)}
        _name_points(axes, points, names, (left, right, low, high), population.sd)
    _label_bands(axes, scatter, low, high)


def _marker_size(count: int) -> float:
    if count <= MOST_LARGE_DOTS:
        return 4.5
    return 3 if count <= MOST_DOTS else 2


def _add_undefined_margin(axes: Axes, left: float, edge: float, right: float, label: str) -> None:
    """Add a shaded margin at the left for the items that have no difficulty.

    These items have no position on the axis, but they are often the ones that most need to be seen.
    """
    axes.set_xlim(left, right)
    axes.spines["bottom"].set_bounds(edge, right)
    axes.axvspan(left, edge, color=colour("guide"), alpha=0.15, linewidth=0)
    _write_band(axes, (left + edge) / 2, 1.025, label, transform=axes.get_xaxis_transform(), ha="center")


def _thinned(points: Array, width: float, height: float) -> Array:
    """Return one point from each cell of a grid, so that overlapping markers are drawn only once."""
    cells = (points / [width, height] * CELLS).round()
    thinned: Array = points[np.unique(cells, axis=0, return_index=True)[1]]
    return thinned


def _name_points(axes: Axes, points: Array, names: Mapping[int, str], frame: Sequence[float], sd: float) -> None:
    """Write each name to the right or left of its point. Leave a name out if it would cover something on both sides."""
    x, y = points.T
    left, right, low, high = frame
    line_height = (high - low) / LINES_HIGH
    write = partial(axes.text, va="center", fontsize=6.5, color=colour("review"))
    for index, name in names.items():
        width = sd * (0.3 + sum(LETTER_WIDTH if letter.isascii() else WIDE_LETTER_WIDTH for letter in name))
        for side, align in ((1, "left"), (-1, "right")):
            along = side * (x - x[index])
            covers = (along >= 0) & (along < width) & (abs(y - y[index]) < line_height)
            if covers.sum() == 1 and left < x[index] + side * width < right:
                write(x[index] + 0.13 * sd * side, y[index], name, ha=align)
                taken = x[index] + side * np.linspace(0.2 * sd, width, 6)
                x, y = np.append(x, taken), np.append(y, np.full(6, y[index]))
                break


def _write_band(axes: Axes, x: float, y: float, word: str, **placing: Any) -> None:
    """Write the name of a range of values, such as "easy", in small grey letters."""
    axes.text(x, y, word, fontsize=6.5, color=colour("muted"), **placing)


def _label_bands(axes: Axes, scatter: Scatter, low: float, high: float) -> None:
    """Draw a line at the start of each range, such as "easy" or "low", and write the range's name if there is room."""
    population = scatter.axis.population
    for word, start, end in _bands(scatter.slope_bands, low, high):
        axes.axhline(start, color=colour("rule"), linewidth=0.6, zorder=0)
        if end - start > (high - low) / 19:
            _write_band(axes, 1.02, (start + end) / 2, word, transform=axes.get_yaxis_transform(), va="center")
    for word, start, end in _bands(scatter.difficulty_bands, -CHART_REACH, CHART_REACH):
        axes.axvline(population.theta(start), color=colour("rule"), linewidth=0.6, zorder=0)
        if end - start > 0.9:
            middle = population.theta((start + end) / 2)
            _write_band(axes, middle, 1.025, word, transform=axes.get_xaxis_transform(), ha="center")


def _bands(bands: Bands, low: float, high: float) -> list[tuple[str, float, float]]:
    """Return the label, start and end of each band that lies at least partly between `low` and `high`."""
    starts = [start for _word, start in bands]
    edges = pairwise(np.clip([*starts, high], low, high))
    return [(word, start, end) for (word, _start), (start, end) in zip(bands, edges, strict=True) if end > start]
