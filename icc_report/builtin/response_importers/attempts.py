"""Find the rows that are a person's second or later attempt at a quiz.

Only the first attempt is analysed, because it is the only one made without practice.
"""

import re
from collections.abc import Sequence
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from icc_report import Array, ResponseSource
from icc_report.builtin.response_importers.dates import Times, possible_readings
from icc_report.internal import RowRole, assign_role
from icc_report.toolkit import N_, Cells, Frame, Mask, identities

EMAIL = re.compile(r"\S+@\S+\.\w+")
LONGEST_EMAIL = 254
FEWEST_ANONYMOUS = 10  # a name on this many rows, and on half of all rows, is a placeholder such as "Anonymous"


def later_attempts(
    source: ResponseSource,
    frame: Frame,
    person: Sequence[Cells],
    *,
    serial: Cells | None = None,
    started: Cells | None = None,
) -> dict[int, RowRole]:
    """Return `{line number: "later"}` for each row that is a person's second or later attempt.

    `person` holds the columns that identify a person. A person's attempts are ordered by the numbers in the column
    `serial` if it is given, or else by the times in the column `started`, or else by their order in the file.
    """
    if not person or not len(frame):
        return {}
    who = identities(person)
    rows_of_each = np.bincount(who)[who]
    is_named = np.any([column.where(bool) for column in person], axis=0)
    is_anonymous = rows_of_each >= max(FEWEST_ANONYMOUS, len(frame) / 2)
    is_repeated = is_named & ~is_anonymous & (rows_of_each > 1)
    is_repeated &= ~np.isin(frame.lines, source.options.rows.get("repeated", ()))  # the user has ruled these out
    if not is_repeated.any():
        return {}
    who = who[is_repeated]
    is_later = np.zeros(len(frame), bool)
    if serial is not None:
        is_later[is_repeated] = _are_later(who, serial.take(is_repeated).numbers())
    elif started is not None:
        is_later[is_repeated] = _started_later(source, who, started, is_repeated)
    else:
        source.note(N_("People with undated attempts, whose first listed attempt counts"), len(set(who)))
        is_later[is_repeated] = _are_later(who, np.zeros(len(who)))
    return assign_role(source, frame, is_later, "later")


def _are_later(who: NDArray[np.intp], order: Array) -> Mask:
    """Return a mask that is true for every row except each person's first attempt.

    `who` has a number for each row's person. A person's first attempt is their row with the lowest value in `order`. In
    a tie, it is the row that comes first in the file.
    """
    rows = np.argsort(order, kind="stable")
    _, firsts = np.unique(who[rows], return_index=True)
    is_later = np.ones(len(who), bool)
    is_later[rows[firsts]] = False
    return is_later


def _started_later(source: ResponseSource, who: NDArray[np.intp], started: Cells, rows: Mask) -> Mask:
    """Return, for each row in the mask `rows`, whether it started later than the same person's first attempt.

    The file is refused if the dates cannot be read, or if the result depends on whether the day or the month is first.
    """
    dates = started.take(rows)
    results = [_are_later(who, _seconds(dates, times)) for times in possible_readings(dates.counts, started.counts)]
    if not results or (results[0] != results[-1]).any():
        source.refuse(
            "Some people have several attempts, and the dates do not show which attempt came first. "
            "Write the dates as in 2026-03-25 14:30, or delete the later attempts."
        )
    return results[0]


def _seconds(dates: Cells, times: Times) -> Array:
    """Return each row's time as a number of seconds, for sorting."""
    return dates.each(lambda text: (times[text] - datetime.min).total_seconds())


def addresses(columns: Sequence[Cells]) -> list[Cells]:
    """Return a list that holds the one column of people's e-mail addresses, or an empty list if there is none.

    If several columns hold addresses, the one with the most distinct addresses is chosen, because another column may
    hold the teachers' addresses.
    """
    found = [column for column in columns if column.share(_is_address) > 0.9]
    return [max(found, key=lambda column: len(column.counts))] if found else []


def _is_address(text: str) -> bool:
    return len(text) <= LONGEST_EMAIL and bool(EMAIL.fullmatch(text))
