"""Lay out a card's extra charts of proportions against θ: for the item's options, flags and earlier sittings."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from icc_report.core.blocks import Table
from icc_report.core.plugins.hooks import Lines
from icc_report.core.scales import Population
from icc_report.documents.cards.geometry import FLOOR, TEXT_DROP, TOP, WIDTH, height_of, x_of
from icc_report.documents.cards.observed_points import x_within
from icc_report.support.labels import short_labels

LETTER_WIDTH = 28
ROW = 56  # the vertical distance from one label to the next
LEADER, SAMPLE, GAP = 60, 110, 10  # the widths of what lies between a line's end and its label
LONGEST_TABBED = 11  # letters in the first column of the PDF's table that is aligned with tabs
LONGEST_NAME = 12
# Every line has its own dashes, for print without colour. The third colour comes last, as it is near the key's green.
DASHES = [(), (30, 12), (6, 10), (36, 10, 6, 10), (14, 10), (64, 14), (24, 9, 6, 9, 6, 9), (6, 8, 6, 28)]
COLOURS = ["series-1", "series-2", "series-4", "ink", "series-5", "series-6", "note", "series-3"]


class Line(NamedTuple):
    """One line of a panel, with its label and style."""

    shares: Sequence[float]
    label: str
    series: str  # the name of its colour
    dashes: tuple[int, ...]


class PlacedLine(NamedTuple):
    """A line with its SVG path and the position of its label."""

    drawn: Line
    path: str  # with the sample beside its label
    leader: str
    x: int  # where the label starts
    y: int


class Panel(NamedTuple):
    """An extra chart on a card, with a table or a text beside it. If `lines` is empty, no chart is drawn."""

    name: str
    caption: str
    alt: str
    theta: Sequence[float]
    lines: list[PlacedLine]
    table: Table | None = None
    words: str = ""

    @property
    def has_long_rows(self) -> bool:
        """Return whether a row's label is too long for the PDF's fast table, which is aligned with tabs."""
        return self.table is not None and any(text_width(str(row[0])) > LONGEST_TABBED for row in self.table.rows)


def panel_of(given: Lines, name: str, population: Population) -> Panel:
    """Return a Panel that draws a flag's `lines`, such as the two groups' results for a DIF flag."""
    lines = _lines(given.shares)
    drawn = with_end_labels(lines, given.theta, population) if len(given.theta) > 1 else []
    return Panel(name, given.caption, given.caption, given.theta, drawn, words=given.words)


def with_a_legend(
    curves: Mapping[str, Sequence[float]], theta: Sequence[float], population: Population
) -> list[PlacedLine]:
    """Return lines that cross the whole chart, with their labels as a legend in a corner.

    The legend is at the bottom right if the curves are mostly high, and otherwise at the top left.
    """
    lines = _lines(curves)
    xs = [x_of(population.standardized(each)) for each in theta]
    left, top = GAP, TOP + ROW // 2 + GAP
    if fmean(share for line in lines for share in line.shares) > 0.5:
        left = WIDTH - SAMPLE - 2 * GAP - LETTER_WIDTH * max(text_width(line.label) for line in lines)
        top = FLOOR - ROW * len(lines) + GAP
    placed_lines = []
    for row, line in enumerate(lines):
        y = top + ROW * row
        path = f"{_path(line, xs)}M{left} {y}h{SAMPLE}"
        placed_lines.append(PlacedLine(line, path, "", left + SAMPLE + GAP, y + TEXT_DROP))
    return placed_lines


def _path(line: Line, xs: Sequence[int]) -> str:
    return "M" + " ".join(f"{x} {height_of(share)}" for x, share in zip(xs, line.shares, strict=True))


def _lines(curves: Mapping[str, Sequence[float]]) -> list[Line]:
    labels = short_labels(list(curves), LONGEST_NAME)
    return [Line(*styled) for styled in zip(curves.values(), labels, COLOURS, DASHES, strict=False)]


def text_width(text: str) -> int:
    """Return the width of a text in Latin letters. A Chinese or other non-ASCII character counts as two."""
    return sum(1 if letter.isascii() else 2 for letter in text)


def with_end_labels(given: Sequence[Line], theta: Sequence[float], population: Population) -> list[PlacedLine]:
    """Return the lines with a label at one end of each, on the side of the chart that has room.

    Lines often end close together. So each label has a short piece of line in the same style (the sample), and a thin
    line (the leader) that points to the end of its line.
    """
    if not given:
        return []
    xs = [x_within(each, population) for each in theta]
    label_width = LETTER_WIDTH * max(text_width(each.label) for each in given)
    room = LEADER + SAMPLE + GAP + label_width
    if xs[-1] + room <= WIDTH or xs[0] < WIDTH - xs[-1]:
        end, left = -1, min(xs[-1], WIDTH - room) + LEADER
        sample_x, label_x, leader_x = left, left + SAMPLE + GAP, left - GAP
    else:
        end, left = 0, max(xs[0] - room, 0)
        sample_x = left + label_width + GAP
        label_x, leader_x = left, sample_x + SAMPLE + GAP
    ends = [height_of(each.shares[end]) for each in given]
    lines = []
    for each, end_y, y in zip(given, ends, _label_heights(ends), strict=True):
        leader = f"M{xs[end]} {end_y} {leader_x} {y}"
        lines.append(PlacedLine(each, f"{_path(each, xs)}M{sample_x} {y}h{SAMPLE}", leader, label_x, y + TEXT_DROP))
    return lines


def _label_heights(wanted: Sequence[int]) -> list[int]:
    """Return a y for each label, as near to its y in `wanted` as it can be without overlapping or leaving the chart.

    The labels keep their order. Labels that would overlap form a cluster, which is centred on their mean height.
    """

    def top_of(cluster: list[int]) -> int:
        span = ROW * (len(cluster) - 1)
        return round(min(max(fmean(cluster) - span / 2, TOP + TEXT_DROP), FLOOR - ROW / 2 - span))

    order = sorted(range(len(wanted)), key=lambda index: wanted[index])
    clusters: list[list[int]] = []
    for index in order:
        cluster = [wanted[index]]
        while clusters and top_of(clusters[-1]) + ROW * len(clusters[-1]) > top_of(cluster):
            cluster = clusters.pop() + cluster
        clusters.append(cluster)
    heights = [top_of(cluster) + ROW * row for cluster in clusters for row in range(len(cluster))]
    return [height for _, height in sorted(zip(order, heights, strict=True))]
