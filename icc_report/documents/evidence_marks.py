"""Observed shares, in the coordinates of a card's chart."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from icc_report.core.evidence import ObservedPoint, OptionEvidence
from icc_report.core.items import Population
from icc_report.core.results import ItemAnalysis
from icc_report.documents.card_curves import circle, probability_paths
from icc_report.documents.card_geometry import FLOOR, TEXT_DROP, TOP, WIDTH, height_of, x_of

RADIUS = 9
EDGE = 14  # a point beyond the axis is drawn this far inside it, so that its ring shows whole
MOST_RINGED = 3  # categories; rings and bars for each of more would be a tangle
MOST_BARRED = 5  # categories in no order, which have no mean to show instead
LETTER_WIDTH = 28
ROW = 56  # from one option's label to the next
LEADER, SAMPLE, GAP = 60, 110, 10  # from a line's end to its label: a leader, then a sample of the line


class DrawnOption(NamedTuple):
    option: OptionEvidence
    label: str
    series: str  # the name of its colour
    dashes: tuple[int, ...]


class OptionLine(NamedTuple):
    drawn: DrawnOption
    path: str  # with the sample beside its label
    leader: str
    x: int  # where the label starts
    y: int


def text_width(text: str) -> int:
    """In letters. A Chinese character takes two."""
    return sum(1 if letter.isascii() else 2 for letter in text)


def _x(point: ObservedPoint, population: Population) -> int:
    return min(max(x_of(population.standardized(point.theta)), EDGE), WIDTH - EDGE)


def shows_means(result: ItemAnalysis) -> bool:
    """Whether a ring is a group's mean score, rather than its share in one category."""
    points = result.evidence.points if result.evidence else []
    return bool(points) and len(points[0].observed) > MOST_RINGED and points[0].mean is not None


def mean_line(result: ItemAnalysis) -> str:
    """The expected category as a share of the top one, for the groups' means to be held against."""
    curves = result.curves
    assert curves.expected_score is not None
    return next(probability_paths(curves.expected_score[None] / curves.maximum))


def observed_marks(result: ItemAnalysis) -> list[str]:
    """A path for each curve that has rings: the mean's, or each category's but the lower of two."""
    if not result.evidence or not result.evidence.points:
        return []
    placed = [(_x(point, result.scale.population), point) for point in result.evidence.points]
    if shows_means(result):
        return ["".join(_mark(x, point.mean, point.mean_low, point.mean_high) for x, point in placed)]
    categories = result.curves.maximum + 1
    scores = [1] if categories == 2 else range(categories)
    if categories > MOST_BARRED:
        return ["".join(circle(x, height_of(point.observed[k]), RADIUS) for x, point in placed) for k in scores]
    return ["".join(_mark(x, point.observed[k], point.low[k], point.high[k]) for x, point in placed) for k in scores]


def _mark(x: int, share: float, low: float, high: float) -> str:
    """A ring at the observed share, and its interval as a line above and below the ring."""
    y = height_of(share)
    top, bottom = min(height_of(high), y - RADIUS), max(height_of(low), y + RADIUS)
    return f"{circle(x, y, RADIUS)}M{x} {top}V{y - RADIUS}m0 {2 * RADIUS}V{bottom}"


def option_lines(
    options: Sequence[DrawnOption], points: Sequence[ObservedPoint], population: Population
) -> list[OptionLine]:
    """Lines often end close together, so each label has a sample of its line, and a leader to it."""
    if not options:
        return []
    xs = [_x(point, population) for point in points]
    label_width = LETTER_WIDTH * max(text_width(each.label) for each in options)
    room = LEADER + SAMPLE + GAP + label_width
    if xs[-1] + room <= WIDTH or xs[0] < WIDTH - xs[-1]:
        end, left = -1, min(xs[-1], WIDTH - room) + LEADER
        sample_x, label_x, leader_x = left, left + SAMPLE + GAP, left - GAP
    else:
        end, left = 0, max(xs[0] - room, 0)
        sample_x = left + label_width + GAP
        label_x, leader_x = left, sample_x + SAMPLE + GAP
    ends = [height_of(each.option.shares[end]) for each in options]
    lines = []
    for each, end_y, y in zip(options, ends, _spread(ends), strict=True):
        line = " ".join(f"{x} {height_of(share)}" for x, share in zip(xs, each.option.shares, strict=True))
        leader = f"M{xs[end]} {end_y} {leader_x} {y}"
        lines.append(OptionLine(each, f"M{line}M{sample_x} {y}h{SAMPLE}", leader, label_x, y + TEXT_DROP))
    return lines


def _spread(wanted: Sequence[int]) -> list[int]:
    """Heights in the same order, clear of each other and on the chart. Those that crowd share the way out evenly."""

    def top_of(crowd: list[int]) -> int:
        span = ROW * (len(crowd) - 1)
        return round(min(max(fmean(crowd) - span / 2, TOP + TEXT_DROP), FLOOR - ROW / 2 - span))

    order = sorted(range(len(wanted)), key=lambda at: wanted[at])
    crowds: list[list[int]] = []
    for at in order:
        crowd = [wanted[at]]
        while crowds and top_of(crowds[-1]) + ROW * len(crowds[-1]) > top_of(crowd):
            crowd = crowds.pop() + crowd
        crowds.append(crowd)
    heights = [top_of(crowd) + ROW * place for crowd in crowds for place in range(len(crowd))]
    return [height for _, height in sorted(zip(order, heights, strict=True))]
