"""The groups of people that are drawn against an item's curve, placed so that a true curve passes through them."""

import numpy as np

from icc_report import Array, ItemSample, Statistic
from icc_report.toolkit import Z_95, ObservedPoint

SMALLEST_GROUP = 5  # fewer people are not drawn
NEARLY_CERTAIN = 1e-9


def points(item: ItemSample) -> list[ObservedPoint]:
    """A group is spread along θ, so its expected shares are not the curves' values at its centre.

    It stands where the curve has its expected score. With two categories that is all. With more, each category's
    odds are also multiplied by what the spread costs it.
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
        ObservedPoint(thetas[at], int(sizes[at, 0]), tuple(shares[at]), tuple(low[at]), tuple(high[at]), *means[at])
        for at in np.flatnonzero(sizes >= SMALLEST_GROUP)
    ]


def _means(observed: Array, expected: Array, sizes: Array) -> Array:
    """With their intervals. Scores between the ends vary less than right or wrong ones, as if the group were larger."""
    values = np.linspace(0, 1, observed.shape[1])
    mean, due = observed @ values, expected @ values
    variance = (expected @ values**2 - due**2).clip(NEARLY_CERTAIN)
    return np.column_stack([mean, *_wilson(mean, sizes * (due * (1 - due) / variance).clip(1))])


def _logit(share: Array) -> Array:
    share = share.clip(NEARLY_CERTAIN, 1 - NEARLY_CERTAIN)
    return np.log(share / (1 - share))


def _nearest_root(x: Array, y: Array, near: float) -> float:
    """The nearest place where y passes 0. A flat curve has none, and then any place is right."""
    before = np.flatnonzero((y[:-1] * y[1:] <= 0) & (abs(y[:-1] - y[1:]) > NEARLY_CERTAIN))
    places = x[before] + (x[before + 1] - x[before]) * y[before] / (y[before] - y[before + 1])
    return float(min(places, key=lambda place: abs(place - near), default=near))


def _wilson(share: Array, n: Array) -> tuple[Array, Array]:
    centre = (n * share + Z_95**2 / 2) / (n + Z_95**2)
    half = Z_95 * np.sqrt(n * share * (1 - share).clip(0) + Z_95**2 / 4) / (n + Z_95**2)
    return (centre - half).clip(0, 1), (centre + half).clip(0, 1)


STATISTICS = [Statistic("points", points, places=[], public=True)]
