"""The charts of a whole scale. Each stays legible from one item to many thousands."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from icc_report.irt.batch import Array
from icc_report.irt.grid import BIN_EDGES, CHART_REACH
from icc_report.language import _, brief, ngettext, sentences
from icc_report.render.charts.canvas import report_svg, theta_axis
from icc_report.render.charts.scale_data import ScaleData
from icc_report.render.theme import Theme
from icc_report.render.view import numbers
from icc_report.render.view.scale import Chart

MOST_DOTS = 600  # beyond this, items that would overlap are drawn once
MOST_NAMED = 8


class Panel(NamedTuple):
    name: str
    title: str
    caption: str
    draw: Callable[[Axes, ScaleData, Theme], None]


def panels(data: ScaleData) -> list[Panel]:
    """The charts that this scale has something to show in."""
    beyond = int((abs(data.difficulty) > CHART_REACH).sum())
    at_edge = (
        ngettext("{n} item beyond the axis is at its edge.", "{n} items beyond the axis are at its edge.", beyond)
        if beyond
        else ""
    )
    shading = _("Measurement is precise in the shaded range.") if data.precise else ""
    precision = sentences([_("More information (solid) means a smaller standard error (dashed)."), shading])
    found = [Panel("information", _("Information and standard error"), precision, _information)]
    if data.expected_score is not None:
        caption = _("The total score expected at each ability, if all items were taken.")
        found.append(Panel("expected-score", _("Expected score"), caption, _expected_score))
    if np.isfinite(data.difficulty).any():
        caption = sentences(
            [_("Where the population is (above) and where the items’ difficulties are (below)."), at_edge]
        )
        found.append(Panel("item-map", _("Item map"), caption, _item_map))
    if np.isfinite(data.difficulty + data.discrimination).any():
        caption = _("Each mark is an item, and triangles need review. Any beyond the axes sit at the edge.")
        found.append(Panel("discrimination", _("Discrimination against difficulty"), caption, _discrimination))
    if data.evidence and data.evidence.score_counts:
        caption = _("The total scores of those who were given every item.")
        found.append(Panel("scores", _("Score distribution"), caption, _score_distribution))
    return found


def report_charts(data: ScaleData, theme: Theme) -> list[Chart]:
    def svg(panel: Panel) -> bytes:
        def draw(figure: Figure) -> None:
            right = 0.83 if panel.draw is _discrimination else 0.88
            panel.draw(figure.add_axes((0.125, 0.16, right - 0.125, 0.76)), data, theme)

        return report_svg(draw, theme)

    return [Chart(panel.name, panel.title, panel.caption, svg(panel)) for panel in panels(data)]


def _value_axis(
    axes: Axes, label: str, top: float, unit: float = 1, steps: Sequence[float] = (1, 2, 2.5, 5, 10)
) -> None:
    ticks = np.array(MaxNLocator(4, steps=steps).tick_values(0, max(top * unit, 1e-3)))
    axes.set_yticks(ticks / unit, [brief(tick) for tick in ticks])
    axes.set_ylim(0, ticks[-1] / unit)
    axes.set_ylabel(label)


def _cut_scores(axes: Axes, data: ScaleData, theme: Theme) -> None:
    last = -np.inf
    for name, theta in sorted(data.scale.cut_scores.items(), key=lambda cut: cut[1]):
        if data.theta[0] < theta < data.theta[-1]:
            axes.axvline(theta, color=theme["ink"], linewidth=0.6, linestyle=(0, (1, 2)))
            width = sum(0.13 if letter.isascii() else 0.24 for letter in name) * data.scale.population.sd
            if theta - width / 2 > last and len(name) <= 24:  # the table of cut scores names them all
                axes.text(theta, 1.02, name, transform=axes.get_xaxis_transform(), ha="center", va="bottom", fontsize=7)
                last = theta + width / 2


def _information(axes: Axes, data: ScaleData, theme: Theme) -> None:
    population = data.scale.population
    for low, high in data.precise:
        axes.axvspan(low, high, color=theme["accent"], alpha=0.09, linewidth=0)
    axes.plot(data.theta, data.information, color=theme["accent"])
    label = numbers.information_label(_("Information"), population)
    _value_axis(axes, label, 1.03 * data.information.max(), numbers.information_unit(population))
    axes.grid(axis="y")
    theta_axis(axes, population)
    _cut_scores(axes, data, theme)
    if np.isfinite(smallest := data.standard_error.min()):
        # The error shares the grid lines, on a second axis with as many ticks.
        steps = len(axes.get_yticks()) - 1
        typical = np.median(data.standard_error[np.isfinite(data.standard_error)])
        top = max(3.5 * smallest, min(1.2 * typical, 2 * population.sd))
        step = MaxNLocator(1, steps=[1, 2, 2.5, 5, 10]).tick_values(0, top / steps)[-1]
        height = np.minimum(data.standard_error / (step * steps), 10) * axes.get_ylim()[1]
        axes.plot(data.theta, height, color=theme["series-2"], linewidth=1.1, linestyle=(0, (4, 2)))
        for k in range(steps + 1):
            axes.text(
                1.015, k / steps, f"{k * step:.3g}", transform=axes.transAxes, va="center", color=theme["series-2"]
            )
        axes.text(
            1.155,
            0.5,
            _("Standard error"),
            transform=axes.transAxes,
            rotation=90,
            ha="right",
            va="center",
            color=theme["series-2"],
        )


def _expected_score(axes: Axes, data: ScaleData, theme: Theme) -> None:
    assert data.expected_score is not None
    axes.plot(data.theta, data.expected_score, color=theme["accent"])
    _value_axis(axes, _("Expected score, of {maximum}", maximum=f"{data.maximum_score:,}"), data.maximum_score)
    axes.set_ylim(0, 1.01 * data.maximum_score)
    axes.grid(axis="y")
    theta_axis(axes, data.scale.population)
    _cut_scores(axes, data, theme)


def _item_map(axes: Axes, data: ScaleData, theme: Theme) -> None:
    population = data.scale.population
    edges = np.linspace(data.theta[0], data.theta[-1], len(BIN_EDGES))
    z = data.difficulty[np.isfinite(data.difficulty)].clip(-CHART_REACH, CHART_REACH)
    counts = np.histogram(z, BIN_EDGES)[0]
    depth = max(int(counts.max()), 3)
    _bars(axes, edges, -counts, theme)
    density = 0.75 * depth * np.exp(-(((data.theta - population.mean) / population.sd) ** 2) / 2)
    axes.fill_between(data.theta, density, color=theme["guide"], alpha=0.3, linewidth=0)
    if data.evidence:
        people = np.array(data.evidence.ability_counts)
        height = people / people.sum() * density.max() * np.sqrt(2 * np.pi) * population.sd / (edges[1] - edges[0])
        axes.stairs(height * min(1, 0.8 * depth / height.max()), edges, color=theme["series-2"], linewidth=1.1)
        axes.text(0.02, 0.82, _("Examinees"), transform=axes.transAxes, color=theme["series-2"])
    axes.axhline(0, color=theme["guide"], linewidth=0.6)
    axes.text(0.02, 0.9, _("Population"), transform=axes.transAxes, color=theme["muted"])
    ticks = [tick for tick in MaxNLocator(3, integer=True).tick_values(0, depth) if tick <= 1.08 * depth]
    axes.set_yticks([-tick for tick in ticks], [f"{tick:,.0f}" for tick in ticks])
    axes.set_ylim(-1.08 * depth, 0.82 * depth)
    axes.set_ylabel(_("Items"), y=0.28)
    axes.grid(axis="y")
    theta_axis(axes, population)
    _cut_scores(axes, data, theme)


def _score_distribution(axes: Axes, data: ScaleData, theme: Theme) -> None:
    assert data.evidence is not None
    counts = np.array(data.evidence.score_counts)
    _bars(axes, np.linspace(-0.5, len(counts) - 0.5, len(counts) + 1), counts, theme)
    _value_axis(axes, _("Examinees"), max(counts.max(), 4), steps=(1, 2, 5, 10))
    axes.set(xlim=(-1, len(counts)), xlabel=_("Total score"))
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))
    axes.grid(axis="y")


def _bars(axes: Axes, edges: Array, heights: Array, theme: Theme) -> None:
    """As one shape, which is many times as fast as a rectangle each."""
    gap = 0.12 * (edges[1] - edges[0])
    outline = np.column_stack([edges[:-1] + gap, edges[:-1] + gap, edges[1:] - gap, edges[1:] - gap]).ravel()
    axes.fill(outline, np.outer(heights, [0, 1, 1, 0]).ravel(), color=theme["accent"], linewidth=0)


def _discrimination(axes: Axes, data: ScaleData, theme: Theme) -> None:
    known = np.flatnonzero(np.isfinite(data.difficulty + data.discrimination))
    slopes = data.discrimination[known]
    low = max(min(0, slopes.min() - 0.25), -2)
    high = min(max(2.2, 1.08 * slopes.max()), max(5, 1.5 * float(np.median(slopes))))
    x = data.difficulty[known].clip(-CHART_REACH, CHART_REACH)
    y = slopes.clip(low, high)
    review = data.to_review[known]
    size = 4.5 if len(known) <= 60 else 3 if len(known) <= MOST_DOTS else 2
    for chosen, marker, colour in ((~review, "o", theme["accent"]), (review, "^", theme["review"])):
        points = np.column_stack([x[chosen], y[chosen]])
        if len(known) > MOST_DOTS:
            cells = (points / [0.14, (high - low) / 36]).round()
            points = points[np.unique(cells[:, 0] * 1000 + cells[:, 1], return_index=True)[1]]
        axes.plot(
            *points.T,
            marker,
            color=colour,
            markersize=size + (marker == "^"),
            markeredgewidth=0,
            alpha=0.8,
            clip_on=False,
        )
    if review.sum() <= MOST_NAMED:
        names = {int(at): data.ids[known[at]] for at in np.flatnonzero(review)}
        _name_points(axes, x, y, names, (high - low) / 22, theme)
    axes.set(
        xlim=(-CHART_REACH, CHART_REACH),
        ylim=(low, high),
        xlabel=_("Difficulty, in SDs from the mean"),
        ylabel=_("Discrimination"),
    )
    axes.set_xticks(range(-3, 4), [brief(z) for z in range(-3, 4)])
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    for word, start, end in _bands(data.bands["discrimination"], low, high):
        axes.axhline(start, color=theme["rule"], linewidth=0.6, zorder=0)
        if end - start > (high - low) / 19:
            axes.text(
                1.02,
                (start + end) / 2,
                word,
                transform=axes.get_yaxis_transform(),
                va="center",
                fontsize=6.5,
                color=theme["muted"],
            )
    for word, start, end in _bands(data.bands["difficulty"], -CHART_REACH, CHART_REACH):
        axes.axvline(start, color=theme["rule"], linewidth=0.6, zorder=0)
        if end - start > 0.9:
            axes.text(
                (start + end) / 2,
                1.025,
                word,
                transform=axes.get_xaxis_transform(),
                ha="center",
                fontsize=6.5,
                color=theme["muted"],
            )


def _name_points(axes: Axes, x: Array, y: Array, names: Mapping[int, str], line_height: float, theme: Theme) -> None:
    """Write each name beside its point, on a side where it covers nothing."""
    for at, name in names.items():
        width = 0.3 + sum(0.17 if letter.isascii() else 0.25 for letter in name)
        for side, align in ((1, "left"), (-1, "right")):
            along = side * (x - x[at])
            covers = (along >= 0) & (along < width) & (abs(y - y[at]) < line_height)
            if covers.sum() == 1 and abs(x[at] + side * width) < CHART_REACH:
                axes.text(x[at] + 0.13 * side, y[at], name, va="center", ha=align, fontsize=6.5, color=theme["review"])
                taken = x[at] + side * np.linspace(0.2, width, 6)
                x, y = np.append(x, taken), np.append(y, np.full(6, y[at]))
                break


def _bands(bands: Mapping[str, float], low: float, high: float) -> list[tuple[str, float, float]]:
    edges = pairwise(np.clip([*bands.values(), high], low, high))
    return [(_(label), start, end) for label, (start, end) in zip(bands, edges, strict=False) if end > start]
