"""Draw the charts of a whole scale. Each stays legible from one item to many thousands.

These functions may run in a worker process, so they take plain data and text that is already translated. They are
outside `builtin/` so that the worker need not load the whole package, which would delay every small report.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from icc_report.core.charting import axis_unit, colour
from icc_report.core.grid import BIN_EDGES, CHART_REACH, Array
from icc_report.core.printing import information_unit
from icc_report.documents.charts.ability_axis import AbilityAxis
from icc_report.support.language import brief

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ROUND_STEPS, WHOLE_STEPS = (1, 2, 2.5, 5, 10), (1, 2, 5, 10)
LONGEST_CUT_NAME = 24  # the table of cut scores names them all
LETTER_WIDTH, WIDE_LETTER_WIDTH = 0.13, 0.24  # in SDs on the axis


def _round_step(least: float, steps: Sequence[float] = ROUND_STEPS) -> float:
    """Return the smallest round number that is at least `least`: one of `steps`, times a power of ten."""
    unit = 10.0 ** math.floor(math.log10(least))
    return next(step * unit for step in steps if step * unit >= least * (1 - 1e-9))


def _value_axis(axes: Axes, label: str, top: float, unit: float = 1, steps: Sequence[float] = ROUND_STEPS) -> Array:
    """Set the vertical axis and return its ticks: up to five, from 0 to `top` or just beyond."""
    reach = max(top * unit, 1e-3)
    step = _round_step(reach / 4, steps)
    ticks = step * np.arange(math.ceil(reach / step - 1e-9) + 1)
    axes.set_yticks(ticks / unit, [brief(tick) for tick in ticks])
    axes.set_ylim(0, ticks[-1] / unit)
    axes.set_ylabel(label)
    return ticks / unit


def _draw_cut_scores(axes: Axes, axis: AbilityAxis) -> None:
    """Draw a dotted line at each cut score, with its name if there is room."""
    last = -np.inf
    for name, theta in sorted(axis.cut_scores.items(), key=lambda cut: cut[1]):
        if axis.theta[0] < theta < axis.theta[-1]:
            axes.axvline(theta, color=colour("ink"), linewidth=0.6, linestyle=(0, (1, 2)))
            width = sum(LETTER_WIDTH if letter.isascii() else WIDE_LETTER_WIDTH for letter in name) * axis.population.sd
            if theta - width / 2 > last and len(name) <= LONGEST_CUT_NAME:
                axes.text(theta, 1.02, name, transform=axes.get_xaxis_transform(), ha="center", va="bottom", fontsize=7)
                last = theta + width / 2


def information(
    axes: Axes,
    axis: AbilityAxis,
    values: Array,
    errors: Array,
    precise: Sequence[tuple[float, float]],
    label: str,
    error_label: str,
) -> None:
    """Draw the test information and the standard error, and shade the ranges where measurement is precise."""
    for low, high in precise:
        axes.axvspan(low, high, color=colour("accent"), alpha=0.09, linewidth=0)
    axes.plot(axis.theta, values, color=colour("accent"))
    ticks = _value_axis(axes, label, 1.03 * values.max(), information_unit(axis.population))
    axes.grid(axis="y")
    axis.draw(axes)
    _draw_cut_scores(axes, axis)
    if np.isfinite(errors).any():
        _draw_standard_error(axes, axis, errors, ticks, error_label)


def _draw_standard_error(axes: Axes, axis: AbilityAxis, errors: Array, ticks: Array, label: str) -> None:
    """Draw the standard errors against an axis on the right, whose ticks are on the left axis's grid lines."""
    orange = colour("series-2")
    errors = errors * axis_unit()
    typical = np.median(errors[np.isfinite(errors)])
    top = max(3.5 * errors.min(), min(1.2 * typical, 2 * axis.population.sd * axis_unit()))
    steps = len(ticks) - 1
    step = _round_step(top / steps)
    height = np.minimum(errors / (step * steps), 10) * ticks[-1]
    axes.plot(axis.theta, height, color=orange, linewidth=1.1, linestyle=(0, (4, 2)))
    write = partial(axes.text, transform=axes.transAxes, va="center", color=orange)
    for k in range(steps + 1):
        write(1.015, k / steps, f"{k * step:.3g}")
    write(1.165, 0.5, label, rotation=90, ha="right")


def expected_score(axes: Axes, axis: AbilityAxis, scores: Array, maximum: float, label: str) -> None:
    """Draw the test characteristic curve: the expected total score at each θ."""
    axes.plot(axis.theta, scores, color=colour("accent"))
    _value_axis(axes, label, maximum)
    axes.set_ylim(0, 1.01 * maximum)
    axes.grid(axis="y")
    axis.draw(axes)
    _draw_cut_scores(axes, axis)


def item_map(
    axes: Axes,
    axis: AbilityAxis,
    positions: Array,
    people: Array | None,
    label: str,
    people_label: str,
    population_label: str,
) -> None:
    """Draw the distribution of people above the axis, and a histogram of the items' positions below it."""
    population = axis.population
    edges = np.linspace(axis.theta[0], axis.theta[-1], len(BIN_EDGES))
    counts = np.histogram(positions.clip(-CHART_REACH, CHART_REACH), BIN_EDGES)[0]
    depth = max(int(counts.max()), 3)
    _draw_bars(axes, edges, -counts)
    density = 0.75 * depth * np.exp(-(((axis.theta - population.mean) / population.sd) ** 2) / 2)
    axes.fill_between(axis.theta, density, color=colour("guide"), alpha=0.3, linewidth=0)
    if people is not None:
        height = people / people.sum() * density.max() * np.sqrt(2 * np.pi) * population.sd / (edges[1] - edges[0])
        axes.stairs(height * min(1, 0.8 * depth / height.max()), edges, color=colour("series-2"), linewidth=1.1)
        axes.text(0.02, 0.82, people_label, transform=axes.transAxes, color=colour("series-2"))
    axes.axhline(0, color=colour("guide"), linewidth=0.6)
    axes.text(0.02, 0.9, population_label, transform=axes.transAxes, color=colour("muted"))
    ticks = range(0, int(1.08 * depth) + 1, round(_round_step(depth / 3, WHOLE_STEPS)))
    axes.set_yticks([-tick for tick in ticks], [f"{tick:,.0f}" for tick in ticks])
    axes.set_ylim(-1.08 * depth, 0.82 * depth)
    axes.set_ylabel(label, y=0.28)
    axes.grid(axis="y")
    axis.draw(axes)
    _draw_cut_scores(axes, axis)


def score_distribution(axes: Axes, counts: Array, start: float, step: float, x_label: str, y_label: str) -> None:
    """Draw the histogram of the total scores."""
    _draw_bars(axes, start + step * (np.arange(len(counts) + 1) - 0.5), counts)
    _value_axis(axes, y_label, max(counts.max(), 4), steps=WHOLE_STEPS)
    axes.set(xlim=(start - 0.8 * step, start + step * (len(counts) - 0.2)), xlabel=x_label)
    axes.locator_params(axis="x", nbins=8, integer=True, steps=WHOLE_STEPS)
    axes.grid(axis="y")


def _draw_bars(axes: Axes, edges: Array, heights: Array) -> None:
    """Draw the bars as one shape, which is many times as fast as a rectangle for each."""
    gap = 0.12 * (edges[1] - edges[0])
    outline = np.column_stack([edges[:-1] + gap, edges[:-1] + gap, edges[1:] - gap, edges[1:] - gap]).ravel()
    axes.fill(outline, np.outer(heights, [0, 1, 1, 0]).ravel(), color=colour("accent"), linewidth=0)
