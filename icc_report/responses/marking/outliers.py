"""Find scores that are far outside the rest of their column, such as 11 typed for 1."""

from collections.abc import Sequence
from statistics import median

from icc_report.core.keys import normalize_answer
from icc_report.responses.marking.context import Context
from icc_report.responses.marking.missing_codes import admits
from icc_report.responses.marking.numbers import MOST_STRAYS, Numbers
from icc_report.support.errors import quoted
from icc_report.support.questions import Reading

SMALLEST_GAP = 4  # marks
RARE = 0.02  # the share of a column's cells that can be outliers. Two cells always can
FEWEST_OTHERS = 5  # the ordinary cells that are needed to show what is usual


def without_outliers(context: Context, columns: Sequence[Numbers]) -> list[Numbers]:
    """Ask the user about outlying scores, and return the columns without them."""
    usual_top = median([max(column.counts) for column in columns if column.counts] or [0])
    found = [
        {value for value in _far_out(column, usual_top) if not _is_real(context, column, value)} for column in columns
    ]
    cells = [(column, value) for column, values in zip(columns, found, strict=True) for value in sorted(values)]
    for column, value in cells[:MOST_STRAYS]:
        _ask(context, column, value)
    return [column.without(values) if values else column for column, values in zip(columns, found, strict=True)]


def _far_out(column: Numbers, usual_top: float) -> list[float]:
    """Return the rare values that are over twice as large as the column's others, and above most items' maximum."""
    values, everyone = sorted(column.counts, key=abs), sum(column.counts.values())
    others, size = 0, max(column.chosen.column.maximum or 0, 1)
    for at, value in enumerate(values):
        is_rare = others >= FEWEST_OTHERS and everyone - others <= max(RARE * everyone, 2)
        if is_rare and abs(value) > max(2 * size, usual_top) and abs(value) >= size + SMALLEST_GAP:
            return values[at:]
        others, size = others + column.counts[value], max(size, abs(value))
    return []


def _is_real(context: Context, column: Numbers, value: float) -> bool:
    """Return whether an outlying score is to be trusted.

    It is trusted if --valid names it, if it is within the item's stated range, or if it is a tool's mark for an item
    without a stated maximum.
    """
    is_valid = bool(context.valid & {normalize_answer(f"{value:g}"), normalize_answer(column.text_of(value))})
    return is_valid or admits(column, value) or (column.has_marks and not column.chosen.column.maximum)


def _ask(context: Context, column: Numbers, value: float) -> None:
    text = column.text_of(value)
    readings = [
        Reading("It is a real score", ("--valid", text)),
        Reading("It means no answer", ("--missing", text)),
        Reading("If it is a typing mistake, correct the cell."),
    ]
    found = f"item {column.id} has {quoted(text)}, which is far outside its other scores."
    context.source.ask(found, line=context.line_of(column.cells, text), readings=readings)
