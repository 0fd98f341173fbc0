"""Observed shares, in the coordinates of a card's chart."""

from collections.abc import Sequence
from typing import NamedTuple

from icc_report.core.evidence import ObservedPoint, OptionEvidence
from icc_report.core.grid import CHART_REACH
from icc_report.core.items import Population
from icc_report.documents.card_curves import LABEL_HEIGHT, WIDTH, height_of

RADIUS = 9


class OptionLine(NamedTuple):
    path: str
    label: str
    x: int
    y: int
    is_key: bool


def _x(point: ObservedPoint, population: Population) -> int:
    z = (point.theta - population.mean) / population.sd
    return round(min(max(z / CHART_REACH + 1, 0.02), 1.98) * WIDTH / 2)


def observed_marks(points: Sequence[ObservedPoint], population: Population) -> list[str]:
    def mark(point: ObservedPoint, k: int) -> str:
        x, (y, low, high) = _x(point, population), (height_of(s[k]) for s in (point.observed, point.low, point.high))
        ring = f"M{x - RADIUS} {y}a{RADIUS} {RADIUS} 0 0 0 {2 * RADIUS} 0a{RADIUS} {RADIUS} 0 0 0-{2 * RADIUS} 0"
        return f"{ring}M{x} {min(high, y - RADIUS)}V{y - RADIUS}m0 {2 * RADIUS}V{max(low, y + RADIUS)}"

    categories = len(points[0].observed) if points else 0
    return ["".join(mark(point, k) for point in points) for k in range(categories == 2, categories)]


def option_lines(
    options: Sequence[OptionEvidence], points: Sequence[ObservedPoint], population: Population
) -> list[OptionLine]:
    """Each option's line, labelled at its right end. Labels are pushed up until they are clear of each other."""
    if len(points) < 2:
        return []
    xs = [_x(point, population) for point in points]
    heights, floor = {}, height_of(0) + 14 + LABEL_HEIGHT
    for option in sorted(options, key=lambda option: option.shares[-1]):
        floor = heights[option.label] = min(height_of(option.shares[-1]) + 14, floor - LABEL_HEIGHT)
    return [
        OptionLine(
            "M" + " ".join(f"{x} {height_of(share)}" for x, share in zip(xs, option.shares, strict=True)),
            option.label if len(option.label) <= 8 else option.label[:7] + "…",
            min(xs[-1] + 18, WIDTH - 28 * min(len(option.label), 8)),
            max(heights[option.label], 34),
            option.is_key,
        )
        for option in options
    ]
