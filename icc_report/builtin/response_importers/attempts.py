"""Keeping one row for each person: the first attempt, which is the only one made without practice."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from icc_report import Array, ResponseSource
from icc_report.toolkit import N_, Cells, Frame, Mask, identities

EMAIL = re.compile(r"\S+@\S+\.\w+")
UNFINISHED = N_("Unfinished attempts, set aside")
FEWEST_ANONYMOUS = 10  # rows under one name that show it to be nobody's
UNAMBIGUOUS_DATE = re.compile(r"^\D*\d{4}|[^\W\d]{3}.*\d{4}")  # in 01/03/2026, either number may be the month


def first_attempts(
    source: ResponseSource, frame: Frame, person: Sequence[Cells], order: Callable[[Mask], Array] | None = None
) -> Frame:
    """`order` ranks the rows that it is given; without it, the file's order holds. A row with no name is kept."""
    if not person or not len(frame):
        return frame
    who = identities(person)
    rows_of_each = np.bincount(who)[who]
    is_named = np.any([column.where(bool) for column in person], axis=0)
    repeated = is_named & (rows_of_each > 1) & (rows_of_each < max(FEWEST_ANONYMOUS, len(frame) / 2))
    if not repeated.any():
        return frame
    rows = np.flatnonzero(repeated)
    if order:
        rows = rows[np.argsort(order(repeated), kind="stable")]
    later = repeated.copy()
    later[rows[np.unique(who[rows], return_index=True)[1]]] = False
    return source.without(frame, later, N_("Later attempts, set aside"))


def by_number(attempt: Cells | None) -> Callable[[Mask], Array] | None:
    return None if attempt is None else lambda rows: attempt.take(rows).numbers()


def by_date(started: Cells | None) -> Callable[[Mask], Array] | None:
    return None if started is None else lambda rows: _times(started.take(rows))


def _times(dates: Cells) -> Array:
    """Dates in any language. If one cannot be read for certain, all count as equal."""
    from dateparser.date import DateDataParser

    equal = np.zeros(len(dates))
    parser = DateDataParser(try_previous_locales=True)
    seconds = {}
    for text in dates.counts:
        date = parser.get_date_data(text).date_obj if UNAMBIGUOUS_DATE.search(text) else None
        if date is None:
            return equal
        seconds[text] = date.toordinal() * 86_400 + date.hour * 3600 + date.minute * 60 + date.second
    return dates.each(seconds.__getitem__)


def addresses(columns: Sequence[Cells]) -> list[Cells]:
    """The first of these columns that holds e-mail addresses, if one does."""
    return [column for column in columns if column.share(EMAIL.fullmatch) > 0.9][:1]
