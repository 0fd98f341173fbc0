"""Choose the item columns when the user has not named them: by the total, or else by headers and cells."""

import re
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from icc_report.core.responses.exports import Export, ItemColumn
from icc_report.core.responses.options import matches
from icc_report.core.responses.source import ResponseSource
from icc_report.responses.columns.item_columns import Profiles, Sorted, is_about_people, shape, sort_columns
from icc_report.responses.columns.profiles import usual_profile
from icc_report.responses.layouts.orientation import ask_what_a_row_is
from icc_report.responses.totals.check import Checker, Finding
from icc_report.support.errors import quoted, some
from icc_report.support.questions import Reading

CLEAR, LIKELY = 3, 2  # standard errors of a correlation


def found_items(
    source: ResponseSource,
    export: Export,
    checker: Checker,
    finding: Finding,
    profiles: Profiles,
    totals: Collection[int],
    stated: Collection[int],
) -> list[int]:
    """Return the indices of the item columns among `profiles`, and ask the user about uncertain columns.

    `totals` are the columns with a header such as Total. `stated` are columns that a key or the anchors make items.
    """
    columns = checker.columns
    profiles = {at: each for at, each in profiles.items() if at not in finding.sums and at != finding.total}
    by_rule = sort_columns(columns, profiles, export.survey and source.options.kind != "test")
    if finding.is_met:
        if "total" in source.options.columns:
            finding = finding._replace(sums={})  # the user named the total, so other sums add no items
        counted = _counted(checker, finding, profiles, by_rule)
        if finding.total in totals or not (totals or _may_be_a_subtotal(checker, finding, profiles, by_rule, counted)):
            return sorted(counted)
    if not by_rule.shapes and export.table is not None and export.headed:
        ask_what_a_row_is(source, export.table)
    items, doubtful = by_rule.items, by_rule.doubtful
    if finding.total is not None and finding.is_met and shape(columns[finding.total].id) in by_rule.shapes:
        # The sum has a header like those of the items, so the headers cannot show which columns are items.
        items, doubtful = [at for at in items if at in counted], sorted({*items, *doubtful} - counted)
    items, doubtful = sorted({*items, *stated}), [at for at in doubtful if at not in stated]
    if doubtful:
        _ask(source, columns, items, doubtful, [at for at in profiles if at not in {*items, *doubtful}])
    return items or doubtful


def _counted(checker: Checker, finding: Finding, profiles: Profiles, by_rule: Sorted) -> set[int]:
    """Return the columns that the total shows to be items.

    These are the columns that it adds up, the parts of any other sum of similar columns (such as a second scale), and
    columns with similar headers that no sum could reveal because they are empty or all 0.
    """
    counted = set(finding.counted & profiles.keys())
    if not counted:
        return counted
    usual = usual_profile([profiles[at] for at in counted])
    for parts in finding.sums.values():
        if all(at in counted or (at in profiles and profiles[at].fits(usual)) for at in parts):
            counted |= set(parts) & profiles.keys()
    shapes = {shape(checker.columns[at].id) for at in counted}
    unseen = [at for at in by_rule.items if at not in checker.values or not np.nan_to_num(checker.values[at]).any()]
    unseen = [at for at in unseen if profiles[at].kind in (usual.kind, "empty")]
    return counted | {at for at in unseen if shape(checker.columns[at].id) in shapes - {""}}


def _may_be_a_subtotal(
    checker: Checker, finding: Finding, profiles: Profiles, by_rule: Sorted, counted: Collection[int]
) -> bool:
    """Return whether a sum that has no header such as Total may cover only some of the items."""
    assert finding.total is not None
    if not counted:
        return True
    columns, usual = checker.columns, usual_profile([profiles[at] for at in counted])
    of_a_family = {at for at in by_rule.items if shape(columns[at].id) in by_rule.shapes}
    splits_a_family = len(of_a_family & set(counted)) > len(counted) / 2 and not of_a_family <= set(counted)
    if splits_a_family and shape(columns[finding.total].id) not in by_rule.shapes:
        return True
    if len(set(by_rule.items) - set(counted)) >= len(counted):
        return True
    others = [at for at in profiles if at not in counted and at in checker.values and profiles[at].is_ordered]
    parts = {checker.values[at].tobytes() for at in counted if at in checker.values}
    others = [at for at in others if checker.values[at].tobytes() not in parts]
    alike = [at for at in others if profiles[at].is_like(usual)]
    unnamed = [at for at in others if at in alike or not is_about_people(columns[at])]
    total = checker.values[finding.total]
    if len(alike) >= len(counted) or any(_rises_with(checker.values[at], total, CLEAR) for at in unnamed):
        return True
    return len(alike) > 1 and _rises_with(np.sum([checker.values[at] for at in alike], axis=0), total, LIKELY)


def _rises_with(column: np.ndarray, total: np.ndarray, errors: float) -> bool:
    """Return whether a column correlates with the total, as an item would, by over `errors` standard errors.

    A column that never falls as the total rises is a grade made from the total, and gives False.
    """
    given = np.isfinite(column + total)
    column, total = column[given], total[given]
    steps = np.diff(column[np.lexsort((column, total))])
    if len(column) < 4 or (steps >= 0).all() or not total.std():
        return False
    return bool(np.corrcoef(column, total)[0, 1] > errors / np.sqrt(len(column)))


def _ask(
    source: ResponseSource,
    columns: Mapping[int, ItemColumn],
    items: Sequence[int],
    doubtful: Sequence[int],
    set_aside: Sequence[int],
) -> None:
    """Ask the user whether the `doubtful` columns are items."""

    def listed(places: Sequence[int]) -> str:
        return some((quoted(columns[at].header) for at in places), 20)

    ignoring = tuple(word for at in doubtful for word in ("--ignore", _name(columns[at])))
    taking = tuple(word for pattern in _patterns(columns, [*items, *doubtful]) for word in ("--items", pattern))
    if len(doubtful) == 1:
        text = f"It is not clear whether the column {listed(doubtful)} is an item."
        readings = [Reading("It is not an item", ignoring), Reading("It is an item", taking)]
    else:
        text = f"It is not clear whether these columns are items: {listed(doubtful)}."
        readings = [Reading("None of them is an item", ignoring), Reading("All of them are items", taking)]
        readings.append(
            Reading(
                "If only some are items, list all the item columns with --items, by name or by a pattern such as 'Q*'."
            )
        )
    source.ask(f"{text} Already set aside: {listed(set_aside)}." if set_aside else text, readings=readings)


def _name(column: ItemColumn) -> str:
    """Return the name by which an option can refer to a column: its id if it has a stem, or else its header."""
    return column.id if column.stem else column.header


def _patterns(columns: Mapping[int, ItemColumn], chosen: Collection[int]) -> list[str]:
    """Return values for --items that select exactly these columns, using a pattern such as Q* where possible."""
    others = [name for at in columns.keys() - set(chosen) for name in (columns[at].id, columns[at].header)]
    starts = {at: re.match(r"[^\d[*?]*(?=\d)", columns[at].id) for at in sorted(chosen)}
    wildcards = {at: f"{start[0]}*" for at, start in starts.items() if start}
    exact = {each for each in set(wildcards.values()) if not any(matches(name, each) for name in others)}
    return list(dict.fromkeys(wildcards[at] if wildcards.get(at) in exact else _name(columns[at]) for at in starts))
