"""Keeping one row for each person: the first attempt, which is the only one made without practice."""

import re
from collections.abc import Sequence
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from icc_report import Array, ResponseSource
from icc_report.builtin.response_importers.dates import Times, possible_readings
from icc_report.internal import RowRole, roles_of
from icc_report.toolkit import N_, Cells, Frame, Mask, identities

EMAIL = re.compile(r"\S+@\S+\.\w+")
LONGEST_EMAIL = 254
FEWEST_ANONYMOUS = 10  # rows under one name that show it to be nobody's


def later_attempts(
    source: ResponseSource,
    frame: Frame,
    person: Sequence[Cells],
    *,
    serial: Cells | None = None,
    started: Cells | None = None,
) -> dict[int, RowRole]:
    """Return the rows of later attempts: by `serial` numbers, or else by `started`, or else by the file's order."""
    if not person or not len(frame):
        return {}
    who = identities(person)
    rows_of_each = np.bincount(who)[who]
    is_named = np.any([column.where(bool) for column in person], axis=0)
    is_anonymous = rows_of_each >= max(FEWEST_ANONYMOUS, len(frame) / 2)
    is_repeated = is_named & ~is_anonymous & (rows_of_each > 1)
    is_repeated &= ~np.isin(frame.lines, source.options.rows.get("repeated", ()))  # these cannot be the first
    if not is_repeated.any():
        return {}
    who = who[is_repeated]
    is_later = np.zeros(len(frame), bool)
    if serial is not None:
        is_later[is_repeated] = _are_later(who, serial.take(is_repeated).numbers())
    elif started is not None:
        is_later[is_repeated] = _started_later(source, who, started, is_repeated)
    else:
        source.note(N_("People whose attempts have no times, so that the first listed counts"), len(set(who)))
        is_later[is_repeated] = _are_later(who, np.zeros(len(who)))
    return roles_of(source, frame, is_later, "later")


def _are_later(who: NDArray[np.intp], order: Array) -> Mask:
    """Every row but each person's lowest in `order`. Of equal rows, the one listed first is kept."""
    rows = np.argsort(order, kind="stable")
    _, firsts = np.unique(who[rows], return_index=True)
    is_later = np.ones(len(who), bool)
    is_later[rows[firsts]] = False
    return is_later


def _started_later(source: ResponseSource, who: NDArray[np.intp], started: Cells, rows: Mask) -> Mask:
    dates = started.take(rows)
    verdicts = [_are_later(who, _seconds(dates, times)) for times in possible_readings(dates.counts, started.counts)]
    if not verdicts or (verdicts[0] != verdicts[-1]).any():
        source.refuse(
            "Some people have several attempts, and the dates do not show which attempt came first. "
            "Write the dates as in 2026-03-25 14:30, or delete the later attempts."
        )
    return verdicts[0]


def _seconds(dates: Cells, times: Times) -> Array:
    return dates.each(lambda text: (times[text] - datetime.min).total_seconds())


def addresses(columns: Sequence[Cells]) -> list[Cells]:
    """The column of people's own e-mail addresses, if there is one. A column of their teachers' would have fewer."""
    found = [column for column in columns if column.share(_is_address) > 0.9]
    return [max(found, key=lambda column: len(column.counts))] if found else []


def _is_address(text: str) -> bool:
    return len(text) <= LONGEST_EMAIL and bool(EMAIL.fullmatch(text))
