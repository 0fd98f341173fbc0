"""Choose the item columns when the user has not named them.

If some columns add up to a column of totals, they are the items. Otherwise the headers and the cells are used.
"""

import re
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from icc_report.core.responses.exports import Export, ItemColumn
from icc_report.core.responses.options import matches
from icc_report.core.responses.source import ResponseSource
from icc_report.responses.columns.item_columns import (
    ColumnClasses,
    Profiles,
    classify_columns,
    header_pattern,
)
from icc_report.responses.columns.profiles import usual_profile
from icc_report.responses.layouts.orientation import ask_what_a_row_is
from icc_report.responses.totals.check import TotalChecker, TotalMatch
from icc_report.support.errors import quoted, some
from icc_report.support.questions import Reading


def infer_items(
    source: ResponseSource,
    export: Export,
    checker: TotalChecker,
    total_match: TotalMatch,
    profiles: Profiles,
    totals: Collection[int],
    stated: Collection[int],
) -> list[int]:
    """Return the indices of the item columns among `profiles`, and ask the user about uncertain columns.

    `totals` are the columns with a header such as Total. `stated` are columns that a key or the anchors make items.
    """
    columns = checker.columns
    profiles = {i: each for i, each in profiles.items() if i not in total_match.sums and i != total_match.total}
    by_rule = classify_columns(columns, profiles, export.survey and source.options.kind != "test")
    if total_match.is_met:
        if "total" in source.options.columns:
            total_match = total_match._replace(sums={})  # the user named the total, so other sums add no items
        counted = _columns_in_total(checker, total_match, profiles, by_rule)
        if total_match.total in totals:
            return sorted(counted)
        if not totals and not _may_be_a_subtotal(checker, total_match, profiles, by_rule, counted):
            assert total_match.total is not None
            if omitted := _omitted_columns(checker, total_match.total, profiles, by_rule, counted):
                _ask_if_items(source, columns, sorted(counted), omitted, sorted(profiles.keys() - {*counted, *omitted}))
            return sorted(counted)
    if not by_rule.patterns and export.table is not None and export.headed:
        ask_what_a_row_is(source, export.table)
    items, uncertain = by_rule.items, by_rule.uncertain
    total = total_match.total
    if total is not None and total_match.is_met and header_pattern(columns[total].id) in by_rule.patterns:
        # The sum has a header like those of the items, so the headers cannot show which columns are items.
        items, uncertain = [i for i in items if i in counted], sorted({*items, *uncertain} - counted)
    items, uncertain = sorted({*items, *stated}), [i for i in uncertain if i not in stated]
    if uncertain:
        _ask_if_items(source, columns, items, uncertain, [i for i in profiles if i not in {*items, *uncertain}])
    return items or uncertain


def _columns_in_total(
    checker: TotalChecker, total_match: TotalMatch, profiles: Profiles, by_rule: ColumnClasses
) -> set[int]:
    """Return the indices of the columns that are items, judging by the file's column of totals.

    These are the columns that add up to the totals, and columns with similar cells that add up to another sum, such as
    a second scale. Columns with similar headers that are empty or all 0 are included too, because no sum can show
    whether they count.
    """
    counted = set(total_match.counted & profiles.keys())
    if not counted:
        return counted
    usual = usual_profile([profiles[i] for i in counted])
    for parts in total_match.sums.values():
        if all(i in counted or (i in profiles and profiles[i].fits(usual)) for i in parts):
            counted |= set(parts) & profiles.keys()
    patterns = {header_pattern(checker.columns[i].id) for i in counted}
    unseen = [i for i in by_rule.items if i not in checker.values or not np.nan_to_num(checker.values[i]).any()]
    unseen = [i for i in unseen if profiles[i].kind in (usual.kind, "empty")]
    return counted | {i for i in unseen if header_pattern(checker.columns[i].id) in patterns - {""}}


