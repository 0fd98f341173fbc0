"""Whether answers are to a bank's questions at all, or to others that have the same ids."""

from collections.abc import Collection

import numpy as np

from icc_report.analysis.observe import curves_of
from icc_report.analysis.scores.given_items import Papers
from icc_report.core.responses.data import NOT_GIVEN
from icc_report.irt.abilities import posterior_of
from icc_report.irt.estimation.posterior import SMALLEST_PROBABILITY

MOST_PEOPLE = 1000
NODES = np.linspace(-5, 5, 41)
PRIOR_SD = 1.5  # wider than the bank's, as these people may be abler or weaker
LEAST_GAP, LEAST_Z = 0.1, 3  # as a share of an item's top score, and in standard errors
FEWEST_ITEMS, LEAST_SHARE = 3, 0.25


def misfitting(papers: Papers, left_out: Collection[str]) -> list[str]:
    """Return the items whose mean score is far from what the bank expects of these people, if many are."""
    items = [item for item in papers.items if item.is_scored and not item.unestimated and item.id not in left_out]
    if len(items) < FEWEST_ITEMS:
        return []
    sample = np.linspace(0, papers.people - 1, min(papers.people, MOST_PEOPLE)).astype(int)
    scores = [papers.categories(item)[sample] for item in items]
    curves = [p.clip(SMALLEST_PROBABILITY) for p in curves_of(items, papers.bank)(NODES)]
    posterior = posterior_of(scores, curves, NODES / PRIOR_SD)

    gaps, errors = {}, {}
    for item, own, p in zip(items, scores, curves, strict=True):
        if count := np.count_nonzero(given := own != NOT_GIVEN):
            shares = np.linspace(0, 1, len(p))
            mean, square = ((posterior @ (power @ p))[given] for power in (shares, shares**2))
            gaps[item.id] = np.mean(shares[own[given]] - mean)
            errors[item.id] = np.sqrt(np.sum(square - mean**2).clip(0)) / count
    usual = np.median(list(gaps.values()) or 0)
    far = [name for name, gap in gaps.items() if abs(gap - usual) > max(LEAST_GAP, LEAST_Z * errors[name])]
    return far if len(far) >= max(FEWEST_ITEMS, LEAST_SHARE * len(gaps)) else []
