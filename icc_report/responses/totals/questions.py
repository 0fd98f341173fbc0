"""Asking about a total that contradicts the items as they stand."""

from collections.abc import Sequence

from icc_report.core.responses.exports import Export, ItemColumn
from icc_report.core.responses.source import ResponseSource
from icc_report.responses.totals.check import Finding
from icc_report.support.errors import quoted, some
from icc_report.support.language import brief
from icc_report.support.questions import Reading


def ask_about_the_total(source: ResponseSource, export: Export, finding: Finding, rekeyed: Sequence[str]) -> None:
    """Say how the items differ from the file's own total, and ask which of the two is right."""
    assert finding.check
    name, check = finding.check.column, finding.check
    if rekeyed:
        text, line = f"The total {quoted(name)} follows another key than the file's, for {some(rekeyed)}.", None
        mend = "If the total is right, correct the file's key."
    else:
        direction = "higher" if finding.difference > 0 else "lower"
        text = (
            f"The items do not add up to {quoted(name)} for {check.differing:,} of {check.people:,} people, such as "
            f"this one. The total is typically {direction} by {brief(round(abs(finding.difference), 2))}."
        )
        line = int(export.lines[finding.first_row])
        mend = (
            "If a question is missing, export the file again. If another column is the total, pass --map total=COLUMN."
        )
    readings = [Reading("The items are right, and the total is not theirs alone", ("--ignore", name)), Reading(mend)]
    source.ask(text, line=line, readings=readings)


def ask_about_reversal(source: ResponseSource, finding: Finding, columns: Sequence[ItemColumn]) -> None:
    """Ask about the columns that the total counts the other way round, unless the user has reversed any."""
    if not columns or source.options.reverse:
        return
    assert finding.check
    name, ids = finding.check.column, [column.id for column in columns]
    readings = [
        Reading("Their scores are to be reversed", tuple(word for each in ids for word in ("--reverse", each))),
        Reading("Their scores stay as they are", ("--ignore", name)),
    ]
    source.ask(f"The total {quoted(name)} counts these items the other way round: {some(ids)}.", readings=readings)
