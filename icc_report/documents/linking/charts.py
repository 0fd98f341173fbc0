"""Draw the charts of a linking document."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from icc_report.analysis.linking.constants import Constants
from icc_report.analysis.linking.link import ScaleLink
from icc_report.analysis.linking.non_anchors import NonAnchor
from icc_report.core.blocks import Chart
from icc_report.core.charting import colour, theta_axis
from icc_report.core.grid import Array
from icc_report.core.item_results import ItemAnalysis
from icc_report.documents.link_words import both_ids
from icc_report.irt.batch import expected_score
from icc_report.support.language import _, sentences

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_DRIFTED = 8
LONGEST_NAME = 16
MARGIN = 0.03  # of the vertical axis, so that a flat line at the top or the bottom is visible


def parameter_pairs(link: ScaleLink) -> dict[str, Array]:
    """Return the anchors' old and new difficulties and discriminations, all on the old scale.

    Each array has the shape (2, anchors), with the old values first. It has NaN where an anchor has no such value.
    """

    def values(results: list[ItemAnalysis], name: str) -> Array:
        traits = [getattr(result.traits, name) for result in results]
        return np.array([trait.value if trait and not trait.assumed else np.nan for trait in traits])

    old, new, (A, B) = list(link.items.old), list(link.items.new), link.constants
    sd = link.old_scale.population.sd
    return {
        "difficulty": np.array([values(old, "difficulty"), A * values(new, "difficulty") + B]),
        "discrimination": sd * np.array([values(old, "discrimination"), values(new, "discrimination") / A]),
    }


def anchor_charts(link: ScaleLink, prefix: str) -> Iterator[Chart]:
    """Yield charts of the anchors' new against old parameters, and of their expected total before and after linking."""
    has_drifted = any(anchor.drifted for anchor in link.anchors)
    caption = sentences([_("Anchors should be near the line."), _("Triangles have drifted.") if has_drifted else ""])
    titles = {"difficulty": _("Difficulty"), "discrimination": _("Discrimination")}
    for name, pairs in parameter_pairs(link).items():
        if np.isfinite(pairs).all(axis=0).any():
            yield Chart(
                titles[name], partial(_draw_new_against_old, link, pairs), caption, half=True, name=f"{prefix}-{name}"
            )
    caption = _("The anchors’ expected total. After linking, the new curve should lie on the old.")
    yield Chart(_("Before and after"), partial(_draw_totals, link), caption, half=True, name=f"{prefix}-totals")


def drift_charts(link: ScaleLink, prefix: str) -> Iterator[Chart]:
    """Yield a chart of the old and new curves for each of the shared items that drifted most.

    The items on which everyone now has the same score come first.
    """
    yield from _unused_charts(link, link.collapsed, f"{prefix}-same-score")
    drifted = [index for index, anchor in enumerate(link.anchors) if anchor.drifted]
    new_curves = link.items.new_curves(link.sound_constants)
    for index in sorted(drifted, key=lambda index: -link.anchors[index].gap)[:MOST_DRIFTED]:
        old, new = link.items.old_curves[index], new_curves[index]
        draw = partial(_draw_curves, link, expected_score(old), expected_score(new), len(old) - 1)
        yield _item_chart(link, link.anchors[index].id, draw, f"{prefix}-drift-{index + 1}")


def left_out_charts(link: ScaleLink, prefix: str) -> Iterator[Chart]:
    """Return the charts of the old and new curves of the items that the user excluded."""
    return _unused_charts(link, link.left_out, f"{prefix}-left-out")


def _unused_charts(link: ScaleLink, items: Sequence[NonAnchor], prefix: str) -> Iterator[Chart]:
    """Yield a chart of the old and new curves for each of these items, up to MOST_DRIFTED. They are not anchors."""
    for number, each in enumerate(items[:MOST_DRIFTED], 1):
        yield _item_chart(
            link, each.id, partial(_draw_curves, link, each.old, each.new, each.top), f"{prefix}-{number}"
        )


def _item_chart(link: ScaleLink, item: str, draw: Callable[[Axes], None], name: str) -> Chart:
    caption = _("Its old and new curves, after linking on the other anchors.")
    return Chart(both_ids(item, link.old_ids[item]), draw, caption, half=True, name=name)


def _draw_new_against_old(link: ScaleLink, pairs: Array, axes: Axes) -> None:
    """Draw the anchors' new values against their old ones, and name those that drifted."""
    has_drifted = np.array([anchor.drifted for anchor in link.anchors])
    ends = np.nanmin(pairs), np.nanmax(pairs)
    axes.plot(ends, ends, color=colour("guide"), linewidth=0.8)
    axes.plot(*pairs[:, ~has_drifted], "o", color=colour("accent"), markersize=4, markeredgewidth=0, alpha=0.85)
    axes.plot(*pairs[:, has_drifted], "^", color=colour("review"), markersize=5.5, markeredgewidth=0)
    for index in np.flatnonzero(has_drifted & np.isfinite(pairs).all(axis=0))[:MOST_DRIFTED]:
        name = link.anchors[index].id[:LONGEST_NAME]
        point = (pairs[0, index], pairs[1, index])
        axes.annotate(name, point, (5, -2), textcoords="offset points", fontsize=6.5, color=colour("review"))
    axes.set(xlabel=_("Old"), ylabel=_("New, linked"))
    axes.locator_params(nbins=5, steps=[1, 2, 5, 10])
    axes.grid()


def _draw_totals(link: ScaleLink, axes: Axes) -> None:
    """Draw the anchors' expected total: in the old bank, and in the new bank before and after linking."""

    def total(curves: list[Array]) -> Array:
        return np.asarray(np.sum([expected_score(p) for p in curves], axis=0))

    anchors = link.items
    before = total(anchors.new_curves(Constants(1, 0)))
    axes.plot(anchors.theta, before, ":", color=colour("muted"), linewidth=1.2, label=_("New, before"))
    _draw_old_and_new(axes, link, total(anchors.old_curves), total(anchors.new_curves(link.constants)))


def _draw_curves(link: ScaleLink, old: Array, new: Array, top: int, axes: Axes) -> None:
    """Draw one item's old and new expected score. `top` is its highest score."""
    _draw_old_and_new(axes, link, old, new)
    axes.set_ylim(-MARGIN * top, (1 + MARGIN) * top)


def _draw_old_and_new(axes: Axes, link: ScaleLink, old: Array, new: Array) -> None:
    axes.plot(link.items.theta, old, color=colour("accent"), label=_("Old"))
    axes.plot(link.items.theta, new, "--", color=colour("series-2"), label=_("New, linked"))
    theta_axis(axes, link.old_scale.population)
    axes.set(ylim=(0, None), ylabel=_("Expected score"))
    axes.locator_params(axis="y", nbins=5, steps=[1, 2, 5, 10])
    axes.grid(axis="y")
    axes.legend(fontsize=7)
