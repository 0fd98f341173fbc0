"""Ask the user about a file's column of totals, if it disagrees with the marks in the item columns."""

from collections.abc import Sequence

from icc_report.core.responses.exports import Export, ItemColumn
from icc_report.core.responses.source import ResponseSource
from icc_report.responses.totals.check import TotalMatch
from icc_report.support.errors import quoted, some
from icc_report.support.language import brief
from icc_report.support.questions import Reading


def ask_about_the_total(
    source: ResponseSource, export: Export, total_match: TotalMatch, rekeyed: Sequence[str]
) -> None:
    """Tell the user how the items differ from the file's total, and ask which is right.

    `rekeyed` holds the ids of any items for which the total implies a different key from the file's.
    """
    assert total_match.check
    name, check = total_match.check.column, total_match.check
    if rekeyed:
        text = (
            f"The total {quoted(name)} was calculated with a different key from the one in the file, for "
            f"{some(rekeyed)}."
        )
        line = None
        advice = "If the total is right, correct the key in the file."
    else:
        direction = "higher" if total_match.difference > 0 else "lower"
        text = (
            f"The items do not add up to {quoted(name)} for {check.differing:,} of {check.people:,} people, such as "
            f"the person on this line. The total is typically {direction} by "
            f"{brief(round(abs(total_match.difference), 2))}."
        )
        line = int(export.lines[total_match.first_row])
        advice = (
            "If a question is missing, export the file again. If another column is the total, pass --map total=COLUMN."
        )
    readings = [Reading("The items are right, so ignore this total", ("--ignore", name)), Reading(advice)]
    source.ask(text, line=line, readings=readings)


def ask_about_reversal(source: ResponseSource, total_match: TotalMatch, columns: Sequence[ItemColumn]) -> None:
    """Ask the user about columns that the total counts in reverse, unless --reverse was given."""
    if not columns or source.options.reverse:
        return
    assert total_match.check
    name, ids = total_match.check.column, [column.id for column in columns]
    readings = [
        Reading("Reverse these items, as the total does", tuple(word for each in ids for word in ("--reverse", each))),
        Reading("Keep these items as they are, and ignore the total", ("--ignore", name)),
    ]
    source.ask(f"The total {quoted(name)} treats these items as reverse-scored: {some(ids)}.", readings=readings)
