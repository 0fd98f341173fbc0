"""Choose the charts of a whole scale, and prepare the labels and numbers from which each is drawn."""

from collections.abc import Callable
from functools import partial

import numpy as np

from icc_report import Analysis, Array, Chart, ItemAnalysis, ScaleAnalysis
from icc_report.internal import AbilityAxis, item_scatter, scale_drawings
from icc_report.toolkit import CHART_REACH, _, brief, information_label, ngettext, sentences


def scale_charts(scale: ScaleAnalysis, analysis: Analysis, prefix: str) -> list[Chart]:
    """Return the charts for which this scale has data. Each chart's name starts with `prefix`."""
    charts = []

    def add(name: str, title: str, caption: str, draw: Callable[..., None]) -> None:
        charts.append(Chart(title, draw, caption, half=True, name=f"{prefix}-{name}", portable=True))

    shading = _("Measurement is precise in the shaded range.") if scale.precise else ""
    caption = sentences([_("More information (solid) means a smaller standard error (dashed)."), shading])
    add("information", _("Information and standard error"), caption, _information(scale))
    if scale.expected_score is not None:
        caption = _("The total score expected at each ability, on all the items.")
        add("expected-score", _("Expected score"), caption, _expected_score(scale))
    difficulty = item_scatter.difficulties(scale)
    if np.isfinite(difficulty).any():
        positions = np.concatenate([_positions(result) for result in scale.in_use])
        add("item-map", _("Item map"), _item_map_caption(scale, positions), _item_map(scale, positions))
    if np.isfinite(difficulty + item_scatter.discriminations(scale)).any():
        caption = _("Each point is an item, and triangles need review. A point beyond the axes is drawn at the edge.")
        draw = item_scatter.scatter_drawing(scale, analysis.cutoffs)
        add("discrimination", _("Discrimination against difficulty"), caption, draw)
    if scale.observed and scale.observed.score_bins:
        caption = _("How many people have each total score.")
        if scale.observed.score_bins.step > 1:
            step = brief(scale.observed.score_bins.step)
            caption = sentences(
                [caption, _("Each bar covers a range of {step}, starting at the score under it.", step=step)]
            )
        add("scores", _("Score distribution"), caption, _score_distribution(scale))
    return charts


def _information(scale: ScaleAnalysis) -> partial[None]:
    return partial(
        scale_drawings.information,
        axis=AbilityAxis.of(scale),
        values=scale.information,
        errors=scale.standard_error,
        precise=scale.precise,
        label=information_label(_("Information"), scale.scale.population),
        error_label=_("Standard error"),
    )


def _expected_score(scale: ScaleAnalysis) -> partial[None]:
    assert scale.expected_score is not None
    return partial(
        scale_drawings.expected_score,
        axis=AbilityAxis.of(scale),
        scores=scale.expected_score,
        maximum=scale.maximum_score,
        label=_("Expected score, of {maximum}", maximum=f"{scale.maximum_score:,}"),
    )


def _item_map(scale: ScaleAnalysis, positions: Array) -> partial[None]:
    return partial(
        scale_drawings.item_map,
        axis=AbilityAxis.of(scale),
        positions=positions,
        people=np.array(scale.observed.ability_counts) if scale.observed else None,
        label=_("Thresholds") if _has_thresholds(scale) else _("Items"),
        people_label=_("Examinees"),
        population_label=_("Population"),
    )


def _score_distribution(scale: ScaleAnalysis) -> partial[None]:
    assert scale.observed and scale.observed.score_bins
    start, step = scale.observed.score_bins
    return partial(
        scale_drawings.score_distribution,
        counts=np.array(scale.observed.score_counts),
        start=start,
        step=step,
        x_label=_("Total score"),
        y_label=_("Examinees"),
    )


def _positions(result: ItemAnalysis) -> Array:
    """Return an item's positions on the item map, in SDs from the population's mean.

    A right-or-wrong item has one, its difficulty. An item with several scores has one for each score above 0: the θ at
    which that score or a higher one becomes 50% likely. These are read from the curves, so that any model has them. A
    threshold beyond the chart is infinite.
    """
    difficulty = item_scatter.difficulty_of(result)
    if np.isnan(difficulty):
        return np.empty(0)
    if result.curves.maximum == 1:
        return np.array([difficulty])
    reaching = 1 - result.curves.probabilities[:-1].cumsum(axis=0)
    z = np.linspace(-CHART_REACH, CHART_REACH, reaching.shape[1])
    found = [np.interp(0.5, np.maximum.accumulate(curve), z, left=-np.inf, right=np.inf) for curve in reaching]
    return np.round(found, 6)  # so that a threshold on the edge between two bars is counted as a difficulty would be


def _has_thresholds(scale: ScaleAnalysis) -> bool:
    """Return whether the item map shows an item with more than two scores."""
    return any(result.curves.maximum > 1 and np.isfinite(item_scatter.difficulty_of(result)) for result in scale.in_use)


def _item_map_caption(scale: ScaleAnalysis, positions: Array) -> str:
    """Return the item map's caption, which also counts what lies beyond the axis or is not on the map."""
    beyond = int((abs(positions) > CHART_REACH).sum())
    if _has_thresholds(scale):
        parts = [
            _("Where the population is (above) and where each step up in an item’s score becomes 50% likely (below).")
        ]
        at_edge = ngettext(
            "{n} threshold beyond the axis is drawn at its edge.",
            "{n} thresholds beyond the axis are drawn at its edge.",
            beyond,
        )
    else:
        parts = [_("Where the population is (above) and where the items’ difficulties are (below).")]
        at_edge = ngettext(
            "{n} item beyond the axis is drawn at its edge.", "{n} items beyond the axis are drawn at its edge.", beyond
        )
    if beyond:
        parts.append(at_edge)
    if left_out := int(np.isnan(item_scatter.difficulties(scale)).sum()):
        parts.append(
            ngettext(
                "{n} item has no position, so it is not on the map.",
                "{n} items have no position, so they are not on the map.",
                left_out,
            )
        )
    return sentences(parts)
