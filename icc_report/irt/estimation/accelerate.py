"""Running an EM update to its fixed point, faster, by Anderson's extrapolation from the last few steps."""

from collections.abc import Callable

import numpy as np

from icc_report.core.grid import Array
from icc_report.irt.batch import NEARLY_ZERO
from icc_report.support.progress import track

MEMORY = 8  # earlier cycles to extrapolate from
TOLERANCE = 1e-5  # a value that changes by less has converged
ROUNDING = 1e-7  # of a log likelihood summed in single precision
LONGEST_LEAP = 2  # in any one value
COLLINEAR = 1e-8  # steps this nearly parallel count as one direction


def fixed_point(
    update: Callable[[Array], tuple[Array, float]], start: Array, cycles: int, tolerance: float = TOLERANCE
) -> tuple[Array, Array]:
    """The last estimate, and which of its values were still moving.

    `update` returns the next estimate and the objective at the one given. A leap that lowers it is taken back.
    """
    points: list[Array] = []
    steps: list[Array] = []
    trial, safe, best = start, start, -np.inf
    moving = np.ones(len(start))
    for _ in track(iter(range(cycles)), "Estimating, cycle"):
        updated, objective = update(trial)
        has_leapt = trial is not safe
        is_no_worse = objective >= best - ROUNDING * abs(best)
        if has_leapt and not is_no_worse:
            trial, points, steps = safe, [], []
            continue
        safe, best = updated, objective
        step = updated - trial
        moving = np.where(abs(step) <= tolerance, 0, abs(step))
        if not moving.any() or not np.isfinite(moving).all():
            break
        points = [*points[-MEMORY:], updated]
        steps = [*steps[-MEMORY:], step]
        trial = safe + _leap(points, steps) if len(points) > 1 else safe
    return safe, moving


def _leap(points: list[Array], steps: list[Array]) -> Array:
    """From the last point towards where the steps, if they go on changing as they have, would be 0."""
    last_step = steps[-1]
    weights = np.linalg.lstsq(np.diff(steps, axis=0).T, last_step, rcond=COLLINEAR)[0]
    leap: Array = -(weights @ np.diff(points, axis=0))
    # Near a ridge the extrapolation can point back down it; plain EM, lengthened, does not.
    keeps_the_gain = leap @ last_step > -(last_step @ last_step)
    if not keeps_the_gain:
        leap = len(points) * last_step
    longest = float(abs(leap).max(initial=NEARLY_ZERO))
    return leap * min(1, LONGEST_LEAP / longest)
