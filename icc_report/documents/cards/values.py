"""Compute the numbers that go with a card's chart: its ticks, its table, and the values shown at the mouse pointer."""

from typing import Any, NamedTuple

import numpy as np

from icc_report.core import printing
from icc_report.core.grid import PER_SD, Array
from icc_report.core.item_results import ItemAnalysis
from icc_report.core.scale_results import ScaleAnalysis
from icc_report.documents.cards.geometry import WIDTH, Ticks, ticks_of
from icc_report.support.language import ROUND_UP_FACTOR, _

POINTER = slice(None, None, PER_SD // 4)  # the chart's points at which values show under the pointer

# The PDF's figure in mm, as style/print.css sets it.
CHART_LEFT, CHART_WIDTH = 7.6, 70
DIGIT_WIDTH, LETTER_WIDTH, LABEL_GAP = 1.57, 1.4, 1.3
TAB_PIXEL = 1.01 * 25.4 / 96  # WeasyPrint draws a tab a little wider than it is set
VALUE_LENGTH = 4  # characters, of which one is a narrow decimal point


class TabStops(NamedTuple):
    """The positions of the columns of a card's table in the PDF, in mm."""

    first: float
    spacing: int  # in pixels, since WeasyPrint would drop a fraction of one
    label_room: float  # the room before the first column. A long label reaches into the page's margin
    length: int  # of a cell, in characters


class CardValues(NamedTuple):
    """The ticks and the table of one card's chart, and the values that are shown at the mouse pointer."""

    ticks: Ticks
    table: list[tuple[str, list[str]]]  # a label and a value at each tick
    information_label: str
    pointer: str

    @property
    def column_shifts(self) -> tuple[float, float]:
        """Return how far the table's equal columns must move to lie under the ticks, in percent of a column.

        The first number is the shift of the first column. The second is the further shift of each next column.
        """
        column = WIDTH / len(self.ticks.xs)
        return round(100 * self.ticks.xs[0] / column - 50, 1), round(100 * self.ticks.spacing / column - 100, 1)

    @property
    def tab_stops(self) -> TabStops | None:
        """Return the positions of the table's columns in the PDF, or None if the style sheet's defaults fit."""
        length = max(VALUE_LENGTH, *map(len, self.ticks.labels))
        xs, unit = self.ticks.xs, CHART_WIDTH / WIDTH
        spacing = round(unit * self.ticks.spacing / TAB_PIXEL)
        # Measured from the middle, so that the two ends share the error of that rounding.
        first_middle = CHART_LEFT + (unit * (xs[0] + xs[-1]) - TAB_PIXEL * spacing * (len(xs) - 1)) / 2
        first = first_middle - DIGIT_WIDTH * (length - 0.5) / 2
        label_room = LETTER_WIDTH * max(len(label) for label, _cells in self.table) + LABEL_GAP
        if self.ticks.are_usual and length == VALUE_LENGTH and label_room <= first:
            return None
        return TabStops(round(first, 2), spacing, round(max(first, label_room), 2), length)


def card_values(result: ItemAnalysis) -> CardValues:
    """Return the numbers that go with an item's chart."""
    curves, population = result.curves, result.scale.population
    assert curves.at_ticks is not None
    unit = printing.information_unit(population)
    top = curves.maximum
    labels = ["P"] if top == 1 else [f"P({name})" for name in printing.category_names(result.item, top)]
    labels.append(printing.information_label("I", population) if population.magnitude else _("Info"))
    *probabilities, information = curves.at_ticks[-len(labels) :].tolist()
    rows = [list(map(printing.compact, row)) for row in [*probabilities, [value * unit for value in information]]]
    pointed = np.concatenate([curves.drawn[:, POINTER], curves.information[None, POINTER] * unit])
    ticks = ticks_of(population)
    return CardValues(
        ticks=ticks,
        table=[("θ", ticks.labels), *zip(labels, rows, strict=True)],
        information_label=_("Info"),
        pointer=str(hundredths(pointed)).replace(" ", ""),
    )


def hundredths(values: Array) -> list[Any]:
    """Return the values times 100, rounded to whole numbers, as nested lists: 0.734 becomes 73."""
    whole: list[Any] = np.rint(values * 100 * ROUND_UP_FACTOR).astype(int).tolist()
    return whole


def pointer_thetas(scale: ScaleAnalysis) -> list[str]:
    """Return, as text, each θ at which a chart shows its values when the mouse pointer is there."""
    return list(map(scale.scale.population.show, scale.theta[POINTER]))
