"""The charts of a whole scale. Each stays legible from one item to many thousands."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from icc_report import Analysis, Array, Chart, ItemAnalysis, ScaleAnalysis
from icc_report.builtin.sections.item_scatter import difficulties, difficulty_of, discriminations, draw_discrimination
from icc_report.toolkit import (
    BIN_EDGES,
    CHART_REACH,
    _,
    brief,
    colour,
    information_label,
    information_unit,
    ngettext,
    sentences,
    theta_axis,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ROUND_STEPS, WHOLE_STEPS = (1, 2, 2.5, 5, 10), (1, 2, 5, 10)
LONGEST_CUT_NAME = 24  # the table of cut scores names them all
LETTER_WIDTH, WIDE_LETTER_WIDTH = 0.13, 0.24  # in SDs on the axis


def scale_charts(scale: ScaleAnalysis, analysis: Analysis, prefix: str) -> list[Chart]:
    """The charts that this scale has something to show in."""
    charts = []

    def add(name: str, title: str, caption: str, draw: Callable[[Axes, ScaleAnalysis], None]) -> None:
        def drawing(axes: Axes) -> None:
            with analysis.speaking(scale.scale):
                draw(axes, scale)

        charts.append(Chart(title, drawing, caption, half=True, name=f"{prefix}-{name}", portable=True))

    shading = _("Measurement is precise in the shaded range.") if scale.precise else ""
    caption = sentences([_("More information (solid) means a smaller standard error (dashed)."), shading])
    add("information", _("Information and standard error"), caption, _information)
    if scale.expected_score is not None:
        caption = _("The total score expected at each ability, on all the items.")
        add("expected-score", _("Expected score"), caption, _expected_score)
    difficulty = difficulties(scale)
    if np.isfinite(difficulty).any():
        positions = np.concatenate([_positions(result) for result in scale.items])
        add("item-map", _("Item map"), _item_map_caption(scale, positions), partial(_item_map, positions=positions))
    if np.isfinite(difficulty + discriminations(scale)).any():
        caption = _("Each mark is an item, and triangles need review. Any beyond the axes sit at the edge.")
        draw = partial(draw_discrimination, cutoffs=analysis.cutoffs)
        add("discrimination", _("Discrimination against difficulty"), caption, draw)
    if scale.observed and scale.observed.score_bins:
        caption = _("How many people have each total score.")
        if scale.observed.score_bins.step > 1:
            step = brief(scale.observed.score_bins.step)
            caption = sentences([caption, _("A bar holds the scores from its own, in steps of {step}.", step=step)])
        add("scores", _("Score distribution"), caption, _score_distribution)
    return charts


def _positions(result: ItemAnalysis) -> Array:
    """An item's places on the map, in SDs. With several scores, where each or a higher one becomes 50% likely.

    These are read off the curves, so any model has them. One beyond the chart is infinite.
    """
    difficulty = difficulty_of(result)
    if np.isnan(difficulty):
        return np.empty(0)
    if result.curves.maximum == 1:
        return np.array([difficulty])
    reaching = 1 - result.curves.probabilities[:-1].cumsum(axis=0)
    z = np.linspace(-CHART_REACH, CHART_REACH, reaching.shape[1])
    found = [np.interp(0.5, np.maximum.accumulate(curve), z, left=-np.inf, right=np.inf) for curve in reaching]
    return np.round(found, 6)  # so that a threshold on the edge of a bar falls as a difficulty there does


def _has_thresholds(scale: ScaleAnalysis) -> bool:
    return any(result.curves.maximum > 1 and np.isfinite(difficulty_of(result)) for result in scale.items)


def _item_map_caption(scale: ScaleAnalysis, positions: Array) -> str:
    beyond = int((abs(positions) > CHART_REACH).sum())
    if _has_thresholds(scale):
        said = [
            _("Where the population is (above) and where each step up in an item’s score becomes 50% likely (below).")
        ]
        at_edge = ngettext(
            "{n} threshold beyond the axis is at its edge.", "{n} thresholds beyond the axis are at its edge.", beyond
        )
    else:
        said = [_("Where the population is (above) and where the items’ difficulties are (below).")]
        at_edge = ngettext(
            "{n} item beyond the axis is at its edge.", "{n} items beyond the axis are at its edge.", beyond
        )
    if beyond:
        said.append(at_edge)
    if left_out := int(np.isnan(difficulties(scale)).sum()):
        said.append(ngettext("{n} item has no place on the map.", "{n} items have no place on the map.", left_out))
    return sentences(said)


def _round_step(least: float, steps: Sequence[float] = ROUND_STEPS) -> float:
    unit = 10.0 ** math.floor(math.log10(least))
    return next(step * unit for step in steps if step * unit >= least * (1 - 1e-9))


def _value_axis(axes: Axes, label: str, top: float, unit: float = 1, steps: Sequence[float] = ROUND_STEPS) -> Array:
    """Gives its ticks: up to five, from 0 to `top` or just beyond."""
    reach = max(top * unit, 1e-3)
    step = _round_step(reach / 4, steps)
    ticks = step * np.arange(math.ceil(reach / step - 1e-9) + 1)
    axes.set_yticks(ticks / unit, [brief(tick) for tick in ticks])
    axes.set_ylim(0, ticks[-1] / unit)
    axes.set_ylabel(label)
    return ticks / unit


def _cut_scores(axes: Axes, scale: ScaleAnalysis) -> None:
    last = -np.inf
    for name, theta in sorted(scale.scale.cut_scores.items(), key=lambda cut: cut[1]):
        if scale.theta[0] < theta < scale.theta[-1]:
            axes.axvline(theta, color=colour("ink"), linewidth=0.6, linestyle=(0, (1, 2)))
            width = (
                sum(LETTER_WIDTH if letter.isascii() else WIDE_LETTER_WIDTH for letter in name)
                * scale.scale.population.sd
            )
            if theta - width / 2 > last and len(name) <= LONGEST_CUT_NAME:
                axes.text(theta, 1.02, name, transform=axes.get_xaxis_transform(), ha="center", va="bottom", fontsize=7)
                last = theta + width / 2


def _information(axes: Axes, scale: ScaleAnalysis) -> None:
    population = scale.scale.population
    for low, high in scale.precise:
        axes.axvspan(low, high, color=colour("accent"), alpha=0.09, linewidth=0)
    axes.plot(scale.theta, scale.information, color=colour("accent"))
    label = information_label(_("Information"), population)
    ticks = _value_axis(axes, label, 1.03 * scale.information.max(), information_unit(population))
    axes.grid(axis="y")
    theta_axis(axes, population)
    _cut_scores(axes, scale)
    if np.isfinite(scale.standard_error).any():
        _standard_error(axes, scale, ticks)


def _standard_error(axes: Axes, scale: ScaleAnalysis, ticks: Array) -> None:
    """On a second axis with as many ticks, so that it shares the grid lines. Its tails may leave the chart."""
    errors, orange = scale.standard_error, colour("series-2")
    typical = np.median(errors[np.isfinite(errors)])
    top = max(3.5 * errors.min(), min(1.2 * typical, 2 * scale.scale.population.sd))
    steps = len(ticks) - 1
    step = _round_step(top / steps)
    height = np.minimum(errors / (step * steps), 10) * ticks[-1]
    axes.plot(scale.theta, height, color=orange, linewidth=1.1, linestyle=(0, (4, 2)))
    write = partial(axes.text, transform=axes.transAxes, va="center", color=orange)
    for k in range(steps + 1):
        write(1.015, k / steps, f"{k * step:.3g}")
    write(1.165, 0.5, _("Standard error"), rotation=90, ha="right")


def _expected_score(axes: Axes, scale: ScaleAnalysis) -> None:
    assert scale.expected_score is not None
    axes.plot(scale.theta, scale.expected_score, color=colour("accent"))
    _value_axis(axes, _("Expected score, of {maximum}", maximum=f"{scale.maximum_score:,}"), scale.maximum_score)
    axes.set_ylim(0, 1.01 * scale.maximum_score)
    axes.grid(axis="y")
    theta_axis(axes, scale.scale.population)
    _cut_scores(axes, scale)


def _item_map(axes: Axes, scale: ScaleAnalysis, positions: Array) -> None:
    population = scale.scale.population
    edges = np.linspace(scale.theta[0], scale.theta[-1], len(BIN_EDGES))
    counts = np.histogram(positions.clip(-CHART_REACH, CHART_REACH), BIN_EDGES)[0]
    depth = max(int(counts.max()), 3)
    _bars(axes, edges, -counts)
    density = 0.75 * depth * np.exp(-(((scale.theta - population.mean) / population.sd) ** 2) / 2)
    axes.fill_between(scale.theta, density, color=colour("guide"), alpha=0.3, linewidth=0)
    if scale.observed:
        people = np.array(scale.observed.ability_counts)
        height = people / people.sum() * density.max() * np.sqrt(2 * np.pi) * population.sd / (edges[1] - edges[0])
        axes.stairs(height * min(1, 0.8 * depth / height.max()), edges, color=colour("series-2"), linewidth=1.1)
        axes.text(0.02, 0.82, _("Examinees"), transform=axes.transAxes, color=colour("series-2"))
    axes.axhline(0, color=colour("guide"), linewidth=0.6)
    axes.text(0.02, 0.9, _("Population"), transform=axes.transAxes, color=colour("muted"))
    ticks = range(0, int(1.08 * depth) + 1, round(_round_step(depth / 3, WHOLE_STEPS)))
    axes.set_yticks([-tick for tick in ticks], [f"{tick:,.0f}" for tick in ticks])
    axes.set_ylim(-1.08 * depth, 0.82 * depth)
    axes.set_ylabel(_("Thresholds") if _has_thresholds(scale) else _("Items"), y=0.28)
    axes.grid(axis="y")
    theta_axis(axes, population)
    _cut_scores(axes, scale)


def _score_distribution(axes: Axes, scale: ScaleAnalysis) -> None:
    assert scale.observed and scale.observed.score_bins
    counts = np.array(scale.observed.score_counts)
    start, step = scale.observed.score_bins
    _bars(axes, start + step * (np.arange(len(counts) + 1) - 0.5), counts)
    _value_axis(axes, _("Examinees"), max(counts.max(), 4), steps=WHOLE_STEPS)
    axes.set(xlim=(start - 0.8 * step, start + step * (len(counts) - 0.2)), xlabel=_("Total score"))
    axes.locator_params(axis="x", nbins=8, integer=True, steps=WHOLE_STEPS)
    axes.grid(axis="y")


def _bars(axes: Axes, edges: Array, heights: Array) -> None:
    """As one shape, which is many times as fast as a rectangle each."""
    gap = 0.12 * (edges[1] - edges[0])
    outline = np.column_stack([edges[:-1] + gap, edges[:-1] + gap, edges[1:] - gap, edges[1:] - gap]).ravel()
    axes.fill(outline, np.outer(heights, [0, 1, 1, 0]).ravel(), color=colour("accent"), linewidth=0)
