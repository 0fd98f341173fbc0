"""Compute the SVG paths of the small chart on each card, for templates/html/card_chart.html.j2.

A matplotlib figure for each item would take hundreds of times as long.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from icc_report.core.grid import CHART_REACH, Array
from icc_report.core.item_results import ItemAnalysis
from icc_report.core.printing import category_names
from icc_report.documents.cards.geometry import (
    FLOOR,
    LABEL_HEIGHT,
    LABEL_WIDTH,
    STRIP_FLOOR,
    STRIP_HEIGHT,
    TOP,
    WIDTH,
    height_of,
    level_line,
    x_of,
)
from icc_report.irt.batch import NEARLY_ZERO

TOLERANCE = 0.6  # how far a drawn line may depart from its curve, in SVG units
BATCH = 500  # items whose paths are computed together
USUAL_PEAK = 0.9  # this quantile of the items' peaks of information is the top of the information axis
DOT_RADIUS = 11
ARROW_Y = FLOOR + 30
LABEL_MARGIN = 25  # labels keep a 25th of the width from either edge
LABEL_BELOW_FROM = 0.88  # above this probability, a label over the curve would leave the chart
ABOVE_CURVE, BELOW_CURVE = -16, 62  # from a curve to its label's baseline

_cached_str = cache(str)  # the paths have millions of steps, but few different ones


class Drawing(NamedTuple):
    """The SVG paths and labels of one card's chart."""

    curves: list[str]  # one path for a right-or-wrong item, and otherwise one for each category
    labels: list[tuple[str, int, int]]  # score, x, y
    score: str  # the expected score as a share of its maximum; empty if the categories are not ordered
    information: str
    guides: str  # dashed lines at the difficulty and the asymptotes
    marker: str  # a dot at the difficulty, or an arrowhead at the edge beyond which it lies


def circle(x: int, y: int, radius: int) -> str:
    """Return the SVG path of a circle, made of two half circles."""
    arc = f"a{radius} {radius} 0 0 0"
    return f"M{x - radius} {y}{arc} {2 * radius} 0{arc}-{2 * radius} 0"


def _points_needed(heights: Array) -> NDArray[np.bool_]:
    """Return a mask of the points that must be drawn to keep each line within TOLERANCE of its curve.

    A straight line over n steps departs from the curve by n²/8 times the second difference.
    """
    chords_per_step = np.minimum(np.sqrt(abs(np.diff(heights, 2)) / (8 * TOLERANCE)), 1)
    chords_so_far = np.floor(chords_per_step.cumsum(axis=1))
    needed = np.ones(heights.shape, bool)
    needed[:, 1:-1] = np.diff(chords_so_far, prepend=0) > 0
    return needed


def paths(heights: Array) -> Iterator[str]:
    """Yield an SVG path through each row of y values. The points are closer together where the curve bends more."""
    needed = _points_needed(heights)
    # All rows' points are rounded in one array, for speed.
    _, columns = np.nonzero(needed)
    xs = np.linspace(0, WIDTH, heights.shape[1])[columns]
    points = np.column_stack([xs, heights[needed]]).round().astype(int)
    steps = list(map(_cached_str, np.diff(points, axis=0).ravel().tolist()))  # dx, dy, dx, dy…
    start = 0
    for count, first_y in zip(needed.sum(axis=1).tolist(), heights[:, 0].round().tolist(), strict=True):
        moves = " ".join(steps[2 * start : 2 * (start + count - 1)])
        yield f"M0 {first_y:.0f}l" + moves.replace(" -", "-")
        start += count


def probability_paths(curves: Array) -> Iterator[str]:
    """Yield an SVG path for each row of probabilities, scaled to the chart."""
    return paths(FLOOR - (FLOOR - TOP) * curves)


def draw_cards(results: Sequence[ItemAnalysis]) -> Iterator[Drawing]:
    """Yield the drawing of each of a scale's items.

    The items' information curves share one vertical range. An item whose peak is above that range is drawn with a range
    that ends at its own peak.
    """
    peaks = np.array([result.curves.information for result in results]).max(axis=1)
    usual_peak = max(float(np.sort(peaks)[int(USUAL_PEAK * (len(peaks) - 1))]), NEARLY_ZERO)
    axis_maxima = np.maximum(peaks, usual_peak)
    for start in range(0, len(results), BATCH):
        yield from _draw(results[start : start + BATCH], axis_maxima[start : start + BATCH])