def _may_be_a_subtotal(
    checker: TotalChecker, total_match: TotalMatch, profiles: Profiles, by_rule: ColumnClasses, counted: Collection[int]
) -> bool:
    """Return whether a sum that has no header such as Total may cover only some of the items."""
    assert total_match.total is not None
    if not counted:
        return True
    columns = checker.columns
    of_a_family = {i for i in by_rule.items if header_pattern(columns[i].id) in by_rule.patterns}
    splits_a_family = len(of_a_family & set(counted)) > len(counted) / 2 and not of_a_family <= set(counted)
    if splits_a_family and header_pattern(columns[total_match.total].id) not in by_rule.patterns:
        return True
    return len(set(by_rule.items) - set(counted)) >= len(counted)


def _omitted_columns(
    checker: TotalChecker, total: int, profiles: Profiles, by_rule: ColumnClasses, counted: Collection[int]
) -> list[int]:
    """Return the columns that look like items, but are not among the columns `counted` that add up to `total`.

    A copy of a counted column is not returned, and neither is a grade that was derived from the total.
    """
    parts = {checker.values[i].tobytes() for i in counted if i in checker.values}
    others = sorted({*by_rule.items, *by_rule.uncertain} - set(counted))
    others = [i for i in others if i in checker.values and profiles[i].is_ordered]
    return [
        i
        for i in others
        if checker.values[i].tobytes() not in parts and not _is_a_grade(checker.values[i], checker.values[total])
    ]


def _is_a_grade(column: np.ndarray, total: np.ndarray) -> bool:
    """Return whether a column is a monotonic function of people's totals, as a grade or a rank is."""
    given = np.isfinite(column + total)
    column, total = column[given], total[given]
    return any((np.diff(each[np.lexsort((each, total))]) >= 0).all() for each in (column, -column))


def _ask_if_items(
    source: ResponseSource,
    columns: Mapping[int, ItemColumn],
    items: Sequence[int],
    uncertain: Sequence[int],
    set_aside: Sequence[int],
) -> None:
    """Ask the user whether the `uncertain` columns are items."""

    def listed(indices: Sequence[int]) -> str:
        return some((quoted(columns[i].header) for i in indices), 20)

    ignoring = tuple(word for i in uncertain for word in ("--ignore", _option_name(columns[i])))
    taking = tuple(word for pattern in _item_options(columns, [*items, *uncertain]) for word in ("--items", pattern))
    if len(uncertain) == 1:
        text = f"It is not clear whether the column {listed(uncertain)} is an item."
        readings = [Reading("It is not an item", ignoring), Reading("It is an item", taking)]
    else:
        text = f"It is not clear whether these columns are items: {listed(uncertain)}."
        readings = [Reading("None of them is an item", ignoring), Reading("All of them are items", taking)]
        readings.append(
            Reading(
                "If only some are items, list all the item columns with --items, by name or by a pattern such as 'Q*'."
            )
        )
    source.ask(f"{text} Already set aside: {listed(set_aside)}." if set_aside else text, readings=readings)


def _option_name(column: ItemColumn) -> str:
    """Return the name by which an option can refer to a column: its id if it has a stem, or else its header."""
    return column.id if column.stem else column.header


def _item_options(columns: Mapping[int, ItemColumn], chosen: Collection[int]) -> list[str]:
    """Return values for --items that select exactly these columns, using a pattern such as Q* where possible."""
    others = [name for i in columns.keys() - set(chosen) for name in (columns[i].id, columns[i].header)]
    starts = {i: re.match(r"[^\d[*?]*(?=\d)", columns[i].id) for i in sorted(chosen)}
    wildcards = {i: f"{start[0]}*" for i, start in starts.items() if start}
    exact = {each for each in set(wildcards.values()) if not any(matches(name, each) for name in others)}
    return list(dict.fromkeys(wildcards[i] if wildcards.get(i) in exact else _option_name(columns[i]) for i in starts))
