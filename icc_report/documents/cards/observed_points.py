"""Observed shares, in the coordinates of a card's chart."""

from typing import NamedTuple

from icc_report.core.item_results import ItemAnalysis
from icc_report.core.scales import Population
from icc_report.documents.cards.curves import circle, probability_paths
from icc_report.documents.cards.geometry import WIDTH, height_of, x_of

RADIUS = 9
EDGE = 14  # a point beyond the axis is drawn this far inside it, so that its ring shows whole
MOST_RINGED = 3  # categories; rings and bars for each of more would be a tangle
MOST_BARRED = 5  # categories in no order, which have no mean to show instead


class Share(NamedTuple):
    """What was observed among people of similar θ, with its 95% interval."""

    theta: float
    share: float
    low: float
    high: float


def x_within(theta: float, population: Population) -> int:
    return min(max(x_of(population.standardized(theta)), EDGE), WIDTH - EDGE)


def shows_means(result: ItemAnalysis) -> bool:
    """Whether a ring is a group's mean score, rather than its share in one category."""
    points = result.observed.points if result.observed else []
    return bool(points) and len(points[0].observed) > MOST_RINGED and points[0].mean is not None


def mean_line(result: ItemAnalysis) -> str:
    """The expected category as a share of the top one, for the groups' means to be held against."""
    curves = result.curves
    assert curves.expected_score is not None
    return next(probability_paths(curves.expected_score[None] / curves.maximum))


def observed_shares(result: ItemAnalysis) -> list[list[Share]]:
    """Return the shares for each curve that has rings: the mean's, or each category's but the lower of two."""
    points = result.observed.points if result.observed else []
    if not points:
        return []
    if shows_means(result):
        return [[Share(each.theta, each.mean or 0, each.mean_low or 0, each.mean_high or 0) for each in points]]
    categories = result.curves.maximum + 1
    scores = [1] if categories == 2 else range(categories)
    return [[Share(each.theta, each.observed[k], each.low[k], each.high[k]) for each in points] for k in scores]


def observed_marks(result: ItemAnalysis) -> list[str]:
    """Return a path for each curve that has rings."""
    curves, population = observed_shares(result), result.scale.population
    if len(curves) > MOST_BARRED:
        return [
            "".join(circle(x_within(each.theta, population), height_of(each.share), RADIUS) for each in curve)
            for curve in curves
        ]
    return ["".join(_mark(x_within(theta, population), *shares) for theta, *shares in curve) for curve in curves]


def _mark(x: int, share: float, low: float, high: float) -> str:
    """A ring at the observed share, and its interval as a line above and below the ring."""
    y = height_of(share)
    top, bottom = min(height_of(high), y - RADIUS), max(height_of(low), y + RADIUS)
    return f"{circle(x, y, RADIUS)}M{x} {top}V{y - RADIUS}m0 {2 * RADIUS}V{bottom}"
