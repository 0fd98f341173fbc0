"""Draw every item's DIF with its 95% interval, over shaded bands for the DIF classes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from icc_report import Chart, ItemAnalysis, ScaleAnalysis
from icc_report.builtin.interpreters.dif import effect_of
from icc_report.builtin.statistics.fairness.mantel import DELTA_BANDS, EFFECT_BANDS
from icc_report.toolkit import Z_95, Dif, GroupComparison, _, colour, short_labels

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_LABELLED, MOST_NAMED, LONGEST_NAME = 60, 12, 14
MARKERS = {"A": ("o", "accent"), "B": ("s", "note"), "C": ("^", "review")}

Compared = Sequence[tuple[ItemAnalysis, Dif]]


def compared_items(scale: ScaleAnalysis) -> list[tuple[GroupComparison, Compared]]:
    """Return each pair of groups that was compared on a scale, with every item's DIF result for that pair."""
    by_group: dict[tuple[str, str], list[tuple[ItemAnalysis, Dif]]] = {}
    for result in scale.items:
        for dif in result.observed.dif if result.observed else ():
            by_group.setdefault((dif.column, dif.focal), []).append((result, dif))
    comparisons = scale.observed.comparisons if scale.observed else ()
    return [(each, by_group.get((each.column, each.focal), [])) for each in comparisons]


def dif_charts(comparison: GroupComparison, compared: Compared, name: str) -> Iterator[Chart]:
    """Yield one chart for the items with two scores and one for those with more, because their units differ."""
    caption = _(
        "Each item’s effect, with its 95% interval. Above 0 it favours “{focal}”, and below 0 “{reference}”. Squares "
        "and triangles are differences beyond chance.",
        focal=comparison.focal,
        reference=comparison.reference,
    )
    for has_delta, title in ((True, _("Delta")), (False, _("Effect size"))):
        if selected := [(result, dif) for result, dif in compared if (dif.delta is not None) == has_delta]:
            labels = short_labels([result.item.id for result, _dif in selected], LONGEST_NAME)
            draw = partial(_draw, labels, [dif for _result, dif in selected], title)
            yield Chart("", draw, caption, half=len(selected) <= MOST_NAMED, name=name, portable=True)
            caption, name = _("The same chart for the items with more than two scores."), f"{name}-polytomous"


def _draw(ids: Sequence[str], compared: Sequence[Dif], title: str, axes: Axes) -> None:
    """Draw each item's effect as a marker with its interval. With many items, only those of class C are named."""
    effects, errors = np.array([effect_of(dif) for dif in compared]).T
    has_delta = compared[0].delta is not None
    slight, large = DELTA_BANDS if has_delta else EFFECT_BANDS
    y_limit = float(np.clip(1.15 * abs(effects).max(), 1.6 * large, 4 * large))
    _draw_bands(axes, slight, large, y_limit, 1 if has_delta else 2)
    xs, shown = np.arange(len(compared)), effects.clip(-y_limit, y_limit)
    is_crowded = len(compared) > MOST_LABELLED
    low, high = effects - Z_95 * errors, effects + Z_95 * errors
    bars = np.column_stack([low, high, np.full_like(low, np.nan)]).ravel()  # one line with gaps is fastest to draw
    axes.plot(xs.repeat(3), bars, color=colour("guide"), linewidth=0.4 if is_crowded else 1)
    classes = np.array([dif.adjusted_class[0] for dif in compared])
    for name, (marker, colour_name) in MARKERS.items():
        size = (2 if is_crowded else 4) + (name == "C")
        axes.plot(xs[classes == name], shown[classes == name], marker, color=colour(colour_name), markersize=size)
    labelled = np.flatnonzero(classes == "C")[:MOST_NAMED] if is_crowded else xs
    axes.set_xticks(labelled, [ids[index] for index in labelled], rotation=90, fontsize=6.5)
    for index, label in zip(labelled, axes.get_xticklabels(), strict=True):
        label.set_fontweight("normal" if classes[index] == "A" else "bold")
    axes.set(xlim=(-0.8, len(compared) - 0.2), ylim=(-1.04 * y_limit, 1.04 * y_limit), ylabel=title)


def _draw_bands(axes: Axes, slight: float, large: float, y_limit: float, letters: int) -> None:
    """Shade and label the bands of the classes. `letters` is 1 for A, B and C, and 2 for AA, BB and CC."""
    write = partial(axes.text, transform=axes.get_yaxis_transform(), va="center", fontsize=7, color=colour("muted"))
    axes.axhline(0, color=colour("guide"), linewidth=0.6)
    write(1.008, 0, "A" * letters)
    for sign in (1, -1):
        for name, start, end in (("B", slight, large), ("C", large, 1.04 * y_limit)):
            axes.axhspan(sign * start, sign * end, color=colour(MARKERS[name][1]), alpha=0.1, linewidth=0)
            write(1.008, sign * (start + end) / 2, name * letters)
