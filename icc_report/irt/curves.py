"""Everything that is computed about an item from its model."""

import math
from collections.abc import Sequence

import numpy as np

from icc_report.core.grid import CHART, FINE_GRID, GRID, WEIGHTS, Array, normal_weights
from icc_report.core.item_results import Curves, Traits
from icc_report.core.plugins.hooks import ContractError
from icc_report.irt.batch import Batch, expected_score
from icc_report.irt.search import find_maximum
from icc_report.irt.traits import whole_curves

STEEP = 0.25  # a jump in probability between neighbouring points that the usual grid cannot integrate
SPOT_CHECKS = 16  # items of each batch whose exact derivative is held against the curve
DERIVATIVE_TOLERANCE = 1e-3  # loose, as the numerical slope of a steep item is itself rough
SAME_PROBABILITY = 1e-8
AROUND_DIFFICULTY = np.linspace(-8, 8, 16)  # in logits
NO_SLOPE, NO_INFORMATION = 1e-6, 1e-12  # on the population's scale, less than these is rounding


def item_curves(batch: Batch, traits: Sequence[Traits], p: Array, information: Array) -> list[Curves]:
    """Each item's curves, from its probabilities and information on the whole grid."""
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
        scores = _frozen(expected_score(p[..., CHART]))
        percent = 100 * _population_mean(batch, p) / (batch.categories - 1)
        score_at = np.where(has_difficulty, expected_score(batch.probabilities(centre)), np.nan)[:, 0]
        slope_at = np.where(has_difficulty, expected_score(batch.slopes(centre)), np.nan)[:, 0]

    charted_p = _frozen(p[..., CHART].transpose(1, 0, 2))
    charted_information = _frozen(information[:, CHART])
    asymptotes = _asymptotes(batch)
    return [
        Curves(
            probabilities=charted_p[row],
            information=charted_information[row],
            expected_score=None if scores is None else scores[row],
            expected_percent=_unless_nan(percent[row]),
            peak_theta=_unless_nan(peak_theta[row]),
            peak_information=float(peak_information[row]),
            score_at_difficulty=_unless_nan(score_at[row]),
            slope_at_difficulty=_unless_nan(slope_at[row]),
            asymptotes=asymptotes[row],
        )
        for row in range(batch.size)
    ]


def _unless_nan(number: float) -> float | None:
    return None if math.isnan(number) else float(number)


def _asymptotes(batch: Batch) -> list[tuple[float, ...]]:
    if batch.categories > 2:
        return [()] * batch.size
    ends = whole_curves(batch)[1][:, [0, -1]]
    return [tuple(pair) for pair in ends.tolist()]


def _frozen(array: Array) -> Array:
    copy = array.copy()
    copy.flags.writeable = False
    return copy


def _check_independence(batch: Batch, theta: Array, together: Array) -> None:
    """A sum or maximum over the wrong axis would give each item numbers that depend on the others."""
    if batch.size == 1:
        return
    for row in (0, batch.size - 1):
        alone = batch.take([row]).unchecked(theta)[:, 0]
        if not np.allclose(alone, together[:, row], rtol=0, atol=SAME_PROBABILITY):
            raise ContractError("the curve differs when the item is computed alone. Check the axis of each sum", row)


def _population_mean(batch: Batch, p: Array) -> Array:
    mean: Array = (expected_score(p) * WEIGHTS).sum(axis=1)
    largest_jump = abs(np.diff(p)).max(axis=(0, 2))
    for row in np.flatnonzero(largest_jump > STEEP):
        fine = batch.take([int(row)]).probabilities(batch.theta(FINE_GRID))
        mean[row] = (expected_score(fine) * normal_weights(FINE_GRID)).sum()
    return mean


def _information_peak(
    batch: Batch, theta: Array, information: Array, difficulty: Array, slope: Array
) -> tuple[Array, Array]:
    # Points around the difficulty find a peak that is off the grid, or too narrow for it.
    near = difficulty + AROUND_DIFFICULTY / np.where(slope * batch.sd > NO_SLOPE, slope, 1 / batch.sd)
    points = np.hstack([np.broadcast_to(theta, information.shape), near])
    values = np.hstack([information, batch.information(near)])
    order = points.argsort(axis=1, kind="stable")
    points = np.take_along_axis(points, order, axis=1)
    values = np.take_along_axis(values, order, axis=1)
    peak, height = find_maximum(batch.information, points, values)
    has_peak = (height * batch.sd**2 > NO_INFORMATION) & (points[:, 0] < peak) & (peak < points[:, -1])
    return np.where(has_peak, peak, np.nan), height
