"""Rows that are not people: keys, maximums, wordings and summaries. Labels show some, and arithmetic the rest."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from icc_report import Array, ResponseSource
from icc_report.builtin.response_importers.summary_rows import SUMMARIES
from icc_report.toolkit import N_, SUMMARY, Cells, Frame, Mask, fold, to_number

KEY_ROW = re.compile(r"((answer |correct )?keys?|correct( answers?)?|answers|(正确|标准|参考)?答案):?")
MAXIMUM_ROW = re.compile(
    r"(out of|max(imum|imale?|\.)? (points?|marks?|scores?|punkte?|punktzahl|punten|puntos)|"
    r"(points |marks )?(possible|available)|barème|满分|分值):?"
)
SUMMARY_ROW = re.compile(
    rf"(?!max$|min$|sum$)({SUMMARY.pattern})|"  # Max, Min and Sum are also names
    r"((number|percent|[#%]) ?correct|(highest|lowest)( (mark|score))?|facility|最[高低]分):?"
)
LABEL_COLUMNS = 3
FEWEST_PEOPLE = 10  # among whom a row can stand out
MOST_ROWS = 20_000  # nobody keeps a longer table by hand
FOOTER = 8  # rows
GRIDS = (1, 0.5, 0.25)  # the steps in which marks are given
USUAL = 0.85  # of the rows


class Special(NamedTuple):
    """Each list has a cell for each column."""

    people: Frame
    keys: list[str]
    maximums: list[str]
    wordings: list[str]


def is_key_or_maximum(label: str) -> bool:
    return bool(KEY_ROW.fullmatch(fold(label)) or MAXIMUM_ROW.fullmatch(fold(label)))


def take_special_rows(source: ResponseSource, frame: Frame) -> Special:
    groups = [at for at, name in enumerate(frame.header) if source.options.names_groups(name)]
    keys, maximums, summaries = (_labelled(frame, pattern, groups) for pattern in (KEY_ROW, MAXIMUM_ROW, SUMMARY_ROW))
    if _holds_counts(_only_row(source, frame, keys, "keys")):  # "Correct" may also label how many were right
        keys, summaries = np.zeros_like(keys), summaries | keys
    wordings = _of_wordings(frame, keys)
    if FEWEST_PEOPLE < len(frame) < MOST_ROWS:
        filled = [cells for cells in frame.columns if cells.counts.get("", 0) < len(frame) / 2]
        table = np.array([cells.numbers() for cells in filled]).reshape(-1, len(frame)).T
        table[keys | wordings] = np.nan
        table = table[:, np.isfinite(table).mean(axis=0) > 0.5]
        has_a_gap = _have_a_gap(frame, groups)
        summaries |= _off_the_grid(table) & ~maximums
        summaries |= _in_the_footer(summaries, has_a_gap) & ~keys & ~maximums
        if not maximums.any():
            maximums = _at_the_top(table, summaries) & has_a_gap & ~summaries
    source.note(N_("Rows of keys, used as the key"), int(keys.sum()))
    source.note(N_("Rows of wordings, used as the stems"), int(wordings.sum()))
    source.note(SUMMARIES, int((maximums | summaries).sum()))
    is_special = keys | maximums | summaries | wordings
    return Special(
        frame.take(~is_special) if is_special.any() else frame,
        ["" if is_key_or_maximum(cell) else cell for cell in _only_row(source, frame, keys, "keys")],
        _only_row(source, frame, maximums, "maximums"),
        _only_row(source, frame, wordings, "wordings"),
    )


def _labelled(frame: Frame, pattern: re.Pattern[str], groups: Sequence[int]) -> Mask:
    """A label stands once or twice in its column. One that is there often is an answer."""
    rows = np.zeros(len(frame), bool)
    places = range(len(frame.columns))
    names_at_the_end = [at for at in places[-1:] if len(frame[at].counts) > 0.9 * len(frame)]
    for at in [*places[: LABEL_COLUMNS + sum(at < LABEL_COLUMNS for at in groups)], *names_at_the_end]:
        cells = frame[at]
        found = cells.where(lambda text: not text.isdecimal() and pattern.fullmatch(" ".join(fold(text).split())))
        # Among groups, SD is a state and Average a stream.
        has_names = at not in groups and len(cells.counts) > min(len(frame) / 2, 7)
        if has_names or found.sum() == 1:
            rows |= found
    return rows


def _only_row(source: ResponseSource, frame: Frame, rows: Mask, what: str) -> list[str]:
    found = [[cells[row] for cells in frame.columns] for row in np.flatnonzero(rows).tolist()]
    if any(other[LABEL_COLUMNS:] != found[0][LABEL_COLUMNS:] for other in found):
        advice = "Put each version in a file of its own."
        source.refuse(f"This is a second row of {what}, as for another version. {advice}", int(frame.lines[rows][1]))
    return found[0] if found else [""] * len(frame.header)


def _holds_counts(row: Sequence[str]) -> bool:
    return sum((to_number(cell) or 0) > 9 or "%" in cell or "." in cell for cell in row) > len(row) / 2


def _of_wordings(frame: Frame, keys: Mask) -> Mask:
    """The first row, if it has a sentence of its own above most columns of short answers."""
    rows = np.zeros(len(frame), bool)
    if len(frame) > FEWEST_PEOPLE and not keys[0]:
        rows[0] = sum(map(_starts_with_a_wording, frame.columns)) > max(len(frame.columns) / 2, 2)
    return rows


def _starts_with_a_wording(cells: Cells) -> bool:
    first = cells[0]
    is_wordy = len(first) > 5 and to_number(first) is None and cells.counts[first] == 1
    return is_wordy and cells.share(lambda text: len(text) <= 3 or cells.counts[text] > 2) > USUAL


def _off_the_grid(table: Array) -> Mask:
    """Where marks are whole, halves or quarters, a row of other fractions holds means or shares."""
    strays, gridded = np.zeros(len(table), int), 0
    for column in table.T:
        given = np.isfinite(column)
        for step in GRIDS:
            is_off = given & (np.nan_to_num(column) % step > 0)
            if is_off.sum() <= min((1 - USUAL) * given.sum(), FOOTER):
                strays += is_off & (np.nan_to_num(column) % 0.5 > 0)
                gridded += 1
                break
    return strays >= max(gridded / 2, 2)


def _have_a_gap(frame: Frame, groups: Sequence[int]) -> Mask:
    """The rows that lack a name, a number or a total where nearly everyone has one."""
    rows = np.zeros(len(frame), bool)
    columns = [cells for at, cells in enumerate(frame.columns) if at not in groups]
    for cells in [*columns[:LABEL_COLUMNS], *columns[-1:]]:
        if 0 < cells.counts.get("", 0) <= FOOTER and len(cells.counts) > 7:
            rows |= ~cells.where(bool)
    return rows


def _in_the_footer(summaries: Mask, has_a_gap: Mask) -> Mask:
    """The last rows that have a gap, if a summary is among them."""
    footer = np.logical_and.accumulate((summaries | has_a_gap)[::-1])[::-1]
    return footer & summaries[footer].any()


def _at_the_top(table: Array, summaries: Mask) -> Mask:
    """The first row or the last, if nobody has more on nearly any item."""
    rows = np.zeros(len(table), bool)
    people = np.flatnonzero(~summaries & np.isfinite(table).any(axis=1))
    if len(people):
        highest = np.nan_to_num(table[people], nan=-np.inf).max(axis=0)
        for row in (people[0], people[-1]):
            given = np.isfinite(table[row])
            if given.sum() > 2 and (table[row] >= highest)[given].mean() >= USUAL:
                rows[row] = True
                break
    return rows