def _draw(results: Sequence[ItemAnalysis], axis_maxima: Array) -> Iterator[Drawing]:
    """Yield the drawings of one batch of items. For speed, all the paths of each kind are computed together."""
    all_curves = [result.curves for result in results]
    category_paths = probability_paths(np.vstack([curves.drawn for curves in all_curves]))
    shares = [c.expected_share for c in all_curves if c.maximum > 1 and c.expected_score is not None]
    score_paths = probability_paths(np.vstack(shares)) if shares else iter(())
    information = np.array([curves.information for curves in all_curves])
    information_paths = paths(STRIP_FLOOR - STRIP_HEIGHT * information / axis_maxima[:, None])

    for result, information_path in zip(results, information_paths, strict=True):
        curves = result.curves
        own_paths = [next(category_paths) for _ in range(len(curves.drawn))]
        is_right_or_wrong = curves.maximum == 1
        if curves.expected_score is None:
            score = ""
        elif is_right_or_wrong:
            score = own_paths[0]
        else:
            score = next(score_paths)
        guides, marker = guides_and_marker(result)
        yield Drawing(
            curves=own_paths,
            labels=[] if is_right_or_wrong else _labels(curves.drawn, category_names(result.item, curves.maximum)),
            score=score,
            information=f"{information_path}V{STRIP_FLOOR}H0z",  # closed along the floor, to be filled
            guides=guides,
            marker=marker,
        )


def guides_and_marker(result: ItemAnalysis) -> tuple[str, str]:
    """Return the paths for the fields `guides` and `marker` of an item's Drawing."""
    difficulty_line, marker = _difficulty_line_and_marker(result)
    asymptotes = "".join(level_line(height_of(level)) for level in result.curves.inner_asymptotes)
    return asymptotes + difficulty_line, marker


def _difficulty_line_and_marker(result: ItemAnalysis) -> tuple[str, str]:
    """Return the SVG paths of the vertical line at the item's difficulty, and of the dot or arrowhead that shows it.

    Either path may be "".
    """
    curves, difficulty = result.curves, result.shown_difficulty
    if difficulty is None:
        return "", ""
    if difficulty.standardized > CHART_REACH:
        return "", f"M{WIDTH} {ARROW_Y}l-36-20v40z"
    if difficulty.standardized < -CHART_REACH:
        return "", f"M0 {ARROW_Y}l36-20v40z"
    x = x_of(difficulty.standardized)
    if curves.maximum > 1 or curves.score_at_difficulty is None:
        nearest = round(x / WIDTH * (len(curves.information) - 1))
        return f"M{x} {height_of(curves.probabilities[:, nearest].max())}V{FLOOR}", ""
    y = height_of(curves.score_at_difficulty)
    return f"M{x} {y}V{FLOOR}", circle(x, y, DOT_RADIUS)


def label_points(probabilities: Array) -> Iterator[tuple[int, float]]:
    """Return, for each category, the index and the probability of its curve's highest point away from the edges."""
    margin = probabilities.shape[1] // LABEL_MARGIN
    inner = probabilities[:, margin:-margin]
    return zip((margin + inner.argmax(axis=1)).tolist(), inner.max(axis=1).tolist(), strict=True)


def _labels(probabilities: Array, names: Sequence[str]) -> list[tuple[str, int, int]]:
    """Return each category's label with its position. A label is moved until it overlaps no earlier label."""
    placed: list[tuple[str, int, int]] = []
    for score, (point, probability) in enumerate(label_points(probabilities)):
        goes_below = probability > LABEL_BELOW_FROM
        x = round(point * WIDTH / (probabilities.shape[1] - 1))
        y = height_of(probability) + (BELOW_CURVE if goes_below else ABOVE_CURVE)
        while any(abs(x - left) < LABEL_WIDTH and abs(y - top) < LABEL_HEIGHT for _, left, top in placed):
            y += LABEL_HEIGHT if goes_below else -LABEL_HEIGHT
        placed.append((names[score], x, y))
    return placed
