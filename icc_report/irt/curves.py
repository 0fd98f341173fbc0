"""This module computes each item's curves and their summaries, such as the peak of the information."""

import math
from collections.abc import Sequence

import numpy as np

from icc_report.core.grid import CHART, FINE_GRID, GRID, WEIGHTS, Array, normal_weights
from icc_report.core.item_results import Curves, Traits
from icc_report.core.plugins.hooks import ContractError
from icc_report.irt.batch import Batch, expected_score
from icc_report.irt.search import find_maximum
from icc_report.irt.traits import wide_curves

STEEP = 0.25  # if a probability jumps by more between neighbouring points, the fine grid is used
SPOT_CHECKS = 16  # the model's derivative is checked on this many items of each batch
DERIVATIVE_TOLERANCE = 1e-3  # loose, because the numerical slope of a steep item is inexact
SAME_PROBABILITY = 1e-8
AROUND_DIFFICULTY = np.linspace(-8, 8, 16)  # in logits
NO_SLOPE, NO_INFORMATION = 1e-6, 1e-12  # in units of the population's SD; smaller values are rounding error


def item_curves(batch: Batch, traits: Sequence[Traits], p: Array, information: Array) -> list[Curves]:
    """Return the curves of each item of a batch, after checking that the model computes them correctly.

    `p` has the category probabilities on GRID, with shape (categories, items, points). `information` has shape
    (items, points).
    """
    theta = batch.theta(GRID)
    _check_independence(batch, theta, p)
    if batch.model.derivative:
        batch.take(range(min(batch.size, SPOT_CHECKS))).check_derivative(theta, DERIVATIVE_TOLERANCE)

    difficulty = np.array([[item.difficulty.value if item.difficulty else np.nan] for item in traits])
    slope = np.array([[abs(item.discrimination.value) if item.discrimination else 0] for item in traits])
    has_difficulty = ~np.isnan(difficulty)
    centre = np.where(has_difficulty, difficulty, batch.mean)
    peak_theta, peak_information = _information_peak(batch, theta, information, centre, slope)

    scores = None
    percent = score_at = slope_at = np.full(batch.size, np.nan)
    if batch.model.ordered:
        scores = _read_only(expected_score(p[..., CHART]))
        percent = 100 * _population_mean(batch, p) / (batch.categories - 1)
        score_at = np.where(has_difficulty, expected_score(batch.probabilities(centre)), np.nan)[:, 0]
        slope_at = np.where(has_difficulty, expected_score(batch.slopes(centre)), np.nan)[:, 0]

    charted_p = _read_only(p[..., CHART].transpose(1, 0, 2))
    charted_information = _read_only(information[:, CHART])
    asymptotes = _asymptotes(batch)
    return [
        Curves(
            probabilities=charted_p[row],
            information=charted_information[row],
            expected_score=None if scores is None else scores[row],
            expected_percent=_none_if_nan(percent[row]),
            peak_theta=_none_if_nan(peak_theta[row]),
            peak_information=float(peak_information[row]),
            score_at_difficulty=_none_if_nan(score_at[row]),
            slope_at_difficulty=_none_if_nan(slope_at[row]),
            asymptotes=asymptotes[row],
        )
        for row in range(batch.size)
    ]


def _none_if_nan(number: float) -> float | None:
    return None if math.isnan(number) else float(number)


def _asymptotes(batch: Batch) -> list[tuple[float, ...]]:
    """Return the limits of each item's curve at very low and very high θ, if it has two categories."""
    if batch.categories > 2:
        return [()] * batch.size
    ends = wide_curves(batch)[1][:, [0, -1]]
    return [tuple(pair) for pair in ends.tolist()]


def _read_only(array: Array) -> Array:
    """Return a read-only copy of the array."""
    copy = array.copy()
    copy.flags.writeable = False
    return copy


def _check_independence(batch: Batch, theta: Array, together: Array) -> None:
    """Raise ContractError if the first or last item has a different curve when it is computed alone.

    That happens if the model takes a sum or a maximum over the wrong axis.
    """
    if batch.size == 1:
        return
    for row in (0, batch.size - 1):
        alone = batch.take([row]).unchecked(theta)[:, 0]
        if not np.allclose(alone, together[:, row], rtol=0, atol=SAME_PROBABILITY):
            raise ContractError("the curve differs when the item is computed alone. Check the axis of each sum", row)


def _population_mean(batch: Batch, p: Array) -> Array:
    """Return each item's mean score in the population, with shape (items,)."""
    mean: Array = (expected_score(p) * WEIGHTS).sum(axis=1)
    largest_jump = abs(np.diff(p)).max(axis=(0, 2))
    for row in np.flatnonzero(largest_jump > STEEP):
        fine = batch.take([int(row)]).probabilities(batch.theta(FINE_GRID))
        mean[row] = (expected_score(fine) * normal_weights(FINE_GRID)).sum()
    return mean


def _information_peak(
    batch: Batch, theta: Array, information: Array, difficulty: Array, slope: Array
) -> tuple[Array, Array]:
    """Return the θ at which each item's information is highest, and the information there.

    Both have shape (items,). The θ is NaN if the information has no peak.
    """
    # Extra points around the difficulty find a peak that is outside the grid, or between two of its points.
    near = difficulty + AROUND_DIFFICULTY / np.where(slope * batch.sd > NO_SLOPE, slope, 1 / batch.sd)
    points = np.hstack([np.broadcast_to(theta, information.shape), near])
    values = np.hstack([information, batch.information(near)])
    order = points.argsort(axis=1, kind="stable")
    points = np.take_along_axis(points, order, axis=1)
    values = np.take_along_axis(values, order, axis=1)
    peak, height = find_maximum(batch.information, points, values)
    has_peak = (height * batch.sd**2 > NO_INFORMATION) & (points[:, 0] < peak) & (peak < points[:, -1])
    return np.where(has_peak, peak, np.nan), height
