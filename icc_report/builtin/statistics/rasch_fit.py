"""Infit and outfit, as Rasch programs compute them: at each person's maximum likelihood θ, without extreme totals."""

from typing import NamedTuple

import numpy as np

from icc_report import ItemSample, Sample, Statistic
from icc_report.toolkit import N_, NOT_GIVEN, _, decimal, expected_score, maximum_likelihood

RASCH_MODELS = ("rasch", "pcm")


class MeanSquares(NamedTuple):
    """An item's infit and outfit mean squares."""

    infit: float
    outfit: float


def _mean_squares(sample: Sample) -> dict[int, MeanSquares]:
    """Return the mean squares of each Rasch or partial-credit item, by the item's index."""
    indexes = [index for index, item in enumerate(sample.items) if item.model in RASCH_MODELS]
    if not indexes:
        return {}
    z = maximum_likelihood(sample.scores, sample.curves_at).z
    found = {}
    for index in indexes:
        counted = np.isfinite(z) & (sample.scores[index] != NOT_GIVEN)
        if counted.any():
            (p,) = sample.curves_at(z[counted], [index])
            expected = expected_score(p)
            squares = (sample.scores[index][counted] - expected) ** 2
            variances = ((np.arange(len(p))[:, None] - expected) ** 2 * p).sum(axis=0).clip(1e-300)
            found[index] = MeanSquares(squares.sum() / variances.sum(), (squares / variances).mean())
    return found


def infit(item: ItemSample) -> float | None:
    """Return the item's information-weighted mean square, or None if it is not a Rasch or partial-credit item."""
    found = item.sample.shared(_mean_squares).get(item.place)
    return found.infit if found else None


def outfit(item: ItemSample) -> float | None:
    """Return the item's unweighted mean square, or None if it is not a Rasch or partial-credit item."""
    found = item.sample.shared(_mean_squares).get(item.place)
    return found.outfit if found else None


STATISTICS = [
    Statistic(
        "infit",
        infit,
        title=N_("Infit"),
        description=N_(
            "The squared gaps between scores and the curve, as a multiple of what the Rasch model expects. Outfit "
            "is more sensitive to people far from the item’s θ. From 0.7 to 1.3 is usual. Both use each person’s "
            "maximum likelihood θ, and leave out those with the lowest or the highest possible total."
        ),
        show=lambda value: _("infit {value}", value=decimal(value)),
        public=True,
    ),
    Statistic(
        "outfit", outfit, title=N_("Outfit"), show=lambda value: _("outfit {value}", value=decimal(value)), public=True
    ),
]
