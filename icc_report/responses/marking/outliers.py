"""Find scores that are far outside the rest of their column, such as 11 typed for 1."""

from collections.abc import Sequence
from statistics import median

from icc_report.core.keys import normalize_answer
from icc_report.responses.marking.context import MarkingContext
from icc_report.responses.marking.missing_codes import is_within_stated_range
from icc_report.responses.marking.number_columns import MOST_CELLS_TO_ASK, NumberColumn
from icc_report.support.errors import quoted
from icc_report.support.questions import Reading

SMALLEST_GAP = 4  # marks
RARE = 0.02  # outliers fill at most this share of a column's cells, or two cells if that is more
FEWEST_OTHERS = 5  # the ordinary cells that are needed to show what is usual


def without_outliers(context: MarkingContext, columns: Sequence[NumberColumn]) -> list[NumberColumn]:
    """Ask the user about outlying scores, and return the columns without them."""
    usual_highest = median([max(column.counts) for column in columns if column.counts] or [0])
    found = [
        {value for value in _outliers(column, usual_highest) if not _is_real(context, column, value)}
        for column in columns
    ]
    cells = [(column, value) for column, values in zip(columns, found, strict=True) for value in sorted(values)]
    for column, value in cells[:MOST_CELLS_TO_ASK]:
        _ask(context, column, value)
    return [column.without(values) if values else column for column, values in zip(columns, found, strict=True)]


def _outliers(column: NumberColumn, usual_highest: float) -> list[float]:
    """Return a column's rare values that are far larger than its other values, such as 11 among 0, 1 and 2.

    Ignoring signs, such a value is over twice the largest of the others, and at least 4 more. It must also exceed
    `usual_highest`, the median of all the items' highest values.
    """
    values, everyone = sorted(column.counts, key=abs), sum(column.counts.values())
    others, size = 0, max(column.chosen.column.maximum or 0, 1)
    for i, value in enumerate(values):
        is_rare = others >= FEWEST_OTHERS and everyone - others <= max(RARE * everyone, 2)
        if is_rare and abs(value) > max(2 * size, usual_highest) and abs(value) >= size + SMALLEST_GAP:
            return values[i:]
        others, size = others + column.counts[value], max(size, abs(value))
    return []


def _is_real(context: MarkingContext, column: NumberColumn, value: float) -> bool:
    """Return whether an outlying score is to be trusted.

    It is trusted if --valid names it, if it is within the item's stated range, or if it is a tool's mark for an item
    without a stated maximum.
    """
    is_valid = bool(context.valid & {normalize_answer(f"{value:g}"), normalize_answer(column.text_of(value))})
    return is_valid or is_within_stated_range(column, value) or (column.has_marks and not column.chosen.column.maximum)


def _ask(context: MarkingContext, column: NumberColumn, value: float) -> None:
    """Ask the user whether an outlying value is a real score."""
    text = column.text_of(value)
    readings = [
        Reading("It is a real score", ("--valid", text)),
        Reading("It means no answer", ("--missing", text)),
        Reading("If it is a typing mistake, correct the cell."),
    ]
    found = f"item {column.id} has {quoted(text)}, which is far outside its other scores."
    context.source.ask(found, line=context.line_of(column.cells, text), readings=readings)
