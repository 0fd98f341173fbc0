"""This module assigns levels from cut scores, and keeps each reported score within its level."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icc_report.core.grid import Array
from icc_report.core.scales import Scale


def level_names(scale: Scale) -> tuple[str, ...]:
    """Return the names of a scale's levels, with the lowest first."""
    rising = scale.rising_cuts
    return (f"below {rising[0]}", *rising) if rising else ()


def levels_reached(scores: Array, thresholds: Iterable[Any]) -> NDArray[np.intp]:
    """Return the index of the highest level that each score reaches, where 0 is below every cut score.

    `thresholds` has an entry for each cut score, in rising order. An entry is one number, or an array with a number for
    each score.
    """
    levels = np.zeros(len(scores), np.intp)
    for level, threshold in enumerate(thresholds, 1):
        levels[scores >= threshold] = level
    return levels


def within_levels(scale: Scale, theta: Array, levels: NDArray[np.intp]) -> Array:
    """Return the reported score for each θ, limited to the range of its level.

    A level's range is from its cut score to one printed digit below the next cut score. So a reported score never
    contradicts a level that was decided by the total.
    """
    assert scale.reported
    digit = 10.0 ** -scale.reported.decimals(scale.population)
    floors = [-np.inf]
    for name in scale.rising_cuts:
        floors.append(max(scale.reported.of(scale.cut_scores[name]), floors[-1] + digit))
    ceilings = np.append(floors[1:], np.inf) - digit
    return np.asarray(np.clip(scale.reported.of(theta), np.take(floors, levels), ceilings[levels]))
