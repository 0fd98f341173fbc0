"""The small chart on each card, as coordinates for the SVG in templates/html/card.html.j2.

A matplotlib figure for each item would take hundreds of times as long.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from icc_report.core.grid import CHART_REACH, Array
from icc_report.core.results import ItemAnalysis

WIDTH = 1400
TOP, FLOOR = 20, 540  # of the probability panel
STRIP_HEIGHT, STRIP_FLOOR = 130, 730  # of the information below it
TOLERANCE = 0.6  # how far a drawn line may stray from its curve
LABEL_WIDTH, LABEL_HEIGHT = 70, 48


class Drawing(NamedTuple):
    curves: list[str]  # the upper category's path, or one for each of several categories
    labels: list[tuple[int, int, int]]  # score, x, y
    score: str  # the expected score as a share of its maximum; empty if the categories are not ordered
    information: str
    guides: str  # dashed lines at the difficulty and the asymptotes
    marker: str  # a dot at the difficulty, or an arrowhead at the edge beyond which it lies


def height_of(probability: float) -> int:
    return round(FLOOR - (FLOOR - TOP) * probability)


def paths(heights: Array) -> Iterator[str]:
    """A path through each row of y values, with its points spaced by how much it bends."""
    bend = np.minimum(np.sqrt(abs(np.diff(heights, 2)) / (8 * TOLERANCE)), 1)
    keep = np.ones(heights.shape, bool)
    keep[:, 1:-1] = np.diff(np.floor(bend.cumsum(axis=1)), prepend=0) > 0
    xs = np.linspace(0, WIDTH, heights.shape[1])[np.nonzero(keep)[1]]
    points = np.column_stack([xs, heights[keep]]).round().astype(int)
    steps = np.diff(points, axis=0).ravel().tolist()
    start = 0
    for count, first in zip(keep.sum(axis=1).tolist(), heights[:, 0].round().tolist(), strict=True):
        moves = " ".join(map(str, steps[2 * start : 2 * (start + count - 1)]))
        yield f"M0 {first:.0f}l" + moves.replace(" -", "-")
        start += count


def probability_paths(curves: Array) -> Iterator[str]:
    return paths(FLOOR - (FLOOR - TOP) * curves)


def draw_cards(results: Sequence[ItemAnalysis]) -> Iterator[Drawing]:
    """The drawings of one scale's items. They share an information axis, unless one is too tall for it."""
    peaks = np.array([result.curves.information.max() for result in results])
    usual_peak = max(float(np.sort(peaks)[int(0.9 * (len(peaks) - 1))]), 1e-300)
    for start in range(0, len(results), 500):
        yield from _draw(results[start : start + 500], np.maximum(peaks[start : start + 500], usual_peak))


def _draw(results: Sequence[ItemAnalysis], tops: Array) -> Iterator[Drawing]:
    all_curves = [result.curves for result in results]
    shown = [curves.drawn for curves in all_curves]
    scores = [c.expected_score / c.maximum for c in all_curves if c.maximum > 1 and c.expected_score is not None]
    lines = probability_paths(np.vstack(shown))
    score_lines = probability_paths(np.vstack(scores)) if scores else iter(())
    strips = paths(STRIP_FLOOR - STRIP_HEIGHT * np.array([c.information for c in all_curves]) / tops[:, None])
    for result, probabilities, strip in zip(results, shown, strips, strict=True):
        own = [next(lines) for _ in range(len(probabilities))]
        score = "" if result.curves.expected_score is None else own[0] if len(own) == 1 else next(score_lines)
        labels = _labels(probabilities) if len(own) > 1 else []
        yield Drawing(own, labels, score, f"{strip}V{STRIP_FLOOR}H0z", *_guides(result))


def _guides(result: ItemAnalysis) -> tuple[str, str]:
    curves, difficulty = result.curves, result.traits.difficulty
    guides = "".join(f"M0 {height_of(level)}H{WIDTH}" for level in curves.inner_asymptotes)
    if difficulty is None:
        return guides, ""
    if abs(difficulty.standardized) > CHART_REACH:
        return guides, f"M{WIDTH} 570l-36-20v40z" if difficulty.standardized > 0 else "M0 570l36-20v40z"
    x = round((difficulty.standardized / CHART_REACH + 1) * WIDTH / 2)
    if curves.maximum > 1 or curves.score_at_difficulty is None:
        nearest = round(x / WIDTH * (len(curves.information) - 1))
        return f"{guides}M{x} {height_of(curves.probabilities[:, nearest].max())}V{FLOOR}", ""
    y = height_of(curves.score_at_difficulty)
    return f"{guides}M{x} {y}V{FLOOR}", f"M{x - 11} {y}a11 11 0 0 0 22 0a11 11 0 0 0-22 0"


def label_points(probabilities: Array) -> Iterator[tuple[int, float]]:
    """For each category, the index and height of the point that its label belongs to."""
    margin = probabilities.shape[1] // 25
    for curve in probabilities[:, margin:-margin]:
        yield margin + int(curve.argmax()), float(curve.max())


def _labels(probabilities: Array) -> list[tuple[int, int, int]]:
    placed: list[tuple[int, int, int]] = []
    for score, (point, height) in enumerate(label_points(probabilities)):
        x = round(point * WIDTH / (probabilities.shape[1] - 1))
        y = height_of(height) + (62 if height > 0.88 else -16)
        while any(abs(x - left) < LABEL_WIDTH and abs(y - top) < LABEL_HEIGHT for _, left, top in placed):
            y += LABEL_HEIGHT if height > 0.88 else -LABEL_HEIGHT
        placed.append((score, x, y))
    return placed
