"""Convert the cells of columns that are not marked by a key into numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from icc_report.core.grid import Array
from icc_report.core.keys import normalize_answer
from icc_report.responses.marking.context import ChosenItem, MarkingContext
from icc_report.responses.marking.rating_scales import number_in
from icc_report.responses.marking.rating_words import option_codes
from icc_report.responses.values import is_blank, may_be_quoted, quote_unless_private, score_of
from icc_report.support import limits
from icc_report.support.questions import Reading
from icc_report.support.tables.cells import ABSENT, Cells
from icc_report.support.text import THOUSANDS, to_number

HIGHEST_RATING = 10
MOST_CELLS_TO_ASK = 10  # the most invalid cells or outliers that are asked about at once


@dataclass(frozen=True)
class NumberColumn:
    """An item's column with its cells converted to numbers, before its range is known."""

    chosen: ChosenItem
    values: dict[str, float]  # the number for each cell text that is a score
    blanks: list[str]  # the cell texts that are blank, such as "" and NA
    stated: tuple[float, float] | None  # the lowest and highest code, where options or labels list them

    @property
    def cells(self) -> Cells:
        return self.chosen.column.cells

    @property
    def id(self) -> str:
        return self.chosen.item.id

    @property
    def has_marks(self) -> bool:
        """Whether the numbers are known to be marks, because they come from the `marks` of the `ItemColumn`.

        An example is a testing tool's column of points.
        """
        return self.chosen.column.marks is not None

    @property
    def is_unexplained(self) -> bool:
        """Whether it is still unknown if the column's numbers are marks, ratings or the numbers of chosen options.

        For example, a plain column of 1, 2, 3 and 4 could be any of these. The result is False if the numbers are known
        to be marks (`has_marks`), or if the item has a list of options that gives their range (`stated`).
        """
        return not self.has_marks and not self.stated

    @cached_property
    def counts(self) -> dict[float, int]:
        """The number of people with each value, in ascending order of value."""
        counts = dict.fromkeys(sorted(set(self.values.values())), 0)
        for text, value in self.values.items():
            counts[value] += self.cells.counts[text]
        return counts

    def array(self) -> Array:
        """Return each person's number, or NaN if they have none."""
        return self.cells.each(self.values.get)

    def text_of(self, value: float) -> str:
        """Return a value as it is written in the file."""
        return next(text for text, own in self.values.items() if own == value)

    def without(self, codes: set[float]) -> "NumberColumn":
        """Return the column with these values treated as not given."""
        kept = {text: value for text, value in self.values.items() if value not in codes}
        return NumberColumn(self.chosen, kept, self.blanks, self.stated)


def as_numbers(context: MarkingContext, chosen: ChosenItem, invalid_cells: dict[str, list[ChosenItem]]) -> NumberColumn:
    """Return an item's column with its cells converted to numbers.

    A text that is neither a number nor a blank is recorded in `invalid_cells`, which maps it to the items that have it.
    """
    codes = option_codes(context, chosen) if chosen.column.marks is None else {}
    values, blanks = {}, []
    for text in chosen.column.cells.counts:
        if text == ABSENT or normalize_answer(text) in context.missing:
            continue
        value = codes[normalize_answer(text)] if normalize_answer(text) in codes else score_of(text)
        if value is None and chosen.column.marks is None:
            value = number_in(text)  # as on a scale where only the end points have words
        if value is not None and abs(value) <= limits.MAGNITUDE and not THOUSANDS.fullmatch(text):
            values[text] = float(np.round(value, 6)) + 0  # adding 0 makes 0.0 of -0.0
        elif is_blank(text):
            blanks.append(text)
        else:
            invalid_cells.setdefault(text, []).append(chosen)
    return NumberColumn(chosen, values, blanks, _stated_range(chosen, codes))


def _stated_range(chosen: ChosenItem, codes: dict[str, float]) -> tuple[float, float] | None:
    """Return the lowest and the highest number of an item's options, such as (1, 5) for a five-point rating.

    Return None if the item has a right answer, or if its options have no numbers.
    """
    listed: list[float | None] = [*codes.values()] or [to_number(label) for label in chosen.item.options]
    numbers = [number for number in listed if number is not None]
    return (min(numbers), max(numbers)) if len(numbers) == len(listed) > 1 and not chosen.item.key else None


def ask_about_invalid_cells(context: MarkingContext, invalid_cells: dict[str, list[ChosenItem]]) -> None:
    """Ask the user about the first few texts that stand where a score was expected."""
    for text, items in list(invalid_cells.items())[:MOST_CELLS_TO_ASK]:
        cells = items[0].column.cells
        line, count = context.line_of(cells, text), sum(each.column.cells.counts[text] for each in items)
        found = f"item {items[0].item.id} has {quote_unless_private(text, count)}, which is not a score."
        readings = [Reading("It means no answer", ("--missing", text))] if may_be_quoted(text, count) else []
        lines = context.export.lines[np.any([each.column.cells.where(text.__eq__) for each in items], axis=0)]
        if len(lines) <= MOST_CELLS_TO_ASK:
            readings.append(Reading("Leave out every row that has it", ("--row", f"skip={','.join(map(str, lines))}")))
        readings.append(
            Reading(
                "If it is a mistake, correct the cell or empty it. If it is a chosen option, give the right answers "
                "with --key FILE."
            )
        )
        context.source.ask(found, line=line, readings=readings)


def pooled_values(columns: Sequence[NumberColumn]) -> list[float]:
    """Return the distinct values of all the columns, in ascending order."""
    return sorted({value for column in columns for value in column.counts})


def are_codes(values: Sequence[float], highest: int) -> bool:
    """Return whether there are several values, and all are whole numbers from 1 to `highest`.

    The values must be in ascending order.
    """
    return len(values) > 1 and values[0] >= 1 and values[-1] <= highest and all(value % 1 == 0 for value in values)
