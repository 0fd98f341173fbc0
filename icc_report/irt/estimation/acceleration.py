"""This module repeats an EM update until it converges, with Anderson (1965) acceleration."""

from collections.abc import Callable

import numpy as np

from icc_report.core.grid import Array
from icc_report.irt.batch import NEARLY_ZERO
from icc_report.support.progress import track

MEMORY = 8  # the number of earlier cycles that the extrapolation uses
TOLERANCE = 1e-5  # a value that changes by less has converged
ROUNDING = 1e-7  # the relative error of a log likelihood that is summed in single precision
LONGEST_EXTRAPOLATION = 2  # the most that an extrapolation may change one value
COLLINEAR = 1e-8  # steps that are this close to parallel count as one direction


def fixed_point(
    update: Callable[[Array], tuple[Array, float]], start: Array, cycles: int, tolerance: float = TOLERANCE
) -> tuple[Array, Array]:
    """Repeat `update` from `start` until it converges, or for at most `cycles` cycles.

    `update` takes an estimate, and returns the next estimate and the objective (such as the log likelihood) at its
    argument. An extrapolation that lowers the objective is undone.

    Return the last estimate, and the size of each value's last change. That size is 0 if it is within `tolerance`.
    """
    estimates: list[Array] = []
    steps: list[Array] = []
    trial, accepted, best = start, start, -np.inf
    changes = np.ones(len(start))
    for _ in track(iter(range(cycles)), "Estimating, cycle"):
        updated, objective = update(trial)
        is_extrapolated = trial is not accepted
        is_no_worse = objective >= best - ROUNDING * abs(best)
        if is_extrapolated and not is_no_worse:
            trial, estimates, steps = accepted, [], []
            continue
        accepted, best = updated, objective
        step = updated - trial
        changes = np.where(abs(step) <= tolerance, 0, abs(step))
        if not changes.any() or not np.isfinite(changes).all():
            break
        estimates = [*estimates[-MEMORY:], updated]
        steps = [*steps[-MEMORY:], step]
        trial = accepted + _extrapolation(estimates, steps) if len(estimates) > 1 else accepted
    return accepted, changes


def _extrapolation(estimates: list[Array], steps: list[Array]) -> Array:
    """Return what to add to the last estimate to reach the point where the EM steps are predicted to be 0."""
    last_step = steps[-1]
    weights = np.linalg.lstsq(np.diff(steps, axis=0).T, last_step, rcond=COLLINEAR)[0]
    change: Array = -(weights @ np.diff(estimates, axis=0))
    # On a ridge of the likelihood, the extrapolation can undo the last step. Then take a longer EM step instead.
    keeps_the_gain = change @ last_step > -(last_step @ last_step)
    if not keeps_the_gain:
        change = len(estimates) * last_step
    longest = float(abs(change).max(initial=NEARLY_ZERO))
    return change * min(1, LONGEST_EXTRAPOLATION / longest)
