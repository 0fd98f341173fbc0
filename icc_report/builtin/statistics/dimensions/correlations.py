"""The correlations between a scale's items, and those that the curves give."""

import numpy as np

from icc_report import Array, Sample
from icc_report.builtin.statistics.dimensions.pairs import NO_SPREAD, Pairs, from_sums, pairwise
from icc_report.toolkit import NOT_GIVEN, normal_weights


def paired_places(sample: Sample) -> list[int]:
    places = [place for place in sample.summable if not sample.items[place].unestimated]
    return places if len(places) >= 2 and not sample.is_very_long else []


def observed(sample: Sample) -> Pairs | None:
    columns = [sample.scores[place] for place in sample.shared(paired_places)]
    return pairwise(columns) if columns else None


def implied(curves: list[Array], weights: Array) -> Array:
    """From each item's (categories, nodes), and the share of people at each node."""
    means, mean_squares = _moments(curves)
    overall = means @ weights
    spreads = np.sqrt((mean_squares @ weights - overall**2).clip(NO_SPREAD))
    standardized = (means - overall[:, None]) / spreads[:, None]
    correlations: Array = standardized * weights @ standardized.T
    np.fill_diagonal(correlations, 1)
    return correlations


def _moments(curves: list[Array]) -> tuple[Array, Array]:
    """Return each item's expected score and expected squared score, as (items, nodes)."""
    return np.array([np.arange(len(p)) @ p for p in curves]), np.array([np.arange(len(p)) ** 2 @ p for p in curves])


def implied_in_subgroups(sample: Sample, places: list[int]) -> Array:
    """Return the correlation that the curves give for each pair, among the people who were given both items.

    A pair that only one booklet has correlates less than it would among all people, as that group is more alike.
    """
    means, mean_squares = _moments([sample.curves[place] for place in places])
    people, sums, squares, products = np.zeros((4, len(places), len(places)))
    for who, weights in sample.subgroups:
        given = np.array([sample.scores[place][who] != NOT_GIVEN for place in places], np.float32)
        both = given @ given.T
        people += both
        sums += both * (means @ weights)[:, None]
        squares += both * (mean_squares @ weights)[:, None]
        products += both * (means * weights @ means.T)
    return from_sums(people, sums, squares, products).correlations


def srmsr(sample: Sample) -> float | None:
    """Maydeu-Olivares (2013)."""
    pairs = sample.shared(observed)
    if pairs is None:
        return None
    places, z = sample.shared(paired_places), np.linspace(-6, 6, 121)
    if sample.subgroups:
        gaps = pairs.correlations - implied_in_subgroups(sample, places)
    else:
        gaps = pairs.correlations - implied(sample.curves_at(z, places), normal_weights(z))
    known = gaps[np.triu(np.isfinite(gaps), 1)]
    return float(np.sqrt(np.mean(known**2))) if len(known) else None
