"""The correlations between a scale's items, and those that the curves give."""

import numpy as np

from icc_report import Array, Sample
from icc_report.builtin.statistics.dimensions.pairs import NO_SPREAD, Pairs, pairwise
from icc_report.toolkit import normal_weights

MOST_ITEMS = 2000  # as the pairs grow with the square


def paired_places(sample: Sample) -> list[int]:
    places = [place for place in sample.summable if not sample.items[place].unestimated]
    return places if 2 <= len(places) <= MOST_ITEMS else []


def observed(sample: Sample) -> Pairs | None:
    columns = [sample.scores[place] for place in sample.shared(paired_places)]
    return pairwise(columns) if columns else None


def implied(curves: list[Array], weights: Array) -> Array:
    """From each item's (categories, nodes), and the share of people at each node."""
    means = np.array([np.arange(len(p)) @ p for p in curves])
    mean_squares = np.array([np.arange(len(p)) ** 2 @ p for p in curves]) @ weights
    overall = means @ weights
    spreads = np.sqrt((mean_squares - overall**2).clip(NO_SPREAD))
    standardized = (means - overall[:, None]) / spreads[:, None]
    correlations: Array = standardized * weights @ standardized.T
    np.fill_diagonal(correlations, 1)
    return correlations


def srmsr(sample: Sample) -> float | None:
    """Maydeu-Olivares (2013)."""
    pairs = sample.shared(observed)
    if pairs is None:
        return None
    z = np.linspace(-6, 6, 121)
    curves = sample.curves_at(z)
    gaps = pairs.correlations - implied([curves[place] for place in sample.shared(paired_places)], normal_weights(z))
    known = gaps[np.triu(np.isfinite(gaps), 1)]
    return float(np.sqrt(np.mean(known**2))) if len(known) else None
