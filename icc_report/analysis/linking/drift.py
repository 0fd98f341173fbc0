"""Anchors that are no longer the same item: those whose curves stay apart after linking."""

import numpy as np

from icc_report.analysis.linking.constants import Anchors, Constants
from icc_report.core.grid import Array, normal_weights
from icc_report.irt.batch import expected_score

SMALLEST_DRIFT = 0.05  # of an item's range of scores
BEYOND_CHANCE = 4.2  # in an item's SD times √(1/n + 1/n′); a sound item's gap is about 1.3
MEDIAN_GAPS, MEDIAN_GAPS_ALONE = 2, 3  # alone, where a sample's size is unknown
FEWEST_TO_JUDGE = 4
NEARLY_THE_WORST = 0.7  # anchors within this share of the worst one leave together


def gaps(anchors: Anchors, constants: Constants) -> Array:
    """The root mean square gap between each anchor's expected shares of its top score, over both populations."""
    pairs = zip(anchors.old_curves, anchors.new_curves(constants), strict=True)
    differences = np.array([expected_score(now - was) / (len(was) - 1) for was, now in pairs])
    return np.sqrt(differences**2 @ population_weights(anchors, constants))


def population_weights(anchors: Anchors, constants: Constants) -> Array:
    """Return the share of both populations at each of the anchors' θs."""
    old, new = anchors.old[0].scale.population, anchors.new[0].scale.population
    in_new = ((anchors.theta - constants.B) / constants.A - new.mean) / new.sd
    return (normal_weights((anchors.theta - old.mean) / old.sd) + normal_weights(in_new.clip(-20, 20))) / 2


def _spreads(anchors: Anchors, constants: Constants) -> Array:
    """The SD of each anchor's score at a given θ. Chance moves the curve of a very easy item less than another's."""
    variances = []
    for was, now in zip(anchors.old_curves, anchors.new_curves(constants), strict=True):
        shares = np.linspace(0, 1, len(was))
        variances.append(np.mean([shares**2 @ p - (shares @ p) ** 2 for p in (was, now)], axis=0))
    spreads: Array = np.sqrt((np.array(variances) @ population_weights(anchors, constants)).clip(1e-6))
    return spreads


def drifted(anchors: Anchors, sample_sizes: list[int]) -> tuple[list[int], Constants | None]:
    """Their places, and the link without them. The worst go first, as each pulls the link away from the sound ones.

    Haebara's method judges, since a total can fit well while its items do not.
    """
    by_chance = BEYOND_CHANCE * np.sqrt(sum(1 / size for size in sample_sizes))
    medians = MEDIAN_GAPS if len(sample_sizes) == 2 else MEDIAN_GAPS_ALONE
    found: list[int] = []
    while constants := anchors.without(found).by("haebara"):
        own = gaps(anchors, constants)
        relative = own / _spreads(anchors, constants)
        suspects = [int(at) for at in np.argsort(-relative) if at not in found and own[at] > SMALLEST_DRIFT]
        limit = max(medians * np.median(relative), by_chance)
        worst = [at for at in suspects if relative[at] > max(limit, NEARLY_THE_WORST * relative[suspects[0]])]
        room = min(len(own) // 3, len(own) - FEWEST_TO_JUDGE + 1) - len(found)
        if not worst or room < 1:
            break
        found += worst[:room]
    return found, constants
