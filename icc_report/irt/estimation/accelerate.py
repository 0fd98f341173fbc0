"""Running an EM update to its fixed point, faster, by Anderson's extrapolation from the last few steps."""

from collections.abc import Callable

import numpy as np

from icc_report.core.grid import Array
from icc_report.support.progress import track

MEMORY = 8
TOLERANCE = 1e-5
ROUNDING = 1e-7  # of a log likelihood summed in single precision
LONGEST_LEAP = 2


def fixed_point(update: Callable[[Array], tuple[Array, float]], start: Array, cycles: int) -> tuple[Array, Array]:
    """The last estimate, and which of its values were still moving.

    `update` returns the next estimate and the objective at the one given. A leap that lowers it is taken back.
    """
    points: list[Array] = []
    steps: list[Array] = []
    trial, safe, best = start, start, -np.inf
    moving = np.ones(len(start))
    for _ in track(iter(range(cycles)), "Estimating, cycle"):
        updated, objective = update(trial)
        if trial is not safe and not objective >= best - ROUNDING * abs(best):
            trial, points, steps = safe, [], []
            continue
        safe, best = updated, objective
        moving = np.where(abs(updated - trial) <= TOLERANCE, 0, abs(updated - trial))
        if not moving.any() or not np.isfinite(moving).all():
            break
        points, steps = [*points[-MEMORY:], updated], [*steps[-MEMORY:], updated - trial]
        trial = safe
        if len(points) > 1:
            leap = np.linalg.lstsq(np.diff(steps, axis=0).T, steps[-1], rcond=1e-8)[0] @ np.diff(points, axis=0)
            # Near a ridge the extrapolation can point back down it; plain EM, lengthened, does not.
            leap = -leap if leap @ steps[-1] < steps[-1] @ steps[-1] else len(points) * steps[-1]
            trial = safe + leap * min(1, LONGEST_LEAP / abs(leap).max(initial=1e-300))
    return safe, moving
