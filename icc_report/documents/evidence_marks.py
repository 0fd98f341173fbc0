"""Observed shares, in the coordinates of a card's chart."""

from collections.abc import Sequence
from typing import NamedTuple

from icc_report.core.evidence import ObservedPoint, OptionEvidence
from icc_report.core.items import Population
from icc_report.documents.card_curves import circle
from icc_report.documents.card_geometry import FLOOR, LABEL_HEIGHT, TEXT_DROP, TOP, WIDTH, height_of, x_of

RADIUS = 9
EDGE = 14  # a point beyond the axis is drawn this far inside it, so that its ring shows whole
LONGEST_LABEL = 8  # characters
CHARACTER_WIDTH = 28
LABEL_GAP = 18  # from the end of a line


class OptionLine(NamedTuple):
    path: str
    label: str
    x: int
    y: int
    is_key: bool


def _x(point: ObservedPoint, population: Population) -> int:
    z = (point.theta - population.mean) / population.sd
    return min(max(x_of(z), EDGE), WIDTH - EDGE)


def observed_marks(points: Sequence[ObservedPoint], population: Population) -> list[str]:
    """A path for each curve that is drawn: of two categories, only the upper."""
    if not points:
        return []
    categories = len(points[0].observed)
    scores = [1] if categories == 2 else range(categories)
    return ["".join(_mark(point, score, population) for point in points) for score in scores]


def _mark(point: ObservedPoint, score: int, population: Population) -> str:
    """A ring at the observed share, and its interval as a line above and below the ring."""
    x, y = _x(point, population), height_of(point.observed[score])
    top = min(height_of(point.high[score]), y - RADIUS)
    bottom = max(height_of(point.low[score]), y + RADIUS)
    return f"{circle(x, y, RADIUS)}M{x} {top}V{y - RADIUS}m0 {2 * RADIUS}V{bottom}"


def option_lines(
    options: Sequence[OptionEvidence], points: Sequence[ObservedPoint], population: Population
) -> list[OptionLine]:
    """Each option's line, labelled at its right end."""
    if len(points) < 2:
        return []
    xs = [_x(point, population) for point in points]
    heights = _label_heights(options)
    lines = []
    for option in options:
        path = "M" + " ".join(f"{x} {height_of(share)}" for x, share in zip(xs, option.shares, strict=True))
        label = option.label if len(option.label) <= LONGEST_LABEL else option.label[: LONGEST_LABEL - 1] + "…"
        x = min(xs[-1] + LABEL_GAP, WIDTH - CHARACTER_WIDTH * len(label))
        lines.append(OptionLine(path, label, x, heights[option.label], option.is_key))
    return lines


def _label_heights(options: Sequence[OptionEvidence]) -> dict[str, int]:
    """From the lowest up, labels are pushed up until they are clear of each other, but not off the chart."""
    heights = {}
    lowest_free = FLOOR + TEXT_DROP
    for option in sorted(options, key=lambda option: option.shares[-1]):
        y = min(height_of(option.shares[-1]) + TEXT_DROP, lowest_free)
        heights[option.label] = max(y, TOP + TEXT_DROP)
        lowest_free = y - LABEL_HEIGHT
    return heights
