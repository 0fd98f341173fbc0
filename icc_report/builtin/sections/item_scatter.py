"""The chart of discrimination against difficulty, with a mark for each item."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from icc_report import Array, Cutoffs, ScaleAnalysis
from icc_report.toolkit import CHART_REACH, _, brief, colour

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_LARGE_DOTS = 60
MOST_DOTS = 600  # beyond this, items that would overlap are drawn once
CELLS = np.array([50, 36])  # across and up, within which dots overlap
MOST_NAMED = 8
LINES_HIGH = 22  # of small text, that the chart has room for
LETTER_WIDTH, WIDE_LETTER_WIDTH = 0.17, 0.25  # in SDs on the axis


def difficulties(scale: ScaleAnalysis) -> Array:
    """Standardized; NaN where an item has none."""
    traits = [result.traits.difficulty for result in scale.items]
    return np.array([trait.standardized if trait else np.nan for trait in traits])


def discriminations(scale: ScaleAnalysis) -> Array:
    """Standardized; NaN where an item has none, or the model fixes it."""
    traits = [result.traits.discrimination for result in scale.items]
    return np.array([trait.standardized if trait and not trait.assumed else np.nan for trait in traits])


def draw_discrimination(axes: Axes, scale: ScaleAnalysis, cutoffs: Mapping[str, Cutoffs]) -> None:
    difficulty, discrimination = difficulties(scale), discriminations(scale)
    known = np.flatnonzero(np.isfinite(difficulty + discrimination))
    results, slopes = [scale.items[at] for at in known], discrimination[known]
    low = max(min(0, slopes.min() - 0.25), -2)
    high = min(max(2.2, 1.08 * slopes.max()), max(5, 1.5 * float(np.median(slopes))))  # a wild slope sits at the edge
    points = np.column_stack([difficulty[known].clip(-CHART_REACH, CHART_REACH), slopes.clip(low, high)])
    review = np.array([result.needs_review for result in results])
    size = 4.5 if len(points) <= MOST_LARGE_DOTS else 3 if len(points) <= MOST_DOTS else 2
    for chosen, marker, name, larger in ((~review, "o", "accent", 0), (review, "^", "review", 1)):
        shown = _thinned(points[chosen], high - low) if len(points) > MOST_DOTS else points[chosen]
        axes.plot(
            *shown.T, marker, color=colour(name), markersize=size + larger, markeredgewidth=0, alpha=0.8, clip_on=False
        )
    if review.sum() <= MOST_NAMED:
        names = {int(at): results[at].item.id for at in np.flatnonzero(review)}
        _name_points(axes, points[:, 0], points[:, 1], names, (high - low) / LINES_HIGH)
    axes.set(xlim=(-CHART_REACH, CHART_REACH), xlabel=_("Difficulty, in SDs from the mean"))
    axes.set(ylim=(low, high), ylabel=_("Discrimination"))
    axes.set_xticks(range(-3, 4), [brief(z) for z in range(-3, 4)])
    axes.locator_params(axis="y", nbins=5, steps=[1, 2, 5, 10])
    _label_bands(axes, cutoffs, low, high)


def _thinned(points: Array, height: float) -> Array:
    cells = (points / [2 * CHART_REACH, height] * CELLS).round()
    thinned: Array = points[np.unique(cells, axis=0, return_index=True)[1]]
    return thinned


def _name_points(axes: Axes, x: Array, y: Array, names: Mapping[int, str], line_height: float) -> None:
    """Write each name beside its point, on a side where it covers nothing."""
    for at, name in names.items():
        width = 0.3 + sum(LETTER_WIDTH if letter.isascii() else WIDE_LETTER_WIDTH for letter in name)
        for side, align in ((1, "left"), (-1, "right")):
            along = side * (x - x[at])
            covers = (along >= 0) & (along < width) & (abs(y - y[at]) < line_height)
            if covers.sum() == 1 and abs(x[at] + side * width) < CHART_REACH:
                axes.text(x[at] + 0.13 * side, y[at], name, va="center", ha=align, fontsize=6.5, color=colour("review"))
                taken = x[at] + side * np.linspace(0.2, width, 6)
                x, y = np.append(x, taken), np.append(y, np.full(6, y[at]))
                break


def _label_bands(axes: Axes, cutoffs: Mapping[str, Cutoffs], low: float, high: float) -> None:
    """A band that is too narrow for its word gets only its line."""
    write = partial(axes.text, fontsize=6.5, color=colour("muted"))
    for word, start, end in _bands(cutoffs["discrimination"], low, high):
        axes.axhline(start, color=colour("rule"), linewidth=0.6, zorder=0)
        if end - start > (high - low) / 19:
            write(1.02, (start + end) / 2, word, transform=axes.get_yaxis_transform(), va="center")
    for word, start, end in _bands(cutoffs["difficulty"], -CHART_REACH, CHART_REACH):
        axes.axvline(start, color=colour("rule"), linewidth=0.6, zorder=0)
        if end - start > 0.9:
            write((start + end) / 2, 1.025, word, transform=axes.get_xaxis_transform(), ha="center")


def _bands(cutoffs: Cutoffs, low: float, high: float) -> list[tuple[str, float, float]]:
    edges = pairwise(np.clip([*cutoffs.bands.values(), high], low, high))
    return [(_(label), start, end) for label, (start, end) in zip(cutoffs.bands, edges, strict=False) if end > start]
