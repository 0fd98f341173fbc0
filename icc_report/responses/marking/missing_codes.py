"""Find numbers among the scores that may be missing-value codes, such as 99, and ask the user about each."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from icc_report.core.keys import normalize_answer
from icc_report.responses.marking.blanks import ask_about_a_code
from icc_report.responses.marking.context import MarkingContext
from icc_report.responses.marking.number_columns import NumberColumn
from icc_report.responses.values import likely_missing_codes
from icc_report.responses.vocabulary import NO_OPINION, mentions
from icc_report.support.errors import quoted
from icc_report.support.text import to_number

RARE = 0.05  # a share of all the answers
CLEAR = 3  # standard errors


def without_possible_codes(context: MarkingContext, columns: Sequence[NumberColumn]) -> list[NumberColumn]:
    """Ask the user about each possible missing-value code, and return the columns without those codes."""
    unmarked = [column for column in columns if not column.has_marks]
    highest = float(np.median([_highest(column) for column in unmarked] or 0))
    suspects = {column.id: _isolated_codes(column, highest) | _labelled_codes(column) for column in unmarked}
    rest = [column.without(suspects[column.id]) for column in unmarked]
    for code in _codes_at_scale_ends(context, rest):
        for column in rest:
            suspects[column.id] |= {code} & column.counts.keys()
    for column in unmarked:
        labelled = _labelled_codes(column)
        unsure = {code for code in suspects[column.id] if not _is_real(context, column, code, code in labelled)}
        suspects[column.id] = unsure
    for code in sorted(set().union(*suspects.values())):
        _ask(context, code, [column for column in unmarked if code in suspects[column.id]])
    return [column.without(suspects.get(column.id, set())) for column in columns]


def _highest(column: NumberColumn) -> float:
    """Return a column's highest value, ignoring any that look like missing-value codes."""
    return max(column.counts.keys() - likely_missing_codes(column.counts), default=0)


def _isolated_codes(column: NumberColumn, usual_highest: float) -> set[float]:
    """Return the values of a column that look like missing-value codes, such as 9 among 1, 2, 3 and 9.

    `usual_highest` is the median of all the items' highest scores. A value up to that median is not returned if the
    column's other values reach 4 or more, because it is probably chance that nobody has the scores just below it.
    """
    return {code for code in likely_missing_codes(column.counts) if not 4 <= _highest(column) < code <= usual_highest}


def _labelled_codes(column: NumberColumn) -> set[float]:
    """Return the values of a column that have a label such as "Don't know" or "Not applicable"."""
    labels = column.chosen.column.labels
    return {value for text, value in column.values.items() if mentions(NO_OPINION, labels.get(text, text))}


def _is_real(context: MarkingContext, column: NumberColumn, code: float, is_labelled: bool) -> bool:
    """Return whether a number such as 9 is known to be a real score, and not a missing-value code.

    The evidence may be --valid, the item's range in the bank or the file, or marks that add up to the file's totals.
    """
    if context.valid & {normalize_answer(f"{code:g}"), normalize_answer(column.text_of(code))}:
        return True
    is_counted = context.matches_total and 0 < code <= 9 and _highest(column) >= 3
    return not is_labelled and (is_counted or is_within_stated_range(column, code))


def is_within_stated_range(column: NumberColumn, code: float) -> bool:
    """Return whether a number is within the range that the bank or the file states for the item."""
    item, highest_score, maximum = column.chosen.item, column.chosen.highest_score, column.chosen.column.maximum
    if span := item.mark_span:
        return span[0] <= code <= span[1]
    if highest_score is not None and code >= 0:
        return max(code, _highest(column)) <= highest_score or (code == highest_score + 1 and 0 not in column.counts)
    if column.stated and not column.chosen.column.labels:
        return column.stated[0] <= code <= column.stated[1]
    return maximum is not None and 0 <= code <= maximum


def _codes_at_scale_ends(context: MarkingContext, columns: Sequence[NumberColumn]) -> list[float]:
    """Return any 8 or 9 at the top of a rating scale, or a rare 0 at its bottom, that may mean no answer."""
    pooled = sum((Counter(column.counts) for column in columns), Counter[float]())
    if not pooled or any(value % 1 for value in pooled):
        return []
    highest = max(pooled)
    codes = [code for code in (8.0, 9.0) if code in pooled and highest <= 9 and min(pooled) <= 2]
    is_rare = 0 < pooled[0] < min(RARE * pooled.total(), pooled[1] / 3)
    if is_rare and min(pooled) == 0 and 2 <= highest <= 10 and context.options.lowest != 0:
        codes.append(0.0)
    codes = [
        code
        for code in codes
        if not all(is_within_stated_range(column, code) for column in columns if code in column.counts)
    ]
    return [code for code in codes if not _is_a_real_end_point(columns, code, set(codes))]


def _is_a_real_end_point(columns: Sequence[NumberColumn], code: float, suspects: set[float]) -> bool:
    """Return whether a value of 0, 8 or 9 behaves like a real end of the rating scale, and not like a missing value.

    The test uses each person's mean rating on the other items. For the people who gave this value, that mean must be
    clearly nearer to the same end than the overall mean is. It must also be about as near to that end as for the people
    who gave the neighbouring rating (1 or 7), or nearer.
    """
    table = np.array([column.array() for column in columns])
    known = np.where(np.isin(table, list(suspects)), np.nan, table)
    filled = np.isfinite(known)
    others = filled.sum(axis=0) - filled
    # A person with such codes on most items probably left the test, so their answers are no evidence.
    has_enough = others >= np.maximum((np.isfinite(table).sum(axis=0) - 1) / 2, 1)
    rest = np.where(has_enough, (np.nansum(known, axis=0) - np.nan_to_num(known)) / others.clip(1), np.nan)
    direction, neighbour = (-1, 1) if code == 0 else (1, 7)
    own, next_step = (rest[(table == value) & np.isfinite(rest)] for value in (code, neighbour))
    everyone = rest[np.isfinite(rest)]
    if not len(own) or not len(next_step) or not everyone.std():
        return False
    error = everyone.std() / math.sqrt(len(own))
    is_extreme = direction * (own.mean() - everyone.mean()) > CLEAR * error
    return bool(is_extreme and direction * (own.mean() - next_step.mean()) > -error)


def _ask(context: MarkingContext, code: float, columns: Sequence[NumberColumn]) -> None:
    """Ask the user whether a number that occurs in these columns means no answer."""
    first, count = columns[0], sum(column.counts[code] for column in columns)
    text = first.text_of(code)
    named = f"{code:g}" if to_number(text) is not None else text
    found = f"item {first.id} has {quoted(named)}, which may mean no answer ({count:,} in the whole file)."
    ask_about_a_code(context, found, named, "a real score", context.line_of(first.cells, text))
