"""Define the dimensions of a card's chart, in SVG units, where y grows downwards.

The chart of probabilities is on top. Below it is "the strip", a low chart of the item's information. A "floor" is the y
of zero in either chart. Templates know this module as `geometry`.
"""

from functools import lru_cache
from typing import NamedTuple

from icc_report.core.grid import CHART_REACH
from icc_report.core.scales import Population

WIDTH = 1400
TOP, FLOOR = 20, 540  # of the probability panel
STRIP_HEIGHT, STRIP_FLOOR = 130, 730
PADDING = 20  # below a floor, so that a thick line on it is not cut
TICK_LENGTH = 14
LABEL_WIDTH, LABEL_HEIGHT = 70, 48
TEXT_DROP = 14  # from the middle of a label to its baseline


def height_of(probability: float) -> int:
    """Return the y coordinate of a probability."""
    return round(FLOOR - (FLOOR - TOP) * probability)


def x_of(z: float) -> int:
    """Return the x coordinate of the θ that lies `z` SDs from the population's mean."""
    return round((z / CHART_REACH + 1) * WIDTH / 2)


def level_line(y: int) -> str:
    """Return the path of a horizontal line across the chart."""
    return f"M0 {y}H{WIDTH}"


class Ticks(NamedTuple):
    """The ticks on the θ axis, which are at round values. They are evenly spaced, but may start anywhere."""

    labels: list[str]
    xs: list[int]
    path: str  # of the small lines under the strip
    spacing: float
    are_usual: bool  # whether they are at −3, −2, … 3 SDs from the mean, as the style sheets assume


@lru_cache
def ticks_of(population: Population) -> Ticks:
    """Return the ticks for a population's θ axis."""
    xs = [x_of(population.standardized(theta)) for theta in population.ticks]
    spacing = (xs[-1] - xs[0]) / (len(xs) - 1)
    return Ticks(population.tick_labels, xs, _ticks_path(xs), spacing, xs == [x_of(z) for z in range(-3, 4)])


def _ticks_path(xs: list[int]) -> str:
    """Return the path of the ticks. They are drawn downwards and upwards in turn, which gives the shortest path."""
    path = f"M{xs[0]} {STRIP_FLOOR}v{TICK_LENGTH}"
    for tick in range(1, len(xs)):
        path += f"m{xs[tick] - xs[tick - 1]} 0v{-TICK_LENGTH if tick % 2 else TICK_LENGTH}"
    return path


def _view_box(bottom: int, left: int = 0, top: int = 0, right: int = 0) -> str:
    """Return the SVG viewBox that shows the chart down to `bottom`, with margins for labels."""
    return f"{-left} {-top} {left + WIDTH + right} {top + bottom}"


USUAL_TICKS = ticks_of(Population())
GRID_LINES = "".join(level_line(height_of(probability)) for probability in (1, 0.75, 0.5, 0.25))
PANEL_BASELINE = level_line(FLOOR)
BASELINES = PANEL_BASELINE + level_line(STRIP_FLOOR)

LABELS_X = -24  # the right edge of the labels beside the chart
PROBABILITY_LABELS = [(f"{probability:g}", height_of(probability) + TEXT_DROP) for probability in (1, 0.5, 0)]
STRIP_LABEL_Y = STRIP_FLOOR - 40
PANEL_TICKS_Y, OVERLAY_TICKS_Y, STRIP_TICKS_Y = FLOOR + 64, FLOOR + 70, STRIP_FLOOR + 68
SHORT_TICKS_Y, SHORT_LETTERS = FLOOR + 104, 82  # a short card's chart is smaller, so its letters are larger

# A "panel" is the probability panel without the strip. The labels of a "bare" chart are HTML around the SVG, and
# those of a "file" are inside the SVG.
VIEW_BOXES = {
    "bare card": _view_box(STRIP_FLOOR + PADDING),
    "bare panel": _view_box(FLOOR + PADDING),
    "screen card": _view_box(STRIP_FLOOR + PADDING, left=200, top=10),
    "screen panel": _view_box(PANEL_TICKS_Y + 16, left=200, top=10),
    "short card": _view_box(SHORT_TICKS_Y + 22, left=160, top=30, right=20),
    "overlay": _view_box(OVERLAY_TICKS_Y + 20, left=130, top=10, right=20),
    "card file": _view_box(STRIP_TICKS_Y + 27, left=130, top=25, right=30),
    "panel file": _view_box(PANEL_TICKS_Y + 31, left=130, top=25, right=30),
}
