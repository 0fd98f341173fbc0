"""Infit and outfit, as Rasch programs give them: at each person's maximum likelihood θ, without extreme scores."""

from typing import NamedTuple

import numpy as np

from icc_report import ItemSample, Sample, Statistic
from icc_report.toolkit import N_, NOT_GIVEN, _, decimal, expected_score, maximum_likelihood

RASCH_MODELS = ("rasch", "pcm")


class MeanSquares(NamedTuple):
    infit: float
    outfit: float


def _mean_squares(sample: Sample) -> dict[int, MeanSquares]:
    """By the item's place."""
    places = [place for place, item in enumerate(sample.items) if item.model in RASCH_MODELS]
    if not places:
        return {}
    z = maximum_likelihood(sample.scores, sample.curves_at).z
    found = {}
    for place in places:
        counted = np.isfinite(z) & (sample.scores[place] != NOT_GIVEN)
        if counted.any():
            (p,) = sample.curves_at(z[counted], [place])
            expected = expected_score(p)
            squares = (sample.scores[place][counted] - expected) ** 2
            variances = ((np.arange(len(p))[:, None] - expected) ** 2 * p).sum(axis=0).clip(1e-300)
            found[place] = MeanSquares(squares.sum() / variances.sum(), (squares / variances).mean())
    return found


def infit(item: ItemSample) -> float | None:
    found = item.sample.shared(_mean_squares).get(item.place)
    return found.infit if found else None


def outfit(item: ItemSample) -> float | None:
    found = item.sample.shared(_mean_squares).get(item.place)
    return found.outfit if found else None


STATISTICS = [
    Statistic(
        "infit",
        infit,
        title=N_("Infit"),
        description=N_(
            "The squared gaps between scores and the curve, as a multiple of what the Rasch model expects. Outfit "
            "gives more weight to surprises far from the item. From 0.7 to 1.3 is usual. Both use each person’s "
            "maximum likelihood θ, and leave out those with the lowest or the highest possible total."
        ),
        show=lambda value: _("infit {value}", value=decimal(value)),
        public=True,
    ),
    Statistic(
        "outfit", outfit, title=N_("Outfit"), show=lambda value: _("outfit {value}", value=decimal(value)), public=True
    ),
]
