"""The observed points that are drawn with an item's curve, one for each ability group."""

import numpy as np

from icc_report import Array, ItemSample, Statistic
from icc_report.toolkit import Z_95, ObservedPoint

SMALLEST_GROUP = 5  # a group with fewer people is not drawn
NEARLY_CERTAIN = 1e-9


def points(item: ItemSample) -> list[ObservedPoint]:
    """Return a point for each ability group, positioned so that a correct curve is expected to pass through it.

    The people of a group differ in θ, so the group's expected shares are not the curves' values at its mean θ. Each
    point is therefore put at the θ where the curve gives the group's expected score. With more than two categories,
    each category's odds are also corrected for the spread of θ within the group.
    """
    counts, expected_counts = item.observed_and_expected
    sizes = counts.sum(axis=1, keepdims=True)
    observed, expected = counts / sizes, expected_counts / sizes
    nodes, curves = item.sample.nodes, item.sample.curves[item.place]
    values = np.linspace(0, 1, len(curves))
    centres = np.bincount(item.group, item.ability) / sizes[:, 0]
    score_curve = _logit(values @ curves)
    thetas = [
        _nearest_root(nodes, score_curve - score, centre)
        for score, centre in zip(_logit(expected @ values), centres, strict=True)
    ]
    odds = np.ones_like(expected)
    if len(curves) > 2:
        on_the_curves = np.column_stack([np.interp(thetas, nodes, curve) for curve in _logit(curves)])
        odds = np.exp(on_the_curves - _logit(expected))
    shares, low, high = (each * odds / (each * odds + 1 - each) for each in (observed, *_wilson(observed, sizes)))
    means = _means(observed, expected, sizes[:, 0]) if item.ordered and len(curves) > 1 else np.empty((len(sizes), 0))
    return [
        ObservedPoint(
            thetas[index],
            int(sizes[index, 0]),
            tuple(shares[index]),
            tuple(low[index]),
            tuple(high[index]),
            *means[index],
        )
        for index in np.flatnonzero(sizes >= SMALLEST_GROUP)
    ]


def _means(observed: Array, expected: Array, sizes: Array) -> Array:
    """Return each group's mean score, as a share of the highest, and its 95% interval.

    Scores with middle categories vary less than right-or-wrong scores, so Wilson's interval is computed with a
    correspondingly larger n.
    """
    values = np.linspace(0, 1, observed.shape[1])
    mean, expected_mean = observed @ values, expected @ values
    variance = (expected @ values**2 - expected_mean**2).clip(NEARLY_CERTAIN)
    return np.column_stack([mean, *_wilson(mean, sizes * (expected_mean * (1 - expected_mean) / variance).clip(1))])


def _logit(share: Array) -> Array:
    share = share.clip(NEARLY_CERTAIN, 1 - NEARLY_CERTAIN)
    return np.log(share / (1 - share))


def _nearest_root(x: Array, y: Array, near: float) -> float:
    """Return the x nearest to `near` at which y crosses 0, or `near` itself if y never does."""
    before = np.flatnonzero((y[:-1] * y[1:] <= 0) & (abs(y[:-1] - y[1:]) > NEARLY_CERTAIN))
    roots = x[before] + (x[before + 1] - x[before]) * y[before] / (y[before] - y[before + 1])
    return float(min(roots, key=lambda root: abs(root - near), default=near))


def _wilson(share: Array, n: Array) -> tuple[Array, Array]:
    """Return the limits of Wilson's 95% interval for a proportion."""
    centre = (n * share + Z_95**2 / 2) / (n + Z_95**2)
    half = Z_95 * np.sqrt(n * share * (1 - share).clip(0) + Z_95**2 / 4) / (n + Z_95**2)
    return (centre - half).clip(0, 1), (centre + half).clip(0, 1)


STATISTICS = [Statistic("points", points, places=[], public=True)]
