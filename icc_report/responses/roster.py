"""Who the people of a file are, with those who gave no answer."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from icc_report.core.exports import Export
from icc_report.core.items import Item
from icc_report.core.response_data import NO_PLACE, ItemResponses, Roster
from icc_report.core.response_source import ResponseSource
from icc_report.responses.background import Background, table_behind
from icc_report.responses.id_columns import SAMPLE, id_columns
from icc_report.support.cells import Cells, Mask
from icc_report.support.frames import Frame

MOST_FOOTNOTES = 20


def roster(source: ResponseSource, export: Export, answered: Mask, named: Background | None, taken: set[str]) -> Roster:
    """`named` is the column that --person names. Those with a header in `taken` are items or groups."""
    table, rows = table_behind(source, export)
    if not table.columns:
        table = Frame([each.header for each in export.columns], [each.cells for each in export.columns], export.lines)
    is_person = ~_footnotes(table, rows, answered)
    if named and table.header.count(named.column.header) == 1:  # an importer may have read 12/2026 as a mark
        columns = [table[table.header.index(named.column.header)]]
    elif named:
        columns, rows = [named.cells], named.rows
    elif export.long and export.person is not None:
        columns = [table[export.person]]
    else:
        columns = id_columns(table, rows[answered], export.person, taken)
    places = np.where(answered, answered.cumsum() - 1, NO_PLACE)
    return Roster(places[is_person], columns, rows[is_person], np.zeros(answered.sum(), bool))


def with_the_unmarked(everyone: Roster, export: Export, scored: Sequence[tuple[Item, ItemResponses]]) -> Roster:
    """Return the roster with those who wait for a mark that would count. A key may have marked the answer since."""
    is_unmarked = np.zeros(len(export.lines), bool)
    for column, (item, responses) in zip(export.columns, scored, strict=True):
        if column.unmarked is not None and item.is_scored:
            is_unmarked |= column.unmarked & ~responses.given
    return replace(everyone, is_unmarked=is_unmarked)


def _footnotes(table: Frame, rows: NDArray[np.intp], answered: Mask) -> Mask:
    """Below the last answers, a row with one cell is an absent person's only if that is like the cells above it."""
    found = np.zeros(len(rows), bool)
    people = rows[answered][:SAMPLE].tolist()
    end = len(rows) - int(answered[::-1].argmax())
    for at in range(max(end, len(rows) - MOST_FOOTNOTES), len(rows)):
        filled = [cells for cells in table.columns if cells[rows[at]]]
        found[at] = len(filled) == 1 and not _is_like(filled[0], rows[at], people)
    return found


def _is_like(cells: Cells, row: int, others: Sequence[int]) -> bool:
    text, usual = cells[row], list(filter(None, map(cells.__getitem__, others)))
    if not usual:
        return False
    lacks_digits = not re.search(r"\d", text) and all(re.search(r"\d", each) for each in usual)
    is_wordy = len(text.split()) > 2 * max(len(each.split()) for each in usual)
    has_other_signs = not set(re.findall(r"[^\w\s.,'’-]", text)) <= set("".join(usual))
    return not (lacks_digits or is_wordy or has_other_signs)
