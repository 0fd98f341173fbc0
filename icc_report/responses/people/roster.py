"""List everyone in a file, including people whose rows are not marked, such as those who were absent."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from icc_report.core.items import Item
from icc_report.core.responses.data import NO_INDEX, STATUSES, ItemResponses, Roster
from icc_report.core.responses.exports import Export
from icc_report.core.responses.layout import Layout, RowRole
from icc_report.core.responses.source import ResponseSource
from icc_report.responses.columns.selection import ItemColumnChoice
from icc_report.responses.people.id_columns import SAMPLE, find_id_columns, identifying_columns
from icc_report.responses.people.person_columns import PersonColumn, source_table
from icc_report.responses.vocabulary import is_headed_as_a_total
from icc_report.support.tables.cells import Cells, Mask
from icc_report.support.tables.frames import Frame

MOST_FOOTNOTES = 20
NAME_OR_ID = re.compile(r"\w[\w.,'’@/-]*( [\w.,'’-]+){0,4}")
# Rows with these roles belong to people. Rows with any other role are left out of the roster.
STATUS_OF_ROLE: dict[RowRole, str] = {
    "absent": "absent",
    "unfinished": "unfinished",
    "later": "repeated",
    "repeated": "repeated",
}


def build_roster(
    source: ResponseSource,
    export: Export,
    layout: Layout,
    selection: ItemColumnChoice,
    answered: Mask,
    named: PersonColumn | None,
) -> Roster:
    """Return the roster, which has each person's row, status and id columns.

    `named` is the column that --person names, if any.
    """
    table = _whole_table(source, export)
    rows = _row_indices(table, export.lines)
    items = {column.header for column in selection.columns}
    total = _total_index(table, export, selection, items)
    if named and table.header.count(named.column.header) == 1:  # an importer may have read 12/2026 as a mark
        ids = [table.header.index(named.column.header)]
    elif named:
        own = np.zeros(len(table), np.intp)
        own[rows] = named.rows
        cells = named.cells.take(own).put(~np.isin(table.lines, export.lines), "")
        table, ids = Frame([*table.header, ""], [*table.columns, cells], table.lines), [len(table.header)]
    elif export.long and export.person is not None:
        ids = [export.person]
    else:
        ids = list(find_id_columns(source, table, rows[answered], export.person, items))

    is_person = np.zeros(len(table), bool)
    identifying = sorted({*ids, *layout.identifying, *identifying_columns(table, items)})
    is_person[rows] = ~_footnotes(table, rows, answered, identifying)
    indices = np.full(len(table), NO_INDEX)
    indices[rows[answered]] = np.arange(answered.sum())
    statuses = np.where(indices == NO_INDEX, STATUSES.index("absent"), STATUSES.index("scored")).astype(np.int8)
    for column in selection.columns:
        if column.unmarked is not None:
            statuses[rows[column.unmarked & ~answered]] = STATUSES.index("unmarked")
    for role, status in STATUS_OF_ROLE.items():
        has_the_role = np.isin(table.lines, [line for line, own in layout.rows.items() if own == role])
        statuses[has_the_role] = STATUSES.index(status)
        is_person |= has_the_role
    return Roster(
        indices[is_person],
        statuses[is_person],
        np.zeros(answered.sum(), bool),
        table,
        np.flatnonzero(is_person),
        id_indices=tuple(ids),
        identifying=tuple(identifying),
        total_index=total,
    )


def with_unmarked_people(everyone: Roster, export: Export, marked: Sequence[tuple[Item, ItemResponses]]) -> Roster:
    """Return the roster with `is_unmarked` set for each person whose answer to a scored item has no mark yet.

    This runs after marking, because a key may have marked an answer that the tool left unmarked.
    """
    is_unmarked = np.zeros(len(export.lines), bool)
    for column, (item, responses) in zip(export.columns, marked, strict=True):
        if column.unmarked is not None and item.is_scored:
            is_unmarked |= column.unmarked & ~responses.given
    return replace(everyone, is_unmarked=is_unmarked)


def _whole_table(source: ResponseSource, export: Export) -> Frame:
    """Return the file's table, including rows that were left out, such as those of unfinished attempts.

    If the importer gave no table, return a table that is built from the export's columns.
    """
    table = source_table(source, export)[0] if export.whole_table is None else export.whole_table
    if table.columns:
        return table
    return Frame([each.header for each in export.columns], [each.cells for each in export.columns], export.lines)


def _row_indices(table: Frame, lines: NDArray[np.intp]) -> NDArray[np.intp]:
    """Return the table's row index for each of these line numbers."""
    return np.arange(len(lines)) if np.array_equal(table.lines, lines) else np.searchsorted(table.lines, lines)


def _total_index(table: Frame, export: Export, selection: ItemColumnChoice, items: set[str]) -> int | None:
    """Return the index of the file's total column, even if the items were not checked against it."""
    if selection.check and selection.check.column in table.header:
        return table.header.index(selection.check.column)
    headed = [i for i, name in enumerate(table.header) if name not in items and is_headed_as_a_total(name)]
    return headed[0] if export.total is None and len(headed) == 1 and not export.long else export.total


def _footnotes(table: Frame, rows: NDArray[np.intp], answered: Mask, identifying: Sequence[int]) -> Mask:
    """Return a mask of those of `rows` that are footnotes, and not people who were absent.

    A footnote is below the last row with answers and has a single filled cell. That cell is not a name or an id, and
    does not resemble the cells above it.
    """
    found = np.zeros(len(rows), bool)
    people = rows[answered][:SAMPLE].tolist()
    end = len(rows) - int(answered[::-1].argmax())
    for i in range(max(end, len(rows) - MOST_FOOTNOTES), len(rows)):
        filled = [index for index, text in enumerate(table.row(rows[i])) if text]
        if len(filled) == 1:
            cells = table[filled[0]]
            is_named = filled[0] in identifying and NAME_OR_ID.fullmatch(cells[rows[i]])
            found[i] = not (is_named or _resembles_other_cells(cells, rows[i], people))
    return found


def _resembles_other_cells(cells: Cells, row: int, others: Sequence[int]) -> bool:
    """Return whether a cell resembles those in the rows `others` in its digits, word count and punctuation."""
    text, usual = cells[row], list(filter(None, map(cells.__getitem__, others)))
    if not usual:
        return False
    lacks_digits = not re.search(r"\d", text) and all(re.search(r"\d", each) for each in usual)
    is_wordy = len(text.split()) > 2 * max(len(each.split()) for each in usual)
    has_other_signs = not set(re.findall(r"[^\w\s.,'’-]", text)) <= set("".join(usual))
    return not (lacks_digits or is_wordy or has_other_signs)
