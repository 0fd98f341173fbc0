"""Everything that is computed about an item from its model."""

from collections.abc import Sequence

import numpy as np

from icc_report.core.grid import CHART, FINE_GRID, GRID, WEIGHTS, Array, normal_weights
from icc_report.core.hooks import ContractError
from icc_report.core.results import Curves, Traits
from icc_report.irt.batch import Batch, expected_score
from icc_report.irt.search import find_maximum
from icc_report.irt.traits import whole_curves

STEEP = 0.25  # a jump in probability between neighbouring points that the usual grid cannot integrate
SPOT_CHECKS = 16  # items of each batch whose exact derivative is held against the curve
AROUND_DIFFICULTY = np.linspace(-8, 8, 16)


def item_curves(batch: Batch, traits: Sequence[Traits], p: Array, information: Array) -> list[Curves]:
    """Each item's curves, from its probabilities and information on the whole grid."""
    theta = batch.theta(GRID)
    _check_independence(batch, theta, p)
    if batch.model.derivative:
        batch.take(range(min(batch.size, SPOT_CHECKS))).check_derivative(theta, 1e-3)
    difficulty = np.array([[item.difficulty.value if item.difficulty else np.nan] for item in traits])
    slope = np.array([[abs(item.discrimination.value) if item.discrimination else 0] for item in traits])
    at = np.where(np.isnan(difficulty), batch.mean, difficulty)
    peak, height = _information_peak(batch, theta, information, at, slope)
    nothing = np.full(batch.size, np.nan)
    percent = score_at = slope_at = nothing
    scores: Sequence[Array | None] = [None] * batch.size
    if batch.model.ordered:
        scores = list(_frozen(expected_score(p[..., CHART])))
        percent = 100 * _population_mean(batch, p) / (batch.categories - 1)
        score_at, slope_at = (
            np.where(np.isnan(difficulty), np.nan, expected_score(function(at)))[:, 0]
            for function in (batch.probabilities, batch.slopes)
        )
    arrays = _frozen(p[..., CHART].transpose(1, 0, 2)), _frozen(information[:, CHART]), scores
    numbers = [
        [None if x != x else x for x in column.tolist()] for column in (percent, peak, height, score_at, slope_at)
    ]
    ends = whole_curves(batch)[1][:, [0, -1]] if batch.categories == 2 else np.empty((batch.size, 0))
    return [Curves(*row) for row in zip(*arrays, *numbers, map(tuple, ends.tolist()), strict=True)]


def _frozen(array: Array) -> Array:
    copy = array.copy()
    copy.flags.writeable = False
    return copy


def _check_independence(batch: Batch, theta: Array, together: Array) -> None:
    """A sum or maximum over the wrong axis would give each item numbers that depend on the others."""
    for row in {0, batch.size - 1} if batch.size > 1 else ():
        if not np.allclose(batch.take([row]).unchecked(theta)[:, 0], together[:, row], rtol=0, atol=1e-8):
            raise ContractError("the curve differs when the item is computed alone. Check the axis of each sum", row)


def _population_mean(batch: Batch, p: Array) -> Array:
    mean: Array = (expected_score(p) * WEIGHTS).sum(axis=1)
    for row in np.flatnonzero(abs(np.diff(p)).max(axis=(0, 2)) > STEEP):
        fine = batch.take([int(row)]).probabilities(batch.theta(FINE_GRID))
        mean[row] = (expected_score(fine) * normal_weights(FINE_GRID)).sum()
    return mean


def _information_peak(
    batch: Batch, theta: Array, information: Array, difficulty: Array, slope: Array
) -> tuple[Array, Array]:
    # Points around the difficulty find a peak that is off the grid, or too narrow for it.
    near = difficulty + AROUND_DIFFICULTY / np.where(slope * batch.sd > 1e-6, slope, 1 / batch.sd)
    points = np.hstack([np.broadcast_to(theta, information.shape), near])
    values = np.hstack([information, batch.information(near)])
    order = points.argsort(axis=1, kind="stable")
    points, values = (np.take_along_axis(array, order, axis=1) for array in (points, values))
    peak, height = find_maximum(batch.information, points, values)
    has_peak = (height * batch.sd**2 > 1e-12) & (points[:, 0] < peak) & (peak < points[:, -1])
    return np.where(has_peak, peak, np.nan), height
