"""Compute the observed points on a card's chart: a ring for each group of people, and a bar for its 95% interval."""

from typing import NamedTuple

from icc_report.core.item_results import ItemAnalysis
from icc_report.core.scales import Population
from icc_report.documents.cards.curves import circle, probability_paths
from icc_report.documents.cards.geometry import WIDTH, height_of, x_of

RADIUS = 9
EDGE = 14  # a point beyond the axis is drawn this far inside it, so that its ring shows whole
MOST_WITH_RINGS = 3  # with more categories, the rings show the mean score, because rings for each would overlap
MOST_WITH_BARS = 5  # unordered categories have no mean. With more of them than this, the rings have no bars


class Share(NamedTuple):
    """The observed proportion (or mean score) in a group of people of similar θ, with its 95% interval."""

    theta: float
    share: float
    low: float
    high: float


def x_within(theta: float, population: Population) -> int:
    """Return the x coordinate of a θ, moved inside the chart if it lies beyond an edge."""
    return min(max(x_of(population.standardized(theta)), EDGE), WIDTH - EDGE)


def shows_means(result: ItemAnalysis) -> bool:
    """Return whether a ring shows a group's mean score, rather than its share in one category."""
    points = result.observed.points if result.observed else []
    return bool(points) and len(points[0].observed) > MOST_WITH_RINGS and points[0].mean is not None


def mean_line(result: ItemAnalysis) -> str:
    """Return the SVG path of the item's expected score divided by its maximum score."""
    curves = result.curves
    assert curves.expected_score is not None
    return next(probability_paths(curves.expected_score[None] / curves.maximum))


def observed_shares(result: ItemAnalysis) -> list[list[Share]]:
    """Return a list of observed points for each curve that is drawn with such points.

    With two categories, that is only the curve of the upper category. If `shows_means` is true, it is only the curve of
    the expected score. Otherwise it is the curve of each category.
    """
    points = result.observed.points if result.observed else []
    if not points:
        return []
    if shows_means(result):
        return [[Share(each.theta, each.mean or 0, each.mean_low or 0, each.mean_high or 0) for each in points]]
    categories = result.curves.maximum + 1
    scores = [1] if categories == 2 else range(categories)
    return [[Share(each.theta, each.observed[k], each.low[k], each.high[k]) for each in points] for k in scores]


def observed_paths(result: ItemAnalysis) -> list[str]:
    """Return the SVG path of the rings and bars for each curve that has them."""
    curves, population = observed_shares(result), result.scale.population
    if len(curves) > MOST_WITH_BARS:
        return [
            "".join(circle(x_within(each.theta, population), height_of(each.share), RADIUS) for each in curve)
            for curve in curves
        ]
    return [
        "".join(_ring_and_bar(x_within(theta, population), *shares) for theta, *shares in curve) for curve in curves
    ]


def _ring_and_bar(x: int, share: float, low: float, high: float) -> str:
    """Return the path of a ring at the observed share, with its interval as a line above and below the ring."""
    y = height_of(share)
    top, bottom = min(height_of(high), y - RADIUS), max(height_of(low), y + RADIUS)
    return f"{circle(x, y, RADIUS)}M{x} {top}V{y - RADIUS}m0 {2 * RADIUS}V{bottom}"
