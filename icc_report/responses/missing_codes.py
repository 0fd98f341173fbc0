"""Numbers among scores that may mean no answer. None is ever dropped or kept by a guess: the user is asked."""

import math
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from icc_report.core.keys import normalize_answer
from icc_report.responses.numbers import Numbers
from icc_report.responses.reading import Reading
from icc_report.responses.values import codes_apart
from icc_report.support.text import fold

RARE = 0.05  # of all answers
CLEAR = 3  # standard errors
NO_OPINION = re.compile(r"don.?t know|not applicable|refus|no answer|missing|prefer not|n/a|不知道|不适用|拒[绝答]")


def without_doubtful_codes(reading: Reading, columns: Sequence[Numbers]) -> list[Numbers]:
    """Asks about each, and goes on as if it were missing."""
    unsettled = [column for column in columns if not column.has_marks]
    highest = float(np.median([_highest(column) for column in unsettled] or 0))
    doubts = {column.id: _apart(column, highest) | _labelled(column) for column in unsettled}
    rest = [column.without(doubts[column.id]) for column in unsettled]
    for code in _at_the_ends(reading, rest):
        for column in rest:
            doubts[column.id] |= {code} & column.counts.keys()
    for column in unsettled:
        doubts[column.id] = {
            code
            for code in doubts[column.id]
            if normalize_answer(f"{code:g}") not in reading.valid and not _admits(column, code)
        }
    for code in sorted(set().union(*doubts.values())):
        _ask(reading, code, [column for column in unsettled if code in doubts[column.id]])
    return [column.without(doubts.get(column.id, set())) for column in columns]


def _highest(column: Numbers) -> float:
    return max(column.counts.keys() - codes_apart(column.counts), default=0)


def _apart(column: Numbers, usual_highest: float) -> set[float]:
    """Where most items reach a code step by step, a gap below it is chance."""
    return {code for code in codes_apart(column.counts) if not 4 <= _highest(column) < code <= usual_highest}


def _labelled(column: Numbers) -> set[float]:
    labels = column.chosen.column.labels
    return {value for text, value in column.values.items() if NO_OPINION.search(fold(labels.get(text, "")))}


def _admits(column: Numbers, code: float) -> bool:
    """Whether the bank or the file says that the item can have this score."""
    item, top, maximum = column.chosen.item, column.chosen.top, column.chosen.column.maximum
    if span := item.mark_span:
        return span[0] <= code <= span[1]
    if top is not None and code >= 0:
        return max(code, _highest(column)) <= top or (code == top + 1 and 0 not in column.counts)
    if column.stated and not column.chosen.column.labels:
        return column.stated[0] <= code <= column.stated[1]
    return maximum is not None and 0 <= code <= maximum


def _at_the_ends(reading: Reading, columns: Sequence[Numbers]) -> list[float]:
    """An 8 or 9 on top of a rating scale, or a rare 0 below it, unless the answers show it to be a real step."""
    pooled = sum((Counter(column.counts) for column in columns), Counter[float]())
    if not pooled or any(value % 1 for value in pooled):
        return []
    top = max(pooled)
    codes = [code for code in (8.0, 9.0) if code in pooled and top <= 9 and min(pooled) <= 2]
    is_rare = 0 < pooled[0] < min(RARE * pooled.total(), pooled[1] / 3)
    if is_rare and min(pooled) == 0 and 2 <= top <= 10 and reading.options.lowest != 0:
        codes.append(0.0)
    codes = [code for code in codes if not all(_admits(column, code) for column in columns if code in column.counts)]
    return [code for code in codes if not _is_a_step(columns, code, set(codes))]


def _is_a_step(columns: Sequence[Numbers], code: float, doubtful: set[float]) -> bool:
    """Those who choose a scale's end are also more extreme on the other items than those who choose the next step."""
    table = np.array([column.array() for column in columns])
    known = np.where(np.isin(table, list(doubtful)), np.nan, table)
    filled = np.isfinite(known)
    others = filled.sum(axis=0) - filled
    rest = np.where(others > 0, (np.nansum(known, axis=0) - np.nan_to_num(known)) / others.clip(1), np.nan)
    direction, neighbour = (-1, 1) if code == 0 else (1, 7)
    own, next_step = (rest[(table == value) & np.isfinite(rest)] for value in (code, neighbour))
    everyone = rest[np.isfinite(rest)]
    if not len(own) or not len(next_step) or not everyone.std():
        return False
    error = everyone.std() / math.sqrt(len(own))
    is_extreme = direction * (own.mean() - everyone.mean()) > CLEAR * error
    return bool(is_extreme and direction * (own.mean() - next_step.mean()) > -error)


def _ask(reading: Reading, code: float, holders: Sequence[Numbers]) -> None:
    first, count = holders[0], sum(column.counts[code] for column in holders)
    is_near_the_marks = 0 < code < 10 and _highest(first) >= 5
    reading.source.ask(
        f"item {first.id} has {code:g}, which may mean no answer ({count:,} in all). "
        f"Pass --missing {code:g}, or --valid {code:g} if it is a real score.",
        "--valid" if reading.has_a_total and is_near_the_marks and len(holders) == 1 else "--missing",
        f"{code:g}",
        line=reading.line_of(first.cells, first.text_of(code)),
    )
