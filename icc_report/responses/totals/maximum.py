"""Infer each item's full mark (its highest possible mark) from the maximum that the file states for the whole test."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from icc_report.core.grid import Array
from icc_report.core.items import Item
from icc_report.core.points import DECIMALS, MARK_ROUNDING
from icc_report.core.responses.exports import Export, ItemColumn
from icc_report.core.responses.layout import Layout
from icc_report.core.responses.source import ResponseSource
from icc_report.responses.layouts.header_maximums import maximum_of_total
from icc_report.responses.layouts.tool_marks import are_free_text
from icc_report.responses.people.person_columns import source_table
from icc_report.responses.totals.check import TotalChecker, TotalMatch
from icc_report.support.errors import quoted, some
from icc_report.support.frozen import EMPTY
from icc_report.support.language import brief
from icc_report.support.questions import Reading
from icc_report.support.tables.cells import ABSENT, Mask

GIVE_FULL_MARKS = "give each item's full mark in a --key file with the columns id and out_of."


class StatedMaximum(NamedTuple):
    """The most that each person could earn on the whole test, and the header of the column that states it."""

    header: str
    values: Array
    weights: Mapping[int, float] = EMPTY  # by column index: how many times its marks count, if not once


def is_right_or_wrong(column: ItemColumn, marks: Array) -> bool:
    """Return whether an item seems to be marked right or wrong, so that its highest mark is its full mark.

    That is so if all its marks above 0 are equal, unless its answers are free text.
    """
    is_an_essay = column.marks is not None and are_free_text(column.answers)
    return len(np.unique(marks[marks > 0])) == 1 and not is_an_essay


def infer_full_marks(
    source: ResponseSource,
    export: Export,
    layout: Layout,
    checker: TotalChecker,
    total_match: TotalMatch,
    chosen: Collection[int],
    known: Mapping[int, Item],
) -> dict[int, float]:
    """Return, by column index, the items' full marks that can be inferred from the maximum for the whole test.

    That maximum comes from a column of a testing tool's file, or from a header such as "Total out of 40". The result is
    empty if no maximum is stated, for a survey, and if a bank with parameters already gives the full marks.
    """
    if export.survey or source.options.kind == "survey" or any(item.parameters for item in known.values()):
        return {}
    if layout.maximum is not None:
        table, rows = source_table(source, export)
        stated = StatedMaximum(table.header[layout.maximum], table[layout.maximum].numbers()[rows])
        parts = [i for i, column in checker.columns.items() if column.marks is not None]
    elif total_match.total is not None and total_match.is_met and _has_exact_weights(total_match):
        total = checker.columns[total_match.total]
        if not (maximum := total.maximum or maximum_of_total(total.header)):
            return {}
        stated = StatedMaximum(total.header, np.full(len(total.cells), maximum), total_match.weights)
        parts = sorted({*chosen, *total_match.counted})
    else:
        return {}
    if source.options.ignores(stated.header) or total_match.keys or not checker.terms.keys() >= set(parts):
        return {}
    marks = {i: checker.marks(i) for i in parts}
    may_be_ratings = layout.maximum is None and not any((each == 0).any() for each in marks.values())
    return {} if may_be_ratings else _full_marks_from(source, export, stated, checker.columns, marks, known)


def _has_exact_weights(total_match: TotalMatch) -> bool:
    """Return whether a total counts each column a whole or half number of times, and none in reverse.

    Other weights, such as 3.33 in a rounded percentage, are too imprecise to give an item's full mark.
    """
    halves = 2 * np.array([*total_match.weights.values()])
    return np.allclose(halves, halves.round()) and not total_match.reversed


def _full_marks_from(
    source: ResponseSource,
    export: Export,
    stated: StatedMaximum,
    columns: Mapping[int, ItemColumn],
    marks: Mapping[int, Array],
    known: Mapping[int, Item],
) -> dict[int, float]:
    """Return, by column index, the items' full marks that can be inferred from the maximum for the whole test.

    `marks` has people's marks in each column that counts towards that maximum. If the highest marks that anyone earned
    add up to the maximum, they are the full marks. If they add up to less, and only one item's full mark is unknown,
    the difference is added to that item's highest mark. In other cases where they add up to less, the user is asked.
    """
    given = {i: _who_was_given(columns[i]) for i in marks}
    shown = {i: full for i in marks if (full := _stated_full_mark(columns[i], known.get(i)))}
    highest = {i: shown.get(i) or float(np.nanmax(marks[i], initial=0)) for i in marks}
    unknown = [i for i in marks if i not in shown and not is_right_or_wrong(columns[i], marks[i])]
    weights = {i: stated.weights.get(i, 1) for i in marks}
    rest = stated.values - sum(weights[i] * highest[i] * given[i] for i in marks)
    is_stated, tolerance = np.isfinite(rest), MARK_ROUNDING * len(marks)
    if len(shown) == len(marks) or not is_stated.any():
        return {}
    person = int(np.nanargmax(rest))
    if rest[person] <= tolerance:
        return {i: highest[i] for i in unknown} if rest[person] >= -tolerance else {}
    if len(unknown) == 1 and not export.spare:
        (only,) = unknown
        if (abs(rest - rest[person] * given[only]) <= tolerance)[is_stated].all():
            return {only: round(highest[only] + float(rest[person]) / weights[only], DECIMALS)}
    doubtful = [columns[i].id for i in unknown or marks.keys() - shown.keys()]
    readings = [
        Reading("The highest marks are the full marks, so ignore this maximum", ("--ignore", stated.header)),
        Reading(f"If nobody earned the full mark on some of {some(doubtful, 12)}, {GIVE_FULL_MARKS}"),
    ]
    if export.spare:
        readings.append(Reading("If a question has not been marked yet, mark it and export the file again."))
    source.ask(
        f"{quoted(stated.header)} says that {brief(stated.values[person])} marks can be earned, but the items' highest "
        f"marks add up to {brief(round(stated.values[person] - rest[person], 2))}.",
        readings=readings,
    )
    return {}


def _who_was_given(column: ItemColumn) -> Mask:
    """Return the people who were given a question, including those whose answer has no mark yet."""
    has_a_cell = ~column.cells.where(ABSENT.__eq__)
    return has_a_cell if column.unmarked is None else has_a_cell | column.unmarked


def _stated_full_mark(column: ItemColumn, item: Item | None) -> float | None:
    """Return the full mark that the file or the key states for a column, if any."""
    if column.maximum or item is None:
        return column.maximum
    return item.out_of or (item.mark_span[1] if item.mark_span else None)
