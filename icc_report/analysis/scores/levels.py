"""Levels: the highest cut score that is reached, and reported scores that agree with it."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icc_report.core.grid import Array
from icc_report.core.scales import Scale


def level_names(scale: Scale) -> tuple[str, ...]:
    """Return the names of a scale's levels, the lowest first."""
    rising = scale.rising_cuts
    return (f"below {rising[0]}", *rising) if rising else ()


def levels_reached(scores: Array, thresholds: Iterable[Any]) -> NDArray[np.intp]:
    """Return the place of each score among the levels. Each threshold is one for all, or one for each score."""
    places = np.zeros(len(scores), np.intp)
    for place, threshold in enumerate(thresholds, 1):
        places[scores >= threshold] = place
    return places


def within_levels(scale: Scale, theta: Array, places: NDArray[np.intp]) -> Array:
    """Return the reported score of each θ, kept from its level's cut score to one printed digit below the next."""
    assert scale.reported
    digit = 10.0 ** -scale.reported.decimals(scale.population)
    floors = [-np.inf]
    for name in scale.rising_cuts:
        floors.append(max(scale.reported.of(scale.cut_scores[name]), floors[-1] + digit))
    ceilings = np.append(floors[1:], np.inf) - digit
    return np.asarray(np.clip(scale.reported.of(theta), np.take(floors, places), ceilings[places]))
