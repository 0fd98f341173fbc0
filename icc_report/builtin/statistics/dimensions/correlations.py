"""The observed correlations between a scale's items, and the correlations that their curves imply."""

import numpy as np

from icc_report import Array, Sample
from icc_report.builtin.statistics.dimensions.pairs import NO_SPREAD, Pairs, from_sums, pairwise
from icc_report.toolkit import NOT_GIVEN, normal_weights


def paired_indexes(sample: Sample) -> list[int]:
    """Return the indexes of the items for which statistics of pairs, such as Q3, are computed.

    These are the items that count in the total and have parameters. For a very long test, the list is empty.
    """
    indexes = [index for index in sample.summable if not sample.items[index].unestimated]
    return indexes if len(indexes) >= 2 and not sample.is_very_long else []


def observed(sample: Sample) -> Pairs | None:
    """Return the observed correlations between the items' scores, or None if there are no pairs."""
    columns = [sample.scores[index] for index in sample.shared(paired_indexes)]
    return pairwise(columns) if columns else None


def implied(curves: list[Array], weights: Array) -> Array:
    """Return the correlations that the items' curves imply.

    Each curve is (categories, nodes), and `weights` is the share of people at each node.
    """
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


def implied_in_subgroups(sample: Sample, indexes: list[int]) -> Array:
    """Return the correlation that the curves imply for each pair, among the people given both items.

    A pair that is in only one booklet correlates less than it would among all people, if that booklet's people are more
    alike in ability.
    """
    means, mean_squares = _moments([sample.curves[index] for index in indexes])
    people, sums, squares, products = np.zeros((4, len(indexes), len(indexes)))
    for who, weights in sample.subgroups:
        given = np.array([sample.scores[index][who] != NOT_GIVEN for index in indexes], np.float32)
        both = given @ given.T
        people += both
        sums += both * (means @ weights)[:, None]
        squares += both * (mean_squares @ weights)[:, None]
        products += both * (means * weights @ means.T)
    return from_sums(people, sums, squares, products).correlations


def srmsr(sample: Sample) -> float | None:
    """Return the standardized root mean square residual of the correlations (Maydeu-Olivares, 2013)."""
    pairs = sample.shared(observed)
    if pairs is None:
        return None
    indexes, z = sample.shared(paired_indexes), np.linspace(-6, 6, 121)
    if sample.subgroups:
        residuals = pairs.correlations - implied_in_subgroups(sample, indexes)
    else:
        residuals = pairs.correlations - implied(sample.curves_at(z, indexes), normal_weights(z))
    known = residuals[np.triu(np.isfinite(residuals), 1)]
    return float(np.sqrt(np.mean(known**2))) if len(known) else None
