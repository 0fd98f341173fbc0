"""This module assigns levels, such as "pass" or "merit", and keeps each reported score consistent with its level."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icc_report.core.grid import Array
from icc_report.core.scales import Scale


def level_names(scale: Scale) -> tuple[str, ...]:
    """Return the names of the bands into which a scale's cut scores divide people, with the lowest first.

    The cut scores "pass" and "merit" give ("below pass", "pass", "merit"). A scale without cut scores gives ().
    """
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
    """Return the reported score for each θ, clipped to the range of reported scores of that person's level.

    `levels` has the index of each person's level, which may have been decided by their total and not by θ. Clipping
    ensures that the reported score never contradicts the level. For example, if scores are printed as whole numbers and
    the cut scores are 50 and 60, the middle level has the range 50 to 59.
    """
    assert scale.reported
    digit = 10.0 ** -scale.reported.decimals(scale.population)
    floors = [-np.inf]
    for name in scale.rising_cuts:
        floors.append(max(scale.reported.of(scale.cut_scores[name]), floors[-1] + digit))
    ceilings = np.append(floors[1:], np.inf) - digit
    return np.asarray(np.clip(scale.reported.of(theta), np.take(floors, levels), ceilings[levels]))
